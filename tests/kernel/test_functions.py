"""The theories of unknown functions and of assumptions for all x, and sums over sizes that are sums or products."""

import pytest
from problems import equal, matrix, scalar

from showthat import search
from showthat.kernel.context import Context, Task
from showthat.kernel.polys import Refused
from showthat.kernel.rules import derive, derive_all
from showthat.terms import ONE, ZERO, Input, Problem, Symbol, TermError, build, instances
from showthat.terms.functions import apply
from showthat.terms.symbols import INTEGERS, POSITIVE

n, a, x = build.size("n"), scalar("a"), build.point("x")
f, g = (build.var(Symbol(name, inputs=(Input(),))) for name in "fg")
half = build.num(build.num(1).data / 2)


def is_proved(claim, *assumptions):
    return search.prove(Problem(claim, assumptions)) is not None


def test_only_the_values_of_a_function_have_its_bounds():
    p = build.var(Symbol("p", domain=POSITIVE, inputs=(Input(),)))
    assert is_proved(build.relation(">", apply(p, a), ZERO))
    assert not is_proved(build.relation(">", apply(p, a, by=[0]), ZERO))


def test_only_derivatives_by_one_argument_change_places():
    u, v = matrix("u", n), matrix("v", n)
    k = build.var(Symbol("k", inputs=(Input(u.shape),) * 2))
    own, mixed = apply(k, u, v, by=[0, 0]), apply(k, u, v, by=[0, 1])
    assert is_proved(equal(own, build.transpose(own)).claim)
    assert is_proved(equal(mixed, build.transpose(apply(k, u, v, by=[1, 0]))).claim)
    assert not is_proved(equal(mixed, build.transpose(mixed)).claim)
    assert not is_proved(equal(apply(k, u, v), apply(k, v, u)).claim)


def test_a_function_has_no_value_of_its_own():
    assert not is_proved(equal(build.add(f, a), build.add(a, f)).claim)
    with pytest.raises(TermError):
        build.derivative(apply(f, a), f)
    with pytest.raises(TermError, match="only a function"):
        instances.instance(equal(apply(f, a), a), ((a, g),))


def test_a_real_variable_of_a_claim_is_not_taken_for_an_integer():
    t = build.point("t", ZERO, ONE)
    assert not is_proved(equal(build.mul(t, t), t).claim)


@pytest.mark.parametrize(
    "formula, inside, outside",
    [
        (build.div(x, x), ONE, ZERO),
        (build.power(build.function("sqrt", x), build.num(2)), ONE, build.neg(ONE)),
        (build.power(x, build.add(a, build.neg(a), half)), ONE, build.neg(ONE)),
    ],
)
def test_an_assumption_for_all_x_holds_only_where_it_is_defined(formula, inside, outside):
    context = Context(Task(Problem(equal(apply(f, a), a).claim, (equal(apply(f, x), formula).claim,))), 50_000)
    number = next(
        k for k, (source, _, _) in enumerate(context.sources) if source == context.task.problem.assumptions[0]
    )
    assert derive(context, "at_values", number, (), inside).poly
    assert not any(fact.poly for fact in derive_all(context, "at_values", number, (), outside))


def test_an_equation_is_differentiated_only_inside_its_range():
    on_the_right = build.logic("implies", build.relation(">=", x, ZERO), equal(apply(f, x), ZERO).claim)
    at_one_point = build.logic("implies", build.relation("=", x, ONE), equal(apply(f, x), ZERO).claim)
    assert is_proved(equal(apply(f, ONE, by=[0]), ZERO).claim, on_the_right)
    assert is_proved(equal(apply(f, ONE), ZERO).claim, at_one_point)
    assert not is_proved(equal(apply(f, build.neg(ONE), by=[0]), ZERO).claim, on_the_right)
    assert not is_proved(equal(apply(f, ONE, by=[0]), ZERO).claim, at_one_point)
    assert not is_proved(build.relation(">=", apply(f, a, by=[0]), ZERO), build.relation(">=", apply(f, x), ZERO))


def test_a_function_of_integers_is_assumed_nothing_between_them():
    h = build.var(Symbol("h", inputs=(Input(domain=INTEGERS),)))
    assert not is_proved(equal(apply(f, half), apply(h, half)).claim, equal(apply(f, x), apply(h, x)).claim)


@pytest.mark.parametrize("rule, size", [("split_range", lambda m, n: m + n), ("fold_range", lambda m, n: m * n)])
def test_a_range_is_cut_only_into_its_own_parts(rule, size):
    m = build.size("m")
    context = Context(Task(equal(build.add(m, n), a)), 50_000)
    algebra, sizes = context.algebra, [context.lowering.size(each) for each in (m, n)]
    k, i, j = (algebra.variable(algebra.range_of(each)) for each in (size(*sizes), *sizes))
    assert not derive(context, rule, algebra.one, k, i, j).poly
    assert derive(context, rule, algebra.value(k), k, i, j).poly
    with pytest.raises(Refused):
        derive(context, rule, algebra.value(k), k, i, algebra.variable(algebra.index[i].range))
    with pytest.raises(Refused):
        derive(context, rule, algebra.value(k) * algebra.value(i), k, i, j)
