"""`showthat latex`: derivations written out from their checked terms."""

from __future__ import annotations

from pathlib import Path

import click

from showthat.commands.pool import jobs_option
from showthat.commands.saving import LATEX, OUTPUT_FILE, Format, Output, force_option, is_sealed, sealed
from showthat.commands.scripts import all_option, chosen_scripts, inputs_of, names_argument, run_scripts
from showthat.commands.shared import console, exit_status
from showthat.results import Verdict

_MARKDOWN_COMMENT = "<!-- {} -->"
MARKDOWN = Format("unedited Markdown", lambda data: is_sealed(data, _MARKDOWN_COMMENT))


@click.command("latex")
@names_argument
@all_option
@click.option("--standalone", is_flag=True, help="A whole document, not a snippet.")
@click.option(
    "--part",
    type=click.Choice(["all", "statement", "proof"], case_sensitive=False),
    default="all",
    help="The statement or the proof alone.",
)
@click.option(
    "--format",
    type=click.Choice(["latex", "markdown"], case_sensitive=False),
    help="Markdown serves posts and notebooks. The default is LaTeX, or Markdown for an output file that ends in .md.",
)
@click.option("-o", "--output", type=OUTPUT_FILE, help="Write to this file.")
@force_option
@jobs_option
@click.option(
    "--fail-on",
    type=click.Choice(["tested", "unchecked", "doubtful", "refuted"], case_sensitive=False),
    default="tested",
    show_default=True,
    help="The mildest verdict that makes the exit status non-zero.",
)
def command(
    names: tuple[str, ...],
    everything: bool,
    standalone: bool,
    part: str,
    format: str | None,
    output: Path | None,
    force: bool,
    jobs: int | None,
    fail_on: str,
) -> None:
    """Write derivations as LaTeX or Markdown. A step that is not proved is marked, and fails the command."""
    from showthat.output.latex import document

    scripts = chosen_scripts(names, everything)
    if format is None:
        format = "markdown" if output and output.suffix.lower() in (".md", ".markdown", ".qmd", ".rmd") else "latex"
    saved_as, comment = (LATEX, "% {}") if format == "latex" else (MARKDOWN, _MARKDOWN_COMMENT)
    if output:
        Output(output, saved_as, force).guard(inputs_of(scripts))
    results = list(run_scripts(scripts, jobs, numeric=False))
    for broken in (result for result in results if result.faults):
        from showthat.output import terminal

        console(stderr=True).print(terminal.derivation(broken))
    if written := [result for result in results if not result.faults]:
        text = document(written, standalone, part, format).rstrip("\n") + "\n"
        if not output:
            click.echo(text.encode(), nl=False)
        elif len(written) == len(results):  # a file that lacks a derivation must not replace a whole one
            Output(output, saved_as, force).save(sealed(text, comment))
    click.get_current_context().exit(exit_status(results, Verdict(fail_on)))
