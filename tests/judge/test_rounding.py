"""Rounded numerals against exact decimal arithmetic."""

import random
from fractions import Fraction

import mpmath
import pytest

from showthat.judge.decide import decide
from showthat.judge.rounding import with_rounding
from showthat.terms import Problem, build
from showthat.terms.numerals import Numeral, Numerals

FUNCTIONS = {"exp": mpmath.exp, "log": mpmath.log, "sqrt": mpmath.sqrt, "sin": mpmath.sin, "tanh": mpmath.tanh}


@pytest.mark.parametrize("seed", range(20))
def test_a_value_is_proved_to_its_digits_and_refuted_a_little_off(seed):
    draw = random.Random(seed)
    name, top, places = draw.choice(list(FUNCTIONS)), draw.randint(8, 20), draw.randint(2, 9)
    term = build.function(name, build.div(build.num(2 * top + 1), build.num(14)))
    with mpmath.workdps(40):
        scaled = FUNCTIONS[name](mpmath.mpf(2 * top + 1) / 14) * 10**places
        rounded, cut = int(mpmath.nint(scaled)), int(scaled)
    for digits, verdict in ((rounded, "proved"), (cut, "proved"), (cut - 1, "refuted"), (rounded + 1, "refuted")):
        value = Fraction(digits, 10**places)
        problem = Problem(build.relation("=", term, build.num(value)))
        assert with_rounding(decide(problem), Numerals((), (Numeral(value, places),)), decide).verdict == verdict


def test_what_is_proved_is_the_bounds_and_never_the_false_equation():
    value = Fraction("0.33")
    problem = Problem(build.relation("=", build.div(build.num(1), build.num(3)), build.num(value)))
    outcome = with_rounding(decide(problem), Numerals((), (Numeral(value, 2),)), decide)
    assert [bound.op for bound in outcome.problem.claim.args] == ["<=", ">="]
    assert outcome.certificate.problem == outcome.problem
