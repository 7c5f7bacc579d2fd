"""The rules of inference. A fact says that a polynomial has certain signs, for all values of its variables.

Facts are made only by `derive`, which keeps the rule and its arguments: they are the certificate.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

from showthat.kernel import signs
from showthat.kernel.context import Context, Statement
from showthat.kernel.polys import IndexName, Indices, Number, Poly, Refused
from showthat.kernel.signs import NONNEGATIVE, NONZERO, POSITIVE, ZERO, among
from showthat.terms import Term

Rule = Callable[..., "Statement | list[Statement]"]
RULES: dict[str, Rule] = {}
THEOREMS: dict[str, str] = {}  # the rules that are named theorems, with the names that reports give them


@dataclass(frozen=True, eq=False, slots=True)
class Fact:
    context: Context
    poly: Poly
    signs: int
    variables: Indices  # those that the rule itself made
    rule: str
    args: tuple[Any, ...]
    piece: int  # which of the rule's conclusions it is


def derive_all(context: Context, name: str, *args: Any) -> list[Fact]:
    if name not in RULES:
        raise Refused(f"there is no rule {name}")
    if any(isinstance(arg, Fact) and arg.context is not context for arg in args):
        raise Refused("a fact belongs to another proof")
    if any(isinstance(arg, Term) and not arg.symbols <= context.lowering.symbols for arg in args):
        raise Refused("a term has a symbol that the problem does not declare")
    found = RULES[name](context, *args)
    return [Fact(context, *each, name, args, k) for k, each in enumerate(found if isinstance(found, list) else [found])]


def derive(context: Context, name: str, *args: Any) -> Fact:
    (fact,) = derive_all(context, name, *args)
    return fact


def rule(function: Rule) -> Rule:
    RULES[function.__name__] = function
    return function


def theorem(name: str) -> Callable[[Rule], Rule]:
    def register(function: Rule) -> Rule:
        THEOREMS[function.__name__] = name
        return rule(function)

    return register


def require(condition: object, what: str) -> None:
    if not condition:
        raise Refused(f"the step needs {what}")


def shows(fact: Fact, poly: Poly, allowed: int) -> None:
    require(fact.poly == poly and among(fact.signs, allowed), "another premise")


def are_variables(context: Context, *indices: int) -> None:
    known = context.algebra.index
    require(len(set(indices)) == len(indices), "different variables")
    require(all(not known[index].fixed and known[index].range >= 0 for index in indices), "a variable")


@rule
def given(context: Context, number: int) -> list[Statement]:
    """A declaration, an assumption, a lemma or a side condition."""
    require(0 <= number < len(context.sources), "a hypothesis that exists")
    return context.statements(*context.sources[number][:2])


@rule
def evident(context: Context, poly: Poly) -> Statement:
    return Statement(poly, context.algebra.sign(poly))


@rule
def instance(context: Context, fact: Fact, variables: Indices, indices: Indices) -> Statement:
    """P(i) for all i  ⊢  P(j), for j in the range of i"""
    are_variables(context, *variables)
    require(len(variables) == len(indices) and all(map(context.algebra.within, indices, variables)), "indices in range")
    return Statement(context.algebra.rename(fact.poly, dict(zip(variables, indices))), fact.signs)


@rule
def multiple(context: Context, fact: Fact, multiplier: Poly, summed: Indices) -> Statement:
    """P  ⊢  Σ M P, with the sign that M evidently has"""
    known = fact.signs if fact.signs == ZERO else signs.times(fact.signs, context.algebra.sign(multiplier))
    return Statement(
        context.algebra.sum(fact.poly * multiplier, *summed), signs.plus(known, known) if summed else known
    )


@rule
def combination(context: Context, weights: Sequence[Number], *facts: Fact) -> Statement:
    """P, Q, ...  ⊢  a P + b Q + ..."""
    pairs = list(zip(weights, facts, strict=True))
    known = reduce(signs.plus, (signs.times(signs.of(weight), fact.signs) for weight, fact in pairs), ZERO)
    return Statement(context.algebra.add(fact.poly * weight for weight, fact in pairs), known)


@rule
def product(context: Context, first: Fact, second: Fact) -> Statement:
    return Statement(first.poly * second.poly, signs.times(first.signs, second.signs))


@rule
def square(context: Context, poly: Poly) -> Statement:
    return Statement(poly * poly, NONNEGATIVE)


@rule
def both(context: Context, first: Fact, second: Fact) -> Statement:
    """P ≥ 0, P ≤ 0  ⊢  P = 0, and the like"""
    shows(second, first.poly, signs.ANY)
    return Statement(first.poly, first.signs & second.signs)


@rule
def cancel(context: Context, fact: Fact, factor: Fact, quotient: Poly) -> Statement:
    """M P, M ≠ 0  ⊢  P"""
    require(among(factor.signs, NONZERO), "a factor that is not zero")
    shows(fact, factor.poly * quotient, signs.ANY)
    return Statement(quotient, signs.times(fact.signs, factor.signs))


@rule
def root(context: Context, fact: Fact, poly: Poly) -> Statement:
    """P² ≤ 0  ⊢  P = 0;   P² ≠ 0  ⊢  P ≠ 0"""
    shows(fact, poly * poly, signs.ANY)
    return Statement(poly, fact.signs & ZERO | (NONZERO if fact.signs & POSITIVE else 0))


@rule
def supported(context: Context, fact: Fact, poly: Poly) -> Statement:
    """P⁰ ≠ 0  ⊢  P ≠ 0"""
    shows(fact, context.algebra.power(poly, 0), NONZERO)
    return Statement(poly, NONZERO)


@rule
def larger_root(context: Context, gap: Fact, larger: Fact, smaller: Poly) -> Statement:
    """P² − Q² ≥ 0, P ≥ 0  ⊢  P − Q ≥ 0"""
    require(among(larger.signs, NONNEGATIVE), "a side that is not negative")
    shows(gap, larger.poly * larger.poly - smaller * smaller, NONNEGATIVE)
    return Statement(larger.poly - smaller, POSITIVE if gap.signs == POSITIVE else NONNEGATIVE)


@rule
def power(context: Context, fact: Fact, exponent: Number) -> Statement:
    """P  ⊢  Pᵉ"""
    return Statement(context.algebra.power(fact.poly, exponent), signs.power(fact.signs, exponent))


@rule
def decided(context: Context, fact: Fact) -> list[Statement]:
    """The values of the indicators of P = 0 and P > 0, and of |P|, as far as the sign of P settles them."""
    algebra, poly, known = context.algebra, fact.poly, fact.signs
    found = []
    if not known & ZERO:
        found += [algebra.is_zero(poly), algebra.power(poly, 0) - 1]
    if known == ZERO:
        found.append(algebra.is_zero(poly) - 1)
    for side, signed in ((poly, known), (-poly, signs.flip(known))):
        if among(signed, NONNEGATIVE):
            found += [algebra.absolute(poly) - side, algebra.step(-side)]
        if signed == POSITIVE:
            found.append(algebra.step(side) - 1)
    return [Statement(each, ZERO) for each in found]


@rule
def whole(context: Context, fact: Fact) -> Statement:
    """P > 0  ⊢  P ≥ 1, for an integer P"""
    require(context.algebra.is_integer(fact.poly) and among(fact.signs, POSITIVE), "a positive integer")
    return Statement(fact.poly - 1, NONNEGATIVE)


@rule
def congruence(
    context: Context,
    name: Any,
    exponent: Number,
    guard: Poly,
    left: Sequence[Poly],
    right: Sequence[Poly],
    bound: Indices,
    at: Indices,
    *equal: Fact,
) -> Statement:
    """G (P − Q) = 0  ⊢  G (f(P)ᵉ − f(Q)ᵉ) = 0"""
    algebra = context.algebra
    require(set(bound).isdisjoint(guard.indices), "a guard that is free of the bound indices")
    for a, b, fact in zip(left, right, equal, strict=True):
        shows(fact, guard * (a - b), ZERO)
    first, second = (algebra.power(algebra.apply(name, args, bound, at), exponent) for args in (left, right))
    return Statement(guard * (first - second), ZERO)


@rule
def monotone(context: Context, name: str, exponent: Number, gap: Fact, smaller: Fact) -> Statement:
    """P − Q ≥ 0  ⊢  f(P) − f(Q) ≥ 0, for exp; for log where Q > 0; and for a positive "power" where Q ≥ 0"""
    algebra, low = context.algebra, smaller.poly
    domain = {"exp": signs.ANY, "log": POSITIVE, "power": signs.ANY if exponent % 2 == 1 else NONNEGATIVE}
    require(name in domain and among(smaller.signs, domain[name]), "an argument in the function's domain")
    require(among(gap.signs, NONNEGATIVE) and exponent > 0, "an increase")
    a, b = (algebra.power(p, exponent) if name == "power" else algebra.apply(name, [p]) for p in (gap.poly + low, low))
    return Statement(a - b, gap.signs)


@rule
def larger_power(context: Context, gap: Fact, smaller: Fact, exponent: Fact) -> Statement:
    """P − Q ≥ 0, Q ≥ 0, E ≥ 0  ⊢  Pᴱ − Qᴱ ≥ 0"""
    require(among(gap.signs | smaller.signs | exponent.signs, NONNEGATIVE), "premises that are not negative")
    a, b = (context.algebra.raised(base, exponent.poly) for base in (gap.poly + smaller.poly, smaller.poly))
    return Statement(a - b, NONNEGATIVE)


@rule
def larger_product(context: Context, gap: Fact, smaller: Fact, variable: IndexName) -> Statement:
    """P(i) − Q(i) ≥ 0, Q(i) ≥ 0 for all i  ⊢  Π P − Π Q ≥ 0"""
    require(among(gap.signs | smaller.signs, NONNEGATIVE), "premises that are not negative")
    a, b = (context.algebra.apply("prod", [factor], (variable,)) for factor in (gap.poly + smaller.poly, smaller.poly))
    return Statement(a - b, NONNEGATIVE)


@rule
def least_bound(context: Context, fact: Fact, bound: Poly, poly: Poly, guard: Poly, variable: IndexName) -> Statement:
    """G(i) (B − P(i)) ≥ 0 for all i  ⊢  B − max P ≥ 0, where some G(i) is not 0"""
    algebra = context.algebra
    shows(fact, guard * (bound - poly), NONNEGATIVE)
    require(variable not in bound.indices, "a bound that is free of the index")
    require(algebra.evident(guard, NONNEGATIVE), "a guard that is never negative")
    occupied = algebra.power(algebra.sum(guard, variable), 0)
    known = fact.signs | (0 if occupied == algebra.one else ZERO)
    if known & ZERO:
        known |= POSITIVE
    return Statement(occupied * (bound - algebra.apply("max", [poly, guard], (variable,))), known)
