"""Every exhibit runs, with its comparisons against scikit-learn and SciPy, and shows what it says that it shows."""

import functools
import re
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_iris

from showthat.exhibits import ExhibitError, drawing
from showthat.scripts.partner import run_partner

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "numeric_checks"
NAMES = [path.stem for path in sorted(FOLDER.glob("*.py")) if "def exhibit(" in path.read_text(encoding="utf-8")]


def run(name, folder, **options):
    result = run_partner(FOLDER / f"{name}.py", trials=1, exhibits=folder, **options)
    assert result.passed, result.summary
    return result


def by_name(table):
    return {name: cells for name, *cells in table.rows}


@pytest.fixture(scope="module")
def exhibit(tmp_path_factory):
    """Each exhibit on its example data, made once. Every panel must have its axes labelled."""
    folder, save = tmp_path_factory.mktemp("figures"), drawing.save

    def save_if_labelled(figure, path):
        save(figure, path)
        assert figure.axes[0].get_ylabel()
        for panel in figure.axes:
            assert any(axes.get_xlabel() for axes in (panel, *panel.child_axes))
            assert not any("$" in tick.get_text() for tick in panel.get_xticklabels())

    @functools.cache
    def exhibit(name):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(drawing, "save", save_if_labelled)
            return run(name, folder)

    return exhibit


@pytest.mark.parametrize("name", NAMES)
def test_each_exhibit_agrees_with_the_libraries_and_saves_its_figures(exhibit, name):
    result = exhibit(name)
    assert result.tables or result.figures
    assert all(Path(figure.path).read_bytes().startswith(b"\x89PNG") for figure in result.figures)
    assert not [note for note in result.notes if note.startswith("Warning")]


def test_shell_volumes(exhibit):
    assert by_name(exhibit("shell_volume").tables[0]) == {1: [0.01], 10: [0.09562], 100: [0.63397], 1000: [0.99996]}


def test_iris_purities(exhibit):
    assert [row[1] for row in exhibit("cluster_purity").tables[1].rows] == [134, 133, 125, 145]


def test_chances_of_hitting_each_cluster_once(exhibit):
    rows = exhibit("klogk_coverage").tables[0].rows
    assert {K: exact for K, m, exact, *_ in rows if m == K} == {2: 0.5, 5: 0.0384, 10: 0.00036288}


def test_the_silhouette_prefers_the_wrong_clustering_until_mended(exhibit):
    rings, halves = by_name(exhibit("silhouette_bounds").tables[0]).values()
    assert rings[0] < halves[0] and rings[1] > halves[1]


def test_a_spanning_tree_joins_the_blobs(exhibit):
    components = by_name(exhibit("ctd_embedding").tables[0])
    assert (components[5], components[29], components[30]) == ([2, 1], [2, 1], [1, 1])


def test_a_bad_start_ends_worse(exhibit):
    good, bad = (loss for _, stage, loss, *_ in exhibit("kmeans_lloyd_step").tables[0].rows if stage == "end")
    assert bad > 2 * good


def test_soft_centres_split_as_beta_rises(exhibit):
    assert [row[1] for row in exhibit("soft_kmeans").tables[0].rows] == [1, 2, 4, 4]


def test_pca_depends_on_units_and_the_altered_example_says_so(exhibit):
    result = exhibit("pca_explained_variance")
    assert [row[1] for row in result.tables[0].rows] == [1, 10]
    assert any("seeded gaps" in note for note in result.notes)


@pytest.mark.parametrize("name", ["pca_explained_variance", "nmf_updates"])
def test_the_cultivar_is_no_feature(exhibit, name):
    result = exhibit(name)
    assert "Columns left out: cultivar (the label)." in result.notes
    assert not [row for table in result.tables for row in table.rows if "cultivar" in row[0]]


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("cluster_purity", "k-means the highest purity: raw at K = 3"),
        ("cluster_purity", "highest purity of all: GMM at K = 3"),
        ("ward_merge", "Euclidean distance between raw features"),
        ("ward_merge", "2 under single linkage"),
        ("pca_explained_variance", "PC1 by proline (1.00); PC2 by magnesium"),
        ("soft_kmeans", "3. Set the centres"),
    ],
)
def test_an_exhibit_answers_its_question_in_words(exhibit, name, said):
    assert said in " ".join(exhibit(name).notes)


def test_the_widest_gap_finds_four_far_blobs(tmp_path):
    X = np.repeat(50 * np.eye(4), 5, axis=0) + np.random.default_rng(0).normal(size=(20, 4))
    np.savetxt(tmp_path / "blobs.csv", X, delimiter=",")
    assert [row[1] for row in run("ward_merge", tmp_path, data=tmp_path / "blobs.csv").tables[1].rows] == [4] * 4


def test_seeding_counts_stay_within_the_proved_bound(exhibit):
    for n, K, many, *_, counted, bound in exhibit("kmeans_init_cost").tables[0].rows:
        assert many == {3: 3, 10: 23}[K]
        assert n * many < counted <= bound == n * many + (K - 1) * (many - K / 2)


def test_nmf_captures_a_little_less_than_pca(exhibit):
    [nmf], [pca] = by_name(exhibit("nmf_updates").tables[0]).values()
    assert pca - 0.05 < nmf <= pca


def test_kaggles_iris(tmp_path):
    iris = load_iris()
    iris.data[34], iris.data[37] = [[4.9, 3.1, 1.5, 0.1]] * 2  # as in the UCI copy, which Kaggle's follows
    names = iris.target_names[iris.target]
    rows = [f"{i + 1},{','.join(map(str, x))},Iris-{names[i]}" for i, x in enumerate(iris.data)]
    data = tmp_path / "Iris.csv"
    data.write_text("\n".join(["Id,SepalLengthCm,SepalWidthCm,PetalLengthCm,PetalWidthCm,Species", *rows]))
    purity, ward = (run(n, tmp_path / "figs", data=data, label="Species") for n in ("cluster_purity", "ward_merge"))
    assert by_name(purity.tables[0])["k-means, raw"][0] == 0.893
    assert "Columns left out: Id (row numbers)." in ward.notes
    assert (tmp_path / "figs" / "ward_merge-dendrograms.png").is_file()


@pytest.mark.parametrize("name", ["mds_centering", "nmf_updates", "ward_merge"])
def test_a_longer_table_far_from_the_origin_with_dollars_in_its_header(tmp_path, name):
    X = np.random.default_rng(0).normal(size=(250, 2)) * [1, 1e-3] + [1.7e9, 0]
    np.savetxt(tmp_path / "costs.csv", X, delimiter=",", header="$ in \\or$,$_$", comments="")
    result = run(name, tmp_path, data=tmp_path / "costs.csv")
    assert "Columns used: $ in \\or$, $_$." in result.notes
    assert len(result.figures) == 1


def test_a_table_that_is_not_used_or_not_there_is_reported(tmp_path):
    assert "takes no table" in run("lle_invariance", tmp_path, data=tmp_path / "none.csv").notes[-1]
    with pytest.raises(ExhibitError, match="none.csv: It cannot be read: No such file"):
        run("ward_merge", tmp_path, data=tmp_path / "none.csv")


def test_the_manuals_partner_runs_and_replaces_only_its_own_figure(tmp_path):
    manual = (ROOT / "docs" / "numeric-checks.md").read_text(encoding="utf-8")
    path = tmp_path / "variance.py"
    path.write_text("\n".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)), encoding="utf-8")
    for _ in range(2):
        [figure] = run_partner(path, exhibits=tmp_path).figures
    Path(figure.path).write_bytes(b"a photograph")
    with pytest.raises(ExhibitError, match="is not a figure of showthat's"):
        run_partner(path, exhibits=tmp_path)
    assert Path(figure.path).read_bytes() == b"a photograph"
    with pytest.raises(ExhibitError, match="cannot be saved in the folder"):
        run_partner(path, exhibits=path)
