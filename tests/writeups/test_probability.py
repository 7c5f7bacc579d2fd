"""Probability in write-ups: with directives, and as people write it."""

import json
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner
from writeups.reading import check, latex, pasted, verdicts

from showthat.commands import main
from showthat.judge import repair

FOLDER = Path(__file__).parents[1] / "cases"
CASES = [
    case for path in sorted(FOLDER.glob("*probability.toml")) for case in tomllib.loads(path.read_text("utf-8"))["case"]
]
OPEN = {
    ("data-processing", "right"),
}
JOINT = ["let p distribution of x, z", "let q distribution of z"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_a_labelled_case(case, monkeypatch):
    monkeypatch.setattr(repair, "find_repair", lambda *_: None)
    for side in case.keys() & {"right", "wrong", "never_proved", "never_refuted"}:
        result = check(latex([*case["given"], "claim"], case[side]))
        assert not result.faults
        if side.startswith("never_") or (case["id"], side) in OPEN:
            assert result.verdict != ("refuted" if side in ("right", "never_refuted") else "proved")
        else:
            assert result.verdict == ("proved" if side == "right" else "refuted")


LAWS = [
    r"p(x|y) = \frac{p(y|x) p(x)}{p(y)}",
    r"p(\theta | D) \propto p(D | \theta) p(\theta)",
    r"P(X = x) = \sum_y P(X = x, Y = y)",
    r"P(Y = 1 | x) = \frac{P(x | Y = 1) P(Y = 1)}{P(x | Y = 1) P(Y = 1) + P(x | Y = 0) P(Y = 0)}",
    r"p(z_i = k | x_i) = \frac{p(x_i | z_i = k) p(z_i = k)}{\sum_{j=1}^K p(x_i | z_i = j) p(z_i = j)}",
    r"\sum_{i=1}^n \log p(x^{(i)}; \theta) = \sum_{i=1}^n \log \sum_{z^{(i)}} p(x^{(i)}, z^{(i)}; \theta)",
    r"\sum_i \log \sum_{z^{(i)}} Q_i(z^{(i)}) \frac{p(x^{(i)}, z^{(i)}; \theta)}{Q_i(z^{(i)})} \ge \sum_i "
    r"\sum_{z^{(i)}} Q_i(z^{(i)}) \log \frac{p(x^{(i)}, z^{(i)}; \theta)}{Q_i(z^{(i)})}",
    r"\log p_\theta(x) \ge \mathbb{E}_{z \sim q_\phi(z|x)} \log p_\theta(x|z) - D_{KL}(q_\phi(z|x) \| p_\theta(z))",
    r"\mathrm{KL}(q(z) \| p(z|x)) = \mathbb{E}_q[\log q(z)] - \mathbb{E}_q[\log p(x, z)] + \log p(x)",
    r"D_{KL}(P \| Q) = \sum_{x \in \mathcal{X}} P(x) \log \frac{P(x)}{Q(x)}",
    r"H(X, Y) = H(X) + H(Y | X)",
    r"H(X) = -\sum_x p(x) \log_2 p(x)",
    r"I(X; Y) = \sum_{x, y} p(x, y) \log \frac{p(x, y)}{p(x) p(y)}",
    r"\mathbb{E}[aX + b] = \sum_x (ax + b) P(X = x)",
    r"\mathbb{E}[X] = \int_{-\infty}^{\infty} x f_X(x) \, dx",
    r"f_{X|Y}(x|y) = \frac{f_{X,Y}(x, y)}{f_Y(y)}",
    r"\mathbb{E}[X | Y = y] = \sum_x x P(X = x | Y = y)",
    r"\nabla_\theta \mathbb{E}_{x \sim p_\theta}[f(x)] = \mathbb{E}_{x \sim p_\theta}[f(x) \nabla_\theta \log "
    r"p_\theta(x)]",
    r"\nabla_\theta \pi_\theta(a|s) = \pi_\theta(a|s) \nabla_\theta \log \pi_\theta(a|s)",
    r"\nabla_x \log p(x|y) = \nabla_x \log p(x) + \nabla_x \log p(y|x)",
    r"p(x_{1:t}) = p(x_t | x_{1:t-1}) p(x_{1:t-1})",
    r"p(x_1, \dots, x_n) = p(x_n | x_1, \dots, x_{n-1}) p(x_1, \dots, x_{n-1})",
    r"p(x_0) = \mathbb{E}_{q(x_{1:T} | x_0)} \left[ \frac{p(x_{0:T})}{q(x_{1:T} | x_0)} \right]",
    r"\mathbb{E}_{q(x_{1:T} | x_0)} \left[ \log \prod_{t=1}^T q(x_t | x_{t-1}) \right] = \mathbb{E}_{q(x_{1:T} "
    r"| x_0)} \left[ \sum_{t=1}^T \log q(x_t | x_{t-1}) \right]",
    r"\sum_{s', r} p(s', r | s, a) \gamma V(s') = \gamma \sum_{s'} p(s' | s, a) V(s')",
    r"P(A \cup B) = P(A) + P(B) - P(A \cap B)",
    r"P(A) = P(A | B) P(B) + P(A | \bar{B}) P(\bar{B})",
    r"P(X > a) = 1 - P(X \le a)",
    r"\mathrm{Var}(X + Y) = \mathrm{Var}(X) + \mathrm{Var}(Y) + 2 \mathrm{Cov}(X, Y)",
    r"\mathbb{E}[\mathbb{E}[X | Y]] = \mathbb{E}[X]",
    r"\mathbb{E}_{x \sim \mathcal{N}(\mu, \sigma^2)}[x^2] = \mu^2 + \sigma^2",
    r"\arg\max_\theta p(\theta | x) = \arg\max_\theta p(x | \theta) p(\theta)",
    r"p(x_1, \dots, x_n) = p(x_1) p(x_2 | x_1) \cdots p(x_n | x_1, \dots, x_{n-1})",
    r"\log p_\theta(y|x) = \sum_{t=1}^T \log p_\theta(y_t | y_{<t}, x)",
    r"p_\theta(x_0) = \int p_\theta(x_{0:T}) dx_{1:T}",
    r"E[R_{t+1} + v(S_{t+1}) | S_t = s] = \sum_a \pi(a|s) \sum_{s', r} p(s', r | s, a) [r + v(s')]",
    r"\int \nabla_\theta p_\theta(x) r(x) dx = E_{x \sim p_\theta}[\nabla_\theta \log p_\theta(x) r(x)]",
    r"I(Z; X) = \iint p(x, z) \log p(x|z) / p(x) \, dx \, dz",
    r"D_{JS}(p \| q) = \frac12 D_{KL}(p \| \frac{p + q}{2}) + \frac12 D_{KL}(q \| \frac{p + q}{2})",
    r"\log \frac{1}{k} \sum_{j=1}^k p(x) = \log p(x)",
    r"\mathbb{V}ar(aX + b) = a^2 VAR(X)",
    r"E[1\{X = k\}] = P(X = k)",
    r"P(C_k|x) = \frac{p(x|C_k) P(C_k)}{\sum_j p(x|C_j) P(C_j)}",
    r"H(X) = -\sum_{i=1}^n p(x_i) \log p(x_i)",
    r"p_X(x) = \sum_{y = -\infty}^{\infty} p(x, y)",
    r"E_g[f(x)] = \int f(x) g(x) dx",
    r"P(A_1 \cap A_2 \cap \cdots \cap A_n) = P(A_1) P(A_2|A_1) \cdots P(A_n | A_1 \cap \cdots \cap A_{n-1})",
    r"P(\bigcap_{i=1}^n A_i) = \prod_{i=1}^n P(A_i | \bigcap_{j=1}^{i-1} A_j)",
    r"P(X \in A \cup B) = P(X \in A) + P(X \in B) - P(X \in A \cap B)",
    r"E_{x \sim N(m, s^2)}[f(x)] = \int f(x) N(x; m, s^2) dx",
    r"\mathrm{Poisson}(k | t) \mathrm{Gamma}(t | a, b) \propto \mathrm{Gamma}(t | a + k, b + 1)",
    r"\nabla_\theta p_{gen}(x) = p_{gen}(x) \nabla_\theta \log p_{gen}(x)",
    r"\sum_a \nabla \pi_\theta(a|s) Q(s, a) = \sum_a \pi_\theta(a|s) \nabla \log \pi_\theta(a|s) Q(s, a)",
]


@pytest.mark.parametrize("law", LAWS)
def test_a_law_is_proved_with_no_directives(law):
    assert verdicts(rf"By the laws of probability, \[ {law} \]") == "proved"


SLIPS = {
    r"p(x|y) = \frac{p(y|x) p(y)}{p(x)}": None,
    r"p(x | y, z) = \frac{p(y, z | x)}{p(y, z)}": r"p(y, z, x)",
    r"H(Y|X) = H(X, Y) - H(Y)": None,
    r"p(x, z) = p(x|z) p(z|x)": None,
    r"P(A|B) = \frac{P(B|A) P(B)}{P(A)}": None,
    r"p(x_{1:n}) = \prod_{i=2}^n p(x_i | x_{1:i-1})": None,
    r"E[R_{t+1} | S_t = s] = \sum_{s'} p(s', r | s)": None,
    r"p(x_{1:T}) = p(x_1) \prod_{t=3}^T p(x_t | x_{t-1})": None,
    r"\mathrm{Poisson}(k | t) \mathrm{Gamma}(t | a, b) \propto \mathrm{Gamma}(t | a + k, b)": None,
    r"\mathrm{Var}(aX + b) = a \mathrm{Var}(X)": "a^2",
    r"P(X \le t) = P(X \le t, Y \ge s) + P(X \le t, Y \ge s)": None,
    r"P(A \cup B) = P(A) + P(C)": "if A, B are disjoint",
    r"E[(f(x) - \hat{f}(x))^2] = \mathrm{Var}(\hat{f}(x)) - (E[\hat{f}(x)] - f(x))^2": "sign",
    r"\log p(x) \le \mathbb{E}_{q(z)} \left[ \log \frac{p(x, z)}{q(z)} \right]": r"\ge",
    r"\log p(x) - \mathrm{KL}(q(z) \| p(z|x)) = \mathbb{E}_{q(z)}[p(x|z)] - \mathrm{KL}(q(z) \| p(z))": r"\log",
    r"\log p(x) = \mathbb{E}_{q(z)} \log \frac{p(x, z)}{q(z)} + \mathrm{KL}(p(z|x) \| q(z))": r"\mathrm{KL}(q(z)",
    r"P(A \cup B) = P(A) + P(B) + P(A \cap B)": "sign",
    r"\mathrm{Var}(X + Y) = \mathrm{Var}(X) + \mathrm{Var}(Y) + \mathrm{Cov}(X, Y)": "2",
}


@pytest.mark.parametrize("slip", SLIPS)
def test_a_slip_is_flagged_with_no_directives(slip):
    (step,) = check(rf"By the laws of probability, \[ {slip} \]").steps
    assert step.verdict == "doubtful"
    assert SLIPS[slip] is None or SLIPS[slip] in step.outcome.repair.hint


UNSAID = {
    r"p(y|x) = \int p(y|\theta) p(\theta|x) \, d\theta": "y ⊥ x ∣ θ",
    r"p(x, y, z) = p(x) p(y|x) p(z|y)": "z ⊥ x ∣ y",
    r"p(x, z | \theta) = p(x | z, \theta) p(z)": "parameters",
    r"P(A \cup B) = P(A) + P(B)": "A, B are disjoint",
    r"P(B) = \sum_i P(B | A_i) P(A_i)": "partition",
    r"\mathrm{Var}(X + Y) = \mathrm{Var}(X) + \mathrm{Var}(Y)": "X, Y are independent",
    r"H(X, Y) \ge H(X)": "discrete",
    r"q(x_{1:T} | x_0) = \prod_{t=1}^T q(x_t | x_{t-1})": "Markov chain",
    r"p(x_0, \dots, x_n) = p(x_0) p(x_1|x_0) p(x_2|x_1) \cdots p(x_n | x_{n-1})": "Markov chain",
}


@pytest.mark.parametrize("claim", UNSAID)
def test_what_a_step_needs_is_named(claim):
    (step,) = check(rf"In our model of probability, \[ {claim} \]").steps
    assert step.verdict == "unchecked" and UNSAID[claim] in step.outcome.reason


@pytest.mark.parametrize(
    "claim",
    [
        r"p(x) p(x'|x) = p(x') p(x|x')",  # detailed balance is not Bayes' rule
        r"\nabla_\theta \pi(a|s) = 0",
        r"\nabla_\theta \mathbb{E}_{\pi_\theta}[\theta R] = \mathbb{E}_{\pi_\theta}[R]",
        r"\mathbb{E}_{q(x_{1:T})}[\log p(x_t)] = \log p(x_t)",
        r"\mathbb{E}_{q(z)}[\log p(x | g(z))] = \log p(x | g(z))",
        r"\mathbb{E}_{q(z)}[z \lfloor z \rfloor] = \lfloor z \rfloor \mathbb{E}_{q(z)}[z]",
        r"\sum_{x_i} p(x_i) f(x) = f(x)",
        r"\mathbb{E}_{p(x)}[x] = \mathbb{E}_{q(x)}[x]",
        r"\mathbb{E}_{p_\theta(x)}[x] = \mathbb{E}_{p_\phi(x)}[x]",
        r"\sum_{i=1}^n \sum_{z_i} q(z_i) z_i = n \sum_{z_1} q(z_1) z_1",
        r"p(x) \le 1",
        r"\nabla_\theta p_{gen}(x) = 2 \nabla_\theta p_{gen}(x)",
        r"\sum_{i=1}^n P(X \in A_i) = n P(X \in A_1)",
        r"q(x_{1:T} | x_0) = \prod_{t=1}^T q(x_t | x_{<t})",
        r"\int_0^1 p(x) \, dx = 1",
        r"\sum_{x \in D} p(x) = 1",
        r"\sum_y p(x|y) = 1",
        r"E[f(x)] = f(x)",
        r"E[W^2] = W^2",
        r"E[X / Y] = E[X] / Y",
        r"E[\hat{b} u] = \hat{b} E[u]",
        r"\sum_{i=1}^m p(x_i) = \sum_{i=1}^n p(x_i)",
        r"\frac{1}{n} \sum_{i=1}^n p(x | z_i) = p(x)",
        r"\sum_{t=1}^T E_{\pi_t}[R] = T E_{\pi_t}[R]",
        r"D_\alpha(p \| q) = \sum_x p(x) \log \frac{p(x)}{q(x)}",
        r"p(x_{1:T}) = \prod_{t=1}^T p(x_t | x_{t-1})",
        r"\nabla_\theta \prod_{t=1}^T p_\theta(x_t | x_{<t}) = 0 \cdot p_\theta(x_{1:T})",
        r"E[X | Y = y] = \sum_z p(z|y) \sum_x x p(x|z)",
        r"E[v(S_{t+2}) | S_t = s] = \sum_{s'} p(s' | s) v(s')",
        r"E[(X - \mu)^2] = \mathrm{Var}(X) - (E[X] - \mu)^2",
    ],
)
def test_a_step_that_is_no_law_is_not_proved(claim):
    assert verdicts(rf"For this probability distribution, \[ {claim} \]") != "proved"


PASSAGES = {
    r"Let $E[W] = 2t$. \[ E[(W - t)^2] = E[W^2] - 2 t E[W] + t^2 = 2t - 4 t^2 + t^2 \]": "proved unchecked",
    r"\[ E_{p_{data}(y)}[\log p^*(y)] = -H[p_{data}(y)] \]": "unchecked",
    r"Let $X \sim N(\mu, \sigma^2)$. \[ E[X^2] = \sigma^2 \]": "doubtful",
    r"\[ \mathrm{Var}(D) = \mathbb{E}[D - E[D]]^2 \] \[ E[D]^2 = E[D^2] \]": "unchecked unchecked",
    r"Let $X \sim \mathrm{Gamma}(k, t)$ with shape $k$ and scale $t$. \[ E[2X] = 2kt \]": "proved",
    r"Let $X \sim N(0, s)$, where $s$ is the standard deviation. \[ \mathrm{Var}(2X) = 4s^2 \]": "proved",
    r"Let $N$ be a random variable. \[ E[\sum_{i=1}^N X_i] = \sum_{i=1}^N E[X_i] \]": "unchecked",
    r"Let $X \sim N(0, 1)$. Then \[ 2X \sim N(0, 3) \]": "doubtful",
    r"\[ E[XY] = X E[Y] \]": "doubtful",
    r"Let $X_1, \dots, X_n$ be uncorrelated. \[ Var(\sum_{i=1}^n X_i) = \sum_{i=1}^n Var(X_i) \] "
    r"\[ Var(\sum_{i=1}^n X_i^2) = \sum_{i=1}^n Var(X_i^2) \]": "proved unchecked",
    r"Let $X \sim N(0, 1)$ and $Y \sim N(0, 1)$ be uncorrelated. Then \[ X - Y \sim N(0, 2) \]": "unchecked",
    r"Let $X \sim N(0, 1)$ and $Y \sim N(0, 1)$ be independent. Then \[ X - Y \sim N(0, 2) \]": "proved",
    r"Let $X$ and $Y$ be independent. \[ P(X \in A, Y \in B) = P(X \in A) P(Y \in B) \]": "proved",
    r"Let $X \sim \mathrm{Gamma}(a, b)$. \[ E[\log X] \le \log E[X] \]": "proved",
    r"Let $X \sim N(0, s)$. \[ 2 E[e^X] = 2 e^{s^2 / 2} \]": "unchecked",
    r"\[ \lim_{n \to \infty} 1 - P(A_n^c) = 1 - P(A^c) \]": "unchecked",
    r"\[ \mathrm{Beta}(t | a + 1, b) = \frac{t^a (1 - t)^{b - 1}}{B(a + 1, b)} \]": "proved",
    r"\[ P(A_1 A_2 \cdots A_n) = P(A_1) P(A_2 | A_1) \cdots P(A_n | A_1 A_2 \cdots A_{n-1}) \]": "proved",
    r"\[ I(X; Y) \ge I(Z; Y) \]": "unchecked",
    r"Let $Y = h(X)$. \[ Cov(X + Y, Z) = Cov(X, Z) + Cov(Z, Z) \]": "doubtful",
    r"\[ \nabla_\theta p(x|\theta) = \nabla_\theta \log(p(x|\theta)) p(x|\theta) \]": "proved",
    r"Let $X \sim \mathrm{Uniform}(1, n)$ be discrete. \[ \mathrm{Var}(X) = \frac{(n - 1)^2}{12} \]": "unchecked",
    r"Let $X \sim N(0, 1)$. \[ E[e^{tX}] = e^{t^2 / 2} \]": "proved",
    r"Let $x \sim N(\mu, \Sigma)$. Then \[ Ax + b \sim N(A\mu + b, A \Sigma A^\top) \]": "proved",
    r"\[ \mathrm{Cov}(X, Y) = E[XY] - E[X] E[Y] = E[XY] - E[XY] \]": "proved doubtful",
    r"\[ E[xy] = \int \int x y p(x, y) \, dx \, dy \]": "proved",
    r"\[ \int x^2 p(x) dx + \mu^2 \int p(x) dx - 2 \mu \int x p(x) dx = E[X^2] - \mu^2 \]": "unchecked",
    r"Let $X \sim N(0, 1)$ and $Y \sim N(0, 1)$. \[ \mathrm{Var}(X + Y) = 2 \]": "unchecked",
    r"Let $X \sim N(\mu, \sigma^2)$. Then \[ \frac{X - \mu}{\sigma} \sim N(0, 1) \] "
    r"\[ 2X + 1 \sim N(2\mu + 1, 2\sigma^2) \]": "proved doubtful",
    r"Let $X \sim N(\mu, \sigma^2)$ and $Y = aX + b$. Then \[ Y \sim N(a\mu + b, a^2\sigma^2) \]": "proved",
    r"Let $X \sim \text{Poisson}(\lambda)$. Then \[ E[X^2] = \lambda^2 + \lambda \] "
    r"\[ \mathrm{Var}(2X) = 2 \lambda \]": "proved doubtful",
    r"Let $X \sim \text{Poisson}(t)$. \[ E[2X] = 2t \] "
    r"Let $X \sim \text{Uniform}(0, t)$. \[ E[2X] = t \]": "proved proved",
    r"Let $X_1, \dots, X_n$ be iid with mean $\mu$ and variance $\sigma^2$. "
    r"\[ \mathrm{Var}(\sum_{i=1}^n X_i) = n \sigma^2 \]": "proved",
    r"\[ \mathrm{Var}(X) = E[(X - \mu)^2] = E[X^2] + \mu^2 \]": "proved doubtful",
    r"\[ E[aX + b] = E[aX] + E[b] = a E[X] + b \]": "proved proved",
    r"Let $\hat{y} = \sum_{i=1}^n l_i y_i$. \[ E[(m - \hat{y})^2] = E[\hat{y}^2] - 2 m E[\hat{y}] + m^2 \]": "proved",
    r"\[ \log p(x) \le \text{ELBO} := E_{z \sim q} \log \frac{p(x, z)}{q(z)} \]": "doubtful given",
    r"\[ L_\theta(q) = E_{q(z)} \log \frac{p_\theta(x, z)}{q(z)} \] and so "
    r"\[ L_\theta(q) = E_{q(z)}[\log p_\theta(x|z)] - KL(q(z) \| p_\theta(z)) \]": "given proved",
    r"\[ p_X(x) = \lambda e^{-\lambda x} \] \[ E[g(X)] = \sum_x g(x) p_X(x) \]": "given proved",
}


@pytest.mark.parametrize("source", PASSAGES)
def test_what_the_words_and_earlier_lines_say_is_used(source):
    assert verdicts(source) == PASSAGES[source]


def test_a_parameter_that_is_declared_late_is_not_ignored():
    late = [r"let p_\theta distribution of x", r"let \theta \in \mathbb{R}"]
    assert verdicts(latex(late, r"\nabla_\theta p_\theta(x) = 2 \nabla_\theta p_\theta(x)")) == "unchecked"


@pytest.mark.parametrize(
    "source",
    [
        r"Let $X \sim N(m, 1)$ and $m \sim N(0, 1)$. \[ \mathrm{Var}(2X) = 4 \]",
        r"Let $X \sim N(0, 1)$ truncated to the positive axis. \[ E[X] + 1 = 1 \]",
        r"Let $p$ be an unnormalized probability density. \[ \int p(x) dx + 1 = 2 \]",
        r"For any constant $\mu$, \[ E[(X - \mu)^2] = E[X^2] - \mu^2 \]",
    ],
)
def test_no_custom_overrules_the_words(source):
    assert verdicts(source) != "proved"


def test_families_that_are_declared_together_have_their_own_laws():
    families = [r"let X_i, Y_i \in \mathbb{R} iid for i = 1..n", "claim"]
    assert verdicts(latex(families, "E[X_1] = E[Y_1]")) == "refuted"
    assert verdicts(latex(families, "E[X_1 Y_1] = E[X_n] E[Y_n]")) == "proved"


def test_an_affine_map_of_two_normal_vectors():
    given = [
        r"let x, w \in \mathbb{R}^d independent",
        r"let A \in \mathbb{R}^{d \times d}",
        r"let P, Q \in \mathbb{R}^{d \times d} positive definite",
        r"assume x \sim N(0, P)",
        r"assume w \sim N(0, Q)",
        "claim",
    ]
    assert verdicts(latex(given, r"Ax + w \sim N(0, A P A^\top + Q)")) == "proved"
    assert verdicts(latex(given, r"Ax + w \sim N(0, A^\top P A + Q)")) == "refuted"


def test_the_probability_of_a_value_is_a_mass():
    joint = ["let P distribution of x, y", "claim"]
    assert verdicts(latex(joint, r"P(X = x, Y = y) \le P(X = x)")) == "proved"
    assert verdicts(latex(joint, r"P(x, y) \le P(x)")) == "refuted"


def test_a_polynomial_is_no_density():
    assert verdicts(r"Divide the polynomials: \[ \sum_x p(x) = 1 \]") != "proved"


def test_a_counterexample_is_a_table_of_fractions():
    (step,) = check(latex([*JOINT, "claim"], r"p(x, z) = p(x \mid z) p(x)")).steps
    cells = [cell for row in step.outcome.counterexample.values["p(x, z)"] for cell in row]
    assert sum(cells) == 1 and max(cell.denominator for cell in cells) < 10


def test_pasted_suggestions_keep_the_verdicts():
    source = r"The posterior: \[ p(z|x) = \frac{p(x, z)}{p(x)} = \frac{p(x|z)}{p(x)} \]"
    assert verdicts(source) == "proved doubtful"
    assert verdicts(pasted(source)) == "proved refuted"


def test_a_certificate_replays(tmp_path):
    notes, saved = tmp_path / "notes.tex", tmp_path / "proofs.json"
    random = [r"let X, Y \in \mathbb{R} independent", "let A event"]
    claims = [r"\log p(x) \ge E_q[\log p(x, z)] + H(q)", r"E[E[X|Y]] E[Y] = E[XY]", "P(A^c) = 1 - P(A)"]
    notes.write_text(latex([*JOINT, *random], *claims))
    assert CliRunner().invoke(main, ["check", str(notes), "--certificate", str(saved)]).exit_code == 0
    assert len(json.loads(saved.read_text())["results"][0]["proofs"]) == 3
    assert CliRunner().invoke(main, ["replay", str(saved)]).exit_code == 0
    saved.write_text(
        saved.read_text()
        .replace('"random": "independent"', '"random": "random"')
        .replace('"random":"independent"', '"random":"random"')
    )
    assert CliRunner().invoke(main, ["replay", str(saved)]).exit_code == 2
