"""The command line. Each subcommand is the `command` of the module of its name, imported when it is asked for."""

from __future__ import annotations

import atexit
import errno
import gc
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any, NoReturn

import click

from showthat.engine.garbage import THRESHOLDS

SUBCOMMANDS = ("check", "prove", "list", "latex", "replay", "lsp", "mcp")
CANNOT_WRITE, INTERNAL_ERROR, INTERRUPTED, CLOSED_PIPE = 2, 70, 130, 141

_WRITE_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EBADF)


@contextmanager
def _own_statuses() -> Iterator[None]:
    """Python and click end with status 1 on any failure, but here 1 means "refuted"."""
    try:
        yield
    except (click.exceptions.Exit, click.ClickException):
        raise
    except KeyboardInterrupt:
        _stop(INTERRUPTED, "")
    except BrokenPipeError:
        _stop(CLOSED_PIPE)
    except Exception as error:
        from showthat.judge.decide import SoundnessError

        if isinstance(error, OSError) and error.errno in _WRITE_ERRORS:
            _stop(CANNOT_WRITE, f"Error: cannot write the output: {error.strerror}")
        if isinstance(error, SoundnessError):
            _stop(INTERNAL_ERROR, f"Internal error, so no verdict is given: {error}")
        _stop(INTERNAL_ERROR, f"showthat failed with {error!r}; please report this bug")


def _stop(status: int, message: str | None = None) -> NoReturn:
    if message is not None:
        with suppress(OSError):
            click.echo(message, err=True)
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:  # Python would try again as it exits, and change the status
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(status)


class _Subcommands(click.Group):
    def list_commands(self, ctx: click.Context) -> Any:
        return [*SUBCOMMANDS]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"{__name__}.{cmd_name}").command if cmd_name in SUBCOMMANDS else None

    # click handles some failures between these three, so each needs the guard.
    def main(self, *args: Any, **options: Any) -> Any:
        with _own_statuses():
            return super().main(*args, **options)

    def parse_args(self, ctx: click.Context, args: Any) -> Any:
        with _own_statuses():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _own_statuses():
            return super().invoke(ctx)


@click.group("showthat", cls=_Subcommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option("0.1.0", prog_name="showthat")
def main() -> None:
    """Prove the steps of a derivation for all sizes, or refute them with a small counterexample."""
    gc.set_threshold(*THRESHOLDS)
    atexit.register(gc.freeze)  # the system frees what is left
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a file's name may hold letters that the terminal lacks
