"""Problems written in LaTeX, and symbols for those that are built by hand."""

from showthat import refuter
from showthat.judge.stages import Stages
from showthat.results import Outcome, Verdict
from showthat.terms import ONE, Problem, Symbol, build
from showthat.terms.symbols import REALS
from showthat.writeups.check import check_document
from showthat.writeups.sources import from_text


def problems(given, formula):
    """One problem per link of the formula."""
    found = []

    def collect(problem):
        found.append(problem)
        return Outcome(Verdict.TESTED, problem)

    text = "".join(f"% showthat: {line}\n" for line in [*given, "claim"]) + f"\\[ {formula} \\]\n"
    check_document(from_text(text, "claim.tex"), Stages(settle=collect))
    return found


def problem(given, formula):
    return problems(given, formula)[0]


def hunt(problem):
    trials = refuter.try_values(problem)
    return trials if trials.counterexample else refuter.try_values(problem, thorough=True)


def equal(left, right, *assumptions):
    return Problem(build.relation("=", left, right), assumptions)


def scalar(name, domain=REALS):
    return build.var(Symbol(name, domain=domain))


def matrix(name, rows, columns=ONE, *properties):
    return build.var(Symbol(name, (rows, columns), properties=frozenset(properties)))
