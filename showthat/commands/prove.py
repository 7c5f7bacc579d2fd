"""`showthat prove`: check derivation scripts."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from showthat.commands.pool import jobs_option
from showthat.commands.saving import CERTIFICATE, OUTPUT_FILE, PAGE, force_option, guard_all, output
from showthat.commands.scripts import all_option, chosen_scripts, inputs_of, names_argument, run_scripts
from showthat.commands.shared import console, exit_status, fail_on_option
from showthat.results import Result, Verdict


@click.command("prove")
@names_argument
@all_option
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
@fail_on_option
@jobs_option
@click.option("--html", type=OUTPUT_FILE, help="Also write the report as one self-contained page.")
@click.option("--certificate", type=OUTPUT_FILE, help="Save the proofs, for `showthat replay`.")
@force_option
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True, help="Seed of the numeric checks.")
@click.option("--trials", type=click.IntRange(min=1), help="Trials of each numeric check.")
@click.option(
    "--exhibits", type=click.Path(file_okay=False, path_type=Path), help="Run the exhibits, and save figures here."
)
@click.option(
    "--data", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="Your own table for the exhibits."
)
@click.option("--label", metavar="COLUMN", help="The column of that table that holds the classes.")
def command(
    names: tuple[str, ...],
    everything: bool,
    as_json: bool,
    fail_on: Verdict,
    jobs: int | None,
    html: Path | None,
    certificate: Path | None,
    force: bool,
    **options: Any,
) -> None:
    """Prove derivations, given by name, by path or by folder, and run their numeric checks."""
    scripts = chosen_scripts(names, everything)
    inputs = inputs_of(scripts) + ([options["data"]] if options["data"] else [])
    report, proofs = output(html, PAGE, force), output(certificate, CERTIFICATE, force)
    guard_all((report, proofs), inputs)
    if options["label"] and not options["data"]:
        raise click.UsageError("--label names a column of your own table: add --data FILE")
    if options["data"] and not options["exhibits"]:
        raise click.UsageError("--data feeds the exhibits: add --exhibits DIR")

    results: list[Result] = []
    for result in run_scripts(scripts, jobs, **options):
        results.append(result)
        if not as_json:
            _report(result, is_first=len(results) == 1)
    if not as_json and len(results) > 1:
        _summarise(results)
    if as_json:
        from showthat.output import json

        click.echo(json.dumps(results))
    if report:
        from showthat.output.html import page

        report.save(page(results), inputs)
    if proofs:
        from showthat.judge import archive

        proofs.save(archive.dumps(results), inputs)
    click.get_current_context().exit(exit_status(results, fail_on))


def _report(result: Result, is_first: bool) -> None:
    from showthat.output import terminal

    if not is_first:
        console().print()
    console().print(terminal.derivation(result))


def _summarise(results: list[Result]) -> None:
    from showthat.output import terminal

    console().print()
    console().print(terminal.summary(results))
