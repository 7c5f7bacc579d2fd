"""Probability in scripts, and `sympy.stats` in and out."""

import pytest
import sympy as sp
from sympy import stats
from sympy.stats import CentralMoment, Covariance, Expectation, Moment, Probability, Variance
from sympy.stats.rv import RandomSymbol

import showthat
from showthat import KL, Cov, Derivation, E, Exponential, Normal, Pr, Sum, Total, Var, distributed, entropy, independent
from showthat.terms import TermError

a, b = sp.symbols("a b", real=True)
s, t = sp.symbols("s t", positive=True)
X, Y = RandomSymbol(sp.Symbol("X")), RandomSymbol(sp.Symbol("Y"))
LAWS = {
    "Normal": stats.Normal("L", a, s),
    "Gamma": stats.Gamma("L", s, t),
    "Exponential": stats.Exponential("L", s),
    "Uniform": stats.Uniform("L", a, a + s),
    "Bernoulli": stats.Bernoulli("L", sp.Rational(1, 3)),
    "Binomial": stats.Binomial("L", 3, sp.Rational(1, 4)),
    "Poisson": stats.Poisson("L", s),
    "Beta": stats.Beta("L", 2, 3),
}
VARIANCES = [s**2, s * t**2, 1 / s**2, s**2 / 12, sp.Rational(2, 9), sp.Rational(9, 16), s, sp.Rational(1, 25)]


def checked(left, right):
    return showthat.check(sp.Eq(left, right, evaluate=False))


def verdicts(page):
    result = page.prove()
    return [step.verdict for step in (*result.steps, *result.slips)]


@pytest.mark.parametrize(("variable", "variance"), [*zip(LAWS.values(), VARIANCES)], ids=LAWS)
def test_a_law_has_the_parameters_that_sympy_means(variable, variance):
    assert checked(Variance(variable), variance).verdict == "proved"
    assert checked(Variance(variable), 2 * variance).verdict == "refuted"


def test_bare_symbols_may_depend_on_each_other_and_those_with_laws_do_not():
    assert checked(Variance(X + Y), Variance(X) + Variance(Y) + 2 * Covariance(X, Y)).verdict == "proved"
    assert checked(Variance(X + Y), Variance(X) + Variance(Y)).verdict == "refuted"
    first, second = stats.Normal("U", a, s), stats.Poisson("V", t)
    assert checked(Expectation(first * second), a * t).verdict == "proved"
    assert checked(Expectation(first * X), a * Expectation(X)).verdict != "proved"


def test_moments_and_probabilities():
    assert checked(CentralMoment(X, 2), Moment(X, 2) - Moment(X, 1) ** 2).verdict == "proved"
    assert checked(Moment(X, 2, a), Variance(X)).verdict == "refuted"
    assert checked(Probability(X > a), 1 - Probability(X <= a)).verdict == "proved"
    assert checked(Probability(X > a), 1 - Probability(X < a)).verdict == "refuted"
    assert checked(Expectation(Expectation(X, Y)), Expectation(X)).verdict == "proved"


@pytest.mark.parametrize(
    ("moment", "reason"),
    [
        (Expectation(stats.Cauchy("C", 0, 1)), "the law of C is not supported"),
        (Expectation(stats.Bernoulli("B", sp.S.Half, 1, -1)), "must count 1 for a success"),
        (Expectation(stats.Normal("N", X, 1)), "random parameters|the law of N is not supported"),
        (Expectation(X, sp.Eq(LAWS["Normal"], 0)), "the probability 0"),
        (Expectation(LAWS["Normal"] * LAWS["Poisson"]), "two random variables are called L"),
    ],
)
def test_what_is_not_sure_is_unchecked(moment, reason):
    result = checked(moment, 0)
    assert result.verdict == "unchecked" and any(words in result.reason for words in reason.split("|"))


def test_a_script_takes_a_variable_with_its_law_from_sympy():
    page, first, second = Derivation("Two laws"), stats.Normal("U", a, s), stats.Exponential("V", t)
    page.show(sp.Eq(Variance(first - second), s**2 + 1 / t**2, evaluate=False))
    page.slip(sp.Eq(Variance(first - second), s**2 - 1 / t**2, evaluate=False), "the sign")
    assert verdicts(page) == ["proved", "refuted"]


def test_sympy_confirms_what_it_is_handed():
    page = Derivation("A sum")
    U, V = page.scalars("U V", "random")
    identity = sp.sympify(page.show(Var(U + V) == Var(U) + Var(V) + 2 * Cov(U, V)))
    assert showthat.check(identity).verdict == "proved"
    coin, die = stats.Bernoulli("B", sp.S.Half), stats.Die("D", 3)
    example = identity.xreplace({sp.sympify(U): coin + die, sp.sympify(V): die})
    assert [side.rewrite(Expectation).doit() for side in example.args] == [sp.Rational(35, 12)] * 2


def test_a_density_is_a_function_in_sympy():
    page = Derivation("A marginal")
    x, z = page.scalars("x z")
    p = page.distribution("p", of=(x, z))
    assert str(sp.sympify(Total(p(x, given=z) * p(z), z))) == "Integral(p_x_given_z(x, _z)*p_z(_z), (_z, -oo, oo))"
    u = page.vector("u", 2)
    assert (
        sp.latex(sp.sympify(Total(page.distribution("q", of=u)(u), u)))
        == r"\int \left(q_{u}{\left(u \right)}\right) \, du"
    )


def test_events():
    page = Derivation("Events")
    k = page.index("k", page.size("K"))
    (A, B), F = page.events("A B"), page.event("F", per=k, partition=True)
    page.show(Pr(A | B) == Pr(A) + Pr(B) - Pr(A & B))
    page.show(Pr(A) == Sum(Pr(A & F[k]), k))
    with page.suppose(independent(A, B)):
        page.show(Pr(A & ~B) == Pr(A) * Pr(~B))
    page.slip(Pr(A, given=B) == Pr(B, given=A), "the condition reversed")
    assert verdicts(page) == ["proved"] * 3 + ["refuted"]


def test_information_and_named_laws():
    page = Derivation("Information")
    x, m, v = page.scalar("x"), page.scalar("m"), page.scalar("v", "positive")
    p, q = page.distribution("p", of=x), page.distribution("q", of=x)
    page.show(entropy(p(x), q(x)) == entropy(p(x)) + KL(p(x), q(x)))
    page.show(KL(Normal(m, v), Normal(0, 1)) == (m**2 + v - 1 - showthat.log(v)) / 2)
    T = page.scalar("T", "random")
    with page.suppose(distributed(T, Exponential(v))):
        page.show(E(T) == 1 / v)
    page.slip(KL(p(x), q(x)) == KL(q(x), p(x)), "symmetry")
    assert verdicts(page) == ["proved"] * 3 + ["refuted"]


def test_an_integer_variable_has_masses():
    page = Derivation("Masses")
    m, K = page.scalar("m", "natural"), page.size("K")
    k, c = page.index("k", K), page.fixed("c", K)
    p, q = page.distribution("p", of=m), page.distribution("q", of=k)
    page.show(Total(p(m), m) == 1)
    page.show(E(m, under=p(m)) >= 1)
    page.show(q(c) <= 1)
    page.slip(E(m, under=p(m)) == 1, "any mean")
    assert verdicts(page) == ["proved"] * 3 + ["refuted"]


def test_a_fact_on_constants_is_not_carried_to_random_symbols():
    page = Derivation("No shortcut")
    c, (U, V) = page.scalar("c"), page.scalars("U V", "random")
    linear = page.show(E(c * U) == c * E(U))
    with pytest.raises(TermError, match="random cannot stand for a constant"):
        page.show(E(V * U) == V * E(U), linear.at({c: V}))


def test_a_fact_on_independent_symbols_is_not_carried_to_others():
    page = Derivation("No shortcut")
    U, V = page.scalars("U V", "independent")
    apart = page.show(Cov(U, V) == 0)
    with pytest.raises(TermError, match="ties it to others"):
        page.show(Cov(U, U) == 0, apart.at({V: U}))
    W, Z = page.scalars("W Z", "random")
    with page.suppose(independent(W, Z)):
        apart = page.show(Cov(W, Z) == 0)
    with pytest.raises(TermError, match="different random symbols"):
        page.show(Cov(W, W) == 0, apart.at({Z: W}))


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda page, p, x, U: p(x + 1), "not a variable of p"),
        (lambda page, p, x, U: page.distribution("q", of=U), "not declared random"),
        (lambda page, p, x, U: page.distribution("q", of=x, parameters=2 * x), "cannot depend on one of its"),
        (lambda page, p, x, U: E(x, under=x), "a density such as"),
        (lambda page, p, x, U: E(x, under=p(x), given=U), "put the condition into the density"),
        (lambda page, p, x, U: distributed(x, Normal(0, 1)), "takes something random"),
        (lambda page, p, x, U: distributed(U, Normal(0)), "does not take these parameters"),
        (lambda page, p, x, U: KL(Normal(0, 1), Exponential(1)), "of the same name"),
        (lambda page, p, x, U: page.event("F", partition=True), "needs one index"),
        (lambda page, p, x, U: page.function("f", "random", of=x), "cannot be random"),
        (lambda page, p, x, U: page.define("g", p(x), of=x), "use at"),
        (lambda page, p, x, U: sp.sympify(independent(U, page.scalar("V", "random"))), "no form for an independence"),
    ],
)
def test_misuse_gets_a_clear_error(misuse, message):
    page = Derivation("Misuse")
    x, U = page.scalar("x"), page.scalar("U", "random")
    with pytest.raises(TermError, match=message):
        misuse(page, page.distribution("p", of=x), x, U)
