"""Integrals, series and special functions from SymPy and from scripts, and what is written of them."""

from functools import cache

import pytest
import sympy as sp
from click.testing import CliRunner

import showthat
from showthat import Derivation, Integral, Sum, arctan, beta, digamma, erf, exp, gamma, normal_cdf, oo, pi, sqrt
from showthat.commands import main
from showthat.output import latex
from showthat.scripts.to_sympy import to_sympy
from showthat.terms import TermError

x, y, r = sp.symbols("x y r", real=True)
a, b = sp.symbols("a b", positive=True)
k, f = sp.Symbol("k", integer=True), sp.Function("f")


@pytest.mark.parametrize(
    ("left", "right", "wrong"),
    [
        (sp.Integral(x**2, (x, r, 0)), -(r**3) / 3, r**3 / 3),
        (sp.Integral(sp.exp(-a * x**2), (x, -sp.oo, sp.oo)), sp.sqrt(sp.pi / a), sp.sqrt(sp.pi * a)),
        (sp.Integral(x ** (a - 1) * sp.exp(-x), (x, 0, sp.oo)), sp.gamma(a), sp.gamma(a + 1)),
        (sp.Integral(x ** (a - 1) * (1 - x) ** (b - 1), (x, 0, 1)), sp.beta(a, b), sp.beta(a + 1, b)),
        (sp.Integral(sp.exp(-(x**2)), (x, 0, r)), sp.sqrt(sp.pi) * sp.erf(r) / 2, sp.sqrt(sp.pi) * sp.erfc(r) / 2),
        (sp.Integral(1 / (1 + x**2), (x, 0, r)), sp.atan(r), sp.atan(r) / 2),
        (sp.Integral(x * y, (y, 0, x), (x, 0, 1)), sp.Rational(1, 8), sp.Rational(1, 4)),
        (sp.Integral(x, (x, 0, x)), x**2 / 2, x**2),
        (sp.Derivative(sp.Integral(f(x), (x, 0, 2 * r)), r), 2 * f(2 * r), f(2 * r)),
        (sp.Derivative(sp.loggamma(a), a), sp.digamma(a), sp.polygamma(1, a)),
        (sp.Sum(r**k / sp.factorial(k), (k, 1, sp.oo)), sp.exp(r) - 1, sp.exp(r)),
    ],
    ids=str,
)
def test_a_sympy_claim_is_proved_and_its_slip_refuted(left, right, wrong):
    assert showthat.check(sp.Eq(left, right, evaluate=False)).verdict == "proved"
    assert showthat.check(sp.Eq(left, wrong, evaluate=False)).verdict == "refuted"


@pytest.mark.parametrize(
    ("left", "right"), [(sp.Integral(1 / x**2, (x, -1, 1)), -2), (sp.Sum(r**k, (k, 0, sp.oo)), 1 / (1 - r))], ids=str
)
def test_a_value_for_what_diverges_is_refuted(left, right):
    assert showthat.check(sp.Eq(left, right, evaluate=False)).verdict == "refuted"


def test_an_integral_with_no_limits_is_unchecked():
    result = showthat.check(sp.Eq(sp.Integral(x, x), x**2 / 2, evaluate=False))
    assert result.verdict == "unchecked" and "both its limits" in result.reason


@cache
def page_of_integrals():
    page = Derivation("Integrals")
    t, u, p, q = page.scalar("t"), page.scalar("u", "positive"), *page.scalars("p q", "positive")
    ratio, j = page.scalar("r", above=0, below=1), page.index("j", page.size("n"))
    claims = [
        Integral(u ** (p - 1) * exp(-u), u) == gamma(p),
        Integral(ratio ** (p - 1) * (1 - ratio) ** (q - 1), ratio) == beta(p, q),
        Integral(exp(-(t**2) / 2), (t, -oo, p)) == sqrt(2 * pi) * normal_cdf(p),
        Integral(2 * exp(-(t**2)), (t, p, 0)) == -sqrt(pi) * erf(p),
        Integral(1 / (1 + t**2), (t, 0, p)) == arctan(p),
        Integral(t * u, (u, 0, 2), (t, 0, u)) == 2,
        Sum(j * ratio**j, (j, 1, oo)) == ratio / (1 - ratio) ** 2,
        digamma(p + 1, 1) == digamma(p, 1) - 1 / p**2,
    ]
    for claim in claims:
        page.show(claim)
    return page, claims


def test_a_script_is_proved_and_its_latex_is_proved_again():
    page, claims = page_of_integrals()
    assert (result := page.prove()).verdict == "proved"
    again = showthat.check_text(latex.document([result]), format="latex")
    assert [step.verdict for step in again.steps if not step.inline] == ["proved"] * len(claims)


def test_certificates_replay_and_a_report_has_the_integrals(tmp_path):
    source, proofs = tmp_path / "notes.tex", tmp_path / "proofs.json"
    source.write_text(latex.document([page_of_integrals()[0].prove()]), "utf-8")
    shown = CliRunner().invoke(
        main, ["check", str(source), "--certificate", str(proofs), "--html", str(tmp_path / "r")]
    )
    assert shown.exit_code == 0 and "∫" in (tmp_path / "r").read_text("utf-8")
    replayed = CliRunner().invoke(main, ["replay", str(proofs)])
    assert replayed.exit_code == 0 and replayed.output.count("∫") >= 7
    proofs.write_text(proofs.read_text("utf-8").replace('"geometric"', '"logarithmic"'), "utf-8")
    assert CliRunner().invoke(main, ["replay", str(proofs)]).exit_code == 2


def test_sympy_gets_the_same_values():
    for claim in page_of_integrals()[1][4:]:
        left, right = to_sympy(claim.term).args
        values = {symbol: sp.Rational(3 if symbol.name == "r" else 6, 4) for symbol in (left - right).free_symbols}
        assert abs((left - right).subs(values).doit().evalf()) < 1e-9


def test_a_range_needs_a_variable_and_two_limits():
    t = Derivation("Faults").scalar("t")
    for over in ((), ((t, 0),), (2 * t,)):
        with pytest.raises(TermError):
            Integral(t, *over)
