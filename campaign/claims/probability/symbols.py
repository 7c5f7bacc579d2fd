"""The symbols of the claims of probability. Some bring an assumption, so that swapping one takes that away."""

from __future__ import annotations

from typing import Any

from campaign.claims.expressions import Expr, Function
from showthat.terms import ONE, ZERO, Domain, Input, Symbol, Term, build
from showthat.terms.probability import distributions, moments
from showthat.terms.probability.moments import IID, INDEPENDENT, PARTITION, RANDOM
from showthat.terms.symbols import BINARY, POSITIVE


def _plain(name: str, **declaration: Any) -> Expr:
    return Expr(build.var(Symbol(name, **declaration)))


n, d, K = (Expr(build.size(name)) for name in "ndK")
i, j = (Expr(build.index(name, ONE, n.term)) for name in "ij")
k = Expr(build.index("k", ONE, K.term))
_MEMBERS, _VECTOR = ((ONE, n.term),), (d.term, ONE)

a, b, theta = _plain("a"), _plain("b"), _plain(r"\theta")
s, t = _plain("s", domain=POSITIVE), _plain("t", domain=POSITIVE)
gamma = _plain(r"\gamma", domain=Domain(ZERO, ONE, True, True))
v, M = _plain("v", shape=_VECTOR), _plain("M", shape=(d.term, d.term))
WEIGHTS = Symbol("c", ranges=_MEMBERS)
f, h = Function(_plain("f", inputs=(Input(),)).term), Function(_plain("h", inputs=(Input(), Input())).term)
phi = Function(_plain(r"\varphi", inputs=(Input(),), properties=frozenset({"convex"})).term)

X, Y, Z = (_plain(name, random=RANDOM) for name in "XYZ")
W = _plain("W", domain=POSITIVE, random=RANDOM)
U, V = (_plain(name, random=INDEPENDENT, apart=("U", "V")) for name in "UV")
TWINS = tuple(_plain(name, random=IID, apart=(r"\xi", r"\zeta")) for name in (r"\xi", r"\zeta"))
NOISE = _plain(r"\epsilon", random=RANDOM)  # of mean 0, and independent of X and Y together
PAIRWISE = tuple(_plain(name, random=RANDOM) for name in (r"\alpha", r"\beta", r"\eta"))  # but not all three
TIED = _plain("T", random=RANDOM)
COIN = _plain("J", domain=BINARY, random=RANDOM)
SAMPLE, UNLIKE, LINKED = (
    Symbol(name, ranges=_MEMBERS, random=kind) for name, kind in (("S", IID), ("R", INDEPENDENT), ("Q", RANDOM))
)
BATCHES = tuple(Symbol(name, ranges=_MEMBERS, random=IID, apart=("D", "O")) for name in "DO")  # each has its own law
SPREAD = _plain(r"\Sigma", shape=(d.term, d.term), properties=frozenset({"positive semidefinite"}))
NORMALS = tuple(_plain(name, shape=_VECTOR, random=RANDOM) for name in (r"\chi", r"\psi"))
VECTORS = tuple(_plain(name, shape=_VECTOR, random=RANDOM) for name in "uw")
EVENTS = tuple(Expr(moments.occurs(build.var(moments.event(name)))) for name in "ABC")
CASES, MISHAPS = moments.event("F", ((ONE, K.term),), PARTITION), moments.event("G", _MEMBERS)
L, L2 = _plain("L", random=RANDOM), _plain("N", random=RANDOM)  # each claim gives them their laws

x, y, z = map(_plain, "xyz")
label = _plain("m", domain=Domain(ONE, K.term, integer=True))
VARIABLES = (x, y, z, label)
# The third has a parameter. Under the fourth x, y and z are a Markov chain, and under the last x and y are independent.
p, q, MODEL, CHAIN, COLLIDER = HEADS = tuple(map(distributions.distribution, ("p", "q", r"\rho", "r", r"\nu")))


def name_of(thing: Expr | Term | Symbol) -> str:
    term = thing.term if isinstance(thing, Expr) else thing
    return term.name if isinstance(term, Symbol) else term.data.name


def _independent(first: Expr, *others: Expr) -> Term:
    return moments.independent([first.term], [other.term for other in others])


ASSUMPTIONS: dict[str, tuple[Term, ...]] = {
    name_of(NOISE): (_independent(NOISE, X, Y), build.relation("=", moments.mean(NOISE.term), ZERO)),
    name_of(TIED): ((TIED == 2 * X + 1).term,),
    name_of(COIN): (moments.of_law("distributed", "Bernoulli", COIN.term, gamma.term),),
    name_of(CHAIN): (distributions.separated(CHAIN, [x.term.data], [z.term.data], [y.term.data]),),
    name_of(COLLIDER): (distributions.separated(COLLIDER, [x.term.data], [y.term.data]),),
    **{
        name_of(one): tuple(_independent(*pair) for pair in (PAIRWISE[:2], PAIRWISE[1:], PAIRWISE[::2]))
        for one in PAIRWISE
    },
}
SCALARS = (X, Y, Z, W, U, V, *TWINS, NOISE, *PAIRWISE, TIED, COIN)
