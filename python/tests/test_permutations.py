"""Puzzles from lists, as SymPy, NumPy and CayleyPy hold them."""

import pickle
import random

import numpy
import pytest
from sympy.combinatorics import Permutation, PermutationGroup
from sympy.combinatorics.named_groups import DihedralGroup, RubikGroup

import puzzengine
from puzzengine import from_permutations


def test_orders_and_members_agree_with_sympy():
    rng = random.Random(19)
    for _ in range(30):
        cycles = [rng.sample(range(9), rng.randint(2, 4)) for _ in range(2)]
        # These have the sizes that SymPy gives them, which differ.
        generators = [Permutation([cycle]) for cycle in cycles]
        group, puzzle = PermutationGroup(generators), from_permutations(generators)
        assert puzzle.count().positions == group.order()
        start = Permutation.unrank_lex(group.degree, 0)
        for _ in range(10):
            start *= Permutation(rng.choice(generators), size=group.degree)
        entries = start.array_form
        for move in puzzle.solve(start).solution:
            generator = generators[puzzle.terms().index(move)]
            entries = Permutation(generator, size=group.degree)(entries)
        assert entries == sorted(entries)


@pytest.mark.parametrize("group", [DihedralGroup(12), RubikGroup(3)])
def test_sympys_named_groups(group):
    assert from_permutations(group.generators).count().group_order == group.order()


def test_arrays_and_any_colors():
    flips = numpy.array([[*range(k - 1, -1, -1), *range(k, 5)] for k in range(2, 6)])
    # OEIS A092113.
    assert from_permutations(flips).analyze().tables[0].counts == [1, 4, 12, 35, 48, 20]
    puzzle = from_permutations(flips, [None, None, "x", (1, 2), 0.5], names="abcd")
    assert puzzle.count().positions == 60
    position = pickle.loads(pickle.dumps(puzzle.position("b")))
    assert position.to_list() == ["x", None, None, (1, 2), 0.5]
    numbered = from_permutations(flips, numpy.array([7, 7, 7, -1, -1]))
    assert str(numbered.solve(numpy.array([-1, -1, 7, 7, 7])).solution) == "g3"


def test_a_list_that_no_moves_make_is_said_to_be_so():
    puzzle = from_permutations([[1, 2, 0, 3], [0, 2, 3, 1]])
    assert puzzle.solve([1, 0, 2, 3]).solvable is False
    with pytest.raises(puzzengine.InputError, match="no entry 4"):
        puzzle.position([1, 2, 3, 4])
    with pytest.raises(puzzengine.InputError, match="count from 0"):
        from_permutations([[2, 3, 1]])
    with pytest.raises(TypeError, match="list of generators"):
        from_permutations([1, 0, 2])
