"""Limits by the search and the kernel alone, with no spot check to mask a fault."""

import random
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest
from mpmath import mp
from problems import equal, problem, scalar

from showthat import search
from showthat.kernel.context import Context, Task
from showthat.kernel.limits.laws import approach
from showthat.kernel.polys import Poly, Refused
from showthat.kernel.replay import replay
from showthat.kernel.rules import derive
from showthat.output.text import text
from showthat.terms import INFINITY, ONE, ZERO, Problem, build
from showthat.terms.symbols import NATURALS, NONNEGATIVE, POSITIVE

CASES = tomllib.loads(Path(__file__).with_name("limits.toml").read_text("utf-8"))["case"]
COUNT = r"let n \in \mathbb{N}"
REALS = r"let a, x \in \mathbb{R}"


def proved(stated):
    proof = search.prove(stated, thorough=False) or search.prove(stated)
    if proof:
        replay(Task(replace(stated, lemmas=proof.certificate.lemmas)), proof.certificate.proof)
    return proof


def with_lemmas(given, claim, *lemmas):
    return replace(problem(given, claim), lemmas=tuple(problem(given, lemma).claim for lemma in lemmas))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_a_limit_is_proved_and_its_near_misses_are_not(case):
    assert "right" not in case or proved(problem(case["given"], case["right"]))
    assert not any(proved(problem(case["given"], claim)) for claim in case["wrong"])


def test_the_theorems_are_named():
    plain = proved(problem([REALS], r"\lim_{x \to \infty} \frac{a}{x} = 0"))
    expanded = proved(problem([REALS], r"\lim_{x \to 0} \frac{e^{a x} - 1}{x} = a"))
    assert (plain.theorems, expanded.theorems) == (("the limit laws",), ("the limit laws", "Taylor's theorem"))


@pytest.mark.parametrize(
    ("claim", "provided"),
    [
        (r"\lim_{x \to \infty} \frac{\log(x - a)}{x} = 0", []),
        (r"\lim_{x \to \infty} \frac{\log a}{x} = 0", ["a > 0"]),
        (r"\lim_{x \to 0} \frac{1}{a + x} = \frac{1}{a}", ["a ≠ 0"]),
    ],
)
def test_no_side_condition_mentions_the_variable(claim, provided):
    assert list(map(text, proved(problem([REALS], claim)).provided)) == provided


def test_an_infinite_limit_has_a_sign_and_a_side():
    x, minus = scalar("x"), build.neg(INFINITY)
    verdicts = {
        (side, text(value)): bool(proved(equal(build.limit(x, ZERO, build.div(ONE, x), side), value)))
        for side in ("+", "-", "")
        for value in (INFINITY, minus, ZERO)
    }
    assert [key for key, holds in verdicts.items() if holds] == [("+", text(INFINITY)), ("-", text(minus))]


def test_a_lemma_about_an_infinite_limit_does_not_make_it_a_number():
    x = scalar("x")
    limit = build.limit(x, INFINITY, x)
    assert not proved(Problem(equal(build.sub(limit, limit), ZERO).claim, lemmas=(equal(limit, INFINITY).claim,)))


SHRINKS = r"\lim_{n \to \infty} \frac{\log(n!)}{n^2} = 0"
BELOW, ABOVE = r"\log(n!) \ge 0", r"\log(n!) \le n \log n"


def test_lemmas_squeeze_what_the_laws_cannot_expand():
    stated = with_lemmas([COUNT], SHRINKS, BELOW, ABOVE)
    assert stated.lemmas[1] in proved(stated).uses
    assert not proved(with_lemmas([COUNT], SHRINKS, BELOW))
    assert not proved(with_lemmas([COUNT], SHRINKS, BELOW, r"\log(n!) \le n^2"))


def test_a_lemma_that_rests_on_an_assumption_about_the_variable_is_not_carried():
    given = [COUNT, r"assume n \le 2"]
    assert not proved(with_lemmas(given, r"\lim_{n \to \infty} \frac{\log(n!)}{n} = 0", BELOW, r"\log(n!) \le 1"))


def test_a_lemma_is_not_carried_to_where_it_is_undefined():
    lemma = r"\sqrt{x}^2 = x"
    assert not proved(with_lemmas([REALS], r"\lim_{x \to -\infty} (x + \sin(x) - |x| - \sin(x)) = 0", lemma))


def test_an_assumption_about_the_variable_does_not_bind_the_limit():
    assert not proved(problem([REALS, "assume x > 0"], r"\lim_{x \to 0} \frac{|x|}{x} = 1"))


def test_a_size_does_not_tend_anywhere():
    n = scalar("n", NATURALS)
    assert not proved(equal(build.limit(n, INFINITY, build.div(build.index("i", ONE, n), n)), ZERO))


@pytest.mark.parametrize("change", [{1: 1}, {2: 0}, {2: 99}])
def test_a_tampered_certificate_is_refused(change):
    stated = problem([REALS], r"\lim_{x \to 0} \frac{e^{a x} - 1}{x} = a")
    proof = proved(stated).certificate.proof
    for step in (step for step in proof["steps"] if step["rule"] == "limit_laws"):
        step["args"] = [change.get(place, arg) for place, arg in enumerate(step["args"])]
    with pytest.raises(Refused):
        replay(Task(stated), proof)


X, A, B = scalar("x", POSITIVE), scalar("a"), scalar("b", NONNEGATIVE)
FUNCTIONS = {"exp": mp.exp, "log": lambda t: mp.log(abs(t)) if t else 0, "abs": abs, "sin": mp.sin, "cos": mp.cos}


def draw(rng, depth):
    """A random term, and the same as a function of x, a and b."""
    if not depth or rng.random() < 0.15:
        leaves = [(X, lambda v: v["x"]), (build.div(ONE, X), lambda v: 1 / v["x"])] * 3
        leaves += [(A, lambda v: v["a"]), (B, lambda v: v["b"]), *[(ONE, lambda _: mp.one)] * 2]
        return rng.choice(leaves)
    (s, f), (t, g) = draw(rng, depth - 1), draw(rng, depth - 1)
    name, function = rng.choice([*FUNCTIONS.items(), ("sqrt", mp.sqrt)])
    return rng.choice(
        [
            (build.add(s, t), lambda v: f(v) + g(v)),
            (build.sub(s, t), lambda v: f(v) - g(v)),
            (build.mul(s, t), lambda v: f(v) * g(v)),
            (build.div(s, t), lambda v: f(v) / g(v)),
            (build.mul(X, build.sub(s, ONE)), lambda v: v["x"] * (f(v) - 1)),
            (build.power(build.add(ONE, build.mul(s, s)), t), lambda v: (1 + f(v) ** 2) ** g(v)),
            *[(build.function(name, s), lambda v: function(f(v)))] * 3,
        ]
    )


def evaluate(poly, values):
    def atom(head):
        args = [evaluate(Poly(poly.ring, body), values) for body in head.body]
        return values[head.symbol.name] if head.symbol else FUNCTIONS.get(head.name, lambda t: t)(*args)

    def factor(head, _, exponent):
        value = atom(poly.ring.heads[head])
        return mp.power(value, mp.mpmathify(exponent)) if abs(value) > 1e-300 else 0

    return mp.fsum(mp.mpmathify(c) * mp.fprod(factor(*f) for f in monomial) for monomial, c in poly.terms.items())


def kernel_limit(body, order):
    """The value that the kernel gives, where the body has no side condition."""
    claim = equal(build.limit(X, INFINITY, body), ZERO)
    try:
        context = Context(Task(claim), 20_000)
        nothing = derive(context, "evident", context.algebra.zero)
        limit = approach(context, 0)
        _, found = limit.outcome(0, limit.asymptotics(order, (), ()), [nothing] * 2, ())
    except Refused:
        return None
    return None if context.open_needs else limit.entries[0][0] - found.poly


def check_random_limits(seed, count):
    rng, checked = random.Random(seed), 0
    for _ in range(count):
        body, function = draw(rng, 3)
        if X.data in body.symbols and (value := kernel_limit(body, rng.randrange(4))) is not None:
            checked += 1
            for a, b in ((0, 0), (-1, 1), (2, 0.5)):
                with mp.workdps(400):
                    values = {"x": mp.mpf(10) ** 40 * rng.uniform(1, 2), "a": mp.mpf(a), "b": mp.mpf(b)}
                    expected = evaluate(value, values)
                    assert abs(function(values) - expected) < 0.15 * (1 + abs(expected)), (text(body), a, b)
    return checked


def test_the_limit_laws_agree_with_the_values_far_out():
    assert check_random_limits(0, 400) > 60
