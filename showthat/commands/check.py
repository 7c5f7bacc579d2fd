"""`showthat check`: the verdict on each step of a write-up."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import click

from showthat.commands.pool import jobs_option
from showthat.commands.progress import Bar
from showthat.commands.saving import CERTIFICATE, OUTPUT_FILE, PAGE, Output, force_option, guard_all, output
from showthat.commands.shared import console, exit_status, fail_on_option
from showthat.results import Result, Verdict

if TYPE_CHECKING:
    from showthat.commands.checking import Checked


@click.command("check", short_help="Check the displayed equations of write-ups.")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(readable=False, allow_dash=True))
@click.option("--all", "every_step", is_flag=True, help="List every step, not only the flags.")
@click.option("--explain", is_flag=True, help="Show how each step was read, and its proof.")
@click.option("--suggest", is_flag=True, help="Print the inferred declarations as directives, ready to paste.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "github"], case_sensitive=False),
    help="A report to read (the default), JSON, or annotations for GitHub Actions.",
)
@click.option("--json", "as_json", is_flag=True, help="The same as --format json.")
@click.option("--html", type=OUTPUT_FILE, help="Also save the report as a web page.")
@click.option("--certificate", type=OUTPUT_FILE, help="Also save the proofs, for `showthat replay`.")
@force_option
@fail_on_option
@jobs_option
@click.option("--watch", is_flag=True, help="Check again on each save, until Ctrl-C.")
def command(
    files: tuple[str, ...],
    every_step: bool,
    explain: bool,
    suggest: bool,
    form: str | None,
    as_json: bool,
    html: Path | None,
    certificate: Path | None,
    force: bool,
    fail_on: Verdict,
    jobs: int | None,
    watch: bool,
) -> None:
    """Prove or refute each step in LaTeX, Markdown (.md, .Rmd, .qmd) and notebook files; - is standard input.

    The exit status is 1 where a step is refuted; else 3 where one is doubtful or unchecked; else 2 for a wrong
    call or an unreadable file; else 0.
    """
    if as_json and form not in (None, "json"):
        raise click.UsageError(f"--json and --format {form} cannot be used together")
    if watch and "-" in files:
        raise click.UsageError("--watch needs files, not standard input")
    page, proofs = output(html, PAGE, force), output(certificate, CERTIFICATE, force)
    guard_all((page, proofs), files)
    form = "json" if as_json else form or "text"
    form = "directives" if suggest and form == "text" else form
    jobs = 1 if watch else jobs  # what --watch remembers is in this process
    run = _Run(files, form, every_step, explain, page, proofs, jobs)
    if watch:
        from showthat.commands.watching import on_each_save

        on_each_save(files, run.again)
    sys.exit(exit_status((checked.result for checked in run.once()), fail_on))


@dataclass(frozen=True)
class _Run:
    files: Sequence[str]
    form: str
    every_step: bool
    explain: bool
    html: Output | None
    certificate: Output | None
    jobs: int | None

    def once(self) -> list[Checked]:
        from showthat.commands.checking import check_files

        bar = Bar("Checking", len(self.files))
        finished: list[Checked] = []
        try:
            for checked in check_files(self.files, self.jobs, bar.update, self.form == "directives"):
                if self.form in ("text", "directives"):
                    bar.clear()
                    self._print_one(checked, first=not finished)
                finished.append(checked)
        finally:
            bar.clear()
        results = [checked.result for checked in finished]
        self._print_all(results)
        self._save(results, _files_read(finished))
        return finished

    def again(self) -> tuple[list[str], bool]:
        if self.form == "text":
            click.clear()
        finished = self.once()
        click.echo("Watching for changes; Ctrl-C stops.", err=True)
        is_incomplete = any(fault.is_unread_file for checked in finished for fault in checked.result.faults)
        return _files_read(finished), is_incomplete

    def _print_one(self, checked: Checked, first: bool) -> None:
        if self.form == "directives":
            return _print_directives(checked)
        from showthat.output import terminal

        if not first:
            click.echo()
        return console().print(terminal.writeup(checked.result, self.explain, self.every_step))

    def _print_all(self, results: list[Result]) -> None:
        if self.form == "json":
            from showthat.output.json import dumps

            click.echo(dumps(results))
        elif self.form == "github":
            from showthat.output.github import annotations

            if text := annotations(results, sys.stdout.encoding):
                click.echo(text)
        elif self.form == "text" and len(results) > 1:
            from showthat.output import terminal

            click.echo()
            console().print(terminal.summary(results))

    def _save(self, results: list[Result], inputs: list[str]) -> None:
        if self.html:
            from showthat.output.html import page

            self.html.save(page(results), inputs)
        if self.certificate:
            from showthat.judge.archive import dumps

            self.certificate.save(dumps(results), inputs)


def _files_read(finished: Sequence[Checked]) -> list[str]:
    return [file for checked in finished for file in checked.files]


def _print_directives(checked: Checked) -> None:
    """Standard output gets comments alone, so that all of it can be pasted."""
    result = checked.result
    for line in checked.block:
        click.echo(line.encode())  # as UTF-8, since a name that is spelled out is another name
    for fault in result.faults:
        where = f"{fault.place.path}:{fault.place.line}" if fault.place else result.name
        click.echo(f"{where}: {fault.message}", err=True)
    if not result.suggestions and not result.faults:
        click.echo(f"{result.name}: no declaration was inferred", err=True)
