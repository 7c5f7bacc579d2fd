import pytest
from problems import problem

from showthat import search
from showthat.judge.decide import attempt, decide, glance, settle, shrunk
from showthat.judge.repair import find_repair
from showthat.results import Verdict

VECTORS = [r"let x, y \in \mathbb{R}^n"]
TRUE, FALSE = r"\|x+y\|^2 = x^T x + 2 x^T y + y^T y", r"\|x+y\|^2 = x^T x + x^T y + y^T y"


def test_a_glance_refutes_but_never_proves():
    assert glance(problem(VECTORS, FALSE)).verdict == Verdict.REFUTED
    assert glance(problem(VECTORS, TRUE)).verdict == Verdict.TESTED
    assert attempt(problem(VECTORS, TRUE)).verdict == Verdict.PROVED


@pytest.mark.parametrize("stage", [glance, settle])
def test_a_counterexample_is_shrunk_only_on_request(stage):
    rough = stage(problem(VECTORS, FALSE))
    assert rough.counterexample.values["n"] > 1
    assert shrunk(rough).counterexample.values["n"] == 1
    assert shrunk(rough) == decide(rough.problem)
    assert find_repair(rough, settle).verdict == Verdict.PROVED


def test_a_certificate_that_does_not_replay_proves_nothing(monkeypatch):
    of_another = search.prove(problem(VECTORS, TRUE))
    monkeypatch.setattr(search, "prove", lambda *_, **__: of_another)
    assert decide(problem(VECTORS, r"x^T x \ge 0")).verdict == Verdict.TESTED
