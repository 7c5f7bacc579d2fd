"""Times `showthat.check`, and its search and kernel alone, beside tensorgrad on the same identities at symbolic size.

Run it in a scratch environment with `tensorgrad==0.3.0`, which needs PyTorch and is not a dependency of showthat.
Each timing is one cold proof in a forked process, after the imports and one other proof, with the terms already built.
Prints the medians, and exits 1 where a geometric mean of the ratios misses its goal.
"""

import math
import multiprocessing
import statistics
import sys
import time
from pathlib import Path

import sympy as sp

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

RUNS = 5
GOALS = {"check": 3, "search and kernel": 10}
n, d = sp.symbols("n d", integer=True, positive=True)


def peer_goals():
    from tensorgrad import Delta, Variable, Zero
    from tensorgrad import functions as F

    x, a, w, y = Variable("x", i=n, a=d), Variable("a", a=d), Variable("w", a=d), Variable("y", i=n)
    W, f = Variable("W", i=n, j=n), Variable("f", i=n)
    P, Q = Variable("P", i=n, j=n), Variable("Q", i=n, j=n)
    square, count, total = F.frobenius2, Delta(n), F.sum(x, ["i"])
    other, residual, g = x.rename(i="j"), Delta(n, "i", "j") - W, f.rename(i="j")
    outer, gram, fit = x @ x.rename(a="b"), x @ other, W @ other - x

    def cycle(factor):
        links = [factor.rename(i=p, j=q) for p, q in ("pq", "qr", "rs", "sp")]
        return F.sum(links[0] * links[1] * links[2] * links[3])

    differences = {
        "warm-up": square(a + w) - square(a) - square(w) - 2 * (a @ w),
        "pairwise": square(x - other) - 2 * count * square(x) + 2 * square(total),
        "shifted": square(x - a) - square(x) + 2 * (total @ a) - count * square(a),
        "lle": square(x - W @ other) - F.sum((residual @ residual.rename(j="k")) * other * x.rename(i="k")),
        "laplacian": F.sum(W * (f - g) * (f - g)) - F.sum(W * f * f) - F.sum(W * g * g) + 2 * F.sum(W * f * g),
        "trace-power": cycle(P + Q) - cycle((P + Q).rename(i="j", j="i")),
        "gradient": square(x @ w - y).grad(w, {"a": "b"}) - 2 * (x.rename(a="b") @ (x @ w - y)),
        "covariance": F.sum((f - g) * (y - y.rename(i="j"))) - 2 * count * (f @ y) + 2 * F.sum(f) * F.sum(y),
        "gram": square(gram - W) - square(outer) + 2 * F.sum(gram * W) - square(W),
        "parallelogram": square(P + Q) + square(P - Q) - 2 * square(P) - 2 * square(Q),
        "hessian": square(x @ w - y).grad(w, {"a": "b"}).grad(w, {"a": "c"}) - 2 * outer.rename(a="c"),
        "by-matrix": square(fit).grad(W, {"i": "p", "j": "q"}) - 2 * (fit.rename(i="p") @ x.rename(i="q")),
    }
    return {name: lambda t=t: isinstance(t.full_simplify(), Zero) for name, t in differences.items()}


def our_claims():
    i, j, c = sp.symbols("i j c", integer=True)
    x, a, v, W, f, g = map(sp.IndexedBase, "xavWfg")
    X, M, P, Q = sp.MatrixSymbol("X", n, d), *(sp.MatrixSymbol(s, n, n) for s in "MPQ")
    w, y, R = sp.MatrixSymbol("w", d, 1), sp.MatrixSymbol("y", n, 1), sp.Identity(n) - M
    I, J, C = (i, 1, n), (j, 1, n), (c, 1, d)
    S, tr = sp.Sum, sp.Trace

    def square(matrix):
        return tr(matrix.T * matrix)

    sides = {
        "warm-up": (S((a[c] + v[c]) ** 2, C), S(a[c] ** 2, C) + S(v[c] ** 2, C) + 2 * S(a[c] * v[c], C)),
        "pairwise": (
            S((x[i, c] - x[j, c]) ** 2, I, J, C),
            2 * n * S(x[i, c] ** 2, I, C) - 2 * S(S(x[i, c], I) ** 2, C),
        ),
        "shifted": (
            S((x[i, c] - a[c]) ** 2, I, C),
            S(x[i, c] ** 2, I, C) - 2 * S(a[c] * S(x[i, c], I), C) + n * S(a[c] ** 2, C),
        ),
        "lle": (square(X - M * X), tr(X.T * R.T * R * X)),
        "laplacian": (
            S(W[i, j] * (f[i] - f[j]) ** 2, I, J),
            S(W[i, j] * f[i] ** 2, I, J) + S(W[i, j] * f[j] ** 2, I, J) - 2 * S(W[i, j] * f[i] * f[j], I, J),
        ),
        "trace-power": (tr((P + Q) ** 4), tr((P.T + Q.T) ** 4)),
        "gradient": (sp.Derivative(square(X * w - y), w), 2 * X.T * (X * w - y)),
        "covariance": (
            S((f[i] - f[j]) * (g[i] - g[j]), I, J),
            2 * n * S(f[i] * g[i], I) - 2 * S(f[i], I) * S(g[i], I),
        ),
        "gram": (square(X * X.T - M), square(X.T * X) - 2 * tr(X.T * M * X) + square(M)),
        "parallelogram": (square(P + Q) + square(P - Q), 2 * square(P) + 2 * square(Q)),
        "hessian": (sp.Derivative(square(X * w - y), (w, 2)), 2 * X.T * X),
        "by-matrix": (sp.Derivative(square(M * X - X), M), 2 * (M * X - X) * X.T),
    }
    return {name: sp.Eq(*pair, evaluate=False) for name, pair in sides.items()}


def our_goals():
    import showthat
    from showthat import search
    from showthat.scripts.from_sympy import Reading
    from showthat.terms import Problem

    claims = our_claims()
    problems = {name: Problem(Reading(claim).claim()) for name, claim in claims.items()}
    return {
        "check": {name: lambda c=claim: showthat.check(c).verdict == "proved" for name, claim in claims.items()},
        "search and kernel": {
            name: lambda p=problem: search.prove(p, thorough=False) is not None for name, problem in problems.items()
        },
    }


def cold_ms(prove) -> float:
    """The time of one proof in a child process, so that no cache carries over; infinite where it proves nothing."""
    receive, send = multiprocessing.Pipe(duplex=False)

    def run():
        start = time.perf_counter()
        proved = prove()
        send.send(1000 * (time.perf_counter() - start) if proved else math.inf)

    child = multiprocessing.get_context("fork").Process(target=run)
    child.start()
    child.join()
    return receive.recv() if receive.poll() else math.inf


def main() -> int:
    provers = {**our_goals(), "tensorgrad": peer_goals()}
    for goals in provers.values():
        goals.pop("warm-up")()
    print(f"{'ms':14}" + "".join(f"{prover:>20}" for prover in provers))
    times = {prover: [] for prover in provers}
    for name in provers["check"]:
        runs = [[cold_ms(goals[name]) for goals in provers.values()] for _ in range(RUNS)]
        medians = list(map(statistics.median, zip(*runs)))
        print(f"{name:14}" + "".join(f"{median:20.1f}" for median in medians))
        if math.inf in medians:
            sys.exit(f"{name} was not proved by all")
        for prover, median in zip(provers, medians):
            times[prover].append(median)
    means = {prover: statistics.geometric_mean(medians) for prover, medians in times.items()}
    ratios = {prover: means["tensorgrad"] / means[prover] for prover in GOALS}
    for prover, ratio in ratios.items():
        print(f"{prover}: {ratio:.1f} times as fast as tensorgrad (geometric mean; goal {GOALS[prover]})")
    return int(any(ratio < GOALS[prover] for prover, ratio in ratios.items()))


if __name__ == "__main__":
    sys.exit(main())
