"""`showthat list`: the derivations by topic."""

from __future__ import annotations

import click

from showthat.commands.scripts import chosen_scripts
from showthat.commands.shared import BAD_INPUT, console


@click.command("list")
@click.argument("folders", metavar="[FOLDER]...", nargs=-1)
def command(folders: tuple[str, ...]) -> None:
    """Show the derivations by topic, each with its statement in one line. Nothing is proved."""
    from showthat.output import terminal
    from showthat.scripts.catalogue import describe

    results = [result for script in chosen_scripts(folders, everything=not folders) for result in describe(script)]
    console().print(terminal.catalogue([result for result in results if not result.faults]))
    for broken in (result for result in results if result.faults):
        console(stderr=True).print(terminal.derivation(broken))
    if any(result.faults for result in results):
        click.get_current_context().exit(BAD_INPUT)
