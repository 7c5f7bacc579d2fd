"""Claims up to a constant: one side is made from the other, with parts that may or may not depend on what varies."""

from __future__ import annotations

from random import Random

from campaign.claims import expressions as x
from campaign.claims.expressions import Expr, sites
from campaign.claims.generator import is_sensible, with_assumptions
from campaign.claims.mutations import mutated
from campaign.claims.terms import Terms
from campaign.claims.vocabulary import SIZES, Vocabulary, vocabulary
from showthat.terms import Problem, TermError, varying


def generate(seed: int) -> tuple[Problem, Vocabulary]:
    random = Random(seed)
    the = vocabulary(*random.choice(SIZES))
    while True:
        try:
            return _problem(Terms(random, the)), the
        except TermError:
            continue


def _problem(terms: Terms) -> Problem:
    the = terms.the
    terms.focus = variable = terms.pick(the.a, the.a, the.s, the.theta, the.x, the.u, the.m)
    body = terms.pick(terms.scalar, terms.scalar, terms.positive)(terms.pick(1, 2))
    terms.focus = None
    factor, offset = terms.pick(terms.positive, terms.positive, terms.scalar)(terms.pick(0, 1)), terms.scalar(1)
    op, marks = terms.pick(*varying.OPS), ("", "")
    if op == varying.OFFSET:
        marks = terms.pick(("", "const"), ("const", ""), ("const", "const"))
        pair = terms.pick((body + offset, body), ((body + offset) ** 2, body**2 + 2 * body * offset))
    elif op == varying.PROPORTIONAL:
        pair = terms.pick((factor * body, body), (body, factor * body), (x.exp(body + offset), x.exp(body)))
    else:
        marks = terms.pick(("min", "min"), ("max", "max"), ("min", "max"))
        outer = terms.pick(x.num, x.num, x.num, x.log, x.exp, x.sqrt, lambda it: it**2)
        sign = -1 if (marks[0] != marks[1]) != terms.chance(0.15) else 1
        pair = terms.pick(x.num, x.num, x.Abs)(body), sign * factor * outer(body) + offset
    equation = (pair[0] == pair[1]).term
    if terms.chance(0.25):
        equation = mutated(equation, terms)
    plain = with_assumptions(equation, [], the)
    moving = {variable.term.data, *([terms.pick(the.b, the.t).term.data] if terms.chance(0.2) else [])}
    moving &= equation.symbols
    if not is_sensible(plain) or any(site.op == "limit" for _, site in sites(equation)) or not moving:
        raise TermError("this is no claim about what varies")
    assumptions = plain.assumptions
    if variable.term.is_scalar and terms.chance(0.1):
        assumptions += ((variable > Expr(the.c.term)).term,)
    return Problem(varying.claim(op, equation.args[0], equation.args[1], moving, marks), assumptions)
