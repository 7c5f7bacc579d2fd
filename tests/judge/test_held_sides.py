import pytest

from showthat.judge.repair import find_repair
from showthat.writeups.check import check_document
from showthat.writeups.sources import from_text


@pytest.mark.parametrize("claim", ["(a + b)^2 = a^2 + b^2", "a + a = 6 a", "(a - b)^2 = a^2 + 2 a b + b^2"])
@pytest.mark.parametrize(("held", "place"), [("left", 0), ("right", 1)])
def test_a_repair_leaves_the_held_side_alone(claim, held, place):
    [step] = check_document(from_text(f"% showthat: let a, b \\in \\mathbb{{R}}\n\\[ {claim} \\]", "a.tex")).steps
    repair = find_repair(step.outcome, held=held)
    assert repair.verdict == "proved" and repair.problem.claim.args[place] == step.outcome.problem.claim.args[place]
