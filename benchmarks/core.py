"""Times the search and the kernel on each target's core identity, in one step, beside tensorgrad 0.3's recorded time.

    python benchmarks/core.py

Exits 1 where one takes more than a tenth of that. `peer.py` times both in one run, on other identities.
"""

import statistics
import sys
import time

from showthat import search
from showthat.judge.stages import Stages
from showthat.results import Outcome, Verdict
from showthat.writeups.check import check_document
from showthat.writeups.sources import from_text

CLUSTERS = [
    r"let x_i \in \mathbb{R}^d for i = 1..n",
    r"let C_k partition 1..n for k = 1..K",
    r"define \mu_k = \frac{1}{|C_k|} \sum_{i \in C_k} x_i",
    r"define m = \frac1n \sum_i x_i",
    r"define W = \sum_k \sum_{i \in C_k} \|x_i - \mu_k\|^2",
]
BLEND = [r"let x \in \mathbb{R}^d", r"let y_j \in \mathbb{R}^d for j = 1..K", r"let w \in \mathbb{R}^K"]
# The directives, the claim, and tensorgrad's time in ms.
IDENTITIES = {
    "pairwise": (CLUSTERS, r"W = \sum_k \frac{1}{2 |C_k|} \sum_{i, j \in C_k} \|x_i - x_j\|^2", 130),
    "between clusters": (
        CLUSTERS,
        r"\sum_i \|x_i - m\|^2 = W + \frac{1}{2n} \sum_{k, l} |C_k| \, |C_l| \, \|\mu_k - \mu_l\|^2",
        560,
    ),
    "PCA residual": (
        [r"let x, u \in \mathbb{R}^d", "assume u^T u = 1"],
        r"\|x - (x^T u) u\|^2 = \|x\|^2 - (x^T u)^2",
        70,
    ),
    "LLE": (
        [*BLEND, r"assume \sum_j w_j = 1"],
        r"\|x - \sum_j w_j y_j\|^2 = \sum_{j, k} w_j w_k (x - y_j)^T (x - y_k)",
        50,
    ),
}


def milliseconds(directives: list[str], claim: str) -> float:
    text = "".join(f"% showthat: {line}\n" for line in (*directives, "claim")) + f"\\[ {claim} \\]\n"
    [step] = check_document(
        from_text(text, "claim.tex"), Stages(settle=lambda problem: Outcome(Verdict.TESTED, problem))
    ).steps
    times = []
    for _ in range(9):
        start = time.perf_counter()
        if search.prove(step.outcome.problem, thorough=False) is None:
            sys.exit(f"{claim} was not proved")
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def main() -> int:
    missed = False
    for name, (directives, claim, theirs) in IDENTITIES.items():
        ours = milliseconds(directives, claim)
        missed |= ours > theirs / 10
        print(f"{name:18} {ours:5.1f} ms   tensorgrad {theirs} ms")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
