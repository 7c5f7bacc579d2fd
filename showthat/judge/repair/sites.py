"""The places in a claim that an author wrote and so could change, and edits to them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from showthat.terms import Term, build
from showthat.terms.operators import BINDERS
from showthat.terms.walk import use

Path = tuple[int, ...]


@dataclass(frozen=True)
class Site:
    """A subterm at `path`, with the indices that mean something there. A `position` is a subscript."""

    path: Path
    term: Term
    parent: Term
    indices: tuple[Term, ...]
    position: bool = False

    @property
    def side(self) -> str:
        return ("left", "right")[self.path[0]]

    @property
    def is_addend(self) -> bool:
        return self.parent.op == "add" and not self.position


@dataclass(frozen=True)
class Edit:
    """New terms for some sites. The `hint` has a `{}` for each of `quoted`; without one, the changes are listed."""

    changes: tuple[tuple[Site, Term], ...]
    hint: str = ""
    quoted: tuple[Term, ...] = ()
    blamed: Path = ()  # the part to underline, if it is narrower than the first site

    @classmethod
    def of(cls, site: Site, new: Term, hint: str = "", *quoted: Term) -> Edit:
        return cls(((site, new),), hint, quoted)

    def sides(self, left: Term, right: Term) -> tuple[Term, Term]:
        """The two sides, edited. Raises `TermError` where shapes no longer fit inside one."""
        sides = [left, right]
        for site, new in self.changes:
            sides[site.path[0]] = _replace(sides[site.path[0]], site.path[1:], new)
        return sides[0], sides[1]


def _replace(term: Term, path: Path, new: Term) -> Term:
    if not path:
        return new
    args = list(term.args)
    args[path[0]] = _replace(args[path[0]], path[1:], new)
    if term.op == "named":
        return use(term.data, *args[:-1])
    return build.make(term.op, tuple(args), term.data)


def way_up(term: Term, path: Path) -> Iterator[Term]:
    """The subterm at `path`, then each one that holds it."""
    way = [term]
    for step in path:
        way.append(way[-1].args[step])
    return reversed(way)


def sites_of(claim: Term) -> list[Site]:
    """Those of the right side first, where slips are commoner; parents before their parts."""
    free = tuple(sorted(claim.free, key=lambda index: index.data))
    return [site for side in (1, 0) for site in _sites(Site((side,), claim.args[side], claim, free))]


def _sites(site: Site) -> Iterator[Site]:
    yield site
    term, indices = site.term, site.indices
    if term.op in BINDERS:
        indices = (*(bound for bound in term.args[: BINDERS[term.op]] if bound.op == "index"), *indices)
    for number in _written(term):
        position = site.position or _is_position(term, number)
        yield from _sites(Site((*site.path, number), term.args[number], term, indices, position))


def _written(term: Term) -> range:
    """The arguments that stand in the formula as parts of their own."""
    count = len(term.args)
    if term.op in ("index", "point", "identity", "ones", "zeros", "density"):
        return range(0)
    if term.op == "at" and term.span and not term.args[-1].span:  # what a reader made of a differential
        return range(0)
    if term.op == "apply":
        return range(1, count)
    if term.op in BINDERS or term.op == "limit":
        return range(count - 1, count)
    return range(count - 1) if term.op in ("named", "derivative") else range(count)


def _is_position(term: Term, number: int) -> bool:
    if term.op == "named":
        return number < term.data.subscripts
    return term.op in ("var", "delta") or (term.op in ("entry", "row", "column", "slice") and number > 0)
