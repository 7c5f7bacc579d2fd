"""The kernel refuses a law of integrals outside its conditions, whatever the search might propose."""

import pytest
from problems import problem

from showthat import search
from showthat.judge.proofs import replayed_proof
from showthat.kernel.context import Task
from showthat.kernel.polys import Refused
from showthat.kernel.theorems import TACTICS
from showthat.terms import INFINITY, ONE, ZERO, build, walk
from showthat.terms.build import div, function, mul, neg, num, power
from showthat.terms.integrals import OPS

REALS = [r"let a, r \in \mathbb{R}", r"let f: \mathbb{R} \to \mathbb{R}"]


def is_granted(whole, tactic, arguments, *assumptions):
    """Whether the tactic applies to the outermost integral, with all its goals proved but the claim that it leaves."""
    task = Task(problem([*REALS, *(f"assume {each}" for each in assumptions)], rf"{whole} = a + r"))
    found = max(walk.uses_of(OPS, task.problem.claim), key=lambda term: term.nodes)
    a, r = task.problem.claim.args[1].args
    try:
        *goals, _ = TACTICS[tactic](task, found, *arguments(found.args[0], a, r))
    except Refused:
        return False
    return all(search.prove(goal.problem, thorough=False) for goal in goals)


def law(name, parameters):
    return lambda *symbols: (1, [[name, [], *parameters(*symbols)]])


@pytest.mark.parametrize(
    ("whole", "arguments", "enough", "too_little"),
    [
        (
            r"\int_a^1 \frac{1}{x^2} dx",
            law("antiderivative", lambda x, a, r: (neg(div(ONE, x)), "value", "value")),
            ["a > 0", "a < 1"],
            ["a < 0"],
        ),
        (
            r"\int_0^\infty e^{-a x} dx",
            law("antiderivative", lambda x, a, r: (neg(div(function("exp", neg(mul(a, x))), a)), "value", "vanishes")),
            ["a > 0"],
            ["a < 0"],
        ),
        (
            r"\int_{-\infty}^\infty e^{-a x^2} dx",
            law("gaussian", lambda x, a, r: (ONE, neg(mul(a, power(x, num(2)))), mul(num(2), a), ZERO, ZERO)),
            ["a > 0"],
            ["a < 0"],
        ),
        (r"\int_0^\infty x^a e^{-x} dx", law("gamma", lambda x, a, r: (ONE, a, ONE, ONE, 0)), ["a > -1"], ["a > -2"]),
        (r"\int_0^\infty x e^{-a x} dx", law("gamma", lambda x, a, r: (ONE, ONE, a, ONE, 0)), ["a > 0"], ["a < 0"]),
        (r"\int_0^1 x^a (1-x)^r dx", law("beta", lambda x, a, r: (ONE, a, r, 0)), ["a > 0", "r > 0"], ["a > 0"]),
        (r"\sum_{k=0}^\infty r^k", law("geometric", lambda k, a, r: (ONE, r)), ["r > 0", "r < 1"], ["r > 1"]),
        (r"\sum_{k=0}^\infty r^k", law("geometric", lambda k, a, r: (ONE, r)), ["r > 0", "r < 1"], ["r < 0"]),
        (
            r"\sum_{k=1}^\infty \frac{r^k}{k}",
            law("logarithmic", lambda k, a, r: (ONE, r)),
            ["r > 0", "r < 1"],
            ["r < 0"],
        ),
    ],
)
def test_a_law_needs_its_conditions(whole, arguments, enough, too_little):
    assert is_granted(whole, "integrate", arguments, *enough)
    assert not is_granted(whole, "integrate", arguments, *too_little)


@pytest.mark.parametrize(
    ("whole", "arguments"),
    [
        (r"\int_0^1 x dx", law("antiderivative", lambda x, a, r: (power(x, num(2)), "value", "value"))),
        (
            r"\int_{-1}^1 \frac{x}{|x|} dx",
            law("antiderivative", lambda x, a, r: (function("abs", x), "value", "value")),
        ),
        (r"\int_0^1 x e^{-x} dx", law("gamma", lambda x, a, r: (ONE, ONE, ONE, ONE, 0))),
        (r"\int_0^\infty x^2 e^{-x} dx", law("gamma", lambda x, a, r: (x, ONE, ONE, ONE, 0))),
        (r"\sum_{k=1}^\infty \frac{r^k}{k!}", law("exponential", lambda k, a, r: (ONE, r, ZERO, 0))),
        (r"\sum_{k=0}^\infty \frac{r^{2k}}{(2k)!}", law("trigonometric", lambda k, a, r: (ONE, r, 0))),
    ],
)
def test_a_law_that_does_not_fit_is_refused(whole, arguments):
    assert not is_granted(whole, "integrate", arguments)


def test_a_substitution_must_map_the_limits():
    def doubled(high):
        u = build.point("u", ZERO, high)
        return lambda x, a, r: (u, 1, mul(num(2), u), 1, [False, high == INFINITY], True)

    assert is_granted(r"\int_0^2 f(x) dx", "substitution", doubled(ONE))
    assert not is_granted(r"\int_0^2 f(x) dx", "substitution", doubled(num(2)))
    assert not is_granted(r"\int_0^2 f(x) dx", "substitution", doubled(INFINITY))


def test_a_range_is_not_cut_beyond_a_pole():
    assert is_granted(r"\int_1^3 \frac{1}{x} dx", "cut", lambda x, a, r: (num(2), 1))
    assert not any(is_granted(r"\int_1^3 \frac{1}{x} dx", "cut", lambda *_, o=o: (num(-1), o)) for o in (1, 0, -1))


@pytest.mark.parametrize(
    "claim",
    [
        r"\int_0^1 \int_0^1 \frac{x-y}{(x+y)^3} dx \, dy = \int_0^1 \int_0^1 \frac{x-y}{(x+y)^3} dy \, dx",
        r"\frac{d}{da} \int_0^\infty a^3 e^{-a^2 x} dx = \int_0^\infty \frac{d}{da} (a^3 e^{-a^2 x}) dx",
        r"\int_a^r f(x)^2 dx \ge 0",
        r"\int_0^1 f(x)^2 dx \ge f(0)^2",
        r"\int_0^1 f(x)^4 dx \le (\int_0^1 f(x)^2 dx)^2",
    ],
)
def test_what_holds_only_for_sums_is_not_proved(claim):
    assert not replayed_proof(problem(REALS, claim), thorough=False)
