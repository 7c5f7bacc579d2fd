"""The kinds under which a document's formulas fit best, found by local search, with typography as the tie-break."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache

from showthat.writeups.inference.kinds import CLASH, KINDS, Cost, Outline, keys_in
from showthat.writeups.syntax.tree import Key

MAX_TRIALS = 60_000  # costs that one search looks up
TROUBLE = 1.5  # the least cost of a link that is worth trying to lower
UNUSUAL = 5  # the cost of a kind that typography speaks against

_CHOICES = range(len(KINDS))


class _Costs(dict[int, float]):
    """The cost of one link in each state: a number with a digit for the kind of each of its names."""

    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.weights = {key: len(KINDS) ** place for place, key in enumerate(dict.fromkeys(keys_in(outline)))}

    def __missing__(self, state: int) -> float:
        """One link never costs much more than one clash, so that a slip cannot outweigh the rest."""
        cost = Cost({key: KINDS[state // weight % len(KINDS)] for key, weight in self.weights.items()})
        cost.kind(self.outline)
        self[state] = min(cost.total, CLASH + cost.total / 4)
        return self[state]


_costs_of = lru_cache(maxsize=4096)(_Costs)


def best_kinds(outlines: Iterable[Outline], prior: Callable[[Key], Mapping[str, float]]) -> Mapping[Key, str]:
    """`prior` gives the cost of each kind for a name. Most edits change no outline, so the answer is remembered."""
    links = tuple(dict.fromkeys(outlines))
    keys = dict.fromkeys(key for link in links for key in _costs_of(link).weights)
    return _solved(links, tuple((key, tuple(map(prior(key).__getitem__, KINDS))) for key in keys))


@lru_cache(maxsize=64)
def _solved(links: tuple[Outline, ...], priors: tuple[tuple[Key, tuple[float, ...]], ...]) -> Mapping[Key, str]:
    return _Search(list(map(_costs_of, links)), dict(priors)).solve()


class _Search:
    """Here a kind is its place in KINDS."""

    def __init__(self, links: Sequence[_Costs], priors: Mapping[Key, Sequence[float]]) -> None:
        self.links, self.priors = links, priors
        self.states = [0] * len(self.links)
        self.uses: defaultdict[Key, list[tuple[int, _Costs, int]]] = defaultdict(list)
        for number, costs in enumerate(self.links):
            for key, weight in costs.weights.items():
                self.uses[key].append((number, costs, weight))
        self.kinds = dict.fromkeys(self.uses, 0)
        self.changed: dict[Key, int] = {}  # the kinds to go back to
        self.trials = 0

    def assign(self, key: Key, kind: int) -> None:
        if step := kind - self.kinds[key]:
            self.changed.setdefault(key, self.kinds[key])
            self.kinds[key] = kind
            for number, _, weight in self.uses[key]:
                self.states[number] += step * weight

    def costs(self, key: Key, kind: int) -> list[float]:
        """Those of a name's links, if it alone were changed to this kind."""
        states, step = self.states, kind - self.kinds[key]
        self.trials += len(self.uses[key])
        return [costs[states[number] + step * weight] for number, costs, weight in self.uses[key]]

    def local(self, key: Key, kind: int) -> float:
        return self.priors[key][kind] + sum(self.costs(key, kind))

    def descend(self, keys: Iterable[Key], frozen: Key | None = None) -> float:
        """Change one name at a time while that helps, and return the change in cost."""
        waiting, gain = dict.fromkeys(keys), 0.0
        while waiting and (frozen is None or self.trials < MAX_TRIALS):
            key = next(iter(waiting))
            del waiting[key]
            best = start = self.kinds[key]
            least = before = self.local(key, start)
            if key == frozen:
                continue
            for kind in _CHOICES:
                if kind != start and (cost := self.local(key, kind)) < least - 1e-6:
                    best, least = kind, cost
            if best != start:
                self.assign(key, best)
                gain += least - before
                waiting.update(dict.fromkeys(self.troubled(key)))
        return gain

    def troubled(self, key: Key) -> list[Key]:
        links = zip(self.uses[key], self.costs(key, self.kinds[key]))
        return [other for (_, costs, _), cost in links if cost for other in costs.weights if other != key]

    def solve(self) -> dict[Key, str]:
        """The better of two searches: from the likeliest kinds, and from vectors for all the doubtful scalars."""
        likeliest = {key: min(_CHOICES, key=costs.__getitem__) for key, costs in self.priors.items()}
        widest = {
            key: min(_CHOICES[1:], key=costs.__getitem__)
            if min(costs[1:]) <= 1 and not key.below + key.above
            else likeliest[key]
            for key, costs in self.priors.items()
        }
        found = []
        for start in (likeliest, widest):
            for key, kind in start.items():
                self.assign(key, kind)
            self.search()
            costs = [link[state] for link, state in zip(self.links, self.states)]
            total = sum(costs) + sum(self.priors[key][kind] for key, kind in self.kinds.items())
            found.append((round(total, 6), {key: KINDS[kind] for key, kind in self.kinds.items()}))
            is_usual = all(self.priors[key][kind] < UNUSUAL for key, kind in self.kinds.items())
            if is_usual and max(costs, default=0) < TROUBLE:
                break
        return min(found, key=lambda result: result[0])[1]

    def search(self) -> None:
        """After the descent, each name in a costly link is forced to another kind, to see if its neighbours follow."""
        self.descend(list(self.uses))
        self.trials, improved = 0, True
        while improved:
            improved = False
            for key in self.uses:
                for kind in _CHOICES:
                    is_open = kind != self.kinds[key] and self.priors[key][kind] <= 2 * CLASH
                    if is_open and self.trials <= MAX_TRIALS and max(self.costs(key, self.kinds[key])) >= TROUBLE:
                        improved |= self.force(key, kind)
        self.descend(list(self.uses))  # a name may now have its likeliest kind again

    def force(self, key: Key, kind: int) -> bool:
        """Keep the change, with all that follows from it, only if it lowers the cost."""
        gain, self.changed = self.local(key, kind) - self.local(key, self.kinds[key]), {}
        self.assign(key, kind)
        if gain + self.descend(self.troubled(key), key) < -1e-6:
            return True
        for other, earlier in list(self.changed.items()):
            self.assign(other, earlier)
        return False
