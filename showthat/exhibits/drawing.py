"""The look of figures. Colour never works alone: markers and dashes repeat it, for print and colour-blind readers."""

import io
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from numpy.typing import NDArray
from scipy.cluster import hierarchy

from showthat.exhibits import ExhibitError

COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9")  # Okabe and Ito's palette
DASHES = ("-", "--", "-.", ":", (0, (6, 1, 1, 1, 1, 1)), (0, (8, 3)))
MARKERS = "o^sxDv+"
MOST_NAMED = 8  # classes in a legend
MOST_LEAVES = 200
STYLE: dict[Any, Any] = {
    "axes.prop_cycle": cycler(color=COLOURS) + cycler(linestyle=DASHES),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": "medium",
    "font.size": 11,
    "legend.handlelength": 3,
    "lines.linewidth": 2,
    "text.parse_math": False,  # a $ in a user's header is a dollar
}
LEGEND_BELOW: dict[str, Any] = {
    "bbox_to_anchor": (0.5, -0.22),
    "columnspacing": 0.8,
    "fontsize": "small",
    "handlelength": 1,
    "loc": "upper center",
    "ncols": 3,
}
SIGNATURE = "showthat exhibit"


def scatter(
    panel: Axes, points: NDArray[Any], groups: NDArray[Any] | None = None, *, centres: NDArray[Any] | None = None
) -> None:
    """The first two coordinates, with a colour and marker for each group, and a legend if the groups have names."""
    groups = np.zeros(len(points)) if groups is None else groups
    names = np.unique(groups)
    for name, colour, marker in zip(names, cycle(COLOURS), cycle(MARKERS)):
        panel.scatter(
            points[groups == name, 0], points[groups == name, 1], s=18, color=colour, marker=marker, linewidths=0.9
        )
    if groups.dtype.kind == "U" and len(names) <= MOST_NAMED:
        panel.legend(panel.collections[-len(names) :], [name[:24] for name in names], **LEGEND_BELOW)
    if centres is not None:
        panel.scatter(centres[:, 0], centres[:, 1], s=260, color="black", marker="*", edgecolors="white")
    panel.set_aspect("equal", adjustable="datalim")


def dendrogram(panel: Axes, tree: NDArray[Any], classes: NDArray[Any] | None = None) -> None:
    """A SciPy linkage with each leaf's class marked below it, or only its last merges if it has many leaves."""
    whole = len(tree) < MOST_LEAVES
    drawn = hierarchy.dendrogram(tree, 25, None if whole else "lastp", no_plot=True)
    panel.plot(np.transpose(drawn["icoord"]), np.transpose(drawn["dcoord"]), "k-", linewidth=0.8)
    places = 5 + 10 * np.arange(len(drawn["leaves"]))
    panel.set(xticks=[], xlim=(-5, places[-1] + 10), ylim=(0, None))
    if not whole:
        panel.set_xticks(
            places, [leaf.strip("()") if "(" in leaf else "1" for leaf in drawn["ivl"]], rotation=90, size=8
        )
        panel.set_xlabel(f"points in each of the last {len(places)} clusters")
    elif classes is not None and len(names := np.unique(classes)) <= MOST_NAMED:
        strip = panel.inset_axes((0, -0.075 * len(names), 1, 0.075 * len(names)), xlim=panel.get_xlim())
        marks = [places[classes[drawn["leaves"]] == name] for name in names]
        strip.eventplot(marks, colors=[c for c, _ in zip(cycle(COLOURS), names)], linelengths=0.8, linewidths=1.2)
        strip.set_yticks(range(len(names)), [name[:24] for name in names], size=9)
        strip.set(xticks=[], ylim=(len(names) - 0.4, -0.8), xlabel="points, marked by class")
        panel.set_xlabel("")


def save(figure: Figure, path: Path) -> None:
    """Write a PNG. It may replace the figure of an earlier run, and no other file."""
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=150, metadata={"Software": SIGNATURE})
    try:
        if path.exists() and f"Software\0{SIGNATURE}".encode() not in path.read_bytes():
            raise ExhibitError(f"{path} exists and is not a figure of showthat's. Move it, or choose another folder.")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(image.getvalue())
    except OSError as error:
        raise ExhibitError(f"Figures cannot be saved in the folder {path.parent}: {error.strerror}.") from error
