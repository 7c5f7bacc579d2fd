"""Terms and results for the output tests, built without a front end."""

from dataclasses import replace
from fractions import Fraction

from showthat.results import (
    Conclusion,
    Excerpt,
    Fault,
    NumericCheck,
    Outcome,
    Place,
    Premise,
    Repair,
    Result,
    Step,
    Table,
    Verdict,
)
from showthat.terms import ONE, ZERO, Definition, Problem, Symbol
from showthat.terms import build as b
from showthat.terms.evidence import Counterexample, Trials
from showthat.terms.symbols import BINARY
from showthat.terms.walk import use

n, d, K = map(b.size, "ndK")
i, j, k = b.index("i", ONE, n), b.index("j", ONE, n), b.index("k", ONE, K)
a, c, t = (b.var(Symbol(name)) for name in "act")
u, v = (b.var(Symbol(name, (d, ONE))) for name in "uv")
A, B = (b.var(Symbol(name, (d, d))) for name in "AB")
POINTS = Symbol("x", (d, ONE), ((ONE, n),))
WEIGHTS = Symbol("w", ranges=((ONE, n),))
CLUSTERS = Symbol("C", (n, ONE), ((ONE, K),), BINARY, frozenset({"partition"}))
TWO = b.num(2)
cluster = b.var(CLUSTERS, k)
size = b.of_set("count", cluster)


def x(index):
    return b.var(POINTS, index)


def w(index):
    return b.var(WEIGHTS, index)


def within(index, body):
    return b.over("sum", index, body, b.member(index, cluster))


def squared(vector):
    return b.power(b.norm(vector), TWO)


def equal(left, right):
    return b.relation("=", left, right)


MEAN = Definition("\\mu", (k,), b.mul(b.div(ONE, size), within(i, x(i))), subscripts=1)
mean = use(MEAN, k)
loss = b.over("sum", k, within(i, squared(b.sub(x(i), mean))))
expanded = b.over("sum", k, b.sub(within(i, squared(x(i))), b.mul(size, squared(mean))))
pairs = within(i, within(j, squared(b.sub(x(i), x(j)))))
halved = b.over("sum", k, b.mul(b.div(ONE, b.mul(TWO, size)), pairs))
not_halved = b.over("sum", k, b.mul(b.div(ONE, size), pairs))
unit = equal(b.mul(b.transpose(u), u), ONE)
HOSTILE = "<b>[red]50% & $x_1$ \\input{/etc/passwd} #1 ^~ </b>\x1b[2J"


def proved(claim, **more):
    return Outcome(Verdict.PROVED, Problem(claim), trials=Trials(8, 2e-16, True), **more)


def refuted(verdict=Verdict.REFUTED):
    values = {"n": 2, "d": 1, "K": 1, "x": [[0], [1]], "C": [[1, 2]]}
    example = Counterexample(values, Fraction(1, 2), 1, {"\\mu": [[Fraction(1, 2)]]})
    repair = Repair("the right side is 2 times the left side", Problem(equal(loss, halved)), Verdict.PROVED)
    return Outcome(verdict, Problem(equal(loss, not_halved)), counterexample=example, repair=repair)


def derivation(title="The k-means loss by pairs", because="expand the square"):
    first, second, cancel = equal(loss, expanded), equal(expanded, halved), equal(b.div(a, a), ONE)
    resting = proved(second, uses=(first, unit), theorems=("the spectral theorem",))
    steps = (
        Step(proved(first), first, because=because, heading="Expand about the mean."),
        Step(replace(resting, problem=Problem(second, (unit,), (first,))), second, continues=True),
        Step(proved(cancel, provided=(b.relation("!=", a, ZERO),)), cancel, supposing=(b.relation("<", a, ONE),)),
    )
    table = Table("Purity", ("features", "K", "purity"), (("raw", 3, 0.893333333), (title, 4, 0.88)))
    return Result(
        "pairs",
        steps,
        title=title,
        topic="k-means",
        summary="The loss is a sum over pairs",
        symbols=(POINTS, CLUSTERS, a.data, u.data),
        definitions=(MEAN,),
        premises=(Premise(unit, "unit length"),),
        conclusions=(Conclusion("The loss is a sum over pairs.", equal(loss, halved), Verdict.PROVED),),
        slips=(Step(refuted(), because="The half left out."),),
        numeric=NumericCheck(True, "20 random trials, seed 0", tables=(table,)),
    )


def step_at(line, outcome, source="a = b + c", guilty=(5, 10), path="hw.tex", **more):
    start, end = Place(path, line, 1), Place(path, line, len(source) + 1)
    excerpt = Excerpt(start, end, (source,), tuple(Place(path, line, column) for column in guilty))
    return Step(outcome, place=Place(path, line, 3), excerpt=excerpt, **more)


def writeup(source="a = b + c"):
    integral = Outcome(Verdict.UNCHECKED, reason="integrals are not read")
    steps = (
        step_at(2, Outcome(Verdict.GIVEN, reason="a definition")),
        step_at(4, proved(equal(loss, expanded)), inferred=("let x_i \\in \\mathbb{R}^d for i = 1..n",)),
        step_at(5, proved(equal(b.div(a, a), ONE), provided=(b.relation("!=", a, ZERO),))),
        step_at(7, refuted(), source),
        step_at(8, integral),
        step_at(9, Outcome(Verdict.TESTED, Problem(unit), "no proof was found", trials=Trials(200, 0.0, True))),
        step_at(11, refuted(Verdict.DOUBTFUL), inferred=("let a \\in \\mathbb{R}",), settle="let a \\in \\mathbb{R}"),
        step_at(12, integral),
    )
    return Result("hw.tex", steps, faults=(Fault("a set is needed here", Place("hw.tex", 1, 20)),))
