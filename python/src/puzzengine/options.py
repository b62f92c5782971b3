"""The keyword arguments that several methods share."""

from collections.abc import Hashable, Iterable
from typing import Any, Literal, cast

from .limits import Limits
from .moves import Position, Sequence
from .results import FilePath
from .solving import Scramble

Engine = Literal["matrix", "two-bit", "frontier", "hash", "keyed"]
PositionLike = Position | Sequence | Scramble | str | Iterable[Hashable]


class Search(Limits, total=False):
    """The keyword arguments of a search for tables, besides those of `Limits`.

    max_depth: The last level to find. Without it, a puzzle that does not fit stops at about ten
        million positions.
    antipodes: How many of the farthest positions to list. By default 20.
    classes: Whether to count the classes of symmetric positions at each distance too.
    engine: By default the one that is expected to be fastest.
    symmetry, portable: Whether to use symmetry, and to do without this CPU's vector instructions.
        The results are the same.
    checkpoint: A folder that keeps each finished level, so that the same call goes on from there.
    scratch: A folder for the levels of a search that does not fit in memory.
    """

    max_depth: int | None
    antipodes: int
    classes: bool
    engine: Engine | None
    symmetry: bool
    portable: bool
    checkpoint: FilePath | None
    scratch: FilePath | None


class Solving(Limits, total=False):
    """The keyword arguments of a solver, besides those of `Limits`. `time` is for each position.

    metric: By default the puzzle's first.
    target: Where solutions lead, if not to a solved position.
    goal: The only part to solve, written as in a stage: "solve { DF DR DB DL }".
    max_depth: The greatest length of a solution.
    optimal: Whether to search for a shortest solution however large the puzzle is.
    all: Whether to give every shortest solution.
    slack: List the solutions that are at most so much longer than the shortest.
    solutions: List so many, the shortest first.
    by_method: Whether to solve stage by stage, by the definition's method or a proposed one.
    cache: Whether to keep slow tables in the user's cache folder, as by default, or another folder.
    """

    metric: str | None
    target: PositionLike | None
    goal: str | None
    max_depth: int | None
    optimal: bool
    all: bool
    slack: int | None
    solutions: int | None
    by_method: bool
    cache: bool | FilePath


class Proof(Limits, total=False):
    """The keyword arguments of a proof of a diameter, besides those of `Limits`.

    antipodes: How many of the farthest positions to list. By default 20.
    cosets: Whether to use cosets even if the whole table fits.
    checkpoint: A folder that keeps each finished coset, so that the same call goes on from there.
    scratch: A folder for a table that has to go to disk.
    part: Do only some of the cosets, such as (3, 8) for the third of eight parts.
    """

    antipodes: int
    cosets: bool
    checkpoint: FilePath | None
    scratch: FilePath | None
    part: tuple[int, int] | None


def split(shape: Any, arguments: Limits, **more: object) -> tuple[dict[str, object], Limits]:
    """Return the `arguments` that only `shape` has, with `more`, and then all others."""
    own = shape.__optional_keys__ - Limits.__optional_keys__
    limits = {name: value for name, value in arguments.items() if name not in own}
    return {name: arguments.get(name) for name in arguments.keys() & own} | more, cast(
        Limits, limits
    )
