"""The ways to get a puzzle."""

import math
import operator
import os
from collections.abc import Hashable, Iterable, Mapping
from functools import partial
from typing import Any, SupportsFloat, SupportsIndex

from . import _native
from .errors import InputError
from .limits import run
from .puzzles import Puzzle, plain_list
from .results import FilePath

Values = list[tuple[str, float]]


def load(name_or_path: FilePath, /, **parameters: SupportsFloat) -> Puzzle:
    """Read a file or, if there is none, the built-in puzzle of that name.

    The file may be `.puz`, twsearch's `.tws`, ksolve's `.def`, KPuzzle `.json` or GAP's `.gap`.
    The `parameters` choose a member of a family, as in `load("pancakes", n=8)`.
    """
    values = _values(parameters)
    # A pickle reads the file again, perhaps from another folder.
    again = partial(read_file, from_anywhere(name_or_path), values)
    return Puzzle(again)._checked(read_file(name_or_path, values))


def parse(text: str, /, **parameters: SupportsFloat) -> Puzzle:
    """Read the text of a `.puz` file. It can include only built-in files."""
    return Puzzle(partial(read_text, text, _values(parameters)))._checked()


def from_permutations(
    generators: Iterable[Iterable[SupportsIndex]] | Mapping[str, Iterable[SupportsIndex]],
    goal: Iterable[Hashable] | None = None,
    *,
    names: Iterable[str] | None = None,
    title: str = "Permutations",
) -> Puzzle:
    """Make the puzzle of some permutations of a list.

    generators: Each has the numbers from 0 in some order, and `p` turns the list `x` into
        `[x[i] for i in p]`. They may be lists, arrays or SymPy's permutations, also in a dict.
    goal: The solved list, whose equal entries are alike. By default 0, 1, 2 and so on.
    names: By default the dict's keys, or else g0, g1 and so on.

    The default metric `generators` has just these moves. `inverses` has their inverses, and `step`
    has both.
    """
    if isinstance(generators, Mapping):
        names = list(map(str, generators)) if names is None else names
        generators = generators.values()
    given: list[Any] = plain_list(generators)
    if not all(isinstance(each, Iterable) for each in given):
        raise TypeError("give a list of generators, each of them a list such as [1, 0, 2]")
    lists = [plain_list(each) for each in given]
    entries = None if goal is None else plain_list(goal)
    size = max(map(len, [*lists, entries or []]))
    for each, sources in zip(given, lists, strict=True):
        # SymPy leaves out the points past the last that moves.
        sources += range(len(sources), size) if hasattr(each, "array_form") else []
    entries = list(range(size)) if entries is None else entries
    colors = {color: nth for nth, color in enumerate(dict.fromkeys(entries))}
    fields = {
        "title": title,
        "generators": lists,
        "names": [] if names is None else list(map(str, names)),
        "goal": [colors[entry] for entry in entries],
    }
    return Puzzle(partial(_read_lists, fields), colors)._checked()


def _values(parameters: Mapping[str, SupportsFloat]) -> Values:
    return [(name, number(name, value)) for name, value in parameters.items()]


def number(name: str, value: SupportsFloat) -> float:
    """Return a parameter's value as an `int` or a `float`."""
    if isinstance(value, SupportsIndex) and abs(whole := operator.index(value)) < 2**63:
        return whole
    if not isinstance(value, SupportsFloat):
        raise TypeError(f"give `{name}` one number; `Family` takes a list or a range")
    if isinstance(value, SupportsIndex) or not math.isfinite(value):
        raise InputError(f"`{name}` is too large, or no number")
    return float(value)


def from_anywhere(name_or_path: FilePath) -> FilePath:
    """Return a path that does not depend on the working folder, or else the built-in's name."""
    return os.path.abspath(name_or_path) if os.path.isfile(name_or_path) else name_or_path


def read_file(path: FilePath, values: Values) -> _native.Puzzle:
    """Read the library's puzzle from a file."""
    return run(lambda control: _native.Puzzle.load(control, path, values))


def read_text(text: str, values: Values) -> _native.Puzzle:
    """Read the library's puzzle from a text."""
    return run(lambda control: _native.Puzzle.parse(control, text, values))


def _read_lists(fields: Mapping[str, object]) -> _native.Puzzle:
    return run(lambda control: _native.Puzzle.from_permutations(control, fields))
