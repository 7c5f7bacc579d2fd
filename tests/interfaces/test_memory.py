import sys

import showthat
from showthat.engine import memory


def test_memory_stays_flat_and_verdicts_stay_the_same(monkeypatch):
    monkeypatch.setattr(memory, "ALLOWANCE", 4000)
    keeper, levels = memory.Memory(), []
    for a in range(2, 200):
        assert showthat.check_text(f"$$(x + {a})^2 = x^2 + {2 * a} x + {a * a}$$").verdict == "proved"
        if keeper.tidy():
            levels.append(sys.getallocatedblocks())
        if len(levels) == 2:
            break
    assert abs(levels[1] - levels[0]) < memory.ALLOWANCE
