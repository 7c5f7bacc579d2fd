"""The partner protocol, and the catalogue's checks."""

import subprocess
import sys
from pathlib import Path

import pytest

from showthat.scripts.partner import ExhibitError, run_partner

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "numeric_checks"
PARTNERS = sorted(FOLDER.glob("[!_]*.py"))


def python(*arguments, cwd=ROOT):
    return subprocess.run([sys.executable, *map(str, arguments)], cwd=cwd, capture_output=True, text=True, timeout=120)


def write(folder, source, name="mine.py"):
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(source, encoding="utf-8")
    return folder / name


@pytest.mark.parametrize("path", PARTNERS, ids=lambda path: path.stem)
def test_each_check_passes_under_several_seeds(path):
    for seed in (0, 1, 2**70):
        result = run_partner(path, seed=seed)
        assert (result.passed, result.summary) == (True, f"20 random trials, seed {seed}")
    assert path.read_text(encoding="utf-8").endswith('if __name__ == "__main__":\n    main(check)\n')


WRONG = [
    ("attention_backward", "scores @ K / np.sqrt(d)", "scores @ K / d"),
    ("bias_variance", "usual - 2 * noise", "usual + 2 * noise"),
    ("ddpm_posterior", "(1 - so_far) / (1 - in_all) * beta", "beta"),
    ("elbo_em", "- divergence(q, prior, widths)", "- divergence(prior, q, widths)"),
    ("cluster_purity", "np.bincount(members).max()", "np.bincount(members).min()"),
    ("coranking_qnx", "neighbours(Y).argsort(axis=1)", "neighbours(Y).argsort(axis=1)[::-1]"),
    ("ctd_embedding", "np.diag(1 / values)", "np.diag(values)"),
    ("gmm_em_updates", "(X.shape[1] * mass)", "mass"),
    ("gmm_kmeans_limit", "return -2 * epsilon", "return -epsilon"),
    ("gmm_kmeans_limit", "return np.log(pi) + log_densities", "return log_densities"),
    ("kmeans_init_cost", "round(K * math.log(K))", "K**2"),
    ("kmeans_init_cost", "round(K * math.log(K))", "math.ceil(K * math.log(K))"),
    ("kmeans_lloyd_step", "        labels = assign(X, centres)\n", ""),
    ("silhouette_bounds", "np.maximum(a, b)", "(a + b)"),
    ("gmm_mean_gradient", "(X - centres[k]) / variances[k]", "(X - centres[k])"),
    ("gmm_variance_gradient", "- d / (2 * variances)", "- n / (2 * variances)"),
    ("gaussian_evidence", "/ 2 - energy", "/ 2 + energy"),
    ("gradient_descent_rate", "(2 * eta * T)", "(4 * eta * T)"),
    ("klogk_coverage", "(1 - 1 / K) ** m", "(1 - 1 / K) ** (m + 1)"),
    ("kmeans_between_cluster", "weighted / (2 * n)", "weighted / n"),
    ("kmeans_init_cost", "rest = nearest > 0", "rest = nearest >= 0"),
    ("kmeans_lloyd_step", ".argmin(axis=1)", ".argmax(axis=1)"),
    ("kmeans_pairwise", "(2 * len(D))", "(2 * n)"),
    ("lle_invariance", "[1, 1, a**2]", "[1, 1, abs(a)]"),
    ("lle_quadratic_form", "(x - a) @ (x - b)", "a @ b"),
    ("mds_centering", "(D * D)", "(D @ D)"),
    ("ncut_relaxation", "cut / inside + cut / outside", "cut / inside"),
    ("nmf_updates", "W.T @ (W @ H - V)", "W.T @ (V - W @ H)"),
    ("pca_explained_variance", "s**2", "abs(s)"),
    ("pca_residual_variance", "vectors[:, -ties:]", "vectors[:, :ties]"),
    ("shell_volume", "1 - np.power(1 - thickness, d)", "1 - np.power(thickness, d)"),
    ("silhouette_bounds", "np.maximum(a, b)", "np.minimum(a, b)"),
    ("soft_kmeans", "responsibilities(-beta", "responsibilities(beta"),
    ("ward_merge", "len(A) * len(B) /", "len(A) * len(A) /"),
]


@pytest.mark.parametrize(("name", "right", "wrong"), WRONG, ids=[name for name, *_ in WRONG])
def test_each_check_catches_a_wrong_formula(tmp_path, name, right, wrong):
    for helper in FOLDER.glob("_*.py"):
        write(tmp_path, helper.read_text(encoding="utf-8"), helper.name)
    source = (FOLDER / f"{name}.py").read_text(encoding="utf-8")
    assert right in source
    result = run_partner(write(tmp_path, source.replace(right, wrong)))
    assert not result.passed
    assert "Error" not in result.summary


def test_a_check_runs_alone_from_any_folder(tmp_path):
    run = python(FOLDER / "ncut_relaxation.py", "--seed", 7, "--trials", 3, cwd=tmp_path)
    assert (run.returncode, run.stdout) == (0, "passed: 3 random trials, seed 7\n")
    assert python(FOLDER / "ncut_relaxation.py", "--trials", 0).returncode == 2


def test_plain_runs_never_import_the_extra():
    code = f"""
import sys
from showthat.exhibits import EXTRA
from showthat.scripts.partner import run_partner
assert all(run_partner(path, trials=1).passed for path in {list(map(str, PARTNERS))})
print([name for name in EXTRA if name in sys.modules])
"""
    assert python("-c", code).stdout == "[]\n"


def test_a_missing_extra_names_the_install_command(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn", None)
    with pytest.raises(ExhibitError, match=r'sklearn.*pip install "\.\[exhibits\]"'):
        run_partner(FOLDER / "shell_volume.py", exhibits=tmp_path)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def check(rng):\n    assert 1 == 2\n", ":2: failed: assert 1 == 2 (trial 1, seed 0)"),
        ("def check(rng):\n    helper()\ndef helper():\n    1 / 0\n", ":4: ZeroDivisionError: division by zero"),
        ("import numpy\ndef check(rng):\n    numpy.linalg.inv([[0]])\n", ":3: LinAlgError: Singular matrix"),
        ("\ndef check(rng:\n", ":2: SyntaxError"),
        ("\nimport not_installed\n", ":2: ModuleNotFoundError"),
        ("def check(rng):\n    raise SystemExit(0)\n", ":2: SystemExit"),
        ("x = 1\n", ":1: a partner must define"),
        ("def check(rng):\n    yield\n", ":1: a partner must define"),
        ("\ndef check(rng):\n    return False\n", ":2: check(rng) returned False"),
    ],
)
def test_a_fault_fails_the_check_with_its_file_and_line(tmp_path, source, message):
    path = write(tmp_path, source)
    result = run_partner(path)
    assert not result.passed
    assert result.summary.startswith(f"{path}{message}")


def test_trials_follow_the_seed_and_prints_stay_off_standard_output(tmp_path, capsys):
    path = write(tmp_path, "def check(rng):\n    print(rng.random())\n")
    seen = []
    for seed in (1, 1, 2):
        assert run_partner(path, seed=seed, trials=3).passed
        seen.append(capsys.readouterr())
    assert seen[0] == seen[1] != seen[2]
    assert (seen[0].out, len(set(seen[0].err.split()))) == ("", 3)


def test_each_folder_gets_its_own_neighbours(tmp_path):
    search_path = list(sys.path)
    for owner in ("first", "second"):
        write(tmp_path / owner, f"OWNER = {owner!r}\n", "_harness.py")
        path = write(tmp_path / owner, f"from _harness import OWNER\ndef check(rng):\n    assert OWNER == {owner!r}\n")
        assert run_partner(path).passed
        assert run_partner(PARTNERS[0], trials=1).passed
    assert sys.path == search_path


@pytest.mark.parametrize(("options", "needed"), [({"data": Path("a.csv")}, "--exhibits"), ({"label": "a"}, "--data")])
def test_an_option_that_would_do_nothing_is_refused(options, needed):
    with pytest.raises(ExhibitError, match=f"add {needed}"):
        run_partner(PARTNERS[0], **options)
