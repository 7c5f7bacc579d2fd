"""Ways to send a few lines of a write-up through the checker."""

from showthat.output.text import text
from showthat.results import Outcome, Verdict
from showthat.writeups.check import check_document
from showthat.writeups.sources import from_text


def latex(directives, *displays):
    comments = "".join(f"% showthat: {directive}\n" for directive in directives)
    return comments + "".join(f"\\[ {display} \\]\n" for display in displays)


def check(source, name="notes.tex"):
    return check_document(from_text(source, name))


def verdicts(source, name="notes.tex"):
    return " ".join(step.verdict for step in check(source, name).steps)


def read(source):
    """The steps as they are read, with none of them judged."""
    return check_document(from_text(source, "notes.tex"), lambda problem: Outcome(Verdict.TESTED, problem)).steps


def shown(source):
    return [text(step.claim) for step in read(source)]


def pasted(source, result):
    """The source with each suggestion before its line."""
    original, lines = source.split("\n"), source.split("\n")
    comment = "% showthat: {}" if result.name.endswith(".tex") else "<!-- showthat: {} -->"
    for place, directive in reversed(result.suggestions):
        line = original[place.line - 1]
        lines.insert(place.line - 1, line[: len(line) - len(line.lstrip())] + comment.format(directive))
    return "\n".join(lines)
