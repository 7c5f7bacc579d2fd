import pytest

from showthat.judge.chains import decide_chain
from showthat.results import Verdict
from showthat.terms import ONE, ZERO, Problem, Symbol, build

x = build.var(Symbol("x"))
size, square = build.function("abs", x), build.power(x, build.num(2))
root_of_square = build.function("sqrt", square)
square_of_root = build.power(build.function("sqrt", x), build.num(2))


def chain(*parts, assumptions=()):
    links = zip(parts[::2], parts[1::2], parts[2::2])
    return decide_chain([Problem(build.relation(op, left, right), assumptions) for left, op, right in links])


def refuted(outcomes):
    return [number for number, outcome in enumerate(outcomes) if outcome.verdict == Verdict.REFUTED]


@pytest.mark.parametrize("relation", ["=", "<="])
def test_the_link_that_narrows_the_domain_is_refuted(relation):
    outcomes = chain(size, relation, root_of_square, "=", square_of_root, "=", x)
    assert refuted(outcomes) == [1]
    assert outcomes[1].problem.claim == build.relation(relation, size, x)
    assert outcomes[1].counterexample.values == {"x": -1}


def test_narrowing_is_no_fault_where_the_ends_still_hold():
    assert refuted(chain(size, ">=", square_of_root, "=", x)) == []
    assert refuted(chain(size, "=", square_of_root, "=", x, assumptions=(build.relation(">=", x, ZERO),))) == []


def test_a_strict_link_makes_the_ends_strict():
    ratio = build.div(build.mul(square, square), square)
    assert refuted(chain(ZERO, "<", ratio, "=", square)) == [0]


def test_opposite_relations_say_nothing_of_the_ends():
    assert refuted(chain(size, "<=", build.add(square_of_root, ONE), ">=", x)) == []


def test_a_stretch_between_opposite_relations_is_checked():
    assert refuted(chain(build.add(size, ONE), ">", size, "<=", square_of_root, "=", x)) == [1]


def test_a_false_link_does_not_spoil_its_neighbours():
    assert refuted(chain(size, "=", root_of_square, "=", build.add(square_of_root, ONE), "=", build.add(x, ONE))) == [1]
