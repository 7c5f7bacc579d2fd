"""One claim on integrals, series or special functions from one seed. Its symbols get their sets by chance."""

from __future__ import annotations

from fractions import Fraction
from random import Random
from typing import NamedTuple

from campaign.claims.integrals.formulas import BINDERS, INFINITY, Formula, lifted, made
from campaign.claims.integrals.laws import SHARES
from campaign.claims.vocabulary import Vocabulary, vocabulary
from showthat.terms import TRUE, Problem

MUTATED = 0.25
_VALUES = [Fraction(n, 4) for n in (-12, -8, -6, -4, -3, -2, 0, 2, 3, 4, 6, 8, 12)]
SETS = {  # with the values that are tried
    r"\mathbb{R}": _VALUES,
    r"(0, \infty)": [value for value in _VALUES if value > 0],
    r"(1, \infty)": [value for value in _VALUES if value > 1],
    r"(-\infty, 0)": [value for value in _VALUES if value < 0],
    "(0, 1)": [value for value in _VALUES if 0 < value < 1],
    "[-1, 1]": [value for value in _VALUES if abs(value) <= 1],
}
_SHARES_OF_SETS = 3, 6, 2, 1, 3, 1


class Claim(NamedTuple):
    left: Formula
    sign: str
    right: Formula
    sets: dict[str, str]

    @property
    def has_function(self) -> bool:
        return any(part.op in ("f", "f'") for part in made("sub", self.left, self.right).parts())

    def __str__(self) -> str:
        lines = [rf"let {letter} \in {values}" for letter, values in self.sets.items()]
        lines += [r"let f: \mathbb{R} \to \mathbb{R}", "claim"]
        return "".join(f"% showthat: {line}\n" for line in lines) + rf"\[ {self.left} {self.sign} {self.right} \]"


def generate(seed: int) -> tuple[Problem, Vocabulary]:
    """The route reads its problem from the text of `claim`."""
    return Problem(TRUE), vocabulary("n", "d", "K")


def claim(seed: int) -> Claim:
    random = Random(seed)
    (law,) = random.choices(list(SHARES), list(SHARES.values()))
    left, sign, right = law(random)
    if random.random() < MUTATED:
        left, right = (_mutated(left, random), right) if random.random() < 0.3 else (left, _mutated(right, random))
    return Claim(left, sign, right, dict(zip("abc", random.choices(list(SETS), _SHARES_OF_SETS, k=3))))


def _mutated(formula: Formula, random: Random) -> Formula:
    """One sign or number is changed, or two limits are swapped. The terms of a series keep their form."""
    args, first = list(formula.args), int(formula.op in (*BINDERS, "derivative"))
    places = [n for n in range(first, len(args)) if INFINITY not in args[n].parts() or args[n].op in BINDERS]
    if formula.op == "series":
        return made("series", args[0], int(args[1].text) + 1, args[2])
    if formula.op == "integral" and random.random() < 0.4:
        return made("integral", args[0], args[2], args[1], args[3])
    if not places or random.random() < 0.3:
        return lifted(int(formula.text) + 1) if formula.op == "number" else -formula
    place = random.choice(places)
    args[place] = _mutated(args[place], random)
    return made(formula.op, *args)
