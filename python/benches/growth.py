"""Times the growth of three families beside CayleyPy on the CPU, and compares the counts.

Each family grows until none of CayleyPy's searches finishes in two minutes. Arguments choose
families by name. Every run has a process of its own, and its time leaves out the imports.
"""

import json
import math
import subprocess
import sys
from statistics import median
from time import perf_counter

FAMILIES = ["lrx", "top_spin", "pancake"]
SEARCHES = ["bfs", "bfs_numpy", "bfs_bitmask"]
SECONDS = 120.0
# `bfs_bitmask` takes no fewer points.
LEAST_SIZE = 9
# A search is not tried if its time for each position at the last size would take this long.
HOPELESS_SECONDS = 1.5 * SECONDS
OUR_RUNS = 5

Run = tuple[float, list[int]]


def search(family: str, size: int, name: str) -> Run:
    """Run one search in this process."""
    import cayleypy

    import puzzengine

    definition = getattr(cayleypy.PermutationGroups, family)(size)
    print("ready", flush=True)
    started = perf_counter()
    if name == "puzzengine":
        puzzle = puzzengine.from_permutations(definition.generators, definition.central_state)
        counts = puzzle.analyze().tables[0].counts
    else:
        graph = cayleypy.CayleyGraph(definition, device="cpu")
        if name == "bfs":
            counts = graph.bfs(max_layer_size_to_store=1).layer_sizes
        else:
            counts = getattr(cayleypy, name)(graph)
    return perf_counter() - started, list(map(int, counts))


def in_process(family: str, size: int, name: str, seconds: float = SECONDS) -> Run | None:
    """Run one search in another process, and give up after so many seconds."""
    command = [sys.executable, __file__, "--search", family, str(size), name]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        process.stdout.readline()
        try:
            code = process.wait(seconds)
        except subprocess.TimeoutExpired:
            process.kill()
            return None
        if code != 0:
            sys.exit(f"{name} has failed on {family} {size}")
        time, counts = json.loads(process.stdout.read())
    return time, counts


def compare(family: str) -> None:
    """Print a row for each size that CayleyPy finishes."""
    # For each search, the seconds for a position at the last size, or at least that.
    paces = dict.fromkeys(SEARCHES, 0.0)
    for size in range(LEAST_SIZE, sys.maxsize):
        ours = [run for _ in range(OUR_RUNS) if (run := in_process(family, size, "puzzengine"))]
        counts, best, fastest = ours[0][1], math.inf, ""
        for name in sorted(SEARCHES, key=paces.__getitem__):
            if paces[name] * sum(counts) > HOPELESS_SECONDS:
                continue
            # Only the fastest matters. The second is for leaving the process.
            allowed = min(SECONDS, best) + 1
            theirs = in_process(family, size, name, allowed)
            paces[name] = (theirs[0] if theirs else allowed) / sum(counts)
            if theirs and any(run[1] != theirs[1] for run in ours):
                sys.exit(f"{family} {size}: {name} gives {theirs[1]}, and we give {counts}")
            if theirs and theirs[0] < min(best, SECONDS):
                best, fastest = theirs[0], name
        if not fastest:
            return
        time = median(run[0] for run in ours)
        cells = f"{family} | {size} | {sum(counts):,} | `{fastest}` | {best:.1f} s | {time:.3f} s"
        print(f"| {cells} | {best / time:.0f} |", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--search"]:
        print(json.dumps(search(sys.argv[2], int(sys.argv[3]), sys.argv[4])))
    else:
        print("| Family | Size | Positions | Fastest search | CayleyPy | puzzengine | Ratio |")
        print("| --- | ---: | ---: | --- | ---: | ---: | ---: |")
        for each in sys.argv[1:] or FAMILIES:
            compare(each)
