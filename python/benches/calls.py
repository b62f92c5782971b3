"""Times calls from Python beside the command that `PUZZENGINE` names, and compares the answers.

The two take turns, each in a new process with no cached table. The command's time is that of its
whole process. A call's time is from reading the puzzle to having the answer's values.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any, NamedTuple

from puzzengine import Analysis, load

RUNS = 9
# The positions that are solved, for each puzzle.
BATCHES = {"dualcircle": 1000, "3x3x3": 1000, "2x2x2": 100_000}


class Case(NamedTuple):
    """A command, its answer within its JSON, and the call that gives the same."""

    arguments: str
    answer: Callable[[Any], object]
    call: Callable[[], object]


def _tables(arguments: str, call: Callable[[], Analysis]) -> Case:
    return Case(
        f"analyze {arguments}",
        lambda found: [table["counts"] for table in found["tables"]],
        lambda: [table.counts for table in call().tables],
    )


def _batch(name: str) -> Case:
    def call() -> object:
        positions = Path(f"{name}.txt").read_text().splitlines()
        return [str(answer.solution) for answer in load(name).solver().solve_all(positions)]

    return Case(
        f"solve {name} --input {name}.txt",
        lambda found: [result["solutions"][0] for result in found["results"]],
        call,
    )


CASES = [
    Case(
        "count megaminx",
        lambda it: int(it["positions"]),
        lambda: load("megaminx").count().positions,
    ),
    _tables("floppy", lambda: load("floppy").analyze()),
    _tables("dualcircle", lambda: load("dualcircle").analyze()),
    _tables("pancakes --set n=12", lambda: load("pancakes", n=12).analyze()),
    _tables("turnstile --metric turn", lambda: load("turnstile").analyze("turn")),
    *map(_batch, BATCHES),
    Case(
        "scramble turnstile --seed 1 --count 1000",
        lambda found: [each["scramble"] for each in found["scrambles"]],
        lambda: list(map(str, load("turnstile").scrambler(seed=1).draw(1000))),
    ),
    Case(
        "algs turnstile",
        lambda found: [alg["sequence"] for alg in found["algs"]],
        lambda: [str(alg.sequence) for alg in load("turnstile").algs()],
    ),
]


def timed(command: list[str]) -> tuple[float, Any]:
    """Run a process with an empty cache, and return its time and the JSON that it prints."""
    with tempfile.TemporaryDirectory() as cache:
        variables, started = {**os.environ, "XDG_CACHE_HOME": cache}, perf_counter()
        output = subprocess.run(command, env=variables, stdout=subprocess.PIPE, check=True).stdout
        return perf_counter() - started, json.loads(output)


def compare(binary: str, script: str) -> None:
    """Print a row for each case."""
    for name, count in BATCHES.items():
        scrambles = load(name).scrambler(seed=1).draw(count)
        Path(f"{name}.txt").write_text("".join(f"{each.position}\n" for each in scrambles))
    print("| Command | Its time | The call | Ratio |\n| --- | ---: | ---: | ---: |")
    for nth, case in enumerate(CASES):
        commands, calls = [], []
        for _ in range(RUNS):
            seconds, found = timed([binary, *case.arguments.split(), "--format=json", "--quiet"])
            commands.append(seconds)
            seconds, answer = timed([sys.executable, script, str(nth)])[1]
            calls.append(seconds)
            if answer != case.answer(found):
                sys.exit(f"the answers differ for `{case.arguments}`")
        command, call = median(commands), median(calls)
        cells = f"{1000 * command:,.1f} ms | {1000 * call:,.1f} ms | {call / command:.2f}"
        print(f"| `{case.arguments}` | {cells} |", flush=True)


if __name__ == "__main__":
    if sys.argv[1:]:
        begun = perf_counter()
        values = CASES[int(sys.argv[1])].call()
        print(json.dumps([perf_counter() - begun, values]))
    elif "PUZZENGINE" not in os.environ:
        sys.exit("Set PUZZENGINE to the path of the command's release build.")
    else:
        paths = [os.path.abspath(it) for it in (os.environ["PUZZENGINE"], __file__)]
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            compare(*paths)
