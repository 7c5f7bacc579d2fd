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
    gaps = np.random.default_rng(0).random(bunch.data.shape) < 0.01
    cells = bunch.data.astype(str).mask(gaps, "").assign(cultivar=np.array(["A", "B", "C"])[bunch.target])
    note = "Data: the UCI Wine table, from scikit-learn, altered: seeded gaps and the text column cultivar are added."
    return Sheet(cells, notes=(note,)), None


EXAMPLES = {"iris": iris, "wine with gaps": wine_with_gaps}
