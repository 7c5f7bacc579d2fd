"""Times the editor's server, `check --jsonl` and a call of each other interface. It reads /proc, so it needs Linux.

    python benchmarks/interfaces.py edits FILE... [--count 1000] [--cpu]
    python benchmarks/interfaces.py stream [--count 10000] [--cpu]
    python benchmarks/interfaces.py calls

Exits 1 where a goal is missed.
"""

import argparse
import asyncio
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from commands import BASELINE, CLI, measure

EDIT_GOAL = 0.5  # of the baseline, for nine edits in ten
GROWTH_GOAL = 1.1  # the memory at the end, over that at half time

SOLUTIONS = [
    r"Expanding, $$(x + {a})^2 = x^2 + {twice}x + {square} = x(x + {twice}) + {square}.$$",
    r"By the product rule, $$\frac{{d}}{{dx}} x^{{{b}}} e^{{{a}x}} = x^{{{less}}} e^{{{a}x}} ({b} + {a}x).$$",
    r"We get $$\sum_{{i=1}}^n ({twice} i + {b}) = {a} n (n + 1) + {b} n.$$",
    r"Let $v \in \mathbb{{R}}^d$. Then $$\|{a} v\|^2 + {b} v^\top v = {square} \|v\|^2 + {b} \|v\|^2.$$",
    r"The total is $${a} \cdot {a} + {b} = {square} + {b}.$$",
]


def megabytes(pid: int) -> float:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 2**20


def seconds(pid: int, cpu: bool) -> float:
    if not cpu:
        return time.perf_counter()
    return sum(int(path.read_text().split()[0]) for path in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9


def edited(text: str, steps: list[dict], rng: random.Random) -> str:
    """One keystroke's worth of change: a word, a new line, or a number in a step."""
    lines, step, kind = text.split("\n"), rng.choice(steps), rng.random()
    if kind < 0.5:
        line, column = lines[step["line"] - 1], step["column"]
        end = column + re.match(r"[a-z]*", line[column:]).end()
        lines[step["line"] - 1] = f"{line[:end]} {rng.randrange(2, 10**4)} {line[end:]}"
    else:
        place = rng.choice([number for number, line in enumerate(lines) if not line.strip()] or [0])
        lines.insert(place, "" if kind < 0.6 else f"\nA remark, number {rng.randrange(10**4)}.")
    return "\n".join(lines)


async def edits(path: Path, count: int, cpu: bool, baseline: float) -> bool:
    from lsprotocol import types
    from pygls.lsp.client import LanguageClient

    printed = subprocess.run([sys.executable, CLI, "check", "--json", path], capture_output=True).stdout
    steps = [step for step in json.loads(printed)["results"][0]["steps"] if "file" not in step]
    client, published = LanguageClient("benchmark", "1"), asyncio.Queue()
    client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: published.put_nowait(params))
    await client.start_io(sys.executable, str(CLI), "lsp")
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
    pid, uri, text, rng = client._server.pid, path.resolve().as_uri(), path.read_text("utf-8"), random.Random(0)
    client.text_document_did_open(types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "", 0, text)))
    await published.get()
    times, memories = [], []
    for version in range(1, count + 1):
        change = types.TextDocumentContentChangeWholeDocument(edited(text, steps, rng))
        start, name = seconds(pid, cpu), types.VersionedTextDocumentIdentifier(version, uri)
        client.text_document_did_change(types.DidChangeTextDocumentParams(name, [change]))
        await published.get()
        times.append((seconds(pid, cpu) - start) / baseline)
        memories.append(megabytes(pid))
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()
    ninth = statistics.quantiles(times, n=10)[-1]
    print(
        f"{path.name}: {len(steps)} steps; median {statistics.median(times):.2f} and ninth decile {ninth:.2f}", end=""
    )
    print(f" times the imports (goal {EDIT_GOAL}); ", end="")
    return is_flat(memories) and ninth <= EDIT_GOAL


def is_flat(memories: list[float]) -> bool:
    marks = [memories[len(memories) * tenth // 10 - 1] for tenth in (1, 5, 10)]
    print("MB after a tenth, a half and all: " + ", ".join(f"{mark:.0f}" for mark in marks))
    return marks[2] <= GROWTH_GOAL * marks[1]


def solution(rng: random.Random) -> str:
    """Hardly any two are alike, and one in ten has a slip."""
    a, b, slip = rng.randrange(2, 1000), rng.randrange(2, 30), rng.random() < 0.1
    return rng.choice(SOLUTIONS).format(a=a, b=b, twice=2 * a + slip, less=b - 1 + slip, square=a * a + slip)


def stream(count: int, cpu: bool) -> bool:
    rng, verdicts, memories = random.Random(0), Counter(), []
    command = [sys.executable, CLI, "check", "--jsonl"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        start = seconds(process.pid, cpu)
        for _ in range(count):
            print(json.dumps({"text": solution(rng), "format": "markdown"}), file=process.stdin, flush=True)
            verdicts[json.loads(process.stdout.readline())["verdict"]] += 1
            memories.append(megabytes(process.pid))
        rate = count / (seconds(process.pid, cpu) - start)
    print(f"{count} solutions, {rate:.0f} a second in one process; {dict(verdicts)}; ", end="")
    return is_flat(memories)


async def calls() -> None:
    """Each call is on a new step, after one that loads the program."""
    from mcp import Client, StdioServerParameters

    import showthat

    reals = [r"let x \in \mathbb{R}"]
    async with Client(StdioServerParameters(command=sys.executable, args=[str(CLI), "mcp"])) as client:
        interfaces = {
            "showthat.check": lambda step, _: asyncio.to_thread(showthat.check, step, reals),
            "check_text": lambda _, mended: asyncio.to_thread(showthat.check_text, f"$${mended}$$"),
            "confirm_slip": lambda step, mended: client.call_tool(
                "confirm_slip", {"step": step, "mended": mended, "declarations": reals}
            ),
        }
        for name, call in interfaces.items():
            times = []
            for a in range(2, 23):
                start = time.perf_counter()
                await call(*(f"(x + {a})^2 = x^2 + {factor * a} x + {a * a}" for factor in (1, 2)))
                times.append(time.perf_counter() - start)
            print(f"{name}: {1000 * statistics.median(times[1:]):.0f} ms")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["edits", "stream", "calls"])
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--count", type=int)
    parser.add_argument("--cpu", action="store_true", help="count processor time, for a busy machine")
    args = parser.parse_args()
    if args.what == "calls":
        asyncio.run(calls())
        return 0
    if args.what == "stream":
        return int(not stream(args.count or 10_000, args.cpu))
    if not args.files:
        parser.error("name the write-ups to edit")
    baseline = statistics.median(measure(BASELINE, tempfile.gettempdir(), args.cpu)[0] for _ in range(5))
    print(f"the imports take {baseline:.2f} s")
    met = [asyncio.run(edits(path, args.count or 1000, args.cpu, baseline)) for path in args.files]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
