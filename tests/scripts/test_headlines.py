"""The eight headline scripts state their targets in SymPy, and SymPy confirms what they conclude at small sizes."""

from functools import cache

import pytest
import sympy as sp
from sympy.matrices.expressions.matexpr import MatrixElement
from sympy.stats import Probability

from showthat.scripts import catalogue
from showthat.scripts.expressions import Expr

R = sp.Rational
SIZES = {"n", "d", "K", "p", "m"}
POINTS = {(i + 1, a + 1): value for i, row in enumerate([(1, 2), (0, -1), (4, 1)]) for a, value in enumerate(row)}
CENTRES = {(1, 1): 1, (1, 2): 1, (2, 1): 3, (2, 2): 0}


def family(*rows):
    if not isinstance(rows[0], tuple):
        return {(k,): value for k, value in enumerate(rows, 1)}
    return {(k, i): value for k, row in enumerate(rows, 1) for i, value in enumerate(row, 1)}


CLUSTERS = {"n": 3, "d": 2, "K": 2, "x": POINTS, "C": family((1, 1, 0), (0, 0, 1))}
MIXTURE = {"n": 3, "d": 2, "K": 2, "x": POINTS, "mu": CENTRES, "i": 2, "k": 1, "a": 2}
PATH = sp.Matrix([[0, 1, 0], [1, 0, 3], [0, 3, 0]])

# The names of each script's targets, and values that meet all that they suppose.
HEADLINES = {
    "kmeans_pairwise": ("over_ordered_pairs over_each_pair_once", CLUSTERS),
    "kmeans_between_cluster": ("splits trade", CLUSTERS | {"Cprime": family((1, 0, 0), (0, 1, 1))}),
    "pca_residual_variance": (
        "one_point trade mean bound minimal top_eigenvector",
        {"n": 3, "d": 2, "X": sp.Matrix([[3, 4], [6, 8], [4, -3]]), "x": sp.Matrix([2, 5])}
        | {"u": sp.Matrix([3, 4]) / 5, "w": sp.Matrix([0, 1])},
    ),
    "ncut_relaxation": (
        "encodes bound reached generalised random_walk relaxed",
        {"n": 3, "W": PATH, "d": PATH * sp.ones(3, 1), "A": sp.Matrix([1, 0, 0]), "a": 1}
        | {"g": sp.Matrix([3, 0, -1]) * sp.sqrt(R(2, 3))},
    ),
    "gmm_mean_gradient": ("of_density of_likelihood m_step", MIXTURE | {"sigma": family(1, 2)}),
    "lle_quadratic_form": (
        "reconstruction embedding",
        {"n": 3, "d": 2, "K": 2, "p": 2, "x": sp.Matrix([2, 5]), "eta": CENTRES, "w": family(R(1, 3), R(2, 3))}
        | {"W": sp.Matrix([[0, 1, 0], [2, 0, -1], [1, 0, 0]]), "Y": sp.Matrix([[1, 2], [0, 1], [3, -1]])},
    ),
    "gmm_kmeans_limit": (
        "hard_loss hard_assignment",
        MIXTURE | {"n": 1, "i": 1, "j": 1, "c": 1, "pi": family(1, 2), "muprime": POINTS},
    ),
    "klogk_coverage": (
        "each_once one_missed rare tight all_hit certain",
        {"K": 3, "m": 7, "c": 2, "chance": R(1806, 2187)},
    ),
}
each = pytest.mark.parametrize("name", HEADLINES)


@cache
def script(name):
    variables, (page,) = catalogue.run(catalogue.find(name)[0])
    return variables, page


def written_out(expression):
    """Outermost sums first, or `doit` would look for closed forms of the inner ones."""
    if not isinstance(expression, sp.Sum):
        return expression.func(*map(written_out, expression.args)) if expression.has(sp.Sum) else expression
    *inner, (index, first, last) = expression.limits
    body = sp.Sum(expression.function, *inner) if inner else expression.function
    return sp.Add(*(written_out(body.subs(index, k)) for k in range(first, last + 1)))


def worked_out(expression, values):
    """SymPy's own value: it writes out the sums, then differentiates, and takes the limits last."""
    if isinstance(expression, sp.Limit):
        body, variable, *approach = expression.args
        others = {name: value for name, value in values.items() if name != variable.name}
        return sp.limit(worked_out(body, others), variable, *approach)
    expression = expression.xreplace({limit: worked_out(limit, values) for limit in expression.atoms(sp.Limit)})
    expression = expression.xreplace(dict.fromkeys(expression.atoms(Probability), values.get("chance")))
    numbers = {name: sp.sympify(value) for name, value in values.items() if isinstance(value, int | R)}
    sizes = {
        s: numbers[s.name] for s in expression.atoms(sp.Symbol) if s.is_integer and s.name in SIZES & numbers.keys()
    }
    expression = expression.xreplace(sizes)
    expression = expression.xreplace({m: sp.ImmutableMatrix(values[m.name]) for m in expression.atoms(sp.MatrixSymbol)})
    matrices = {entry.parent for entry in expression.atoms(MatrixElement)}
    expression = expression.xreplace({matrix: matrix.doit().as_explicit() for matrix in matrices})  # once each
    expression = written_out(expression).doit()
    expression = expression.xreplace(
        {s: numbers[s.name] for s in expression.atoms(sp.Symbol, sp.Idx) if s.name in numbers}
    )
    expression = expression.doit()
    return expression.xreplace({x: values[x.base.name][x.indices] for x in expression.atoms(sp.Indexed)})


def holds(relation, values):
    if isinstance(relation, sp.And):
        return all(holds(part, values) for part in relation.args)
    left, right = (sp.sympify(worked_out(side, values)) for side in relation.args)
    gaps = [complex(gap.evalf(30)) for gap in sp.Matrix([left - right])]
    return all(relation.func(0 if abs(gap) < 1e-20 else gap.real, 0) for gap in gaps)


@each
def test_each_target_is_plain_sympy_and_is_the_very_conclusion(name):
    variables, page = script(name)
    concluded = {fact.claims[-1].term for _, fact in page.conclusions}
    for target in map(variables.get, HEADLINES[name][0].split()):
        assert all(type(part).__module__.startswith("sympy.") for part in sp.preorder_traversal(target))
        assert page.read(target).term in concluded


@each
def test_sympy_confirms_each_conclusion(name):
    values, checked = HEADLINES[name][1], 0
    for _, fact in script(name)[1].conclusions:
        claim = fact.claims[-1]
        if not any(condition.has("derivative") for condition in claim.supposing):  # these are no stationary point
            assert holds(sp.sympify(fact), values), Expr(claim.term)
            checked += 1
    assert checked >= 2


@pytest.mark.parametrize(
    "name, target",
    [("kmeans_pairwise", "over_each_pair_once"), ("kmeans_between_cluster", "splits")]
    + [("gmm_mean_gradient", "of_likelihood")],
)
def test_a_target_has_the_value_of_what_was_read(name, target):
    variables, page = script(name)
    written, values = variables[target], HEADLINES[name][1]
    for side, read in zip(written.args, sp.sympify(page.read(written)).args, strict=True):
        assert abs((worked_out(side, values) - worked_out(read, values)).evalf()) < 1e-12


@each
def test_sympy_finds_each_slip_false(name):
    values = HEADLINES[name][1] | {"w": family(1, 1), "epsilon": 1}
    assert not any(holds(sp.sympify(Expr(slip.term)), values) for slip in script(name)[1].slips)
