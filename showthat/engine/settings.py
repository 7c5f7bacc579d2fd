"""What a whole project shares: `showthat.toml`, or `[tool.showthat]` in `pyproject.toml`."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from showthat.results import Place, Verdict

FILES = ("showthat.toml", "pyproject.toml")
THRESHOLDS = ("tested", "unchecked", "doubtful", "refuted")

_OURS = re.compile(rb"""(?:tool["']?\s*\.|^)[ \t]*["']?showthat["']?\s*[\].=](?!=)""", re.MULTILINE)
_KINDS = {"fail-on": str, "jobs": int, "baseline": str, "exclude": list, "macros": list, "declarations": list}
_NEEDED = {str: "a string", int: "a whole number", list: "a list of strings"}


class SettingsError(ValueError):
    """Settings that cannot be used. The message names the file and the line."""


@dataclass(frozen=True)
class Settings:
    """Paths are taken from `folder`, which holds the settings. Each declaration comes with its place."""

    folder: Path = Path()
    file: str = ""
    fail_on: Verdict | None = None
    jobs: int | None = None
    baseline: Path | None = None
    exclude: tuple[str, ...] = ()
    macros: tuple[str, ...] = ()
    declarations: tuple[tuple[str, Place], ...] = ()


def settings_for(path: str | Path, root: Path | None = None) -> Settings:
    """The nearest settings at or above a file or a folder, up to the top of its repository, or of `root`."""
    start = Path(os.path.abspath(path))
    for folder in (start, *start.parents):
        for file in (folder / name for name in FILES):
            is_allowed = root is None or Path(os.path.realpath(file)).is_relative_to(root)
            if is_allowed and os.path.isfile(file) and (found := _read(Path(os.path.relpath(file)))):
                return found
        if os.path.exists(folder / ".git"):
            break
    return Settings()


def _read(file: Path) -> Settings | None:
    is_shared = file.name == "pyproject.toml"
    try:
        data = file.read_bytes()
        if is_shared and not _OURS.search(data):
            return None
        import tomllib

        text = data.decode("utf-8-sig")
        table: Any = tomllib.loads(text)
    except (OSError, ValueError) as error:
        raise SettingsError(f"{file}: {getattr(error, 'strerror', error)}") from error
    if is_shared or isinstance(table.get("tool"), dict):
        tools = table.get("tool")
        table = tools.get("showthat") if isinstance(tools, dict) else None
    return _Table(file, text).settings(table) if isinstance(table, dict) else None


class _Table:
    """tomllib keeps no positions, so a line is found by its text."""

    def __init__(self, file: Path, text: str) -> None:
        self.file, self.text = file, text

    def settings(self, table: dict[str, Any]) -> Settings:
        for key, value in table.items():
            self.validate(key, value)
        folder = self.file.parent
        return Settings(
            folder,
            str(self.file),
            Verdict(table["fail-on"].lower()) if "fail-on" in table else None,
            table.get("jobs"),
            folder / table["baseline"] if "baseline" in table else None,
            tuple(table.get("exclude", ())),
            tuple(os.path.normpath(folder / name) for name in table.get("macros", ())),
            tuple((text, self.place(text, "declarations")) for text in table.get("declarations", ())),
        )

    def validate(self, key: str, value: Any) -> None:
        if key not in _KINDS:
            raise self.error(key, f"{key!r} is no setting; there are {', '.join(_KINDS)}")
        entries = value if isinstance(value, list) else ()
        if type(value) is not _KINDS[key] or not all(isinstance(entry, str) for entry in entries):
            raise self.error(key, f"{key} must be {_NEEDED[_KINDS[key]]}")
        if key == "fail-on" and str(value).lower() not in THRESHOLDS:
            raise self.error(key, f"fail-on must be one of {', '.join(THRESHOLDS)}")
        if isinstance(value, int) and value < 0:
            raise self.error(key, f"{key} must be 0 or more")
        for entry in entries:
            if key == "macros" and not os.path.isfile(self.file.parent / entry):
                raise self.error(key, f"there is no macro file {entry!r}")
            if any(char in entry for char in "\b\t\f\r"):
                raise self.error(key, f"a backslash in {entry!r} was read as an escape; write it in 'single quotes'")

    def error(self, key: str, message: str) -> SettingsError:
        return SettingsError(f"{self.file}:{self.place(key).line}: {message}")

    def place(self, *spellings: str) -> Place:
        start = max(self.text.find("tool.showthat"), 0)
        offsets = (self.text.find(spelling, start) for spelling in spellings)
        offset = next((offset for offset in offsets if offset >= 0), start)
        return Place(str(self.file), self.text.count("\n", 0, offset) + 1)
