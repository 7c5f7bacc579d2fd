"""`showthat mcp`: tools for an assistant."""

from pathlib import Path

import click

from showthat.commands.shared import require_extra


@click.command("mcp", short_help="Serve an assistant, over the Model Context Protocol.")
def command() -> None:
    """Speak the Model Context Protocol on standard input and output. Files are read only within the working folder."""
    require_extra("mcp", "mcp")
    from showthat.interfaces.assistant.server import server_for

    server_for(Path.cwd().resolve()).run("stdio")
