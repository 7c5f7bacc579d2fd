"""Claims that name what varies, optima and properties of functions, in scripts."""

import pytest

from showthat import Derivation, Max, Min, argmax, argmin, exp, norm, proportional, sqrt, up_to_a_constant
from showthat.judge import archive, replaying
from showthat.terms import TermError


def test_claims_that_name_what_varies_are_proved_saved_and_typeset():
    page = Derivation("Dropping constants")
    d, K = page.sizes("d K")
    k = page.index("k", K)
    x, a, s = page.scalar("x"), page.scalar("a"), page.scalar("s", "positive")
    u, m = page.vector("u", d), page.vector("m", d, per=k)
    dropped = page.show(up_to_a_constant((x - a) ** 2, x**2 - 2 * a * x, over=x))
    page.show(proportional(exp(-((x - a) ** 2)), exp(2 * a * x - x**2), over=x), dropped)
    page.show(argmin(s * (x - a) ** 2, over=x) == argmax(2 * a * x - x**2, over=x))
    page.conclude("So", page.show(argmin(norm(u - m[k]), over=k) == argmin(norm(u - m[k]) ** 2, over=k)))
    page.slip(up_to_a_constant((x - a) ** 2, x**2 - 2 * a * x, over=a))
    result = page.prove()
    assert result.verdict == "proved" and "a′" in repr(result)
    assert len(replaying.loads(archive.dumps([result]).encode())[0][1]) == 4
    assert all(sign in page.latex() for sign in (r"\propto", "const", "argmax"))


def test_such_a_claim_cannot_be_assumed_or_compared_over_another_variable():
    page = Derivation("Misuse")
    x, a = page.scalar("x"), page.scalar("a")
    with pytest.raises(TermError):
        page.assume(proportional(x, a * x, over=x))
    with pytest.raises(TermError, match="same variables"):
        page.show(argmin(x * a, over=x) == argmin(x * a, over=a))


def test_optima_over_a_real_variable_and_functions_with_properties():
    page = Derivation("Optima")
    x, t, s = page.scalar("x"), page.scalar("t", "positive"), page.scalar("s", "positive")
    f = page.function("f", of=x, strongly_convex=s)
    page.show(Min(s * t + 1 / t, over=t) == 2 * sqrt(s))
    page.show(Max(-((x + 1) ** 2), over=x, where=x >= 0) == -1)
    page.show(f(x) + f(-x) >= 2 * f(0) + s * x**2)
    page.slip(f(x) + f(-x) >= 2 * f(0) + 2 * s * x**2)
    assert page.prove().verdict == "proved"
    assert "be $s$-strongly convex" in page.latex()
