"""`showthat lsp`: verdicts in the editor."""

import click

from showthat.commands.shared import require_extra


@click.command("lsp", short_help="Serve an editor, as a language server.")
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # some editors always pass it
def command() -> None:
    """Speak the Language Server Protocol on standard input and output."""
    require_extra("lsp", "pygls")
    from showthat.interfaces.editor.server import server

    server.start_io()
