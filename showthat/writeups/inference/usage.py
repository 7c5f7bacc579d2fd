"""What the use of a name implies: that it is positive, a covariance, a set, random, or differentiated."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

from showthat.writeups.inference.arrays import is_padded
from showthat.writeups.inference.scanning import names_in
from showthat.writeups.inference.vocabulary import Clause, Vocabulary, is_capital
from showthat.writeups.meaning.context import NORMALS
from showthat.writeups.syntax.chance import CONSTANTS, MEASURES, has_only_relations, is_moment, moment_of, root
from showthat.writeups.syntax.latex import latex
from showthat.writeups.syntax.lexicon import EULER
from showthat.writeups.syntax.linear import letters_of, linear
from showthat.writeups.syntax.tree import Key, Node, bare, nodes

_DISCOUNT = r"\gamma"
_SHIFTS = (*CONSTANTS, r"\mu", r"\sigma")
_PARAMETERS = (*_SHIFTS, r"\alpha", r"\beta", r"\theta")

_WHOLE = ("j", "k", "m", "n", "N")
_CHANCES = ("p", r"\theta", r"\pi")
_GREEK = re.compile(r"\\(alpha|beta|gamma|theta|lambda|rho|sigma|eta|nu|kappa|delta)")
_RATES = ("L", r"\eta", r"\gamma", r"\epsilon", r"\varepsilon", r"\delta", r"\tau")


class Usage:
    """For each role, the names that have it somewhere."""

    def __init__(self, clauses: Sequence[Clause], vocabulary: Vocabulary) -> None:
        self.roles: dict[Key, set[str]] = {}
        for clause in clauses:
            found = [pair for tree in clause.trees for pair in _roles(tree)]
            if {sign.text for sign in clause.statement.signs} & {"<", "<=", ">", ">="}:
                found += [(name, "positive") for name in _divisors(*clause.trees)]
            has_moments = any(role == "inside" for _, role in found)
            for node, role in found:
                if role != "outside" or has_moments:
                    self.roles.setdefault(vocabulary.key(node), set()).add(role)
            if clause.statement.signs and (left := clause.sides[0]) is not None:
                left = left.args[0] if left.op == "call" else left
                if left.op == "name" and clause.statement.signs[0].text in ("=", ":=", r"\equiv", r"\sim"):
                    role = "averaged" if clause.statement.signs[0].text == r"\sim" else "left"
                    self.roles.setdefault(vocabulary.key(left), set()).add(role)
                    if role == "left" and clause.sides[1] is not None and is_padded(clause.sides[1]):
                        self.roles[vocabulary.key(left)].add("padded")
        for roles in self.roles.values():
            if "raised to T" in roles:
                roles -= {"transposed", "inverted"}
        for call in nodes(*(tree for clause in clauses for tree in clause.trees)):
            names = [vocabulary.key(arg) for arg in call.args if call.op == "call" and arg.op == "name"]
            if any(self.has(argument, "variable") for argument in names[1:]):
                self.roles.setdefault(names[0], set()).add("dependent")
        self.has_moments = any("inside" in roles for roles in self.roles.values())
        self.has_moments = self.has_moments or any(self.derives_a_law(clause, vocabulary) for clause in clauses)

    def derives_a_law(self, clause: Clause, vocabulary: Vocabulary) -> bool:
        """Whether a display gives the law of a formula, or of a name that has one."""
        left = clause.sides[0]
        if clause.is_inline or left is None or [sign.text for sign in clause.statement.signs] != [r"\sim"]:
            return False
        return left.op in ("add", "product", "frac") or (left.op == "name" and self.has(vocabulary.key(left), "left"))

    def has(self, key: Key, *roles: str) -> bool:
        return not self.roles.get(key, set()).isdisjoint(roles)

    def seems_random(self, key: Key) -> bool:
        """What is averaged alone is random, and so is whatever is never taken out of an expectation.

        But a letter that is a constant by custom is one where it is taken out, or stands beside X, Y or Z.
        """
        if not self.has_moments:
            return False
        if self.has(key, "outside"):
            return self.has(key, "averaged") and key.name not in _PARAMETERS
        is_customary = key.name == _DISCOUNT or (key.name in _SHIFTS and self.has(key, "beside a capital"))
        return self.has(key, "averaged") or (self.has(key, "inside") and not is_customary)


def _divisors(*trees: Node) -> list[Node]:
    """The step sizes, moduli and tolerances that a bound divides by."""
    bottoms = (bare(node.args[1]) for node in nodes(*trees) if node.op == "frac")
    factors = (factor for one in bottoms for factor in (one.args if one.op == "product" else (one,)))
    return [factor for factor in factors if factor.op == "name" and factor.data.base in _RATES]


def _unscaled(node: Node) -> Node:
    """`V` in `\\sigma^2 V` and in `(\\omega V)^{-1}`."""
    node = bare(node)
    if node.op == "power" and latex(bare(node.args[1])).replace(" ", "") == "-1":
        return _unscaled(node.args[0])
    is_scaled = node.op == "product" and not any(
        is_capital(one.data.base) for one in nodes(*node.args[:-1]) if one.op == "name"
    )
    return _unscaled(node.args[-1]) if is_scaled else node


def _gram_factor(node: Node) -> Node | None:
    """The X of XᵀX, XᵀWX or XXᵀ, alone or as the first term of a sum."""
    node = bare(node.args[0]) if node.op == "add" else node
    if node.op != "product":
        return None
    ends = node.args[0], node.args[-1]
    for marked, plain in (ends, ends[::-1]):
        is_primed = plain.letter is not None and marked.letter == f"{plain.letter}'"
        if is_primed or (marked.op in ("transpose", "power_or_transpose") and marked.args[0] == plain):
            return plain
    return None


def _is_bound(node: Node) -> bool:
    return bare(node).op == "relation" and set(bare(node).data) <= {"<", "<=", ">", ">=", "!=", r"\in", r"\notin"}


@lru_cache(maxsize=16384)
def _roles(tree: Node) -> tuple[tuple[Node, str], ...]:
    found: list[tuple[Node, str]] = []

    def mark(node: Node, role: str) -> None:
        if (node := bare(node)).op == "name":
            found.append((node, role))

    def positive(node: Node) -> None:
        """A logarithm or a real power is taken of `node`."""
        node = bare(node)
        mark(node, "positive")
        if node.op in ("product", "frac") or (node.op == "power" and bare(node.args[1]).op != "num"):
            for arg in node.args[: 1 if node.op == "power" else None]:
                positive(arg)
        elif node.op == "add" and node.data == "+-" and node.args[0].data == 1:
            mark(node.args[1], "below one")
        elif node.op == "over" and node.data.op == "prod":
            positive(node.args[2])

    def averaged(subject: Node) -> None:
        subject = bare(subject)
        mark(subject.args[0] if subject.op == "power" and subject.args[1].op == "num" else subject, "averaged")
        names = [part for part in nodes(subject) if part.op == "name"]
        if any(root(name.data.base) in ("X", "Y", "Z") for name in names):
            found.extend((name, "beside a capital") for name in names)
        found.extend((name, "averaged") for name in names if name.data.base.startswith(r"\hat"))  # an estimate
        if subject.op in ("product", "add", "frac") and all(part.letter in ("X", "Y", "Z") for part in subject.args):
            found.extend((name, "averaged") for name in names)

    def compared(test: Node) -> None:
        """In the probability of a bound, the capitals and the estimates are random, or else its first name is."""
        subject = test.args[1 if len(test.args) > 2 else 0]
        mark(subject, "bounded")
        names = [part for part in nodes(subject) if part.op == "name"]
        marked = [name for name in names if is_capital(name.data.base) or "{" in name.data.base]
        for name in [name for name in marked if name.letter != "N"] or names[:1]:
            found.extend(((name, "inside"), (name, "averaged")))
        for part in nodes(test):
            if is_moment(part):
                visit(part, "inside")

    def raised(base: Node, exponent: Node) -> None:
        """An exponent such as n - 1 is whole. Under one that need not be, the base is positive."""
        letters = letters_of(linear(exponent) or {})
        usual = _WHOLE + (("t", "T") if bare(exponent).op == "add" else ())
        if letters and all(name.letter in usual for name in letters):
            found.extend((name, "whole") for name in letters)
        elif len(letters) > 1 or any(part.args or _GREEK.fullmatch(part.data.base) for part in names_in(exponent)):
            positive(base)
        if letters and bare(base).op == "add" and bare(base).args[-1].letter in _CHANCES:
            positive(base)
        if any(name.letter == "T" for name in letters):
            mark(base, "raised to T")

    def visit(node: Node, place: str) -> None:
        if node.op == "name":
            mark(node, place)
            return
        if node.op == "power" and node.args[0].letter not in EULER:
            raised(*node.args)
        elif node.op in ("factorial", "binom"):
            counted = (name for arg in node.args for name in letters_of(linear(arg) or {}))
            found.extend((name, "whole") for name in counted if not _GREEK.fullmatch(name.data.base))
        elif node.op == "integral":
            mark(node.args[3], "integrated")
        if is_moment(node):
            place = "inside"
            for arg in node.args[1:]:
                averaged(arg)
            for condition in moment_of(node).given:
                mark(condition.args[0] if condition.op == "relation" else condition, "averaged")
        elif node.op == "call" and node.args[0].data.base in MEASURES and any(map(_is_bound, node.args[1:])):
            for test in filter(_is_bound, node.args[1:]):
                compared(bare(test))
            return
        elif node.op == "call" and node.args[0].data.base in MEASURES and has_only_relations(node):
            for test in map(bare, node.args[1:]):  # the X of P(X = k) is taken out of no expectation
                visit(test.args[0], "inside" if place == "inside" else "compared")
                for value in test.args[1:]:
                    visit(value, place)
            return
        elif node.op == "apply" and node.data == "log":
            positive(node.args[1])
        elif node.op == "sqrt":
            mark(node.args[0], "positive")
        elif node.op == "call" and node.args[0].data.base in NORMALS and len(node.args) > 2:
            mark(_unscaled(node.args[-1]), "covariance")
        elif node.op == "derivative":
            mark(node.args[0], "differentiated")
            if node.args[0].op == "call" and node.args[1].op == "nothing":
                mark(node.args[0].args[0], "under nabla")
            for by in node.args[1:]:
                mark(by.args[0] if by.op in ("power", "transpose", "power_or_transpose") else by, "variable")
        elif node.op == "over":
            if node.args[1].op == "name" and node.args[1].args:
                mark(node.args[1], "count")
            for part in nodes(node.args[0]):
                if part.op == "relation" and part.data[0] in (r"\in", r"\notin"):
                    mark(part.args[1], "set")
                if part.op == "name" and node.data.op not in ("sum", "prod"):
                    mark(part, "variable")
        elif node.op == "product":
            for one, other in zip(node.args, node.args[1:]):
                if "transpose" in one.op and other.op == "name":
                    mark(other, "wide")
                if one.op == other.op == "name" and other.data.base in ("x", "h", "a"):
                    mark(one, "acting")
                if one.op == other.op == "name" and root(other.data.base) in ("w", "v", r"\beta", r"\theta"):
                    mark(one, "weighted")
                if place != "inside" and all(factor.letter and factor.letter.isupper() for factor in (one, other)):
                    found.extend(((one, "paired"), (other, "paired")))
        elif (
            node.op == "abs"
            or (node.op == "apply" and node.data == "det")
            or (node.op == "power" and bare(node.args[1]).op == "add")
        ):
            mark(node.args[node.op == "apply"], "inverted")
            if node.op == "power" and (factor := _gram_factor(bare(node.args[0]))):
                mark(factor, "rectangular")
        elif node.op == "call" and "|" in node.data:
            mark(node.args[0], "density")
        elif node.op in ("transpose", "power_or_transpose"):
            mark(node.args[0], "transposed")
        elif node.op == "apply" and node.data in ("max", "min") and len(node.args) == 2:
            mark(node.args[1], "wide")
        elif node.op == "kronecker" or (node.op == "apply" and node.data == "vec"):
            for arg in node.args:
                mark(arg, "wide")
        elif node.op == "norm":
            for term in node.args[0].args if node.args[0].op == "add" else node.args:
                mark(term, "wide")
        for number, arg in enumerate(node.args[node.op == "call" :]):
            if node.op == "add" and number == len(node.args) - 1 and node is tree and arg.letter in ("C", "c"):
                found.append((arg, "trailing"))
            else:
                visit(arg, place)
                if arg.op == "name" and node.op not in ("derivative", "call"):
                    mark(arg, "operand")

    visit(tree, "outside")
    return tuple(dict.fromkeys(found))
