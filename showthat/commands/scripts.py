"""What `prove` and `latex` share: being told which scripts to run, and running them."""

from __future__ import annotations

import gc
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import click

from showthat.commands.pool import in_order, process_count
from showthat.results import Fault, Result

names_argument = click.argument("names", metavar="NAME|PATH...", nargs=-1)
all_option = click.option(
    "--all", "everything", is_flag=True, help="Every script in ./derivations, or without one the whole catalogue."
)

FEW_SCRIPTS = 3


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


def run_scripts(scripts: Sequence[Path], jobs: int | None, **options: Any) -> Iterator[Result]:
    """The results in the order given. `options` are those of `prove_each`."""
    run, processes = partial(_run, options=options), process_count(jobs, len(scripts) > FEW_SCRIPTS)
    _load_libraries(scripts)
    if min(processes, len(scripts)) <= 1:
        return chain.from_iterable(map(run, scripts))
    return chain.from_iterable(in_order(run, scripts, processes, _lost, priority=lambda script: script.stat().st_size))


def _load_libraries(scripts: Sequence[Path]) -> None:
    """Once, where the workers are forks. Modules live to the end, so the garbage collector need never look at them."""
    gc.disable()
    import showthat.scripts.derivation
    import showthat.scripts.proving

    if any(b"sympy" in script.read_bytes() for script in scripts if script.is_file()):
        import showthat.scripts.from_sympy  # noqa: F401
    gc.freeze()
    gc.set_threshold(2_000, 1_500)  # a proof's garbage is cheapest to free while it is still in the cache
    gc.enable()


def _lost(script: Path, why: str) -> list[Result]:
    return [Result(script.stem, faults=(Fault(f"{script}: {why}", fatal=True),))]


def _run(script: Path, options: dict[str, Any]) -> list[Result]:
    """A fault in one script's exhibit, or in showthat, leaves the other results alone."""
    from showthat.judge.decide import SoundnessError
    from showthat.scripts.catalogue import prove_each
    from showthat.scripts.partner import ExhibitError

    try:
        return prove_each(script, **options)
    except ExhibitError as error:
        first, *others = prove_each(script)
        return [replace(first, faults=(Fault(str(error), fatal=True),)), *others]
    except SoundnessError:
        raise
    except Exception as error:
        fault = Fault(f"showthat failed with {error!r}; please report this bug", fatal=True)
        return [Result(script.stem, faults=(fault,))]
