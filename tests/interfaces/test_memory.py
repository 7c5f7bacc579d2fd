import gc
import sys
from itertools import pairwise

import showthat
from showthat.engine import memory
from showthat.judge import decide
from showthat.judge.memo import Memo
from showthat.writeups.inference.declarations import declarations_of

SECTIONS = r"""
\section{Lengths} \subsection{Norms} Let $u, v \in \mathbb{R}^d$. \[ \|u + v\|^2 = \|u\|^2 + 2 u^\top v + \|v\|^2 \]
\subsection{Squares} \[ (a + b)^2 = (a + b)(a + b) = a^2 + 3 a b + b^2 \]
\subsection{More norms} \[ \|u - w\|^2 = \|u\|^2 - 2 u^\top w + \|w\|^2 \]
\section{Outlook} None.
"""


def test_memory_stays_flat_and_verdicts_stay_the_same(monkeypatch):
    monkeypatch.setattr(memory, "ALLOWANCE", 4000)
    gc.unfreeze()  # a test of a command may have hidden the caches from the collector
    memory._forget()  # twice, so that what other tests have left is not freed on the way
    memory._forget()
    keeper, levels = memory.Memory(), []
    for a in range(2, 800):
        assert showthat.check_text(f"$$(x + {a})^2 = x^2 + {2 * a} x + {a * a}$$").verdict == "proved"
        if keeper.tidy():
            levels.append(sys.getallocatedblocks())
        if len(levels) == 5:
            break
    # With a leak, each level would lie a whole allowance above the one before.
    assert min(later - earlier for earlier, later in pairwise(levels[1:])) < memory.ALLOWANCE


def test_ageing_drops_only_what_is_out_of_use():
    asked = []
    memo = Memo(asked.append)
    for round_ in ("ab", "a", "ab"):
        for letter in round_:
            memo(letter)
        memo.age()
    assert asked == ["a", "b", "b"]


def test_an_edit_infers_its_own_segment_again_and_no_other():
    showthat.check_text(SECTIONS, "latex")
    before = declarations_of.cache_info().misses
    edited = showthat.check_text("\n\n" + SECTIONS.replace("3 a b", "2 a b"), "latex")
    assert declarations_of.cache_info().misses == before + 1
    assert [(step.line, step.verdict) for step in edited.steps] == [(line, "proved") for line in (4, 5, 5, 6)]


def test_moved_text_is_neither_judged_nor_shrunk_again(monkeypatch):
    first = showthat.check_text(SECTIONS, "latex")
    monkeypatch.setattr(decide, "refuter", None)
    [flag] = showthat.check_text("\n" + SECTIONS, "latex").flags
    assert flag.to_dict() == first.flags[0].to_dict() | {"line": 4}


def test_an_edit_reaches_the_segments_that_inherit_from_it():
    showthat.check_text(SECTIONS, "latex")
    edited = showthat.check_text(SECTIONS.replace("{R}^d", "{R}^m"), "latex")
    assert r"let u \in \mathbb{R}^m" in edited.steps[-1].inferred


def test_a_caller_keeps_its_own_setting_for_garbage():
    before = gc.get_threshold()
    gc.set_threshold(500, 5, 5)
    try:
        showthat.check_text("$$a + a = 2a$$")
        assert gc.get_threshold()[:2] == (500, 5)
    finally:
        gc.set_threshold(*before)
