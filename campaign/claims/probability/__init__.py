"""Claims of probability: a law with random terms in it, and more often than not one slip of this field."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from random import Random

from campaign.claims.expressions import Expr, grafted, replaced, sites, term_of
from campaign.claims.probability import densities, moments
from campaign.claims.probability import symbols as the
from campaign.claims.vocabulary import Vocabulary, vocabulary
from showthat.terms import Problem, Term, TermError, build
from showthat.terms.probability.distributions import Density
from showthat.terms.probability.moments import MOMENTS, conditions_of

SLIPPED = 0.6
WEIGHTED = 0.3  # the share of the equations whose two sides go under a mean, beside a random factor
_STRONGER = {"<=": "< = >=", ">=": "> = <=", "<": "> <=", ">": "< >=", "=": "< <= >= >"}
_FAMILIES = (the.SAMPLE, the.UNLIKE, the.LINKED, *the.BATCHES)


def generate(seed: int) -> tuple[Problem, Vocabulary]:
    random, problem = Random(f"slip {seed}"), law(seed)
    for _ in range(10 if random.random() < SLIPPED else 0):
        with suppress(TermError):
            if (slip := _slipped(problem, random)) != problem and slip.claim.free <= problem.claim.free:
                return slip, vocabulary("n", "d", "K")
    return problem, vocabulary("n", "d", "K")


def law(seed: int) -> Problem:
    """The true claim that a seed starts from."""
    random = Random(seed)
    (kind,) = random.choices(("distributions", "moments", "families", "events", "named"), (8, 8, 2, 4, 2))
    if kind == "distributions":
        return _with_assumptions(densities.of_distributions(random).term)
    holes = moments.Holes(random)
    if kind == "named":
        named, stated = holes.pick(moments.of_named_laws, moments.of_named_laws, moments.of_normal_vectors)(holes)
        return Problem(named.term, stated)
    make = {"moments": moments.of_moments, "families": moments.of_families, "events": moments.of_events}[kind]
    claim = make(holes).term
    if claim.op == "=" and claim.args[0].is_scalar and random.random() < WEIGHTED:
        weight, given = holes.term(), holes.given()
        claim = build.relation("=", *(moments.E(weight * Expr(side), *given).term for side in claim.args))
    return _with_assumptions(claim)


def _with_assumptions(claim: Term) -> Problem:
    names = sorted(symbol.name for symbol in claim.symbols)
    return Problem(claim, tuple(dict.fromkeys(one for name in names for one in the.ASSUMPTIONS.get(name, ()))))


def _slipped(problem: Problem, random: Random) -> Problem:
    claim, roll = problem.claim, random.random()
    has_law = not claim.symbols.isdisjoint(each.term.data for each in (the.L, *the.NORMALS))
    if the.L.term.data in claim.symbols and len(problem.assumptions) > 1 and roll < 0.4:
        return Problem(claim, problem.assumptions[:-1])  # no longer independent
    if roll < 0.1 and claim.op in _STRONGER:
        claim = build.relation(random.choice(_STRONGER[claim.op].split()), *claim.args)
    elif roll < 0.35 and not has_law:
        claim = _with_other_symbol(claim, random)
    else:
        places = list(sites(claim))[1:]
        own = [pair for pair in places if pair[1].op in ("density", *MOMENTS)]
        path, site = random.choice(own if own and random.random() < 0.6 else places)
        if _is_in_a_head(claim, path):
            return problem
        claim = grafted(claim, path, random.choice(_edits(site, random, has_law))())
    return Problem(claim, problem.assumptions) if has_law else _with_assumptions(claim)


def _is_in_a_head(claim: Term, path: tuple[int, ...]) -> bool:
    """Whether a place holds a name rather than a value: in a density, a condition, an event or a derivative."""
    for step in path:
        is_condition = claim.op in MOMENTS and step >= len(claim.args) - len(conditions_of(claim))
        if claim.op in ("density", "occurs", "var") or is_condition or (claim.op, step) == ("derivative", 1):
            return True
        claim = claim.args[step]
    return False


def _with_other_symbol(claim: Term, random: Random) -> Term:
    """Everywhere, which takes away an independence, a law or a sign."""
    used = [site for _, site in sites(claim) if site.op == "var"]
    if heads := [site for site in used if site in the.HEADS and site != the.MODEL]:
        return replaced(claim, {random.choice(heads): random.choice([one for one in the.HEADS if one != the.MODEL])})
    if members := [site for site in used if site.data in _FAMILIES]:
        old, new = random.choice(members).data, random.choice(_FAMILIES)
        return replaced(claim, {site: build.var(new, *site.args) for site in members if site.data == old})
    scalars = [each.term for each in (*the.SCALARS, the.a, the.b)]
    if options := [site for site in used if site in scalars]:
        return replaced(claim, {random.choice(options): random.choice(scalars[:-2])})
    return claim


def _edits(site: Term, random: Random, has_law: bool) -> list[Callable[[], Term]]:
    op, args, it = site.op, site.args, Expr(site)
    if op == "density":
        return [lambda: _other_density(Density.of(site), random).term]
    if op in ("index", "point", "true"):
        return [lambda: site]
    if op in build.CONDITIONS:
        flipped = [lambda: build.make(random.choice(build.RELATIONS), args)] if op in build.RELATIONS else []
        swapped = [lambda: build.logic("or" if op == "and" else "and", *args)] if op in ("and", "or") else []
        return [lambda: build.logic("not", site), *flipped, *swapped]
    if op == "num":
        return [lambda: term_of(site.data + random.choice((1, -1)))]
    edits: list[Callable[[], Term]] = [lambda: term_of(random.choice((-it, 2 * it)))]
    if op in ("log", "abs", "exp", "neg", "transpose", "mean", "power") and args[0].shape == site.shape:
        edits.append(lambda: args[0])
    if op in ("div", "log_ratio", "surprise") and not has_law:
        edits.append(lambda: build.make(op, args[::-1]))
    if op in ("mul", "add"):
        edits += [lambda arg=arg: arg for arg in args if arg.shape == site.shape]
    if op in MOMENTS and not has_law:
        given = conditions_of(site)
        body, more = args[: len(args) - len(given)], random.choice((*the.SCALARS[:6], *the.EVENTS)).term
        edits += [lambda: build.make(op, (*body, *given[1:]))] * 2 if given else []
        edits += [lambda: build.make(op, (*args, more))] * 2
    if op == "mean" and args[0].op == "mul":
        edits += [lambda: build.mul(*(build.make(op, (factor, *args[1:])) for factor in args[0].args))] * 2
    if op == "var" and site.is_scalar and site.data.random and not has_law:
        edits += [lambda: random.choice(the.SCALARS).term] * 2
    return edits


def _other_density(density: Density, random: Random) -> Density:
    places = range(len(density.variables))
    front, given = list(places[: density.front]), list(places[density.front :])
    unused = [each.term for each in the.VARIABLES if each.term.data not in density.variables]
    options = [density._replace(head=random.choice((the.p, the.q)), parameters=())]
    if given:
        options += [density.taking(given, front), density.taking(front, given[1:]), density.taking(places)]
    if len(front) > 1:
        options.append(density.taking(front[:1], front[1:] + given))
    if unused:
        more = random.choice(unused)
        options.append(density._replace(variables=(*density.variables, more.data), values=(*density.values, more)))
    return random.choice(options)
