"""The layout of numbers, sums of terms, products, fractions and powers: where precedence decides the brackets."""

from __future__ import annotations

import string
from abc import ABC, abstractmethod
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager

from showthat.output.maths.pieces import (
    ATOM,
    CALL,
    HADAMARD,
    LOWERED,
    PRODUCT,
    QUOTIENT,
    RAISED,
    SUM,
    Piece,
    decimal,
    digits,
)
from showthat.output.maths.rows import CLAUSE, FACTOR, LAST_RESORT, SIGN, unmarked
from showthat.output.maths.spelling import Spelling
from showthat.terms import ONE, Term, build


class Arithmetic(ABC):
    """Each method `_op` lays out the operator `op`."""

    def __init__(self, spelling: Spelling, words: Container[str]) -> None:
        """`words` are the names of more than one letter."""
        self.spell, self._words = spelling, words
        self._stacks = spelling.stacks
        self._minus = spelling.glyph("-")

    @abstractmethod
    def piece(self, term: Term) -> Piece: ...

    def brackets(self, text: str) -> str:
        return self.spell.fence("(", text, ")")

    def at_least(self, level: int, piece: Piece) -> Piece:
        return piece if piece.level >= level else Piece(self.brackets(piece.text))

    def operand(self, term: Term, level: int) -> Piece:
        return self.at_least(level, self.piece(term))

    def listed(self, terms: Sequence[Term]) -> str:
        return f", {CLAUSE}".join(self.piece(term).text for term in terms)

    @contextmanager
    def inline(self) -> Iterator[None]:
        """In subscripts and exponents a fraction is written with a slash."""
        outside, self._stacks = self._stacks, False
        yield
        self._stacks = outside

    def base(self, piece: Piece) -> str:
        return self.at_least(LOWERED, piece).text

    def raised(self, base: Piece, exponent: Term, mark: str = "") -> Piece:
        with self.inline():
            above = self.piece(exponent).text
        return Piece(self.spell.superscript(self.base(base), self.spell.join((mark, above))), RAISED)

    def _num(self, term: Term) -> Piece:
        value = term.data
        if value < 0:
            return self._neg(term)
        if value.denominator == 1:
            return Piece(digits(value.numerator))
        if text := decimal(value):
            return Piece(text)
        return self._div(build.div(build.num(value.numerator), build.num(value.denominator)))

    def _pi(self, term: Term) -> Piece:
        return Piece(self.spell.glyph("\\pi"))

    def _infinity(self, term: Term) -> Piece:
        return Piece(self.spell.glyph("\\infty"))

    def _zeros(self, term: Term) -> Piece:
        return Piece("0")

    def _neg(self, term: Term) -> Piece:
        return Piece(self._minus + self.operand(_without_minus(term) or term, HADAMARD).text, SUM)

    def _add(self, term: Term) -> Piece:
        terms = list(term.args)
        if len(terms) == 1:
            return self.piece(terms[0])
        while terms[0].op == "add" and not any((_without_minus(other) or other).op == "add" for other in terms[1:]):
            terms[:1] = terms[0].args
        first, *others = terms if term.is_scalar else sizeless(terms)
        grouped = first.op == "add" and any(other.op == "add" for other in others)
        pieces, signs = [self.operand(first, HADAMARD if grouped else SUM)], [""]
        for other in others:
            subtracted = _without_minus(other)
            signs.append(f" {SIGN}{self._minus if subtracted else '+'} ")
            pieces.append(self.operand(subtracted or other, HADAMARD))
        texts = [self.brackets(p.text) if _ends_in_extreme(t) else p.text for t, p in zip(terms[:-1], pieces)]
        return Piece("".join(sign + text for sign, text in zip(signs, (*texts, pieces[-1].text))), SUM)

    def _mul(self, term: Term) -> Piece:
        if _without_minus(term):
            return self._neg(term)
        factors = [factor for factor in _factors(term) if factor != ONE] or [ONE]
        if len(factors) == 1:
            return self.piece(factors[0])
        *leading, last = factors
        pieces = [self.operand(factor, ATOM if factor.op == "mul" else PRODUCT) for factor in leading]
        slashed = last.op == "div" and last.is_scalar and last.args[0].op != "num"  # `a b/c`, but `a (1/c)`
        least = QUOTIENT if slashed else PRODUCT
        pieces.append(self.operand(last, ATOM if last.op == "mul" else least))
        text = run = pieces[0].before_factor  # `run` holds the latest factors with no gap between them
        for before, factor, piece in zip(factors, factors[1:], pieces[1:]):
            following = piece.text if piece is pieces[-1] else piece.before_factor
            numbers_meet = following[0] in string.digits or (text[-1] in string.digits and factor.op == "num")
            if numbers_meet or (self.spell.stacks and _fractions_meet(before, factor)):
                joint = " {}{} ".format(SIGN, self.spell.glyph("\\cdot"))
            else:
                joint = self.spell.gap(run, following, self._words) + FACTOR
            start = text + joint
            text, run = start + following, run + following if joint == FACTOR else following
        return Piece(text, min(PRODUCT, pieces[-1].level), pieces[-1].closed and start + pieces[-1].closed)

    def _div(self, term: Term) -> Piece:
        if _without_minus(term):
            return self._neg(term)
        top, bottom = map(self.piece, term.args)
        if self._stacks:
            return Piece(unmarked(f"\\frac{{{top.text}}}{{{bottom.text}}}"), CALL)
        above, below = self.at_least(PRODUCT, top).before_factor, self.at_least(CALL, bottom).text
        return Piece(f"{above}{LAST_RESORT}/{below}", QUOTIENT)

    def _hadamard(self, term: Term) -> Piece:
        left, right = term.args
        first = self.operand(left, HADAMARD if left.op == "hadamard" else CALL)
        sign = self.spell.glyph("\\odot")
        return Piece(f"{first.text} {SIGN}{sign} {self.operand(right, CALL).text}", HADAMARD)

    def _kronecker(self, term: Term) -> Piece:
        left, right = term.args
        first = self.operand(left, HADAMARD if left.op == "kronecker" else CALL)
        sign = self.spell.glyph("\\otimes")
        return Piece(f"{first.text} {SIGN}{sign} {self.operand(right, CALL).text}", HADAMARD)

    def _power(self, term: Term) -> Piece:
        """A matrix raised entry by entry must not look like a matrix power."""
        base, exponent = term.args
        if ONE in base.shape:
            return self.raised(self.piece(base), exponent)
        if exponent == build.num(2) and base.op in ("var", "named"):
            return self.piece(build.hadamard(base, base))
        return self.raised(self.piece(base), exponent, self.spell.glyph("\\odot"))

    def _transpose(self, term: Term) -> Piece:
        return Piece(self.spell.superscript(self.base(self.piece(term.args[0])), self.spell.glyph("\\top")), RAISED)

    def _sqrt(self, term: Term) -> Piece:
        inner = self.piece(term.args[0])
        if self.spell.stacks:
            return Piece(unmarked(f"\\sqrt{{{inner.text}}}"), CALL)
        closed = "√" + self.brackets(inner.text)
        return Piece("√" + inner.text, CALL, closed) if inner.level >= LOWERED else Piece(closed, CALL)

    def _factorial(self, term: Term) -> Piece:
        return Piece(self.operand(term.args[0], LOWERED).text + "!", RAISED)

    def _binomial(self, term: Term) -> Piece:
        return Piece(self.spell.binomial(*(self.piece(arg).text for arg in term.args)))

    def _abs(self, term: Term) -> Piece:
        """Bars around a matrix would be its determinant."""
        inner = self.piece(term.args[0]).text
        if ONE in term.shape:
            return Piece(self.spell.fence("|", inner, "|"))
        return Piece(self.spell.glyph("\\operatorname{abs}") + self.brackets(inner), CALL)

    def _norm(self, term: Term) -> Piece:
        text = self.spell.fence("\\|", self.piece(term.args[0]).text, "\\|")
        return Piece(self.spell.subscript(text, term.data), LOWERED) if term.data else Piece(text)

    def _dot(self, term: Term) -> Piece:
        return Piece(self.spell.fence("\\langle", self.listed(term.args), "\\rangle"))


def _without_minus(term: Term) -> Term | None:
    """What follows the minus sign, if `term` starts with one."""
    if term.op == "neg":
        return term.args[0]
    if term.op == "num":
        return build.num(-term.data) if term.data < 0 else None
    if term.op in ("mul", "div") and (rest := _without_minus(term.args[0])):
        return build.make(term.op, (rest, term.args[1]))
    return None


def _fractions_meet(left: Term, right: Term) -> bool:
    """Side by side, two fractions look like one, and a number and a fraction like a mixed number."""
    if not (left.is_scalar and right.is_scalar and _is_fraction(right)):
        return False
    return _is_fraction(left) or (left.op == "num" and all(part.op == "num" for part in right.args))


def _is_fraction(term: Term) -> bool:
    return term.op == "div" or (term.op == "num" and term.data.denominator > 1 and not decimal(term.data))


def _ends_in_extreme(term: Term) -> bool:
    """Whether `term` ends in a max or min over an index, which readers take to reach past a following sign."""
    if term.op in ("mul", "neg", "sum", "prod", "limit", "derivative"):
        return _ends_in_extreme(term.args[0 if term.op == "derivative" else -1])
    return term.op in ("max_over", "min_over")


def _factors(term: Term) -> list[Term]:
    """The factors that can stand side by side. `A (B C)` keeps its brackets, and so does the scalar in `(xᵀu) u`."""
    if term.op != "mul":
        return [term]
    left, right = map(_factors, term.args)
    if all(any(not factor.is_scalar for factor in side) for side in (left, right)):
        return [*([term.args[0]] if term.args[0].is_scalar else left), term.args[1]]
    return left + right


def sizeless(terms: Sequence[Term]) -> Sequence[Term]:
    """Terms of one size, with `I` for `I_d` where another of them shows that size."""
    bare = [_sizeless(term) for term in terms]
    if not any(bare) or all(bare) or any(term.op == "zeros" for term in terms):
        return terms
    return [new or term for new, term in zip(bare, terms)]


def _sizeless(term: Term) -> Term | None:
    """A multiple of the identity, with the identity marked."""
    if term.op == "identity":
        return Term("identity", term.args, "sizeless", term.shape)
    if term.op in ("mul", "neg", "div") and not term.is_scalar:
        args = [arg if arg.is_scalar else _sizeless(arg) for arg in term.args]
        return Term(term.op, tuple(filter(None, args)), shape=term.shape) if all(args) else None
    return None
