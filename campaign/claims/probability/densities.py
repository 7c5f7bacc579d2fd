"""Laws of unknown distributions, for random groups of variables. Each is true of masses and of densities."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random

from campaign.claims.expressions import D, Expr, log, num
from campaign.claims.probability import symbols as the
from campaign.claims.probability.symbols import f, h, theta, x, y, z
from showthat.terms import ONE, Term, build, walk
from showthat.terms.probability import distributions
from showthat.terms.probability.distributions import EITHER, INTEGRAL, SUM, Density

AVERAGED = 0.4  # the share of the laws whose two sides are then averaged over a variable

Group = Sequence[Expr]


class Distribution:
    """`p(A, B)` is the density of the variables A given the variables B."""

    def __init__(self, head: Term) -> None:
        self.head = head

    def __call__(self, front: Group, given: Group = ()) -> Expr:
        values = tuple(each.term for each in (*front, *given))
        parameters = (theta.term,) if self.head == the.MODEL else ()
        return Expr(Density(self.head, tuple(value.data for value in values), values, len(front), parameters).term)


class Totals:
    """Each variable of a claim stands under sums, under integrals, or under signs that leave that open."""

    def __init__(self, random: Random) -> None:
        self.how = {each.term: random.choice((SUM, INTEGRAL, INTEGRAL, EITHER)) for each in (x, y, z)}

    def __call__(self, group: Group, body: Expr) -> Expr:
        term = body.term
        for variable in (each.term for each in group):
            name = variable.data.name + "'"
            is_finite = variable == the.label.term
            bound = walk.fresh(build.index(name, ONE, the.K.term) if is_finite else build.point(name), term)
            inside = walk.substitute(term, {variable: bound})
            term = distributions.total(bound, inside, variable.data, self.how.get(variable, SUM))
        return Expr(term)

    def divergence(self, group: Group, weight: Expr, other: Expr) -> Expr:
        return self(group, Expr(distributions.log_ratio(weight.term, other.term)))

    def surprise(self, group: Group, weight: Expr, other: Expr) -> Expr:
        return self(group, Expr(distributions.surprise(weight.term, other.term)))


def of_distributions(random: Random) -> Expr:
    T, r, nu, rho = Totals(random), *map(Distribution, (the.CHAIN, the.COLLIDER, the.MODEL))
    KL, H = T.divergence, T.surprise
    p, q = map(Distribution, random.sample((the.p, the.q) * 3 + the.HEADS, 2))
    first = random.choice((x, y, z, x, y, z, the.label))
    second, third = random.sample([each for each in the.VARIABLES if each is not first], 2)
    A, B, C = [first], [second], random.choice(([], [], [third]))
    g = random.choice((f(first), f(first), h(first, second), first, first**2, log(q(A)), q(A, B), the.a + first))
    of_others = random.choice((f(second), second, num(1)))
    law = random.choice(
        (
            lambda: p(A + B, C) == p(A, B + C) * p(B, C),
            lambda: p(A, B + C) == p(B, A + C) * p(A, C) / p(B, C),
            lambda: log(p(A + B + C)) == log(p(A)) + log(p(B + C, A)),
            lambda: p(A, C) == T(B, p(A, B + C) * p(B, C)),
            lambda: T(A, p(A, B + C)) == 1,
            lambda: T(A + B, p(A + B, C)) == 1,
            lambda: p(A, B) == p(A + B) / T(A, p(B, A) * p(A)),
            lambda: T(B, p(B) * T(A, p(A, B) * g)) == T(A + B, p(A + B) * g),
            lambda: T(A, p(A, B) * (g + of_others)) == T(A, p(A, B) * g) + of_others,
            lambda: T(A, q(A) * (p(A, C) / q(A)) * g) == T(A, p(A, C) * g),
            lambda: T(A, p(A, C) * g) ** 2 <= T(A, p(A, C) * g**2),
            lambda: p(A, C) > 0,
            lambda: T(A, p(A, C) * p(A, C)) > 0,
            lambda: p([the.label], [x]) <= 1,
            lambda: H([the.label], p([the.label]), q([the.label])) >= 0,
            lambda: KL(A, p(A, C), q(A, random.choice((B, C)))) >= 0,
            lambda: H(A, p(A, C), q(A)) == H(A, p(A, C), p(A, C)) + KL(A, p(A, C), q(A)),
            lambda: H(A, p(A), q(A)) >= H(A, p(A), p(A)),
            lambda: H(A + B, p(A + B), p(A + B)) == H(A, p(A), p(A)) + H(A + B, p(A + B), p(B, A)),
            lambda: KL(A + B, p(A + B), p(A) * p(B)) == H(A, p(A), p(A)) - H(A + B, p(A + B), p(A, B)),
            lambda: KL(A + B, p(A + B), q(A + B)) == KL(A, p(A), q(A)) + T(A, p(A) * KL(B, p(B, A), q(B, A))),
            lambda: H(A + B, p(A + B), p(A, B)) <= H(A, p(A), p(A)),
            lambda: log(p(B)) == T(A, q(A, C) * log(p(A + B) / q(A, C))) + KL(A, q(A, C), p(A, B)),
            lambda: log(p(B)) >= T(A, q(A) * log(p(A + B) / q(A))),
            lambda: r([x, z], [y]) == r([x], [y]) * r([z], [y]),
            lambda: r([z], [x, y]) == r([z], [y]),
            lambda: r([z], [x]) == T([y], r([z], [y]) * r([y], [x])),
            lambda: r([y], [x, z]) == r([z], [y]) * r([y], [x]) / r([z], [x]),
            lambda: nu([x], [y]) == nu([x]),
            lambda: nu([x, y], [z]) * nu([z]) == nu([z], [x, y]) * nu([x]) * nu([y]),
            lambda: T([x, y], nu([x, y]) * x * f(y)) == T([x], nu([x]) * x) * T([y], nu([y]) * f(y)),
            lambda: T(A, rho(A, C) * of_others * D(log(rho(A, C)), theta)) == 0,
            lambda: D(T(A, rho(A, C) * f(first)), theta) == T(A, rho(A, C) * f(first) * D(log(rho(A, C)), theta)),
            lambda: D(log(rho(B)), theta) == T(A, rho(A, B) * D(log(rho(A + B)), theta)),
            lambda: T(A, rho(A) * D(log(rho(A)), theta) ** 2) == -T(A, rho(A) * D(D(log(rho(A)), theta), theta)),
        )
    )()
    if random.random() > AVERAGED:
        return law
    over, *rest = random.sample([first, second, third], random.choice((1, 2)))
    weight = random.choice((p, q))([over], rest)
    return Expr(build.relation(law.term.op, *(T([over], weight * Expr(side)).term for side in law.term.args)))
