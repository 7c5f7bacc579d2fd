import random
from fractions import Fraction

import mpmath
import pytest

from showthat.kernel.context import Task
from showthat.kernel.polys import Refused
from showthat.kernel.replay import replay
from showthat.kernel.theories import intervals
from showthat.kernel.theories.intervals import exactly
from showthat.terms import PI, Problem, build

PROOF = {"tactic": "enclose", "args": [], "parts": []}
REFERENCES = {
    "exp": mpmath.exp,
    "log": mpmath.log,
    "sqrt": mpmath.sqrt,
    "sin": mpmath.sin,
    "cos": mpmath.cos,
    "arctan": mpmath.atan,
    "erf": mpmath.erf,
}


def real(number):
    return mpmath.mpf(number.numerator) / number.denominator


@pytest.mark.parametrize("name", REFERENCES)
def test_a_narrow_interval_holds_the_value(name):
    draw = random.Random(name)
    for _ in range(12):
        x = Fraction(draw.randint(1, 9999), 10 ** draw.randint(1, 6))
        x *= 1 if name in ("log", "sqrt") else draw.choice((1, -1))
        found = getattr(intervals, name)(exactly(x))
        with mpmath.workdps(120):
            value, slack = REFERENCES[name](real(x)), mpmath.mpf(10) ** -100
            assert real(found.low) - abs(value) * slack <= value <= real(found.high) + abs(value) * slack
            assert real(found.high - found.low) < 1e-25 * max(1, abs(value))


def number(text):
    return build.num(Fraction(text))


def is_proved(sign, left, right):
    try:
        return bool(replay(Task(Problem(build.relation(sign, left, right))), PROOF))
    except Refused:
        return False


def test_only_true_bounds_replay():
    log = build.function("log", number("2"))
    assert is_proved("<", log, number("0.69314718056"))
    assert not is_proved("<", log, number("0.69314718055"))
    assert is_proved(">", PI, number("3.14159265358979"))
    assert not is_proved("=", PI, number("3.14159265358979"))


def test_what_is_undefined_or_too_close_is_refused():
    zero = build.function("sin", PI)
    assert not is_proved(">=", zero, number("0"))
    assert not is_proved("!=", zero, number("0"))
    assert not is_proved(">", build.div(number("1"), zero), number("0"))
    assert not is_proved("<", build.function("log", number("-1")), number("9"))
    assert not is_proved(">", build.size("n"), number("0"))
