"""The search for inequalities and the kernel alone, with no spot check to mask a fault."""

import random
import tomllib
from fractions import Fraction
from pathlib import Path

import pytest
from problems import problem

from showthat import search
from showthat.kernel.context import Context, Task
from showthat.kernel.polys import Refused
from showthat.kernel.replay import replay
from showthat.kernel.rules import derive
from showthat.kernel.signs import NEGATIVE, NONNEGATIVE, NONZERO, POSITIVE
from showthat.output.text import text
from showthat.search.equations import Equations
from showthat.search.inequalities import samples
from showthat.search.inequalities.prover import Search
from showthat.search.inequalities.simplex import Cone

CASES = tomllib.loads(Path(__file__).with_name("inequalities.toml").read_text("utf-8"))["case"]
OUT_OF_REACH = {"leverage", "ridge-optimal", "procrustes", "sine-bounded"}  # the terms do not suggest the square
OUT_OF_REACH |= {"exp-quadratic", "log-quadratic", "hedge-convex", "numeric-log", "greedy-ratio"}  # calculus, or digits
REALS = r"let a, b \in \mathbb{R}"
FAMILY = r"let x_i, y_i \in \mathbb{R} for i = 1..n"
SIMPLEX = [r"let p_i \in (0, 1] for i = 1..n", r"assume \sum_i p_i = 1"]


def proof_of(given, formula):
    claim = problem(given, formula)
    return search.prove(claim, thorough=False) or search.prove(claim)


@pytest.mark.parametrize("case", [case for case in CASES if case["id"] not in OUT_OF_REACH], ids=lambda c: c["id"])
def test_an_inequality_is_proved_and_replays(case):
    true = problem(case["given"], case["right"])
    assert replay(Task(true), search.prove(true).certificate.proof).task.problem == true


@pytest.mark.parametrize("case", CASES[::4], ids=lambda case: case["id"])
def test_a_false_neighbour_is_not_proved_even_with_no_sample_points_to_warn(case, monkeypatch):
    monkeypatch.setattr(samples, "points", lambda *_: [])
    assert search.prove(problem(case["given"], case["wrong"]), thorough=False) is None


@pytest.mark.parametrize(
    ("given", "formula"),
    [
        ([REALS, r"assume a^2 \ge b^2"], r"a \ge b"),
        ([REALS, r"assume a \ge b"], r"a^2 \ge b^2"),
        ([REALS, r"assume a \ge b", r"let m \in \mathbb{N}"], r"a^m \ge b^m"),
        ([FAMILY, r"assume x_i \ge y_i"], r"\prod_i x_i \ge \prod_i y_i"),
        ([FAMILY], r"\prod_i (1 + x_i) \le \exp(\sum_i x_i)"),
        ([FAMILY], r"x_j \le \sum_i x_i"),
        ([FAMILY, r"assume \sum_i x_i = 0"], r"x_j = 0"),
        ([FAMILY, r"assume x_i \ge 0"], r"\sum_i x_i e^{y_i} > 0"),
        ([FAMILY], r"\max_i (x_i + y_i) \ge \max_i x_i + \max_i y_i"),
        ([r"let A \in \mathbb{R}^{n \times n} symmetric", r"let x \in \mathbb{R}^n"], r"x^\top A x \ge 0"),
    ],
)
def test_a_method_is_not_used_without_its_premise(given, formula, monkeypatch):
    monkeypatch.setattr(samples, "points", lambda *_: [])
    assert proof_of(given, formula) is None


@pytest.mark.parametrize(
    ("given", "formula"),
    [
        ([FAMILY, r"assume x_i \ge y_i", r"assume \sum_i x_i = \sum_i y_i"], "x_j = y_j"),
        ([FAMILY, r"assume \sum_i (x_i - y_i)^2 = 0"], "x_j^3 = y_j^3"),
        ([REALS, r"assume a \le b", r"assume b \le a"], "a = b"),
        ([FAMILY, REALS, r"assume x_i \ge a", r"assume a \ge y_i"], r"\sum_i |x_i - y_i| = \sum_i x_i - \sum_i y_i"),
        ([REALS, r"assume a + b > 1", "assume b < 0"], r"\max(0, \min(a, 1)) = 1"),
        ([FAMILY], r"\max_i (2 x_i - y_1) = 2 \max_i x_i - y_1"),
        ([FAMILY, r"assume x_i \ge y_i"], r"x_j - y_j \le \sum_i (x_i - y_i)"),
    ],
)
def test_equations_and_single_terms_follow_from_bounds(given, formula):
    assert proof_of(given, formula)


@pytest.mark.parametrize(
    ("given", "formula", "provided"),
    [
        ([REALS, "assume |a| < 1"], r"\frac{1 - a}{1 - a} = 1", []),
        ([REALS, r"assume |a| \le 1"], r"\frac{1 - a}{1 - a} = 1", ["1 − a ≠ 0"]),
        ([REALS, r"assume a \ne b"], r"e^{\log(a^2 - 2 a b + b^2)} = (a - b)^2", []),
        ([r"let w_i \in (0, 1) for i = 1..n", r"let A \subset 1..n"], r"\frac{0}{\sum_{i \in \bar{A}} w_i} = 0", []),
    ],
)
def test_side_conditions_are_settled_in_the_quick_pass(given, formula, provided):
    assert list(map(text, search.prove(problem(given, formula), thorough=False).provided)) == provided


def test_the_tangent_of_log_is_named_just_where_it_is_used():
    assert proof_of(SIMPLEX, r"-\sum_i p_i \log p_i \le \log n").theorems == ("log t ≤ t − 1",)
    assert proof_of(SIMPLEX, r"\sum_i p_i^2 \ge \frac{1}{n}").theorems == ()


class TestRules:
    """Near misses of the rules that only inequalities use. Here s > 0, z ≥ 0, and a is anything."""

    @pytest.fixture(autouse=True)
    def _symbols(self):
        given = [r"let a \in \mathbb{R}", r"let s \in (0, \infty)", r"let z \in [0, \infty)", FAMILY]
        self.context = Context(Task(problem(given, r"a + 2 s + 3 z + 4 \sum_i x_i > 0")), 10_000)
        poly = self.context.goals[0].poly
        parts = {value: self.context.algebra.product(monomial) for monomial, value in poly.terms.items()}
        self.a, self.s, self.z = (parts[value] for value in (1, 2, 3))
        self.variable = self.context.algebra.variable(0)

    def derive(self, rule, *args):
        return derive(self.context, rule, *args)

    def known(self, poly):
        return self.derive("evident", poly)

    def test_larger_root(self):
        s, z = self.s, self.z
        gap = self.known(s * s + s * z * 2)
        assert self.derive("larger_root", gap, self.known(s + z), -z).signs == POSITIVE
        assert self.derive("larger_root", self.known(z * z * 3), self.known(z * 2), z).signs == NONNEGATIVE
        for args in [
            (gap, self.known(-s - z), z),
            (gap, self.known(s), z),
            (self.known(-gap.poly), self.known(z), s + z),
        ]:
            with pytest.raises(Refused):
                self.derive("larger_root", *args)

    def test_supported(self):
        power = self.context.algebra.power
        assert self.derive("supported", self.known(power(self.s, 0)), self.s).signs == NONZERO
        for shown, poly in [(power(self.z, 0), self.z), (power(self.s, 0), self.a)]:
            with pytest.raises(Refused):
                self.derive("supported", self.known(shown), poly)

    def test_larger_power(self):
        a, s, z = map(self.known, (self.a, self.s, self.z))
        assert self.derive("larger_power", s, z, z).signs == NONNEGATIVE
        for args in [(a, z, s), (s, a, s), (s, z, a), (s, s, self.known(-self.s))]:
            with pytest.raises(Refused):
                self.derive("larger_power", *args)

    def test_larger_product(self):
        a, s, z = map(self.known, (self.a, self.s, self.z))
        assert self.derive("larger_product", s, z, self.variable).signs == NONNEGATIVE
        fixed = self.context.algebra.position(self.context.algebra.one)
        for args in [(a, z, self.variable), (s, a, self.variable), (s, z, fixed)]:
            with pytest.raises(Refused):
                self.derive("larger_product", *args)


@pytest.mark.parametrize("seed", range(60))
def test_the_simplex_gives_weights_or_a_proof_that_there_are_none(seed):
    draw = random.Random(seed)

    def vector():
        return {
            row: Fraction(draw.choice((-3, -2, -1, 1, 2, 3)), 2) for row in draw.sample(range(5), draw.randint(1, 3))
        }

    goal, columns = vector(), []
    cone = Cone(goal, lambda _: None)
    while (weights := cone.solve()) is None:
        prices = dict(cone.prices)
        gains = [(sum(prices.get(row, 0) * value for row, value in c.items()), free) for c, free in columns]
        assert sum(prices.get(row, 0) * value for row, value in goal.items()) > 0
        assert all(gain == 0 if free else gain <= 0 for gain, free in gains)
        columns.append((vector(), draw.random() < 0.2))
        cone.add(*columns[-1])
    assert all(weight > 0 or columns[number][1] for number, weight in weights.items())
    for row in range(5):
        assert sum(weight * columns[number][0].get(row, 0) for number, weight in weights.items()) == goal.get(row, 0)


@pytest.mark.parametrize(("formula", "seen"), [(r"\sum_i p_i^2 \le 1", POSITIVE), (r"\sum_i p_i^2 \ge 1", NEGATIVE)])
def test_sample_points_meet_the_hypotheses(formula, seen):
    context = Context(Task(problem(SIMPLEX, formula)), 10_000)
    assert Search(Equations(context, False)).signs_seen(context.goals[0].poly) == seen
