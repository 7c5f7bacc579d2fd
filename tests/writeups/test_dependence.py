"""Functions in write-ups that have no directives: what depends on what, and which formula a call has."""

import pytest
from writeups.reading import check, pasted, verdicts


def d(top, bottom):
    return rf"\frac{{\partial {top}}}{{\partial {bottom}}}"


def page(*parts):
    """A part that ends in a colon is prose, and any other a display."""
    return "\n".join(part if part.endswith(":") else rf"\[ {part} \]" for part in parts)


LINE, LAYER = "z = w x + b", r"z_j = \sum_{k=1}^n w_{jk} a_k"
LEIBNIZ = {
    "a chain with no formulas": (page(f"{d('L', 'w')} = {d('L', 'a')} {d('a', 'z')} {d('z', 'w')}"), "proved"),
    "a chain that leaves its path": (page(f"{d('L', 'w')} = {d('L', 'a')} {d('a', 'z')} {d('z', 'b')}"), "unchecked"),
    "two paths": (
        page(f"{d('L', 't')} = {d('L', 'x')} {d('x', 't')} + {d('L', 'y')} {d('y', 't')}"),
        "proved",
    ),
    "a total derivative": (page(rf"\frac{{dL}}{{dt}} = {d('L', 't')} + {d('L', 'x')} {d('x', 't')}"), "unchecked"),
    "a circle": (page(f"{d('y', 'x')} {d('x', 'y')} = 1"), "unchecked"),
    "a differential equation": (page(r"\frac{dN}{dt} = r N"), "unchecked"),
    "any loss": (page(LINE, f"{d('L', 'w')} = {d('L', 'z')} x"), "given proved"),
    "any loss, with a slip": (page(LINE, f"{d('L', 'w')} = {d('L', 'z')} w"), "given doubtful"),
    "a penalty that is not shown": (page(LINE, rf"{d('L', 'w')} = {d('L', 'z')} x + \lambda w"), "given unchecked"),
    "matrices": (page("Y = X W", f"{d('L', 'W')} = X^T {d('L', 'Y')}"), "given proved"),
    "a sum over all outputs": (page(LAYER, rf"{d('L', 'a_k')} = \sum_j {d('L', 'z_j')} w_{{jk}}"), "given proved"),
    "that sum left out": (page(LAYER, f"{d('L', 'a_k')} = {d('L', 'z_j')} w_{{jk}}"), "given unchecked"),
    "the product rule": (page(r"\frac{d(uv)}{dx} = u \frac{dv}{dx} + v \frac{du}{dx}"), "proved"),
    "the quotient rule upside down": (
        page(r"\frac{d}{dx} \frac{u}{v} = \frac{u \frac{dv}{dx} - v \frac{du}{dx}}{v^2}"),
        "doubtful",
    ),
    "a function of its subscript": (
        page(r"\nabla_\theta \log h_\theta(x) = \frac{\nabla_\theta h_\theta(x)}{h_\theta(x)}"),
        "proved",
    ),
    "a multiplier": (page(rf"{d('', 'u')} (f(x) + u g(x)) = g(x)"), "proved"),
    "from the loss backwards": (
        page(
            r"L = \frac12 (a - y)^2", "a = g(z)", LINE, f"{d('L', 'w')} = {d('L', 'a')} {d('a', 'w')} = (a - y) g'(z) x"
        ),
        "given given given proved proved",
    ),
    "entries of a layer": (
        page(
            r"z^{(l)}_j = \sum_k w^{(l)}_{jk} a^{(l-1)}_k + b^{(l)}_j",
            f"{d('C', 'w^{(l)}_{jk}')} = {d('C', 'z^{(l)}_j')} a^{{(l-1)}}_k",
        ),
        "given proved",
    ),
}
FORMULAS = {
    "a logarithm": (
        page(r"\log L(u) = n \log u - u s", r"\frac{d \log L(u)}{du} = \frac{n}{u} + s"),
        "unchecked doubtful",
    ),
    "the middle of a chain": (page("y = h(x, w) = w x + b", f"{d('h(x, w)', 'w')} = x"), "given unchecked proved"),
    "an inverse": (
        page("g(x) = c x", "g^{-1}(y) = y / c", r"\frac{d g^{-1}(z)}{dz} = 1 / c"),
        "given unchecked proved",
    ),
    "a derivative by a call": (
        page(r"\frac{d f(g(x))}{dx} = \frac{d f(g(x))}{d g(x)} \frac{d g(x)}{dx}"),
        "proved",
    ),
    "a derivative by a logarithm": (page(r"\frac{d (\log y)^2}{d \log y} = 2 \log y = 2 y"), "proved doubtful"),
    "a derivative by a defined call": (
        page("h(x) = w x", "L = (h(x) - y)^2", f"{d('L', 'h(x)')} = 2 (h(x) - y)"),
        "given given proved",
    ),
    "arguments that the definition lacks": (
        page("J = (y - w x - b)^2", f"{d('J(w, b)', 'w')} = -2 (y - w x - b) x"),
        "given proved",
    ),
    "fewer arguments": (page("J(w, b) = (y - w x - b)^2", f"{d('J(w)', 'w')} = 2 (y - w x - b) x"), "given doubtful"),
    "an optimum that names no variable": (
        page(r"\hat\theta = \arg\max -\frac12 (y - \theta x)^2 = \arg\min (y - \theta x)^2"),
        "given proved",
    ),
    "a formula that comes later": (
        page("h(x) = g(w x)", r"g(z) = \frac{1}{1 + e^{-z}}", rf"{d('h(x)', 'w')} = h(x) (1 - h(x)) x"),
        "given given proved",
    ),
}
TANGENT = r"f(y) \ge f(x) + \nabla f(x)^T (y - x)"
BOWL = r"f(y) \le f(x) + \nabla f(x)^T (y - x) + \frac{L}{2} \|y - x\|^2"
WORDS = {
    "convex": (page("Let $f$ be convex:", TANGENT), "proved"),
    "before the name": (page("For an $L$-smooth convex function $f$:", TANGENT, BOWL), "proved proved"),
    "a Lipschitz gradient": (page(r"Suppose that $\nabla f$ is $L$-Lipschitz. Now:", BOWL), "proved"),
    "a lost square": (page("Let $f$ be $L$-smooth:", BOWL.removesuffix("^2")), "doubtful"),
    "denied": (page("Here $f$ is not convex:", TANGENT), "unchecked"),
    "to be shown": (page("We show that $f$ is convex. Indeed:", TANGENT), "unchecked"),
    "of a set": (page("Let $f$ be defined on a convex set:", TANGENT), "unchecked"),
    "of another function": (page("Let $f$ be given, and let $g$ be convex:", TANGENT), "unchecked"),
    "at odds": (page("Let $f$ be convex. Later $f$ is concave:", TANGENT), "unchecked"),
    "an activation": (
        page("a = g(z)", r"J = \frac12 \|W a - y\|^2", rf"{d('J', 'z')} = (W^T (W a - y)) \odot g'(z)"),
        "given given proved",
    ),
}
NETWORK = (
    "z^{(l)} = W^{(l)} a^{(l-1)} + b^{(l)}",
    r"a^{(l)} = \sigma(z^{(l)})",
    rf"\delta^{{(l)}} = {d('C', 'z^{(l)}')}",
)
STEP = r"x_{t+1} = x_t - \eta \nabla f(x_t)"
STEPS = {
    "the weights of a layer": (
        page(*NETWORK, rf"{d('C', 'W^{(l)}')} = \delta^{{(l)}} (a^{{(l-1)}})^T"),
        "given given given proved",
    ),
    "the next layer": (
        page(*NETWORK, r"\delta^{(l)} = ((W^{(l+1)})^T \delta^{(l+1)}) \odot \sigma'(z^{(l)})"),
        "given given given proved",
    ),
    "an update at another letter": (
        page(STEP, r"\|x_{k+1} - x_k\|^2 = \eta^2 \|\nabla f(x_k)\|^2 = \eta \|\nabla f(x_k)\|^2"),
        "given proved doubtful",
    ),
    "a definition one step on": (
        page(STEP, "r_t = x_t - u", r"r_{t+1} - r_t = -\eta \nabla f(x_t)"),
        "given given proved",
    ),
}
CASES = LEIBNIZ | FORMULAS | WORDS | STEPS


@pytest.mark.parametrize("name", CASES)
def test_verdicts(name):
    source, expected = CASES[name]
    assert verdicts(source) == expected


def test_each_name_that_is_said_to_vary_does():
    assert "proved" not in verdicts(r"As a function of $a$ and $b$, \[ (a + b)^2 = a^2 + 2 a b + \text{const} \]")


def test_the_reading_is_stated():
    (step,) = check(LEIBNIZ["a chain with no formulas"][0]).steps
    assert {"L is taken to be a function of a", "a is taken to be a function of z"} <= set(step.notes)


@pytest.mark.parametrize("name", ["a chain with no formulas", "any loss", "before the name", "an activation"])
def test_pasting_the_suggestions_keeps_a_proof(name):
    source, expected = CASES[name]
    assert verdicts(pasted(source)) == expected
