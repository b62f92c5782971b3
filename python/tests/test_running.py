"""Progress, threads, processes and Ctrl-C. The long work here would take hours to finish."""

import itertools
import multiprocessing
import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import puzzengine
from puzzengine import load

SUPERFLIP = "U R2 F B R B2 R U2 L B2 R U' D' R2 F R' L B2 U2 F2"


def slow_group():
    """The symmetries of a binary tree with 4,096 leaves. No control limits building it."""
    flips = [[i ^ 1 << k if i < 2 << k else i for i in range(4096)] for k in range(12)]
    return puzzengine.from_permutations(flips)


def is_idle():
    for _ in range(100):
        before = time.process_time()
        time.sleep(0.1)
        if time.process_time() - before < 0.02:
            return True
    return False


def test_progress_tells_each_level_on_the_calling_thread():
    heard = []
    analysis = load("novice").analyze(
        "turn", progress=lambda it: heard.append((it, threading.get_ident()))
    )
    assert {thread for _, thread in heard} == {threading.get_ident()}
    reached = {it.depth: it.reached for it, _ in heard if it.kind == "level"}
    assert list(reached.values()) == list(itertools.accumulate(analysis.tables[0].counts))
    found = []
    answer = load("floppy").solve("R", solutions=3, progress=found.append)
    assert [it.text for it in found if it.kind == "solution"] == list(map(str, answer.solutions))


def test_an_exception_from_progress_stops_the_work():
    with pytest.raises(ZeroDivisionError):
        load("3x3x3").solve(SUPERFLIP, all=True, progress=lambda _: 1 / 0)
    assert is_idle()


def test_another_thread_runs_and_can_stop_a_search():
    stop, searching = threading.Event(), threading.Event()
    with ThreadPoolExecutor() as threads:
        limits = {"stop": stop, "progress": lambda _: searching.set(), "memory": "500M"}
        future = threads.submit(load("3x3x3").solve, SUPERFLIP, all=True, **limits)
        assert searching.wait(60)
        assert load("floppy").analyze().tables[0].diameter == 8
        assert not future.done()
        stop.set()
        assert (future.result().stopped, future.result().solutions) == ("interrupt", [])
    assert load("turnstile").analyze("turn", stop=stop).tables[0].stopped == "interrupt"
    with pytest.raises(puzzengine.CancelledError):
        slow_group().count(stop=stop)


def test_limits_end_a_search_with_what_it_has_and_other_work_with_an_error():
    cube = load("3x3x3")
    table = cube.analyze("turn", max_depth=20, memory="40M").tables[0]
    # OEIS A080601.
    assert (table.stopped, table.counts[:4]) == ("size", [1, 18, 243, 3240])
    assert cube.solve(SUPERFLIP, all=True, time=0.2).stopped == "time"
    with pytest.raises(TimeoutError):
        slow_group().count(time=0.1)
    assert is_idle()


def interrupted(work):
    timer = threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT])
    # A shell starts a job in the background with the signal ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        timer.start()
        with pytest.raises(KeyboardInterrupt):
            work()
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, before)
    return is_idle()


@pytest.mark.skipif(os.name != "posix", reason="it sends a signal")
class TestCtrlC:
    @pytest.mark.parametrize(
        "work",
        [
            lambda: load("trio").diameter(memory="2G"),
            lambda: load("3x3x3").analyze("turn", max_depth=12),
            lambda: load("3x3x3").sample(10**5, memory="500M"),
            lambda: slow_group().count(),
            lambda: slow_group().analyze(),
            lambda: slow_group().solve("g3 g7"),
            lambda: puzzengine.Family("nxnxn", n=range(40, 96)).count(),
        ],
    )
    def test_it_ends_the_work(self, work):
        assert interrupted(work)
        assert load("floppy").count().positions == 192

    def test_a_solver_and_a_scrambler_go_on_afterwards(self):
        cube = load("3x3x3")
        solver, scrambler = cube.solver(all=True, memory="500M"), cube.scrambler()
        assert interrupted(lambda: solver.solve(SUPERFLIP))
        assert str(solver.solve("R U").solution) == "U' R'"
        assert interrupted(lambda: scrambler.draw(10**9))
        assert not next(scrambler).position.is_solved()


def test_threads_may_share_a_solver():
    puzzle = load("novice")
    solver, scrambles = puzzle.solver(), puzzle.scrambler(seed=1).draw(40)
    with ThreadPoolExecutor(4) as threads:
        lengths = [answer.length for answer in threads.map(solver.solve, scrambles)]
    assert lengths == [answer.length for answer in puzzle.solver().solve_all(scrambles)]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("start", multiprocessing.get_all_start_methods())
def test_other_processes_work_after_this_one_has(start):
    puzzles = [load("pancakes", n=n) for n in (5, 6, 7)]
    assert puzzles[0].analyze().tables[0].diameter == 5
    with multiprocessing.get_context(start).Pool(2) as pool:
        analyses = pool.map_async(puzzengine.Puzzle.analyze, puzzles).get(60)
    assert [it.tables[0].diameter for it in analyses] == [5, 7, 8]
