"""Trying instances of one claim: a few for a spot check, or hundreds of every kind."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import cycle, islice
from random import Random

from flint import arb

from showthat.refuter.arithmetic.work import NoValue, TooLarge, Undecided, remaining, work, working
from showthat.refuter.evaluator import Scope
from showthat.refuter.readings import FINE_BITS, Reading, State, confirm, is_loosely_met, read, readings
from showthat.refuter.sampler import styles
from showthat.refuter.sampler.gaps import misfit
from showthat.refuter.sampler.groups import FEW_STEPS, MOST_STEPS, USUAL_STEPS
from showthat.refuter.sampler.points import Point
from showthat.refuter.sampler.setting import Plan, Setting, Unmet
from showthat.refuter.sampler.sizes import Choice, Defect
from showthat.terms import Term, build

SPOT_INSTANCES, SPOT_ATTEMPTS, SPOT_STEPS = 3, 8, 250_000
INSTANCES, STEPS = 400, 600_000
INSTANCE_STEPS, PATIENT_STEPS = 40_000, 250_000
CLIMBS, CLIMB_MOVES = 4, 150
OPPOSITES = {"<": ("=", ">"), ">": ("=", "<"), "<=": (">",), ">=": ("<",), "!=": ("=",)}
ROUGH = 1e-12  # the relative gap that a point from Newton's method may show on a true claim


@dataclass(frozen=True)
class Breach:
    """A confirmed counterexample."""

    point: Point
    reading: Reading


class Hunt:
    """What has been seen of a claim so far."""

    def __init__(self, claim: Term, assumptions: tuple[Term, ...]) -> None:
        self.claim, self.setting = claim, Setting([claim], assumptions)
        self.count, self.worst_error = 0, 0.0
        self.breach: Breach | None = None
        self.suspect = False  # ordinary values seemed to break the claim, but that was not confirmed
        self.failure: NoValue | None = None  # the first reason why a side had no value
        self.met: dict[Choice, set[Defect]] = {}  # the sizes at which the assumptions were met, with their defects
        self.defined: list[tuple[set[Defect], set[int]]] = []  # the defects and empty sums where it was defined
        self.entered: set[int] = set()  # the sums that have had a term
        self.tight: list[tuple[float, Point, tuple[int, ...]]] = []  # inequalities that held, with their margins
        self.misses: Counter[Choice] = Counter()  # sizes at which the assumptions keep failing are given up
        self.thorough = False

    def spot_check(self) -> None:
        end = work.spent + SPOT_STEPS
        for plan in self._spot_plans():
            self._try(plan)
            enough = self.count >= SPOT_INSTANCES or not self.setting.symbols or work.spent > end - SPOT_STEPS * 0.9
            if self.breach or work.spent > end or (enough and self.witnessed):
                return

    def search(self, instances: int = INSTANCES, steps: int = STEPS) -> None:
        self.thorough, end = True, work.spent + steps
        climbing = self.claim.op != "="
        self.spot_check()
        for plan in filter(None, islice(self._plans(), instances if self.setting.symbols else 2)):
            if self.breach or work.spent > end - climbing * bool(self.tight) * steps // 3:
                break
            self._try(plan)
        if climbing and self.setting.unknowns:
            self._climb_all(max(end, work.spent + steps // 6))

    @property
    def witnessed(self) -> bool:
        """Whether the sides were defined at an instance that is no more degenerate than it has to be."""
        for defects, empty in self.defined:
            if defects:
                defects = defects - self.setting.sizes.forced
            if self.thorough:  # by now we know which sizes the assumptions tie, and which sums never have a term
                defects = {d for d in defects if len(d) == 1 or not all(d in seen for seen in self.met.values())}
                empty = empty & self.entered
            if not defects and not empty:
                return not self.suspect
        return False

    def _spot_plans(self) -> Iterator[Plan]:
        """Two hasty tries first, since the first sizes may rule the assumptions out."""
        sizes = self.setting.sizes
        choices = cycle(sizes.planned())
        for seed in range(SPOT_ATTEMPTS):
            if seed == 2 and self.witnessed and (small := sizes.random(Random(0), (1, 2, 3))) is not None:
                yield Plan(small, styles.SMALL, 0, steps=FEW_STEPS)
            if seed == 2 and not self.met:
                choices = cycle(sizes.planned())
            if seed < 2 or (self.witnessed and not self.thorough):
                steps = FEW_STEPS
            else:
                steps = MOST_STEPS if self.thorough and (seed == 2 or not self.count) else USUAL_STEPS
            if (choice := next(choices, None)) is not None:
                yield Plan(choice, styles.FRACTIONS if seed % 3 == 1 else styles.GENERIC, seed, steps=steps)

    def _plans(self) -> Iterator[Plan | None]:
        sizes, rng = self.setting.sizes, Random(1)
        constants = styles.numerals(self.claim, *self.setting.conditions)
        near = styles.around(constants)
        telling = [int(c) + step for c in constants if 3 < c < 300 for step in (0, 1, 2)]
        kinds = cycle([styles.SMALL, *styles.STYLES, near, styles.MODEST, near, styles.SPARSE, styles.GENERIC])
        planned = cycle(list(sizes.planned())[: 6 if self.defined else None])
        for seed, style in enumerate(kinds, start=SPOT_ATTEMPTS):
            if seed % 3 == 0 or (seed % 3 == 1 and not self.defined):
                choice = next(planned, None)
            elif style.generic:
                choice = sizes.random(rng, [*range(1, 5 + min(self.count // 10, 8)), *telling * (seed > 20)])
            else:
                choice = sizes.random(rng, [-1, 0, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4] + telling * (seed % 5 == 0))
            if choice is None or (self.met and choice not in self.met and self.misses[choice] > 2 + seed // 100):
                yield None
            else:
                yield Plan(choice, style, seed, seed % 4 == 1, USUAL_STEPS if style.generic else 2 * FEW_STEPS)

    def _try(self, plan: Plan) -> None:
        trusted = not self.suspect
        steps = PATIENT_STEPS if plan.steps == MOST_STEPS else INSTANCE_STEPS
        try:
            with working(steps):
                point = self.setting.instance(plan)
                defects = self.setting.sizes.defects(plan.choice)
                self.met[plan.choice] = defects
                self._examine(point, defects, plan.style.generic and not plan.patterned)
        except Unmet:
            work.spent += 100
            self.misses[plan.choice] += 1
        except NoValue as failure:
            work.spent += steps // 8 if isinstance(failure, TooLarge) else 100
            self.failure = self.failure or failure
        if trusted and self.suspect and plan.steps < MOST_STEPS:  # with more work, the root may be made sure
            self._try(replace(plan, steps=MOST_STEPS))

    def _examine(self, point: Point, defects: set[Defect], ordinary: bool) -> None:
        scope, empty = point.scope, None
        closely = self.thorough and self.count == 1  # once, for a gap that is far below the usual precision
        for reading in readings(self.claim, point, 64 if self.thorough else 4):
            if reading.state is State.BLURRED or isinstance(reading.failure, Undecided) or closely:
                reading, scope = self._sharpened(point, reading)
            if reading.state is State.BROKEN:
                if self._confirms(point, reading):
                    self.count += 1
                    return
                rough = any(type(number) is arb for numbers in point.numbers.values() for number in numbers)
                if not rough or abs(reading.margin) > ROUGH:
                    self.suspect |= ordinary
                    continue
            elif reading.state is State.SILENT:
                self.failure = self.failure or reading.failure
                continue
            elif reading.state is State.BLURRED and not is_loosely_met(reading):
                self.failure = self.failure or Undecided("rounding hides how its sides compare")
                continue
            empty = scope.reached - scope.filled
            if reading.relation is not None and reading.relation.op == "=":
                self.worst_error = max(self.worst_error, reading.margin)
            elif self.thorough and sum(map(len, point.numbers.values())) < 40:
                self.tight.append((reading.margin, point, reading.indices))
        self.entered |= scope.entered
        if empty is not None:
            self.count += 1
            self.defined.append((defects, empty))

    def _sharpened(self, point: Point, reading: Reading) -> tuple[Reading, Scope]:
        scope, before = Point(point).scope, work.spent
        with working(INSTANCE_STEPS, bits=FINE_BITS):
            reading = read(self.claim, scope, reading.indices)
        work.spent += 2 * (work.spent - before)
        return reading, scope

    def _confirms(self, point: Point, reading: Reading) -> bool:
        confirmed = confirm(self.claim, self.setting.assumptions, point, reading.indices)
        if confirmed is not None:
            self.breach = Breach(point, confirmed)
        return confirmed is not None

    def _climb_all(self, end: int) -> None:
        """Start from the instances that came closest to breaking an inequality, but did not sit on its edge."""
        loose = sorted((found for found in self.tight if found[0] > ROUGH), key=lambda found: found[0])
        starts = loose[: CLIMBS // 2] + loose[CLIMBS // 2 :: max(1, 2 * len(loose) // CLIMBS)]
        for seed, (margin, point, indices) in enumerate(starts):
            if self.breach or work.spent > end:
                return
            try:
                with working((end - work.spent) // (len(starts) - seed)):
                    self._touch(point, Random(seed))
                    self._climb(point, margin, indices, Random(seed))
            except NoValue:
                continue

    def _touch(self, point: Point, rng: Random) -> None:
        """Solve for the opposite of an inequality as if it were an assumption, and for its case of equality."""
        for op in OPPOSITES.get(self.claim.op, ()):
            with suppress(TooLarge), working(remaining() // 3):
                found = self.setting.solver(styles.GENERIC, rng, build.relation(op, *self.claim.args)).meet(point)
                for reading in readings(self.claim, found, 4) if found else ():
                    if found and reading.state is State.BROKEN and self._confirms(found, reading):
                        return

    def _climb(self, point: Point, margin: float, indices: tuple[int, ...], rng: Random) -> None:
        solver = self.setting.solver(styles.GENERIC, rng)
        for _ in range(0 if self.breach else CLIMB_MOVES):
            symbol = rng.choice(self.setting.unknowns)
            moved = solver.restored(solver.conditions, solver.nudged(point, symbol, rng.choice(styles.STYLES)), symbol)
            if moved is None or misfit(solver.conditions, moved):
                continue
            reading = read(self.claim, moved.scope, indices)
            if reading.state is State.BROKEN and self._confirms(moved, reading):
                return
            if reading.state is State.HOLDS and ROUGH < reading.margin <= margin:
                point, margin = moved, reading.margin
