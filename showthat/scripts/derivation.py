"""The page that a script writes on. Stating a step only records it; `prove` decides them all."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from showthat.results import Place, Premise, Result
from showthat.scripts.catalogue import MADE, neighbour, run
from showthat.scripts.declarations import Declarations
from showthat.scripts.expressions import Expr, condition, is_sympy, lift, several
from showthat.scripts.steps import Citation, Claim, Fact, Link, grounds, here
from showthat.scripts.varying import Varying
from showthat.terms import ZERO, Problem, Term, TermError, build
from showthat.terms.instances import instance, substituted


class Derivation(Declarations):
    """A derivation: its declarations, assumptions, steps, conclusions and slips, in the order of the script."""

    def __init__(self, title: str, *, topic: str = "", summary: str = "") -> None:
        super().__init__(title, topic, summary)
        self._supposing: tuple[Term, ...] = ()
        self._citable: tuple[Claim, ...] = ()
        self._heading = ""
        MADE.get([]).append(self)

    def assume(self, relation: Any, name: str = "") -> None:
        """An assumption for all the steps that follow. Reports cite it by its `name`."""
        self.premises.append(Premise(self._condition(relation), name))

    def premise(self, words: str) -> None:
        """A modelling premise that a definition puts into symbols."""
        self.premises.append(Premise(None, words))

    @contextmanager
    def suppose(self, *relations: Any) -> Iterator[None]:
        """Assumptions for the steps of one `with` block."""
        with self._supposed(*map(self._condition, relations)):
            yield

    @contextmanager
    def _supposed(self, *terms: Term) -> Iterator[None]:
        before = self._supposing
        self._supposing = tuple(dict.fromkeys(before + terms))
        try:
            yield
        finally:
            self._supposing = before

    def say(self, prose: str) -> None:
        """Words that open the next part."""
        self._heading = f"{self._heading} {prose}".strip()

    def show(self, first: Any, *rest: Any) -> Fact:
        """One step, `show(a == b, "reason", fact)`, or a chain, `show(a, equals(b, "reason"), at_most(c, fact))`."""
        if not any(isinstance(part, Link) for part in rest):
            return Fact((self._step(self._stated(first), *grounds(rest)),))
        if not all(isinstance(part, Link) for part in rest):
            raise TermError("in a chain, a reason or a fact goes inside its link: equals(b, 'reason', fact)")
        self._open()
        sides = [lift(first), *(link.right for link in rest)]
        if sides[0].op in build.CONDITIONS:
            raise TermError("a chain starts with an expression, not a relation")
        self._enter(*sides)
        terms = [_related(link.relation, left, link.right, link.place) for left, link in zip(sides, rest)]
        cited = [self._cite(link.facts) for link in rest]
        links = tuple(
            self._record(self._claim(term, link.place, link.because, citations, continues=link is not rest[0]))
            for term, link, citations in zip(terms, rest, cited)
        )
        ends = links[0]
        if len(links) > 1:
            term = build.relation(_overall([link.relation for link in rest]), sides[0], sides[-1])
            citations = (*(Citation(link.term, link, needs=link.assumptions) for link in links), *_signs_cited(links))
            ends = self._record(self._claim(term, links[-1].place, "from end to end", citations, links=links))
        self._citable += (ends,)
        return Fact((ends,))

    def minimum(self, objective: Any, *, over: Any, at: Any, subject_to: Any = (), using: Any = ()) -> Fact:
        """States that `at` is a global minimiser: it meets the constraints, and no point that does is lower."""
        return self._optimum(">=", objective, over, at, subject_to, using)

    def maximum(self, objective: Any, *, over: Any, at: Any, subject_to: Any = (), using: Any = ()) -> Fact:
        return self._optimum("<=", objective, over, at, subject_to, using)

    def _optimum(self, relation: str, objective: Any, over: Any, at: Any, subject_to: Any, using: Any) -> Fact:
        value, variable, best = lift(objective), lift(over), lift(at)
        constraints = tuple(map(self._condition, several(subject_to)))
        self._enter(value, best)
        if variable.op != "var" or not value.is_scalar or variable.data not in value.symbols:
            raise TermError("the objective must be a scalar that depends on the variable named by over=")
        if any(variable.data in term.symbols for term in (best, *self._at_hand())):
            raise TermError(f"only the objective and subject_to= may mention {variable.data.name}")
        point = ((variable, best),)
        _, feasible = instance(Problem(build.relation("=", value, value), constraints), point)
        facts = grounds(several(using))[1]
        direct = [fact for fact in facts if self._holds_here(fact)]
        claims = [self._shown(term, "the point is feasible", direct) for term in feasible]
        with self._supposed(*constraints):
            bound = build.relation(relation, value, substituted(value, point))
            because = "no feasible point does better" if constraints else "no point does better"
            return Fact((*claims, self._step(bound, because, facts)))

    def conclude(self, words: str, *shown: Any) -> None:
        """A sentence of the statement, with the facts that establish it, or with relations that steps have stated."""
        facts = [self._stating(part) if isinstance(part, Expr) or is_sympy(part) else part for part in shown]
        if not facts or not all(isinstance(fact, Fact) and not fact.substitution for fact in facts):
            raise TermError("a conclusion needs the steps that establish it")
        if not all(claim in self.claims for fact in facts for claim in fact.claims):
            raise TermError("a conclusion needs steps of this derivation")
        self.conclusions += [("" if position else words, fact) for position, fact in enumerate(facts)]

    def _stating(self, relation: Any) -> Fact:
        """The last step or chain that states this very relation."""
        term = self._condition(relation)
        for claim in reversed(self._citable):
            if claim.term == term:
                return Fact((claim,))
        raise TermError(f"no step states {Expr(term)!r}")

    def slip(self, relation: Any, description: str = "", *, where: Any = ()) -> None:
        """A variant that is expected to be false. The report shows a counterexample that meets `where`."""
        with self.suppose(*several(where)):
            self.slips.append(self._claim(self._stated(relation), here(), description, ()))

    def use(self, name: str) -> SimpleNamespace:
        """The variables of another script, beside this one or in the catalogue. Its facts may be cited."""
        return SimpleNamespace(**run(neighbour(name, Path(here().path))).variables)

    def prove(self, name: str = "") -> Result:
        from showthat.scripts.proving import prove

        return prove(self, name or self.title)

    def latex(self, *, standalone: bool = False, part: str = "all", format: str = "latex") -> str:
        from showthat.output.latex import document

        return document([self.prove()], standalone, part, format)

    def _condition(self, relation: Any) -> Term:
        self._open()
        term = condition(relation)
        self._enter(term)
        return term

    def _enter(self, *terms: Term) -> None:
        """A random variable from SymPy brings its law, and its independence of the others that have one."""
        super()._enter(*terms)
        while self._names.unassumed:
            self.assume(Expr(self._names.unassumed.pop(0)))

    def _stated(self, claim: Any) -> Term:
        """A condition, or a claim that names what varies, which can be shown but not assumed."""
        if not isinstance(claim, Varying):
            return self._condition(claim)
        self._enter(claim.term)
        return claim.term

    def _assumptions(self) -> tuple[Term, ...]:
        assumed = (premise.condition for premise in self.premises if premise.condition is not None)
        return tuple(dict.fromkeys((*assumed, *self._supposing)))

    def _at_hand(self) -> set[Term]:
        return {*self._assumptions(), *self._implied}

    def _claim(self, term: Term, place: Place, because: str, citations: tuple[Citation, ...], **more: Any) -> Claim:
        """A declaration holds even for a claim that does not mention its symbol, and is then put as an assumption."""
        assumptions = self._assumptions()
        present = term.symbols.union(*(assumption.symbols for assumption in assumptions))
        inherited = {need for citation in citations for need in citation.needs}
        implied = tuple(
            condition
            for condition, symbols in self._implied.items()
            if condition not in assumptions
            and (condition in inherited or (condition.symbols <= present and present.isdisjoint(symbols)))
        )
        return Claim(term, assumptions + implied, self._supposing, place, because, citations, self._citable, **more)

    def _record(self, claim: Claim) -> Claim:
        claim.heading, self._heading = self._heading, ""
        self.claims.append(claim)
        return claim

    def _step(self, term: Term, because: str, facts: Sequence[Fact]) -> Claim:
        citations = self._cite(facts)
        claim = self._record(self._claim(term, here(), because, citations))
        self._citable += (claim,)
        return claim

    def _shown(self, term: Term, because: str, facts: Sequence[Fact]) -> Claim:
        """The earlier step that states `term`, or else a new one."""
        at_hand = self._at_hand()
        earlier = (claim for claim in self._citable if claim.term == term and at_hand.issuperset(claim.assumptions))
        self._enter(term)
        return next(earlier, None) or self._step(term, because, facts)

    def _holds_here(self, fact: Fact) -> bool:
        at_hand = self._at_hand()
        return not fact.substitution and all(at_hand.issuperset(claim.assumptions) for claim in fact.claims)

    def _cite(self, facts: Sequence[Fact]) -> tuple[Citation, ...]:
        """Records, as steps, what must be shown for the facts to apply here."""
        at_hand, citations = self._at_hand(), []
        direct = [fact for fact in facts if self._holds_here(fact)]
        for fact in facts:
            for claim in fact.claims:
                term, needed = instance(Problem(claim.term, claim.assumptions), fact.substitution)
                because = "needed for the next step"
                obligations = tuple(self._shown(need, because, direct) for need in needed if need not in at_hand)
                needs = (*needed, *(assumption for shown in obligations for assumption in shown.assumptions))
                citations.append(Citation(term, claim, fact.substitution, obligations, needs))
        return (*citations, *_signs_cited([claim for fact in direct for claim in fact.claims]))


def _signs_cited(claims: Sequence[Claim]) -> Iterator[Citation]:
    """The facts such as s > 0 that settled these claims' side conditions, and so are needed wherever they are used."""
    cited = (citation for claim in claims for citation in claim.citations)
    yield from dict.fromkeys(c for c in cited if c.term.op in ("<", ">", "!=") and ZERO in c.term.args)


def _related(relation: str, left: Term, right: Term, place: Place) -> Term:
    try:
        return build.relation(relation, left, right)
    except TermError as error:
        raise TermError(f"{error}, in the link at line {place.line}") from None


def _overall(relations: Sequence[str]) -> str:
    """The relation between the two ends of a chain."""
    strongest = [next((op for op in pair if op in relations), None) for pair in (("<", "<="), (">", ">="))]
    if all(strongest):
        raise TermError("a chain cannot go both up and down")
    return strongest[0] or strongest[1] or "="
