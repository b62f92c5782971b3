"""Exceptions and warnings."""

import pickle
from pathlib import Path

import pytest

import puzzengine
from puzzengine import InputError, load, parse


def test_an_error_has_the_diagnostics_text_and_place():
    Path("bad.puz").write_text("orbit beads { a b }\nmove R = (a c)")
    with pytest.raises(ValueError, match=r"bad\.puz:2:13: error: unknown slot `c`") as caught:
        load("bad.puz")
    error = pickle.loads(pickle.dumps(caught.value))
    expected = ("error", "bad.puz", 2, 13, "unknown slot `c`", "the slots are a, b")
    assert (type(error), error.diagnostics) == (InputError, (puzzengine.Diagnostic(*expected),))


def test_a_warning_points_to_the_callers_line():
    with pytest.warns(puzzengine.PuzzleWarning) as caught:
        puzzle = parse("orbit o { a b }")
    assert caught[0].filename == __file__
    assert puzzle.warnings[0].message in str(caught[0].message)


@pytest.mark.parametrize(
    ("call", "kind", "text"),
    [
        (lambda _: load("flopy"), InputError, "did you mean `floppy`"),
        (lambda _: load("pancakes", n=1), InputError, "as in `n=2`"),
        (lambda _: load("pancakes", n=10**400), InputError, "too large"),
        (lambda _: load("helicopter", depth=float("nan")), InputError, "no number"),
        (lambda _: load("pancakes", n=range(3)), TypeError, "`Family`"),
        (lambda _: puzzengine.Family("pancakes", n=range(2, 10**12)).count(), InputError, "1000"),
        (lambda _: puzzengine.Puzzle("floppy"), TypeError, "`load`"),
        (lambda _: puzzengine.Sequence("R"), TypeError, "puzzle.sequence"),
        (lambda it: it.analyze("leap"), InputError, "unknown metric `leap`"),
        (lambda it: it.analyze(maxdepth=1), TypeError, "'maxdepth'"),
        (lambda it: it.analyze(max_depth=-1), InputError, "`max_depth`"),
        (lambda it: it.analyze(max_depth="1"), TypeError, "'max_depth'"),
        (lambda it: it.analyze(engine="hash", scratch="."), InputError, "`engine` or `scratch`"),
        (lambda it: it.count(memory="much"), InputError, "`memory`"),
        (lambda it: it.count(time=-1), InputError, "`time`"),
        (lambda it: it.count(threads=0), InputError, "`threads`"),
        (lambda it: it.count().report("csv"), InputError, '"markdown"'),
        (lambda it: it.solver().solve_all("R F"), TypeError, "list of positions"),
        (lambda it: it.solve("Q"), InputError, "unknown move `Q`"),
        (lambda it: it.with_moves("Q"), InputError, "^moves:1:1"),
        (lambda it: it.algs(time=0), puzzengine.TimeLimitError, "larger `time`"),
        (lambda _: load("3x3x3").graph(), puzzengine.LimitError, "`max_depth"),
        (lambda _: load("megaminx").method(memory="1M"), puzzengine.MemoryLimitError, "memory"),
    ],
)
def test_each_refusal_has_its_type_and_names_its_cause(call, kind, text):
    with pytest.raises(kind, match=text):
        call(load("floppy"))


def test_a_file_that_cannot_be_written_is_a_storage_error():
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, before[1]))
    try:
        with pytest.raises(puzzengine.StorageError, match="kept"):
            load("pancakes", n=9).analyze(checkpoint="kept")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
