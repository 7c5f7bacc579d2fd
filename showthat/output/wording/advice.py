"""For an unchecked step of a write-up: the part that stands in the way, and the directive or spelling that helps."""

from __future__ import annotations

import re
from dataclasses import replace

from showthat.output.wording.places import own_text
from showthat.results import Step, Verdict

MAX_QUOTED = 60  # characters

# A reason gets the advice of the first pattern that is found in it.
_ADVICE = {
    r"^a directive|which is flagged|please report|; (?:write|if|declare|give)|, as in ": "",
    "no definition of": "define it by `\\newcommand`, or list its file under `macros` in showthat.toml",
    "what is random": "declare what is, as in `let X \\in \\mathbb{R} random`",
    "independen": "declare the symbols `independent` or `iid`, or state the moment by `assume`",
    "law of probability|distribution": "state the law that the step uses by `assume`",
    "no formula|a formula or a property|how .* depends|function's formula": (
        "give the formula, as in `define f(x) = x^2`, or state what the step uses by `assume`"
    ),
    "is not declared|size of this|shapes|must be an integer": "declare the names, as in `let x \\in \\mathbb{R}^d`",
    "is free in the definition": "write that index on the left side too, or bind it by a sum",
    "may be a condition": "mark it `given` if it is one, or `claim` if it should always hold",
    "may rest on|follows from|not stated|was not found|were not found|an earlier section|meets the condition": (
        "state what it rests on by `define` or `assume`"
    ),
    "meet the assumptions": "take back one of them by `forget`",
    "defined only at|defined at no": "narrow the symbols by `let` or `assume` to where both sides are defined",
    "approximation|up to rounding": "write the exact identity, or a bound such as `|a - b| \\le c`",
    "with an arrow": "write it as `\\lim_{n \\to \\infty} a_n = a`",
    r"\bdots\b": "write it with `\\sum` or `\\prod`, or entry by entry",
    r"no partner|[)\]}] is missing": "pair the brackets within each side",
}
_OTHERWISE = "write it another way, or mark the step `given` if it needs no check"


def advice(step: Step) -> str:
    reason, excerpt = step.outcome.reason, step.excerpt
    if step.verdict != Verdict.UNCHECKED or excerpt is None:
        return ""
    said = next((said for pattern, said in _ADVICE.items() if re.search(pattern, reason)), _OTHERWISE)
    if not said or not excerpt.guilty:
        return said
    start, end = excerpt.guilty
    lines = excerpt.lines[start.line - excerpt.start.line :]
    part = own_text(replace(excerpt, start=start, end=end, lines=lines))
    if len(part) > MAX_QUOTED:
        part = part[:MAX_QUOTED] + "…"
    return f"at `{part}`: {said}" if part.strip("\\") and part not in reason else said
