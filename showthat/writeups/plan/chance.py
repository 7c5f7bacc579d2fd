"""What an author may have left unsaid of a model: an independence, that events are disjoint, that a mean is 0."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from itertools import combinations, permutations

from showthat.output.text import name_text, text
from showthat.terms import ZERO, Domain, Problem, Symbol, Term, TermError, affine, build, instances, walk
from showthat.terms.probability import distributions, moments, outcomes, slopes
from showthat.terms.probability.distributions import DISCRETE, Density, densities_in
from showthat.terms.probability.laws import LAWS
from showthat.terms.walk import reals
from showthat.writeups.meaning.rewriting import rewritten
from showthat.writeups.meaning.stand_ins import Prefixes, Transitions
from showthat.writeups.plan.guesses import Guess
from showthat.writeups.plan.sides import sides

MAX_VARIABLES = 5  # among which each independence is tried
MAX_SYMBOLS = 4
UNSAID = "it holds if {}, which is not stated"


def _changed(problem: Problem, change: Callable[[Term], Term], *premises: Term) -> Problem:
    claim, *assumptions = (rewritten(term, change) for term in (problem.claim, *problem.assumptions))
    return Problem(claim, (*assumptions, *premises))


def _of_densities(change: Callable[[Density], Term]) -> Callable[[Term], Term]:
    return lambda term: change(Density.of(term)) if term.op == "density" else term


def _supposing(problem: Problem, *premises: Term) -> Guess:
    return Guess(
        Problem(problem.claim, (*problem.assumptions, *premises)), UNSAID.format(" and ".join(map(text, premises)))
    )


# Distributions


def without_parameters(problem: Problem) -> Problem:
    """With one distribution for p(x), p(x | θ) and p_φ(x). Those that are differentiated keep theirs."""
    moving = slopes.differentiated(problem.claim)

    def plain(density: Density) -> Term:
        kept = tuple(each for each in density.parameters if not moving.isdisjoint(each.symbols) or each.free)
        return density._replace(parameters=kept).term

    lists = [one.parameters for one in densities_in(problem.claim)]
    is_compared = len(set(map(len, lists))) == 1 and len(set(lists)) > 1  # as the old and the new ones are in EM
    return problem if is_compared else _changed(problem, _of_densities(plain))


def all_independent(problem: Problem) -> Problem:
    """The most that independence can do. What fails here fails under any."""

    def factors(density: Density) -> Term:
        return reduce(build.mul, (density.taking([place]).term for place in range(density.front)))

    unseparated = Problem(problem.claim, tuple(one for one in problem.assumptions if one.op != "separated"))
    return _changed(without_parameters(unseparated), _of_densities(factors))


def independences(problem: Problem) -> Iterator[Guess]:
    """One independence, the plainest first, and then each factorisation that the step writes out."""
    plain = without_parameters(problem)
    if plain != problem:
        yield Guess(plain, UNSAID.format("the parameters that it leaves out play no part"))
    heads: dict[Term, list[Density]] = {}
    for density in densities_in(plain.claim):
        heads.setdefault(density.head, []).append(density)
    for head, uses in heads.items():
        if _needs_dependence(plain.claim, uses):
            continue
        for first, second, given in _separations(uses):
            yield _supposing(plain, distributions.separated(head, first, second, given))
    for head, uses in heads.items():
        if len(premises := list(_factorisation(head, uses))) > 1:
            yield _supposing(plain, *premises)


def _needs_dependence(claim: Term, uses: Sequence[Density]) -> bool:
    """Whether it brings in conditionals of two variables, one for another or two at once, as Bayes' rule does."""
    left, right = ({one.term for one in densities_in(side) if one.front < len(one.names)} for side in sides(claim))
    return len(_variables(uses)) == 2 and bool(right - left) and len(left ^ right) > 1


def _variables(uses: Sequence[Density]) -> list[Symbol]:
    return [Symbol(name) for name in dict.fromkeys(name for use in uses for name in use.names)]


def _separations(uses: Sequence[Density]) -> Iterator[tuple[list[Symbol], ...]]:
    """Those whose first part and condition are a density of the step, as p(x | z) is in place of p(x | y, z)."""
    variables, seen = _variables(uses), set()
    for count in range(1, len(variables)) if len(variables) <= MAX_VARIABLES else (1,):
        for use in uses:
            first, given = (list(map(Symbol, part)) for part in (use.names[: use.front], use.names[use.front :]))
            for second in combinations([one for one in variables if one.name not in use.names], count):
                key = frozenset((frozenset(first), frozenset(second))), frozenset(given)
                if key not in seen:
                    seen.add(key)
                    yield first, list(second), given


def _factorisation(head: Term, uses: Sequence[Density]) -> Iterator[Term]:
    """Each variable depends, among those before it, only on the fewest that it is written to be given."""
    parents = {}
    for use in sorted((use for use in uses if use.front == 1), key=lambda use: -len(use.names)):
        if use.names[1:] or use.names[0] not in parents:
            parents[use.names[0]] = use.names[1:]
    order = [one.name for one in _variables(uses) if one.name not in parents]
    while ready := [name for name in parents if name not in order and set(parents[name]) <= set(order)]:
        if others := [name for name in order if name not in parents[ready[0]]]:
            yield distributions.separated(
                head, [Symbol(ready[0])], list(map(Symbol, others)), list(map(Symbol, parents[ready[0]]))
            )
        order.append(ready[0])


def as_markov_chain(problem: Problem) -> Iterator[Guess]:
    """That each variable of a chain, given the last few, is as it is given all before it."""
    chains = [symbol for symbol in problem.claim.symbols if isinstance(symbol, Prefixes)]

    def change(term: Term) -> Term:
        if term.op != "var" or not isinstance(term.data, Transitions):
            return term
        return build.div(build.var(chains[0], *term.args), build.var(chains[0], affine.tidy(term.args[0], -1)))

    if len(chains) == 1 and any(isinstance(symbol, Transitions) for symbol in problem.claim.symbols):
        yield Guess(_changed(problem, change), UNSAID.format("its variables are a Markov chain"))


def sets_of_values(problem: Problem) -> Iterator[Guess]:
    """That the variables are discrete, or have no values but the numbers that are written."""
    numerals: dict[str, set[Term]] = {}
    for density in densities_in(problem.claim):
        for name, value in zip(density.names, density.values):
            numerals.setdefault(name, set()).update([value] if value.op == "num" else [])

    def narrowed(variable: Symbol) -> Symbol:
        listed = sorted(numerals.get(variable.name, ()), key=lambda value: value.data)
        is_run = len(listed) > 1 and listed[-1].data - listed[0].data == len(listed) - 1
        domain = Domain(listed[0], listed[-1], integer=True) if is_run else variable.domain
        return replace(variable, domain=domain, properties=variable.properties | {DISCRETE})

    change = _of_densities(lambda one: one._replace(variables=tuple(map(narrowed, one.variables))).term)
    if any(len(listed) > 1 for listed in numerals.values()):
        yield Guess(_changed(problem, change), UNSAID.format("its variables have no other values"))
    elif problem.claim.op != "=":
        yield Guess(_changed(problem, change), UNSAID.format("its variables are discrete"))


# Random symbols and events


def _with_symbols(problem: Problem, new: dict[Symbol, Symbol], *premises: Term) -> Problem:
    def change(term: Term) -> Term:
        return build.var(new[term.data], *term.args) if term.op == "var" and term.data in new else term

    return _changed(problem, change, *(rewritten(premise, change) for premise in premises))


def _apart(symbols: Sequence[Symbol], kind: str) -> dict[Symbol, Symbol]:
    names = tuple(symbol.name for symbol in symbols) if symbols[1:] else ()
    return {symbol: replace(symbol, random=kind, apart=names) for symbol in symbols}


def with_independent_laws(problem: Problem) -> Guess | None:
    """Where several symbols or members have laws, and nothing says how they are related."""
    stated = reals(*(one for one in problem.assumptions if one.op == "distributed"))
    symbols = [symbol for symbol in outcomes.random_symbols(problem.claim) if symbol in stated]
    is_many = len(symbols) > 1 or any(symbol.ranges for symbol in symbols)
    if not is_many or any(symbol.random != moments.RANDOM for symbol in symbols):
        return None
    if any(one.op == "independent" for one in problem.assumptions):
        return None
    reason = UNSAID.format(f"{_listed(symbols)} are independent")
    return Guess(_with_symbols(problem, _apart(symbols, moments.INDEPENDENT)), reason)


def _listed(symbols: Sequence[Symbol]) -> str:
    return ", ".join(name_text(symbol.name) + ("_i" if symbol.ranges else "") for symbol in symbols)


def of_random(problem: Problem) -> Iterator[Guess]:
    symbols = outcomes.random_symbols(problem.claim)
    events = [symbol for symbol in symbols if moments.is_event(symbol)]
    others = [symbol for symbol in symbols if symbol not in events]
    names = _listed(symbols)
    is_many = len(symbols) > 1 or any(symbol.ranges for symbol in symbols)
    yield from _of_events(problem, events)
    customary = list(_customary_moments(problem.claim, others))
    if customary:
        yield _supposing(problem, *customary)
    if customary and is_many:
        reason = UNSAID.format(f"{' and '.join(map(text, customary))} and {names} are independent")
        yield Guess(_with_symbols(problem, _apart(symbols, moments.INDEPENDENT), *customary), reason)
    if len(symbols) > 2:
        for pair in combinations(symbols[:MAX_SYMBOLS], 2):
            yield _supposing(problem, moments.independent(*([outcomes.typical_member(each)] for each in pair)))
    if is_many:
        yield Guess(
            _with_symbols(problem, _apart(symbols, moments.INDEPENDENT)), UNSAID.format(f"{names} are independent")
        )
    if is_many and not events and len({symbol.shape for symbol in symbols}) == 1:
        alike = UNSAID.format(f"{names} are independent and have one distribution")
        yield Guess(_with_symbols(problem, _apart(symbols, moments.IID)), alike)
    centred = [
        build.relation("=", moments.mean(outcomes.typical_member(one)), ZERO)
        for one in others
        if not one.inputs and not customary
    ]
    choices = [(one,) for one in centred[:MAX_SYMBOLS]] + ([tuple(centred)] if centred else [])
    for premises in dict.fromkeys(choices):
        yield _supposing(problem, *premises)
        if is_many:
            reason = UNSAID.format(f"{' and '.join(map(text, premises))} and {names} are independent")
            yield Guess(_with_symbols(problem, _apart(symbols, moments.INDEPENDENT), *premises), reason)
    for fixed in (one for one in others[:MAX_SYMBOLS] if len(others) > 1 and not one.name[:1].isupper()):
        if not any(part.args[0].symbols == {fixed} for part in walk.uses_of(moments.MOMENTS, problem.claim)):
            constant = {fixed: replace(fixed, random="", apart=())}
            yield Guess(_with_symbols(problem, constant), UNSAID.format(f"{name_text(fixed.name)} is a constant"))
    if problem.claim.op != "=" and (signed := [one for one in others if one.domain == Domain()]):
        positive = {symbol: replace(symbol, domain=Domain(ZERO, low_open=True)) for symbol in signed}
        yield Guess(_with_symbols(problem, positive), UNSAID.format("what is random in it is positive"))


def _customary_moments(claim: Term, random: Sequence[Symbol]) -> Iterator[Term]:
    r"""That `\mu_X` is the mean of X and `\sigma_X` its deviation. The subscript may go where X is alone."""
    fixed = {symbol.name: build.var(symbol) for symbol in claim.symbols if not (symbol.random or symbol.ranges)}
    for symbol in (one for one in random if not one.inputs):
        member = outcomes.typical_member(symbol)
        scripts = [f"_{symbol.name}", f"_{symbol.name.lower()}"]
        if len(random) == 1:
            scripts.append("")
        for script in scripts:
            mean, spread = fixed.get(rf"\mu{script}"), fixed.get(rf"\sigma{script}")
            if mean and mean.shape == member.shape:
                yield build.relation("=", moments.mean(member), mean)
            if spread and spread.is_scalar and member.is_scalar:
                yield build.relation("=", moments.variance(member), build.power(spread, build.num(2)))


def is_of_a_chain(claim: Term) -> bool:
    """Whether it is an equation between the densities of a chain and its transitions, and has nothing else."""
    return claim.op == "=" and {type(symbol) for symbol in reals(claim)} == {Prefixes, Transitions}


def is_plainly_amiss(problem: Problem) -> bool:
    """Whether a claim that fails is of a kind that no unsaid model would mend."""
    claim = problem.claim
    tests = (_loses_a_sum, _relates_two_events, is_of_a_chain, repeats_a_probability)
    return any(test(claim) for test in tests) or _is_fixed_by_laws(problem)


def repeats_a_probability(claim: Term) -> bool:
    """Whether a sum has one probability twice, as where a term was copied and then not changed."""
    sums = ([term for term in part.args if term.op == "probability"] for part in walk.uses_of(("add",), claim))
    return any(len(set(terms)) < len(terms) for terms in sums)


def has_one_answer(claim: Term) -> bool:
    """Whether it works out what no model bears on, so that any repair shows a slip."""
    return _takes_constants_out(claim) or (claim.op == "=" and claim.args[0].op == "law_density")


def _takes_constants_out(claim: Term) -> bool:
    """Whether it gives one moment of a formula in one random symbol by moments of that symbol alone."""
    if claim.op != "=" or claim.args[0].op not in ("mean", "variance") or len(outcomes.random_symbols(claim)) != 1:
        return False
    left, right = claim.args
    inner = list(walk.uses_of(moments.MOMENTS, right))
    are_bare = bool(inner) and all(symbol.random for symbol in reals(*inner))
    return are_bare and reals(*inner) < reals(right) <= reals(left)


def _relates_two_events(claim: Term) -> bool:
    """Whether it gives one probability of two events by several others of the same two, as Bayes' rule does."""
    if claim.op != "=" or claim.args[0].op != "probability" or claim.args[0].symbols != claim.args[1].symbols:
        return False
    are_plain = len(claim.symbols) == 2 and all(moments.is_event(one) and not one.ranges for one in claim.symbols)
    has_numbers = any(part.op == "num" and part.data != 1 for part in walk.subterms(claim))
    return are_plain and not has_numbers and len(set(walk.uses_of(("probability",), claim))) > 2


def _is_fixed_by_laws(problem: Problem) -> bool:
    """Whether it gives a moment or a law in terms of the parameters of stated laws, and of nothing new."""
    claim = problem.claim
    stated = reals(*(one for one in problem.assumptions if one.op == "distributed"))
    random = outcomes.random_symbols(claim)
    if claim.op == "=" and claim.args[0].op == "integral" and not random:  # a mean, as an integral against its law
        return bool(reals(claim.args[1])) and reals(claim) <= stated
    if claim.op not in ("=", "distributed") or not random or not stated.issuperset(random):
        return False
    if claim.op == "=" and (len(random) > 1 or not claim.args[0].has(*moments.MOMENTS) or not reals(claim.args[1])):
        return False
    are_apart = len(random) == 1 and not random[0].ranges or all(one.random != moments.RANDOM for one in random)
    return are_apart and reals(*claim.args[1:]) <= stated | reals(claim.args[0])


def _loses_a_sum(claim: Term) -> bool:
    """Whether an equation keeps its distributions, but leaves free on one side a variable that the other sums over."""
    if claim.op != "=" or not all(side.has("density") for side in claim.args):
        return False
    heads = [{one.head for one in densities_in(side)} for side in claim.args]
    for side, other in permutations(claim.args):
        summed = {total.data[0].name for total in walk.uses_of(("total",), other)}
        for one in densities_in(side):
            pairs = zip(one.names[: one.front], one.values)
            free = (value for name, value in pairs if name in summed and value.op == "var" and value.data.name == name)
            if side.has("total") and any(value.data not in other.symbols for value in free):
                return heads[0] == heads[1]
    return False


def _of_events(problem: Problem, events: Sequence[Symbol]) -> Iterator[Guess]:
    """Each premise is built in: an event that is disjoint from others is any event, less those."""

    def with_events(new: dict[Term, Term], premise: str) -> Guess:
        return Guess(_changed(problem, lambda term: new.get(term, term)), UNSAID.format(premise))

    for family in (event for event in events if len(event.ranges) == 1):
        (first, last), name = family.ranges[0], name_text(family.name)
        for ends, kind in ((first, affine.tidy(last, 1)), "disjoint"), ((first, last), "a partition"):
            parted = _with_symbols(problem, {family: replace(family, ranges=(ends,), random=moments.PARTITION)})
            yield Guess(parted, UNSAID.format(f"the events {name}_i are {kind}"))
    single = [moments.occurs(build.var(event)) for event in events if not event.ranges][: MAX_SYMBOLS + 1]
    for group in (group for count in range(2, len(single) + 1) for group in combinations(single, count)):
        left = [build.logic("not", build.logic("or", *group[:place])) for place in range(1, len(group))]
        disjoint = {event: build.logic("and", event, rest) for event, rest in zip(group[1:], left)}
        names = ", ".join(map(text, group))
        yield with_events(disjoint, f"{names} are disjoint")
        yield with_events(disjoint | {group[-1]: left[-1]}, f"{names} are a partition")
    for part, whole in permutations(single, 2):
        yield with_events({part: build.logic("and", part, whole)}, f"{text(part)} implies {text(whole)}")


def without_ties(problem: Problem) -> Iterator[Guess]:
    """That it makes no difference whether the comparisons in its events are strict."""

    def weak(term: Term) -> Term:
        is_event = term.op in ("<=", ">") and moments.is_random(term)
        return build.relation({"<=": "<", ">": ">="}[term.op], *term.args) if is_event else term

    sides = [rewritten(side, weak) for side in problem.claim.args]
    if tuple(sides) != problem.claim.args:
        claim = walk.with_args(problem.claim, sides)
        yield Guess(Problem(claim, problem.assumptions), UNSAID.format("no single value has a probability"))


def unsaid(problem: Problem) -> Iterator[Guess]:
    with suppress(TermError):
        if problem.claim.has(*moments.MOMENTS):
            yield from without_ties(problem)
            yield from of_random(problem)
        else:
            yield from _with_a_mean(problem)


def _with_a_mean(problem: Problem) -> Iterator[Guess]:
    """That μ is one of the sums or integrals of the step."""
    for mean in (symbol for symbol in problem.claim.symbols if symbol.name.startswith(r"\mu") and not symbol.ranges):
        for total in walk.uses_of(("total",), problem.claim):
            if not total.free and mean not in total.symbols and total.shape == mean.shape:
                claim = instances.substituted(problem.claim, ((build.var(mean), total),))
                yield Guess(replace(problem, claim=claim), UNSAID.format(f"{name_text(mean.name)} = {text(total)}"))


def other_customs(problem: Problem) -> Iterator[Guess]:
    """With a scale for a rate. Where the law is only inferred, a deviation may stand for a variance, too."""
    uses = walk.uses_of(("distributed", *moments.OF_LAWS), problem.claim, *problem.assumptions)
    for name in dict.fromkeys(use.data for use in uses):
        other, arity = LAWS[name].other, LAWS[name].arity

        def change(
            term: Term, name: str = name, other: Callable[..., tuple[Term, ...]] | None = other, arity: int = arity
        ) -> Term:
            if term.op not in ("distributed", *moments.OF_LAWS) or term.data != name or other is None:
                return term
            start = len(term.args) % arity if arity > 1 else int(term.op in ("distributed", "law_density"))
            lists = [term.args[at : at + arity] for at in range(start, len(term.args), arity)]
            is_squared = any(part[-1].op == "power" or not part[-1].is_scalar for part in lists)
            return (
                term
                if is_squared and name == "Normal"
                else walk.with_args(term, (*term.args[:start], *(each for part in lists for each in other(*part))))
            )

        if (changed := _changed(problem, change)) != Problem(problem.claim, problem.assumptions):
            yield Guess(changed, f"it holds with the other customary parameter of the {name} law")
