"""showthat replay: check saved proofs with the kernel alone."""

from __future__ import annotations

from pathlib import Path

import click

from showthat.commands.shared import FileFault, console
from showthat.judge.replaying import ArchiveError, loads
from showthat.output.escaping import printable
from showthat.output.terminal.replays import replayed


@click.command("replay")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def command(file: Path) -> None:
    """Check the proofs that --certificate saved, with the kernel alone."""
    try:
        results = loads(file.read_bytes())
    except (ArchiveError, OSError) as error:
        raise FileFault(printable(f"{file} is refused: {error}")) from error
    if not any(statements for _, statements in results):
        raise FileFault(printable(f"{file} holds no proof"))
    console().print(replayed(results))
