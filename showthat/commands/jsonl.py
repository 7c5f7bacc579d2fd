"""`check --jsonl`: a write-up on each line of the input, and its result on a line of the output."""

from __future__ import annotations

import json
import math
import os
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from typing import IO, Any, NamedTuple

import click

from showthat.commands.checking import SHORT_BYTES
from showthat.commands.pool import in_order, process_count
from showthat.commands.shared import FileFault, exit_status, gravest
from showthat.engine.checking import check, failed, unreadable
from showthat.engine.documents import TEXT, Surroundings, read, require_backslashes
from showthat.engine.memory import Memory
from showthat.output.json import as_data
from showthat.results import Result, Verdict

MAX_LINE = 10_000_000  # bytes

_MEMORY = Memory()


class _Line(NamedTuple):
    file: str
    number: int
    data: bytes | None  # None where it is too long

    @property
    def name(self) -> str:
        return f"{self.file}:{self.number}"


def check_lines(files: Sequence[str], jobs: int | None, fail_on: Verdict) -> int:
    """Prints each result as it comes, and gives the exit status. A pipe's lines are by default answered one by one."""
    is_long = all(map(os.path.isfile, files)) and sum(map(os.path.getsize, files)) > SHORT_BYTES
    processes, work = process_count(jobs, is_long), partial(_answer, fail_on=fail_on)
    lines = (line for file in files for line in _lines(file))
    statuses = set()
    for text, status in (
        map(work, lines) if processes == 1 else in_order(work, lines, processes, partial(_lost, fail_on))
    ):
        click.echo(text)
        statuses.add(status)
    return gravest(statuses)


def _lines(file: str) -> Iterator[_Line]:
    try:
        with click.open_file(file, "rb") as stream:
            for number in count(1):
                if (data := _next_line(stream)) == b"":
                    return
                if data is None or data.strip():
                    yield _Line("<stdin>" if file == "-" else file, number, data)
    except OSError as error:
        raise FileFault(f"cannot read {file}: {error.strerror}") from error


def _next_line(stream: IO[bytes]) -> bytes | None:
    data = stream.readline(MAX_LINE + 1)
    if len(data) <= MAX_LINE:
        return data
    while data and not data.endswith(b"\n"):
        data = stream.readline(MAX_LINE)
    return None


def _answer(line: _Line, fail_on: Verdict) -> tuple[str, int]:
    try:
        text, around = _request(_record(line))
    except (ValueError, TypeError) as error:
        return _printed(line, unreadable(line.name, str(error)), fail_on)
    try:
        return _printed(line, check(read(TEXT, text, around)), fail_on)
    except Exception as error:
        return _printed(line, failed(line.name, error), fail_on)
    finally:
        _MEMORY.tidy()


def _lost(fail_on: Verdict, line: _Line, why: str) -> tuple[str, int]:
    return _printed(line, unreadable(line.name, why), fail_on)


def _record(line: _Line) -> dict[str, Any]:
    if line.data is None:
        raise ValueError(f"the line is past the limit of {MAX_LINE // 10**6} MB")
    try:
        record = json.loads(line.data, parse_constant=str, parse_float=_number)
    except json.JSONDecodeError as error:
        raise ValueError(f"it is not JSON: {error.msg}, at column {error.pos + 1}") from error
    except RecursionError as error:
        raise ValueError("it is nested too deeply") from error
    return record if isinstance(record, dict) else {"text": record}


def _number(text: str) -> float | str:
    """An `id` is printed again, and JSON has no infinity."""
    return float(text) if math.isfinite(float(text)) else text


def _request(record: dict[str, Any]) -> tuple[str, Surroundings]:
    text, assume = record.get("text"), record.get("assume") or []
    if not isinstance(text, str):
        raise TypeError('a line must be a string, or an object with a string as its "text"')
    if not isinstance(assume, str | list):
        raise TypeError('"assume" must be a list of directives')
    require_backslashes(text)
    form: Any = record.get("format") or None
    form = form.strip().lower() if isinstance(form, str) else form
    return text, Surroundings(form, [assume] if isinstance(assume, str) else assume, root=Path.cwd())


def _printed(line: _Line, result: Result, fail_on: Verdict) -> tuple[str, int]:
    data = as_data(result) | {"name": line.name, "line": line.number}
    try:
        record = _record(line)
    except ValueError:
        record = {}
    data |= {key: record[key] for key in ("id", "name") if key in record}
    return json.dumps(data), exit_status([result], fail_on)
