"""Positions, sequences, solvers and scramblers."""

import itertools
from pathlib import Path

import pytest

import puzzengine
from puzzengine import load, parse


def test_positions_serve_as_keys_in_a_plain_search():
    puzzle = load("floppy")
    seen, level, counts = {puzzle.solved()}, {puzzle.solved()}, []
    while level:
        counts.append(len(level))
        level = {it.apply(term) for it in level for term in puzzle.terms()} - seen
        seen |= level
    # OEIS A080615.
    assert counts == [1, 4, 10, 24, 53, 64, 31, 4, 1]


def test_a_sequence_is_like_a_tuple_of_moves():
    cube = load("3x3x3")
    moves = cube.sequence("R U2 F'")
    assert (moves[-1], moves[:2], moves[::-1]) == tuple(
        map(cube.sequence, ["F'", "R U2", "F' U2 R"])
    )
    assert (2 * moves, moves * -1, moves * 0) == (moves + moves, moves.inverse(), moves[:0])
    assert str("R" + moves) == "R R U2 F'"
    assert str(("R" + moves).simplified().mirrored()) == "L2 U2 F"
    assert (moves.length(), moves.length("step"), bool(moves[:0])) == (3, 4, False)
    assert cube.sequence("R U").explain().order == 105
    with pytest.raises(puzzengine.LimitError):
        moves * 10**30


def test_rotations_rules_and_fallbacks_hold_for_objects():
    assert load("3x3x3").position("x y").is_solved()
    blocked = parse("orbit o { a b c }\nmove R = (a b c)\nforbid a in b")
    with pytest.raises(puzzengine.InputError):
        blocked.solved().apply("R")
    pyraminx = load("pyraminx")
    tipped = pyraminx.solved().apply("U r")
    assert (tipped.puzzle.parameters, pyraminx.solved().puzzle) == ({"tips": 1}, pyraminx)
    assert tipped.apply(pyraminx.solve(tipped).solution).is_solved()


@pytest.mark.parametrize("name", ["2x2x2", "8-puzzle", "square1", "dino", "bicube", "clock"])
def test_scrambles_and_solutions_replay_move_by_move(name):
    puzzle = load(name)
    scrambles = puzzle.scrambler(seed=3).draw(2)
    for scramble, answer in zip(scrambles, puzzle.solver().solve_all(scrambles), strict=True):
        position = puzzle.position(scramble.sequence)
        assert position == scramble.position == puzzle.position(str(position))
        for move in answer.solution:
            position = position.apply(str(move))
        assert position.is_solved()


def test_a_seed_repeats_its_scrambles_however_they_are_drawn():
    puzzle = load("floppy")
    scrambler = puzzle.scrambler(min_distance=7)
    drawn = scrambler.draw(5)
    assert drawn == list(itertools.islice(puzzle.scrambler(seed=scrambler.seed, min_distance=7), 5))
    assert all(answer.length >= 7 for answer in puzzle.solver().solve_all(drawn))


def test_each_way_to_solve():
    floppy = load("floppy")
    assert str(floppy.solve("", target="R F").solution) == "R F"
    assert sorted(map(str, floppy.solve("R L", all=True).solutions)) == ["L R", "R L"]
    assert floppy.solve("R", solutions=2).lengths == [1, 7]
    solved = floppy.solve(floppy.solved())
    assert (bool(solved), solved.length, len(solved.solution)) == (True, 0, 0)
    staged = floppy.solve("R F L", by_method=True)
    assert sum(stage.length for stage in staged.stages) == staged.length
    short = floppy.solve("R F L", max_depth=2)
    assert (bool(short), short.solvable, short.searched_depth) == (False, True, 2)
    with pytest.raises(puzzengine.NoSolutionError, match="no solution within 2"):
        _ = short.solution


def test_a_long_solution_is_not_called_shortest():
    cube = load("3x3x3")
    position = next(cube.scrambler(seed=1)).position
    answer = cube.solve(position)
    assert position.apply(answer.solution).is_solved()
    assert not answer.optimal


def test_an_error_in_a_file_costs_only_its_line():
    Path("lines.txt").write_text("R F\nQ\n\nL\n(R+1)")
    first, bad, last, impossible = load("floppy").solver().solve_file("lines.txt")
    assert (first.answer.length, last.line, last.answer.length) == (2, 4, 1)
    assert (impossible.answer.solvable, impossible.error) == (False, None)
    assert (bad.answer, bad.error.diagnostics[0].line) == (None, 2)


def test_a_pattern_is_a_target():
    puzzle = parse("orbit o { a b c }\nmove S = (a b)\nmove T = (b c)")
    Path("goal.json").write_text('{"o": {"pieces": [2, 1, 0], "orientation": [0, 0, 0]}}')
    aimed, target = puzzle.aimed_at("goal.json")
    assert aimed.solve("", target=target).length == 3


def test_slow_tables_go_only_to_the_cache_that_is_named(tmp_path):
    # Its positions are slow to move, so a small table is worth keeping.
    rings = parse("orbit o { 1..66 }\nmove A = (1..40)\nmove B = (20..59)\nmove C = (66..31 1)")
    scramble = "A B A C B' A' C A B C' A' B A C' B C"
    assert rings.solve(scramble, metric="step", optimal=True, cache=tmp_path / "mine").optimal
    kept = puzzengine.cached_tables(tmp_path / "mine")
    assert (kept.bytes > 0, puzzengine.cached_tables().bytes) == (True, 0)
    assert puzzengine.clear_cache(tmp_path / "mine").bytes == kept.bytes
    assert puzzengine.cached_tables(tmp_path / "mine").bytes == 0
