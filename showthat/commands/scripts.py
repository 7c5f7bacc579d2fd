"""How `prove` and `latex` are told which scripts to run."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import click

names_argument = click.argument("names", metavar="NAME|PATH...", nargs=-1)
all_option = click.option(
    "--all", "everything", is_flag=True, help="Every script in ./derivations, or without one the whole catalogue."
)


def chosen_scripts(names: Sequence[str], everything: bool) -> list[Path]:
    from showthat.scripts import catalogue

    if not names and not everything:
        raise click.UsageError("name a derivation or a script, or pass --all; `showthat list` shows the names")
    try:
        return catalogue.find_all([*(catalogue.everything() if everything else ()), *names])
    except catalogue.UnknownDerivation as error:
        raise click.UsageError(str(error)) from error


def inputs_of(scripts: Sequence[Path]) -> list[Path]:
    """The scripts, their partners, and the scripts beside them, which they may use."""
    from showthat.scripts.catalogue import partner_of, scripts_in

    beside = [path for folder in {script.parent for script in scripts} for path in scripts_in(folder)]
    return [*scripts, *beside, *filter(None, map(partner_of, scripts))]
