"""Mangled formulas and directives. Any verdict will do, so long as it comes soon and with no exception."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from random import Random

from campaign.claims.generator import generate
from campaign.effort import hurried
from campaign.routes.answer import Unsayable
from campaign.routes.latex import spell
from campaign.timeouts import Hang, time_limit
from campaign.trial import Trial, crash
from showthat.output import json
from showthat.writeups.check import check_document
from showthat.writeups.sources import from_text

SECONDS = 5
WRITEUPS = Path(__file__).parent.parent / "tests" / "cases" / "writeups"
_TOKEN = re.compile(r"% showthat: |\\[a-zA-Z]+|\\.|[a-z]{3,}|\s+|.", re.DOTALL)
_JUNK = r"""
    { } {} ( ) [ ] ^ _ ^{} _{} ^2 ^T ^{-1} ^{(i)} ^* ' ! | \| , ; : := . .. & \\ = < \le \ne + - / * 0 1 99 0.5
    10^{30} $ # ~ x A i n e d I T E p \bar \hat \mathbf \mathbb{R} \mathbb{E} \text{const} \text{if}
    \operatorname{Var} \mathcal{N} \mathbf{1} \frac \over \sqrt \sqrt[3] \binom \sum \sum_i \sum_{i<j} \prod \int
    \lim \to \infty \max \arg\min \nabla \nabla^2 \partial \log \exp \det \dots \cdots \cdot \times \odot \in
    \subset \mid \propto \approx \Rightarrow \leftarrow \left \right \left. \langle \rangle \{ \} \underbrace
    \substack \tag{1} \quad \begin{pmatrix} \end{pmatrix} \begin{cases} \end{cases} \delta let define assume claim
    skip reset for partition symmetric with rows θ ∇ − ∑ ² ≤ ٣ 𝐱
""".split()  # noqa: SIM905


def _sample(seed: int) -> Path | None:
    """One seed in four starts from a write-up with prose."""
    samples = sorted(path for path in WRITEUPS.iterdir() if path.suffix != ".toml")
    return None if seed % 4 else samples[seed // 4 % len(samples)]


def _lines(seed: int, random: Random) -> list[str]:
    """A piece of a sample, or a generated claim that may have lost some of its directives."""
    if sample := _sample(seed):
        lines = sample.read_text("utf-8").splitlines(keepends=True)
        return lines[random.randrange(len(lines)) :][:16]
    text, stripped = "", random.choice((0, 0, 0, 0.3, 1))
    while not text:
        with suppress(Unsayable):
            text = spell(generate(random.getrandbits(32))[0], seed)
    *directives, display = text.splitlines(keepends=True)
    return [*(line for line in directives if random.random() >= stripped), display]


def mangled(seed: int) -> str:
    """A write-up with a few tokens dropped, repeated, moved or put in."""
    random = Random(f"fuzz {seed}")
    lines = _lines(seed, random)
    for _ in range(random.choice((1, 1, 2, 3, 8))):
        at = random.choice((-1, random.randrange(len(lines))))
        tokens = _TOKEN.findall(lines[at])
        start = random.randrange(1, max(2, len(tokens) - 1))
        piece = tokens[start : start + random.choice((0, 1, 1, 1, 2, 5))]
        junk = [f" {token} " for token in random.choices(_JUNK, k=random.choice((1, 1, 3)))]
        tokens[start : start + len(piece)] = random.choice(
            ([], piece * 2, piece[::-1], junk, junk, random.choices(tokens or junk))
        )
        lines[at] = "".join(tokens)
    return "".join(lines)


def survive(seed: int, text: str) -> Trial:
    try:
        with time_limit(SECONDS), hurried():
            result = check_document(from_text(text, (_sample(seed) or Path("claim.tex")).name))
            json.dumps([result])
    except (Exception, Hang) as error:
        return replace(crash(seed, "fuzz", error), repro=text)
    return Trial(seed, "fuzz", result.verdict)


def shrink(trial: Trial) -> Trial:
    """Drops lines, then ever shorter runs of tokens, while the same fault remains."""
    for pattern, width in ((re.compile(r".*\n|.+"), 1), *((_TOKEN, width) for width in (8, 4, 2, 1))):
        pieces, at = re.findall(pattern, trial.repro), 0
        while at < len(pieces):
            shorter = pieces[:at] + pieces[at + width :]
            if (found := survive(trial.seed, "".join(shorter))).fault == trial.fault:
                trial, pieces = found, shorter
            else:
                at += width
    return trial
