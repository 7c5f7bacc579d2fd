"""Comparisons, numerical derivatives and the command line that the checks share. It needs only NumPy."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
TRIALS = 20


def _gap(left: ArrayLike, right: ArrayLike) -> float:
    """The largest difference: relative where the values exceed 1, and NaN where one is not finite."""
    left, right = np.asarray(left), np.asarray(right)
    if left.ndim and right.ndim and left.shape != right.shape:
        raise AssertionError(f"the shapes {left.shape} and {right.shape} differ")
    return float(abs(left - right).max() / max(1.0, abs(left).max(), abs(right).max()))


def _worst(left: ArrayLike, right: ArrayLike, excess: Array, relation: str) -> AssertionError:
    left, right = np.broadcast_arrays(left, right)
    entry = np.unravel_index(excess.argmax(), left.shape)
    place = f", at entry {list(map(int, entry))}" if entry else ""
    return AssertionError(f"{left[entry]:.12g} {relation} {right[entry]:.12g}{place}")


def equal(left: ArrayLike, right: ArrayLike, tolerance: float = 1e-9) -> None:
    if not _gap(left, right) <= tolerance:
        raise _worst(left, right, abs(np.subtract(left, right)), "is not equal to")


def differ(left: ArrayLike, right: ArrayLike) -> None:
    """For a slip: the two sides are further apart than rounding can explain."""
    if not _gap(left, right) > 1e-11:
        raise AssertionError(f"the slip holds here: both sides are {left!s}")


def at_most(left: ArrayLike, right: ArrayLike, tolerance: float = 1e-9) -> None:
    if not _gap(np.maximum(left, right), right) <= tolerance:
        raise _worst(left, right, np.subtract(left, right), "exceeds")


def margin(chance: float, runs: int) -> float:
    """A frequency over independent runs is within this of its chance, but for odds of 10⁻¹² (Bernstein's bound).

    So a correct check that makes up to a million such comparisons fails under fewer than one seed in a million.
    """
    term = np.log(2e12) / (3 * runs)
    return term + np.sqrt(term**2 + 6 * term * chance * (1 - chance))


def likely(outcomes: Array, chance: float) -> None:
    """The share of true `outcomes`, one for each independent run, fits `chance`."""
    frequency, allowed = outcomes.mean(), margin(chance, len(outcomes))
    if not abs(frequency - chance) <= allowed:
        raise AssertionError(f"the frequency {frequency:.4f} is outside {chance:.4f} ± {allowed:.4f}")


def gradient(function: Callable[[Array], Any], at: Array) -> Array:
    """The complex-step gradient Im f(x + ih)/h, exact to rounding. `function` must be analytic: no abs, no max."""
    steps = 1e-30j * np.eye(at.size).reshape(-1, *at.shape)
    return np.array([function(at + step).imag for step in steps]).reshape(at.shape) * 1e30


def main(check: Callable[[Generator], None]) -> None:
    """Run a check from the command line. A seed gives the same trials here as under `showthat prove`."""
    import argparse

    parser = argparse.ArgumentParser(description=check.__doc__)
    parser.add_argument("--seed", type=int, default=0, help="seed of the random trials (default: 0)")
    parser.add_argument("--trials", type=int, default=TRIALS, help=f"number of trials (default: {TRIALS})")
    options = parser.parse_args()
    if options.trials < 1 or options.seed < 0:
        parser.error("--trials must be at least 1, and --seed at least 0")
    if not __debug__:
        parser.error("python -O removes the assertions: run without it")
    rng = np.random.default_rng(options.seed)
    for _ in range(options.trials):
        check(rng)
    trials = "trials" if options.trials > 1 else "trial"
    print(f"passed: {options.trials} random {trials}, seed {options.seed}")
