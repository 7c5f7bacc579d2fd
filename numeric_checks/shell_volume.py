"""In high dimensions nearly all of a ball lies in a thin outer shell."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from _harness import Array, at_most, equal, likely, main
from _points import size
from numpy.random import Generator

if TYPE_CHECKING:
    from showthat.exhibits.page import Page


def share(thickness: float, d: Array | int) -> Array:
    """The share of the volume within `thickness` = ε/a of the surface."""
    return 1 - np.power(1 - thickness, d)


def check(rng: Generator) -> None:
    """The share against a ratio of volumes, and against random points in a ball, within a 1 − 10⁻¹² confidence
    interval (Bernstein). It rises to 1 with d."""
    d, a = size(rng, 1, 60), rng.uniform(0.5, 3)
    epsilon = a * rng.uniform(0.001, 0.999)
    S = rng.uniform(0.1, 30)  # the area of the unit sphere, which cancels
    whole, core = S * np.array([a, a - epsilon]) ** d / d
    equal((whole - core) / whole, share(epsilon / a, d))

    rising = share(epsilon / a, 10 ** np.arange(6))
    at_most(0, np.diff(rising))
    equal(rising[-1], 1)

    d = size(rng, 1, 4)
    radii = np.linalg.norm(rng.uniform(-a, a, size=(d, 8000)), axis=0)
    likely(radii[radii < a] > a - epsilon, float(share(epsilon / a, d)))


def exhibit(page: Page) -> None:
    marked, dimensions = np.array([1, 10, 100, 1000]), np.geomspace(1, 1000, 200)
    rows = [(d, value.round(5)) for d, value in zip(marked, share(0.01, marked))]
    page.table("Share of a ball's volume in its outer shell, at ε/a = 0.01", ("d", "share"), rows)
    caption = "The outer 1% of the radius holds nearly all the volume in high dimensions."
    with page.figure("share", caption, x="dimension d", y="share of the volume in the shell") as [panel]:
        panel.semilogx(dimensions, share(0.01, dimensions))
        panel.plot(marked, share(0.01, marked), "o", color="black", linestyle="none")
        for d, value in rows:
            panel.annotate(f"{value:g}", (d, value), xytext=(-3, 6), textcoords="offset points", ha="right")
        panel.set(title="ε/a = 0.01", xlim=(0.5, 1300), ylim=(-0.03, 1.1))


if __name__ == "__main__":
    main(check)
