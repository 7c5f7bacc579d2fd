"""The tables that exhibits use when the user gives none, each with its label. They ship with scikit-learn."""

import numpy as np
from sklearn.datasets import load_iris, load_wine

from showthat.exhibits.layout import Sheet


def iris() -> tuple[Sheet, str | None]:
    bunch = load_iris(as_frame=True)
    cells = bunch.data.astype(str).assign(species=bunch.target_names[bunch.target])
    return Sheet(cells, notes=("Data: Fisher's Iris measurements, from scikit-learn.",)), "species"


def wine_with_gaps() -> tuple[Sheet, str | None]:
    bunch = load_wine(as_frame=True)
    intensity = bunch.data["color_intensity"]
    table = bunch.data.astype(str).assign(color_intensity=np.where(intensity > intensity.median(), "deep", "pale"))
    gaps = np.random.default_rng(0).random(table.shape) < 0.01
    cells = table.mask(gaps, "").assign(cultivar=np.array(["A", "B", "C"])[bunch.target])
    note = "Data: the UCI Wine table, from scikit-learn, altered: it has seeded gaps, and color_intensity is made text."
    return Sheet(cells, notes=(note,)), "cultivar"


EXAMPLES = {"iris": iris, "wine with gaps": wine_with_gaps}
