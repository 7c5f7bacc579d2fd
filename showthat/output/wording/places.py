"""Where in a write-up a step stands."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from showthat.results import Excerpt, Place, Result, Step

_MARKDOWN = (".md", ".markdown", ".rmd", ".qmd", ".ipynb")


def position(place: Place, column: bool = True) -> str:
    cell = "" if place.cell is None else f":cell {place.cell}"
    return f"{place.path}{cell}:{place.line}" + f":{place.column}" * column


def comment(directive: str, path: str) -> str:
    """A directive as it is typed in the file at `path`."""
    return f"<!-- showthat: {directive} -->" if path.lower().endswith(_MARKDOWN) else f"% showthat: {directive}"


def blamed(step: Step) -> Place | None:
    return step.excerpt.guilty[0] if step.excerpt and step.excerpt.guilty else step.place


def guilty_lines(excerpt: Excerpt) -> Iterator[tuple[int, str, range]]:
    """Each line with its number and the offsets of its guilty part. With none singled out, that is the whole step."""
    start, end = excerpt.guilty or (excerpt.start, excerpt.end)
    for number, line in enumerate(excerpt.lines, excerpt.start.line):
        first = start.column - 1 if number == start.line else len(line) - len(line.lstrip())
        last = end.column - 1 if number == end.line else len(line.rstrip())
        guilty = range(first, max(last, first + (number == start.line)))
        yield number, line.rstrip(), guilty if start.line <= number <= end.line else range(0)


def lines_of(steps: Iterable[Step], result: Result) -> str:
    """Such as "lines 4, 9", with the cell or the file where a line is not the result's own."""
    groups: dict[str, dict[int, None]] = {}
    for place in (step.place for step in steps if step.place):
        source = f"{place.path} " * (place.path != result.name) + f"cell {place.cell} " * (place.cell is not None)
        groups.setdefault(source, {})[place.line] = None
    return "; ".join(f"{at}line{'s' * (len(lines) > 1)} {', '.join(map(str, lines))}" for at, lines in groups.items())
