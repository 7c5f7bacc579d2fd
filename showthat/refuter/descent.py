"""Pushing an inequality towards its worst case, from the instances that came closest to breaking it."""

from __future__ import annotations

from contextlib import suppress
from random import Random

from showthat.refuter.arithmetic.work import NoValue, TooLarge, remaining, work, working
from showthat.refuter.readings import ROUGH, Breach, Reading, State, confirm, read, readings
from showthat.refuter.sampler import styles
from showthat.refuter.sampler.points import Point
from showthat.refuter.sampler.setting import Setting
from showthat.terms import Term, build

STARTS, MOVES = 4, 150
OPPOSITES = {"<": ("=", ">"), ">": ("=", "<"), "<=": (">",), ">=": ("<",), "!=": ("=",)}


def descend(claim: Term, setting: Setting, held: list[tuple[Point, Reading]], steps: int) -> Breach | None:
    """Instances that sit on the edge are poor starts, since a true inequality is often tight there too."""
    loose = sorted((start for start in held if start[1].margin > ROUGH), key=lambda start: start[1].margin)
    starts = loose[: STARTS // 2] + loose[STARTS // 2 :: max(1, 2 * len(loose) // STARTS)]
    end = work.spent + steps
    for seed, (point, reading) in enumerate(starts):
        with suppress(NoValue), working((end - work.spent) // (len(starts) - seed)):
            rng = Random(seed)
            for found in _solved(claim, setting, point, rng):
                for seen in readings(claim, found, 4):
                    if breach := confirm(claim, setting.assumptions, found, seen):
                        return breach
            if breach := _walk(claim, setting, point, reading, rng):
                return breach
    return None


def _solved(claim: Term, setting: Setting, point: Point, rng: Random) -> list[Point]:
    """Where the gap is flat, and solutions of the claim's opposite and of a case of equality that it forbids."""
    found: list[Point | None] = []
    with suppress(TooLarge), working(remaining() // 4):
        solver = setting.solver(styles.GENERIC, rng)
        found.extend(solver.stationary([*solver.conditions, claim], point))
    for op in OPPOSITES.get(claim.op, ()):
        with suppress(TooLarge), working(remaining() // 3):
            found.append(setting.solver(styles.GENERIC, rng, build.relation(op, *claim.args)).meet(point))
    return [point for point in found if point is not None]


def _walk(claim: Term, setting: Setting, point: Point, best: Reading, rng: Random) -> Breach | None:
    solver = setting.solver(styles.GENERIC, rng)
    for _ in range(MOVES):
        symbol = rng.choice(setting.unknowns)
        moved = solver.restored(solver.conditions, solver.nudged(point, symbol, rng.choice(styles.STYLES)), symbol)
        if moved is not None:
            reading = read(claim, moved.scope, best.indices)
            if breach := confirm(claim, setting.assumptions, moved, reading):
                return breach
            if reading.state is State.HOLDS and ROUGH < reading.margin <= best.margin:
                point, best = moved, reading
    return None
