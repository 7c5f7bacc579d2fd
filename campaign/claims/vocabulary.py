"""The symbols that claims are made of. Some come with an assumption, which a claim gets by using the symbol."""

from __future__ import annotations

from fractions import Fraction
from functools import cache, partial
from typing import Any

from campaign.claims.expressions import Expr, Function, Sum, eye, lifted, term_of
from showthat.terms import ONE, SCALAR, ZERO, Domain, Input, Symbol, Term, build
from showthat.terms.symbols import BINARY, NATURALS, NONNEGATIVE, POSITIVE, REALS, SIGNS

# Mostly sizes are symbols. Sometimes they are numerals, or two of them are the same.
SIZES = (*[("n", "d", "K")] * 8, ("n", 2, "K"), (3, "d", 2), (2, 3, "K"), ("n", "n", "K"))


class Vocabulary:
    r"""`the.A` is a symbol and `the.f(i)` a member of a family; `the.rho` is written `\rho`."""

    def __init__(self, *sizes: str | int) -> None:
        self.symbols: dict[str, Symbol] = {}
        self.sizes = n, d, K = [self._size(size) for size in sizes]
        self.n, self.d, self.K = map(Expr, self.sizes)
        declare, points, square = self._declare, ((ONE, n),), (d, d)
        declare("a b c tau")
        declare("s t", domain=POSITIVE)
        declare("m", domain=NATURALS)
        declare("kappa", domain=NONNEGATIVE)
        declare("theta", domain=Domain(ZERO, ONE, True, True))
        declare("gamma", domain=Domain(ZERO, ONE))
        declare("alpha", domain=Domain(build.num(Fraction(-1, 2)), build.num(2), high_open=True))
        declare("nu", domain=Domain(high=ZERO, high_open=True))
        declare("beta", domain=BINARY)
        declare("epsilon", domain=SIGNS)
        declare("f g w", ranges=points)
        declare("rho omega", ranges=points, domain=POSITIVE)
        declare("eta", ranges=points, domain=NONNEGATIVE)
        declare("z", ranges=points, domain=BINARY)
        declare("phi", ranges=((ONE, K),))
        declare("xi", ranges=(*points, (ONE, K)), domain=BINARY)
        declare("Xi", ranges=points * 2)
        declare("x y u upsilon", shape=(d, ONE))
        declare("v", shape=(d, ONE), domain=POSITIVE)
        declare(r"\bar{c} b'")
        declare(r"\mathbf{a} \hat{y}", shape=(d, ONE))
        declare("psi", shape=(n, ONE))
        declare("mu", shape=(d, ONE), ranges=points)
        declare("zeta", shape=(d, ONE), ranges=points, raised=True)
        declare("A B L", shape=square)
        declare("S H J", "symmetric", shape=square)
        declare("P R", "positive definite", shape=square)
        declare("G", "positive semidefinite", shape=square)
        declare("Q", "orthogonal", shape=square)
        declare("M", "invertible", shape=square)
        declare("V", "diagonal", shape=square)
        declare("Lambda", "diagonal", "positive definite", shape=square)
        declare("X Y U", shape=(n, d))
        declare("F", shape=(n, n))
        declare("W", "symmetric", shape=(n, n), domain=NONNEGATIVE)
        declare("C", "partition", shape=(n, ONE), ranges=((ONE, K),), domain=BINARY)
        declare("Z", "subset", shape=(n, ONE), domain=BINARY)
        number, vector = (Input(),), (Input((d, ONE)),)
        declare("varphi vartheta", inputs=number)
        declare("varrho", inputs=number, domain=POSITIVE)
        declare("ell", inputs=vector)
        declare("iota", inputs=vector, shape=(d, ONE))
        declare("Pi", inputs=(Input(square),))
        declare("varpi", inputs=number + vector)
        declare("lambda", inputs=number, ranges=points)
        declare("sigma", inputs=number)
        declare("varepsilon", inputs=(Input(domain=POSITIVE),))
        real = Expr(build.point(r"\varkappa"))
        i, k = Expr(build.index("i", ONE, n)), Expr(build.index("k", ONE, K))
        assumed = {
            "w": Sum(i, self.w(i)) == 1,
            r"\omega": Sum(i, self.omega(i)) == 1,
            r"\xi": Sum(k, self.xi(i, k)) == 1,
            r"\sigma": self.sigma(-real) == self.sigma(real),
            r"\varepsilon": self.varepsilon(real) >= real,
            "u": self.u.T * self.u == 1,
            "U": eye(d) == self.U.T * self.U,
            "H": self.H * self.H == self.H,
            "L": self.L**2 == 0,
            "J": self.J * self.upsilon == self.tau * self.upsilon,
        }
        self.assumptions: dict[str, Term] = {name: term_of(condition) for name, condition in assumed.items()}

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(name)  # tells the type checker that the symbols are attributes

    def _size(self, size: str | int) -> Term:
        if isinstance(size, int):
            return build.num(size)
        return build.var(self.symbols.setdefault(size, Symbol(size, domain=NATURALS)))

    def _declare(self, words: str, *properties: str, **declaration: Any) -> None:
        for word in words.split():
            symbol = Symbol(
                f"\\{word}" if word[1:].isalpha() and word[0].isalpha() else word,
                properties=frozenset(properties),
                **declaration,
            )
            self.symbols[symbol.name] = symbol
            if symbol.inputs:
                member = partial(_function, symbol)
                setattr(self, word.replace("lambda", "member"), member if symbol.ranges else member())
            else:
                setattr(self, word, lifted(build.var, symbol) if symbol.ranges else Expr(build.var(symbol)))

    @cache  # noqa: B019 (there are only a few vocabularies, and they last)
    def shaped(self, shape: tuple[Term, Term] = SCALAR, plain: bool = False) -> list[Symbol]:
        """The symbols of a shape, but for sets, sizes and functions. SymPy can declare the `plain` ones."""
        return [
            symbol
            for symbol in self.symbols.values()
            if symbol.shape == shape
            and not symbol.inputs
            and symbol.name not in ("C", "Z", "n", "d", "K")
            and (not plain or is_plain(symbol))
        ]


def _function(symbol: Symbol, *indices: Any) -> Function:
    return Function(build.var(symbol, *map(term_of, indices)))


def is_plain(symbol: Symbol) -> bool:
    if symbol.inputs or not symbol.name.lstrip("\\").isalpha():
        return False
    if symbol.shape == SCALAR:
        return not symbol.ranges or symbol.domain.high is None
    return not symbol.ranges and symbol.domain == REALS and "positive semidefinite" not in symbol.properties


vocabulary = cache(Vocabulary)
