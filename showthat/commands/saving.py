"""Saving what an option names: whole or not at all, and never over a file that holds someone's work."""

from __future__ import annotations

import os
import shutil
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import click

from showthat.commands.shared import FileFault

OUTPUT_FILE = click.Path(dir_okay=False, readable=False, path_type=Path)

force_option = click.option("--force", is_flag=True, help="Replace an output file even if showthat did not write it.")


@dataclass(frozen=True)
class Format:
    """What an option writes, and how to know such a file from its bytes."""

    name: str
    recognises: Callable[[bytes], bool]


def sealed(text: str, comment: str = "% {}") -> str:
    """`text` with a last line that shows whether it has been edited since. For formats that people do edit."""
    checksum = zlib.crc32(text.encode())
    return text + comment.format(f"Written by showthat, which replaces it only while unedited: {checksum:08x}") + "\n"


def is_sealed(data: bytes, comment: str = "% {}") -> bool:
    text = data.decode(errors="replace").replace("\r\n", "\n")
    body = text.removesuffix("\n").rpartition("\n")[0] + "\n"
    return sealed(body, comment) == text


PAGE = Format("a page", lambda data: data.lstrip().startswith(b"<!DOCTYPE") and b'<body class="showthat">' in data)
CERTIFICATE = Format("a certificate", lambda data: data.startswith(b'{"format":"showthat certificate"'))
BASELINE = Format("a baseline", lambda data: b'"format": "showthat baseline"' in data[:100])
LATEX = Format("unedited LaTeX", is_sealed)


@dataclass(frozen=True)
class Output:
    """A file to be saved. `force` lets it replace any file but an input."""

    path: Path
    format: Format
    force: bool = False

    def guard(self, inputs: Iterable[str | Path] = ()) -> None:
        """Stop if saving would lose something."""
        path = self.path
        try:
            if path.exists() and any(os.path.exists(source) and path.samefile(source) for source in inputs):
                raise FileFault(f"{path} is an input, and will not be overwritten")
            if self.force or not path.is_file() or path.stat().st_size == 0:
                return
            if not self.format.recognises(path.read_bytes()):
                raise FileFault(
                    f"{path} exists and is not {self.format.name} that showthat wrote; "
                    "name another file, or pass --force to replace it"
                )
        except OSError as error:
            raise FileFault(f"cannot write {path}: {error.strerror}") from error

    def save(self, text: str, inputs: Iterable[str | Path] = ()) -> None:
        self.guard(inputs)
        try:
            if self.path.exists() and not self.path.is_file():  # such as /dev/stdout, which cannot be replaced
                self.path.write_text(text, encoding="utf-8")
            else:
                _replace(Path(os.path.realpath(self.path)), text)
        except OSError as error:
            raise FileFault(f"cannot write {self.path}: {error.strerror}") from error


def output(path: Path | None, format: Format, force: bool) -> Output | None:
    return Output(path, format, force) if path else None


def guard_all(outputs: Iterable[Output | None], inputs: Iterable[str | Path]) -> None:
    """Refuse before the work, not after it."""
    wanted, sources = [one for one in outputs if one], list(inputs)
    if len({os.path.realpath(one.path) for one in wanted}) < len(wanted):
        raise click.UsageError("each output needs a file of its own")
    for one in wanted:
        one.guard(sources)


def _replace(path: Path, text: str) -> None:
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        draft.write_text(text, encoding="utf-8")
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
