"""The flags that a project already knows of. Each is named by its file and its text, so lines may move."""

from __future__ import annotations

import json
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from showthat.output.wording.places import own_text
from showthat.results import Fault, Result, Step

FORMAT, VERSION = "showthat baseline", 1

Entry = tuple[str, str]  # the file, as seen from the baseline's folder, and the text

_LAYOUT = re.compile(r"[\s&]|\\\\|[.,]\s*$")


class BaselineError(ValueError):
    """A file that is no baseline."""


class Baseline:
    def __init__(self, path: Path, entries: Iterable[Entry] = ()) -> None:
        self.path, self.entries = path, Counter(entries)

    @classmethod
    def load(cls, path: Path) -> Baseline:
        try:
            saved = json.loads(path.read_bytes())
            if saved["format"] == FORMAT and saved["version"] == VERSION:
                return cls(path, [(file, str(text)) for file, texts in saved["flags"].items() for text in texts])
        except FileNotFoundError as error:
            raise BaselineError(f"there is no baseline {path}; --update-baseline makes it") from error
        except OSError as error:
            raise BaselineError(f"cannot read the baseline {path}: {error.strerror}") from error
        except json.JSONDecodeError as error:
            raise BaselineError(f"{path}:{error.lineno}: this is no baseline: {error.msg}") from error
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            pass
        raise BaselineError(f"{path} is no baseline that this version of showthat can read")

    def dumps(self) -> str:
        flags: dict[str, list[str]] = {}
        for file, text in sorted(self.entries.elements()):
            flags.setdefault(file, []).append(text)
        return json.dumps({"format": FORMAT, "version": VERSION, "flags": flags}, indent=2) + "\n"

    def marked(self, result: Result) -> Result:
        """The result with what is known marked so. A known slip that is made once more is new."""
        left = self.entries.copy()

        def is_known(entry: Entry | None) -> bool:
            if entry is None or left[entry] < 1:
                return False
            left[entry] -= 1
            return True

        steps = tuple(replace(one, is_known=True) if is_known(self._flag(one)) else one for one in result.steps)
        faults = tuple(replace(one, is_known=True) if is_known(self._gap(one)) else one for one in result.faults)
        return replace(result, steps=steps, faults=faults)

    def updated(self, results: Iterable[Result]) -> Baseline:
        """With the flags of these results. Other files keep theirs while they exist."""
        found: Counter[Entry] = Counter()
        checked = set()
        for result in results:
            found |= Counter(self._entries_of(result))  # two files may include the same one
            if not any(fault.fatal for fault in result.faults):
                checked |= {result.name, *(step.place.path for step in result.steps if step.place)}
        renewed = set(map(self._file, checked))
        kept = [
            one for one in self.entries.elements() if one[0] not in renewed and (self.path.parent / one[0]).exists()
        ]
        return Baseline(self.path, (found | Counter(kept)).elements())

    def _entries_of(self, result: Result) -> Iterator[Entry]:
        yield from filter(None, map(self._flag, result.steps))
        yield from filter(None, map(self._gap, result.faults))

    def _flag(self, step: Step) -> Entry | None:
        if not step.verdict.is_flag or step.excerpt is None:
            return None
        text = _LAYOUT.sub("", own_text(step.excerpt))
        if len(text) < 3:  # a macro stands for all of it
            text = _LAYOUT.sub("", "".join(step.excerpt.lines))
        return self._file(step.excerpt.start.path), text

    def _gap(self, fault: Fault) -> Entry | None:
        return (self._file(fault.place.path), fault.message) if fault.is_unread_file and fault.place else None

    def _file(self, path: str) -> str:
        return Path(os.path.relpath(os.path.realpath(path), self.path.parent.resolve())).as_posix()
