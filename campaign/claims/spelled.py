"""Forms that only a write-up has: differentials, inverses, finite sets, Leibniz's notation and properties in words.

Each is a text, with a problem that says the same of one function with no special traits. Constants are right by chance.
"""

from __future__ import annotations

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from campaign.claims import expressions as x
from campaign.claims.expressions import D, Expr, MaxOver, MinOver, Sum
from campaign.claims.vocabulary import Vocabulary, vocabulary
from showthat.terms import ONE, Problem, Term, build

REALS = r"\mathbb{R}"


class Spelled(NamedTuple):
    text: str
    claim: Term


def generate(seed: int) -> tuple[Problem, Vocabulary]:
    return Problem(spelled(seed).claim), vocabulary("n", "d", "K")


def spelled(seed: int) -> Spelled:
    random = Random(seed)
    return random.choice((_differential, _inverse, _sets, _leibniz, _words))(random, vocabulary("n", "d", "K"))


def _declared(formula: str, *directives: str) -> str:
    return "".join(f"% showthat: {line}\n" for line in (*directives, "claim")) + rf"\[ {formula} \]"


def _formula(random: Random, a: Expr, c: Expr) -> tuple[str, Expr, str, Expr]:
    """A formula in a, and what may be its derivative."""
    j, k = random.randint(2, 3), random.randint(2, 3)
    return random.choice(
        (
            (f"a^{j}", a**j, f"{k} a^{j - 1}", k * a ** (j - 1)),
            (f"e^{{{j} a}}", x.exp(j * a), f"{k} e^{{{j} a}}", k * x.exp(j * a)),
            (rf"\sin({j} a)", x.sin(j * a), rf"{k} \cos({j} a)", k * x.cos(j * a)),
            (f"{j} a c + a", j * a * c + a, f"{k} c + 1", k * c + 1),
        )
    )


def _differential(random: Random, the: Vocabulary) -> Spelled:
    """b stands for the differential of a, and B for that of A."""
    if random.random() < 0.5:
        text, value, slope_text, slope = _formula(random, the.a, the.c)
        formula = rf"\mathrm{{d}}({text}) = ({slope_text}) \, \mathrm{{d}}a"
        return Spelled(_declared(formula, rf"let a, c \in {REALS}"), (D(value, the.a) * the.b == slope * the.b).term)
    A, B = the.A, the.B
    body, change = random.choice((("A A", B * A + A * B), ("A^T A", B.T * A + A.T * B)))
    options = (("(dA) A + A (dA)", B * A + A * B), ("2 A (dA)", 2 * A * B), ("(dA)^T A + A^T (dA)", B.T * A + A.T * B))
    text, value = random.choice(options)
    return Spelled(_declared(f"d({body}) = {text}", rf"let A \in {REALS}^{{n \times n}}"), (change == value).term)


def _inverse(random: Random, the: Vocabulary) -> Spelled:
    """The function is a + eᵃ, and the derivatives of its inverse come from the chain rule."""
    a, k, sign = the.a, random.randint(1, 3), random.choice("+-")
    f = a + x.exp(a)
    first = 1 / D(f, a)
    formula, left, right = random.choice(
        (
            (rf"(f^{{-1}})'(f(a)) = \frac{{1}}{{f'(a)^{k}}}", first, 1 / D(f, a) ** k),
            (
                rf"(f^{{-1}})''(f(a)) = {sign}\frac{{f''(a)}}{{f'(a)^{k + 1}}}",
                D(first, a) * first,
                int(f"{sign}1") * D(D(f, a), a) / D(f, a) ** (k + 1),
            ),
            (f"f^{{-1}}(f({k} a)) = 2 a", k * a, 2 * a),
        )
    )
    return Spelled(_declared(formula, rf"let f: {REALS} \to {REALS}", rf"let a \in {REALS}"), (left == right).term)


def _sets(random: Random, the: Vocabulary) -> Spelled:
    i, over = Expr(build.index("i", ONE, the.n.term)), r"_{a \in \mathcal{A}}"
    f, g = the.f(i), the.g(i)
    sides = [
        (rf"\max{over} (f(a) + g(a))", MaxOver(i, f + g)),
        (rf"(\max{over} f(a)) + (\max{over} g(a))", MaxOver(i, f) + MaxOver(i, g)),
        (rf"(\max{over} f(a)) + (\min{over} g(a))", MaxOver(i, f) + MinOver(i, g)),
        (rf"\frac{{1}}{{|\mathcal{{A}}|}} \sum{over} (f(a) + g(a))", Sum(i, f + g) / the.n),
        (rf"\min{over} (f(a) + g(a))", MinOver(i, f + g)),
    ]
    (left, one), (right, other) = random.sample(sides, 2)
    text = _declared(rf"{left} \le {right}", r"let \mathcal{A} set", rf"let f, g: \mathcal{{A}} \to {REALS}")
    return Spelled(text, (one <= other).term)


def _leibniz(random: Random, the: Vocabulary) -> Spelled:
    """The loss is z³ + sin z."""
    text, z, slope_text, slope = _formula(random, the.a, the.c)
    by_a, by_z = (rf"\frac{{\partial L}}{{\partial {name}}}" for name in "az")
    claim = D(z**3 + x.sin(z), the.a) == (3 * z**2 + x.cos(z)) * slope
    return Spelled(rf"Let \[ z = {text} \] Then \[ {by_a} = {by_z} \cdot ({slope_text}) \]", claim.term)


def _words(random: Random, the: Vocabulary) -> Spelled:
    """A claim that holds for one bent function of a kind holds for them all."""
    curves: dict[str, Callable[[Expr], Expr]] = {"convex": lambda u: u**2, "concave": lambda u: -(u**2)}
    word, (sign, op), a, b = random.choice(list(curves)), random.choice(((r"\le", "<="), (r"\ge", ">="))), the.a, the.b
    f = curves[word]
    left, right, one, other = random.choice(
        (
            ("f(b)", "f(a) + f'(a) (b - a)", f(b), f(a) + D(f(a), a) * (b - a)),
            (r"f(\frac{a + b}{2})", r"\frac{f(a) + f(b)}{2}", f((a + b) / 2), (f(a) + f(b)) / 2),
        )
    )
    words = random.choice((f"Let $f$ be {word}. Then", f"For a {word} function $f$,"))
    return Spelled(rf"{words} \[ {left} {sign} {right} \]", build.relation(op, one.term, other.term))
