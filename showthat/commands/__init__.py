"""The command line. Each subcommand is the `command` of the module of its name, imported when it is asked for."""

from __future__ import annotations

import atexit
import gc
import io
import sys
from importlib import import_module
from typing import Any

import click

SUBCOMMANDS = ("check", "prove", "list", "latex", "replay")
INTERNAL_ERROR, INTERRUPTED = 70, 130


class _Subcommands(click.Group):
    def list_commands(self, ctx: click.Context) -> Any:
        return [*SUBCOMMANDS]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"{__name__}.{cmd_name}").command if cmd_name in SUBCOMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            click.echo(err=True)
            ctx.exit(INTERRUPTED)
        except (click.exceptions.Exit, click.Abort):
            raise
        except RuntimeError as error:
            from showthat.judge.decide import SoundnessError

            if not isinstance(error, SoundnessError):
                raise
            click.secho(f"Internal error, so no verdict is given: {error}", fg="red", bold=True, err=True)
            ctx.exit(INTERNAL_ERROR)


@click.group("showthat", cls=_Subcommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option("0.1.0", prog_name="showthat")
def main() -> None:
    """Prove the steps of a derivation for all sizes, or refute them with a small counterexample."""
    gc.set_threshold(10_000, 300)  # what outlives a step is mostly kept to the end, so seldom look at it again
    atexit.register(gc.freeze)  # and leave it to the system to free
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a write-up may hold letters that the terminal lacks
