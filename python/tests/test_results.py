"""Counts, tables, methods and files, against published figures."""

import json
import math
import pickle
from fractions import Fraction
from xml.etree import ElementTree

import networkx
import pytest

import puzzengine
from puzzengine import load, parse

# OEIS A080615.
FLOPPY = [1, 4, 10, 24, 53, 64, 31, 4, 1]
STAGED = 'include "floppy"\nstage "Edges" = orient { edges }\nstage "Rest" = solve { corners }'


def test_counts_are_exact_at_any_size():
    count = load("3x3x3").count()
    assert count.positions == math.factorial(8) * 3**7 * math.factorial(12) * 2**10
    assert math.prod(law.factor for law in count.laws) == Fraction(12)
    assert count.laws_are_complete
    # It has more digits than `int` reads or `repr` writes.
    ring = parse("orbit o { 1..2000 }\nmove A = (1..2000)\nmove B = (1 2)").count()
    assert ring.positions == math.factorial(2000)
    assert "2000!" in repr(ring)


def test_rules_costs_and_parts_reach_the_tables():
    sliding = load("8-puzzle").analyze()
    # OEIS A089473.
    assert (sliding.positions, sliding.shapes, sliding.tables[0].diameter) == (181_440, 9, 31)
    # Lars Vandenbergh's table of the cross.
    cross = load("3x3x3").part("solve { DF DR DB DL }").analyze("turn").tables[0]
    assert cross.counts == [1, 15, 158, 1394, 9809, 46381, 97254, 34966, 102]
    assert load("3x3x3").with_moves(["U", "R"]).count().positions == 73_483_200
    assert load("floppy").with_moves(["R F"]).count().positions == 6


def test_antipodes_and_hardest_positions_lie_where_the_tables_say():
    puzzle = load("rashkey")
    analysis = puzzle.analyze(classes=True, antipodes=3)
    for table in analysis.tables:
        assert len(table.classes) == len(table.counts)
        for antipode in table.antipodes:
            assert puzzle.solved().apply(antipode.scramble) == antipode.position
            assert puzzle.solve(antipode.position, metric=table.metric).length == table.diameter
    joint = analysis.joint
    assert sum(map(sum, joint.counts)) == analysis.positions
    hardest = joint.hardest[0]
    assert puzzle.solve(hardest.position, metric=joint.rows).length == hardest.distances[joint.rows]


@pytest.mark.parametrize("engine", ["matrix", "two-bit", "frontier", "hash", "keyed"])
def test_each_engine_can_be_chosen(engine):
    assert load("floppy").analyze(engine=engine, symmetry=False).tables[0].counts == FLOPPY


def test_a_checkpoint_is_kept_and_resumed(tmp_path):
    puzzle, notes = load("pancakes", n=9), []
    first = puzzle.analyze(max_depth=4, checkpoint=tmp_path / "kept").tables[0]
    assert (first.stopped, first.diameter) == ("depth", None)
    whole = puzzle.analyze(checkpoint=tmp_path / "kept", progress=notes.append).tables[0]
    assert (whole.counts[:5], whole.diameter) == (first.counts, 10)
    assert any(news.kind == "note" for news in notes)


def test_a_diameter_is_proven_planned_and_checked(tmp_path):
    puzzle = load("pancakes", n=8)
    proven = puzzle.diameter(cosets=True, checkpoint=tmp_path / "proof")
    # OEIS A058986.
    assert (proven.diameter, proven.lower_bound, proven.upper_bound) == (9, 9, 9)
    assert puzzle.solve(proven.antipodes[0].position).length == 9
    assert puzzle.check_diameter(checkpoint=tmp_path / "proof").holds
    assert "40,320" in str(puzzle.plan_diameter())
    assert json.loads(puzzle.plan(ranks=2).report("json"))["ranks"] == 2


def test_a_sample_estimates_the_table():
    sample = load("floppy").sample(2000, seed=1).samples[0]
    assert (sum(sample.counts), sample.total) == (2000, 192)
    assert abs(sample.mean - 850 / 192) < 4 * sample.mean_standard_error


def test_algorithms_methods_and_cases_do_what_they_say():
    puzzle = parse(STAGED)
    algs = puzzle.algs(max_pieces=2)
    assert len(algs) > 0
    for alg in algs:
        assert puzzle.position(alg.sequence) == puzzle.position(alg.effect, form="cycles")
    method = puzzle.method()
    assert (method.works, [stage.cases for stage in method.stages]) == (True, [16, 12])
    assert "stage" in puzzle.method(propose=True, for_people=True).statements
    cases = puzzle.cases(2, solutions=2)
    assert len(cases) == 11
    assert all(it.position.apply(each).is_solved() for it in cases for each in it.solutions)


def test_a_family_goes_on_past_a_bad_member():
    table = puzzengine.Family("pancakes", n=[1, 4, 5]).analyze()
    bad, four, five = table
    assert isinstance(bad.error, puzzengine.InputError)
    assert (four.parameters, four.found.tables[0].counts) == ({"n": 4}, [1, 3, 6, 11, 3])
    assert "5 pancakes" in str(five.found)
    assert len(five.found.tables[0].antipodes[0].position.pieces()) == 5
    assert table.report("csv").startswith("n,")
    halves = puzzengine.Family("pancakes", n=range(3, 5)).count(moves="F2")
    assert [member.found.positions for member in halves] == [2, 2]


def test_a_range_of_depths_names_where_the_puzzle_changes():
    text = "parameter depth = 0.3\nsolid octahedron\ncut faces depth [depth]"
    family = puzzengine.Family.parse(text, depth="0.3..0.4")
    assert family.count().changes == [{"depth": pytest.approx(1 / 3)}]
    fto = parse(text, depth=Fraction(1, 3))
    assert [it.slots for it in family][1] == fto.slots


def test_exports_read_back_and_warn_of_what_they_lose(tmp_path):
    for format, ending in [("puz", "puz"), ("tws", "tws"), ("kpuzzle", "json"), ("gap", "gap")]:
        parse("orbit o { a b c }\nmove S = (a b)\nmove T = (b c)").export(format).save(
            f"p.{ending}"
        )
        assert load(tmp_path / f"p.{ending}").analyze().tables[0].counts == [1, 2, 2, 1]
    with pytest.warns(puzzengine.PuzzleWarning):
        load("bicube").export("gap")


def test_networkx_finds_the_same_distances():
    graph = networkx.parse_graphml(load("floppy").graph())
    assert [len(layer) for layer in networkx.bfs_layers(graph, "n0")] == FLOPPY
    assert load("floppy").graph("dot", max_depth=1).startswith("digraph")


def test_texts_pictures_and_pages():
    assert "turnstile" in puzzengine.built_in()
    assert parse(puzzengine.starter("Mine")).title == "Mine"
    assert puzzengine.tidy("orbit  o {a b}") == "orbit o { a b }\n"
    floppy = load("floppy")
    picture = ElementTree.fromstring(floppy.solved().draw(labels=True, view="net"))
    assert "FR" in map(str.strip, picture.itertext())
    assert "2 moves in metric turn" in floppy.page("R F")
    assert floppy.publish("markdown").startswith("# Floppy Cube")


def test_results_survive_a_pickle_made_in_another_folder(tmp_path, monkeypatch):
    puzzengine.Document(STAGED).save("mine.puz")
    puzzle = load("mine.puz").with_moves("R F L")
    made = [puzzle.analyze(), puzzle.solve("R F"), puzzle.position("R"), puzzle.sequence("R F")]
    stored = pickle.dumps(made)
    monkeypatch.chdir(tmp_path.parent)
    analysis, answer, position, sequence = pickle.loads(stored)
    assert (analysis, analysis.report("html")) == (made[0], made[0].report("html"))
    assert (answer.solution, position, sequence) == (made[1].solution, made[2], made[3])
    assert position.puzzle.moves == ["R", "F", "L"]
