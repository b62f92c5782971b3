"""Positions, and sequences of moves."""

from __future__ import annotations

import operator
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self

from . import _native
from .errors import LimitError
from .limits import run
from .results import Picture, Result, read_report

if TYPE_CHECKING:
    from .puzzles import Puzzle

# As many as the reader of sequences allows.
_MAX_MOVES = 1_000_000


def listed(names: str | Iterable[str] | None) -> list[str]:
    """Return one name, several or none as a list."""
    return [names] if isinstance(names, str) else list(names or [])


class _OfPuzzle:
    """Something that never changes, and that is read from its text when it is first used."""

    _home: Puzzle
    _inner: Any

    @cached_property
    def _text(self) -> str:
        return str(self._inner.text())

    @classmethod
    def _written(cls, puzzle: Puzzle, text: str) -> Self:
        made = object.__new__(cls)
        made._home, made._text = puzzle, text
        return made

    @classmethod
    def _with(cls, puzzle: Puzzle, inner: object) -> Self:
        made = object.__new__(cls)
        made._home, made._inner = puzzle, inner
        return made

    def __init__(self, *_: object) -> None:
        name = type(self).__name__.lower()
        raise TypeError(f"a {name} belongs to a puzzle; make one with `puzzle.{name}(text)`")

    def __reduce__(self) -> tuple[Any, ...]:
        return self._written, (self._home, str(self))

    def __deepcopy__(self, _: object) -> Self:
        return self

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {str(self)!r}>"


class Piece(NamedTuple):
    """What lies in a slot: its color, or else the slot where it belongs, and its twist."""

    name: str
    twist: int


class Position(_OfPuzzle):
    """What lies in each slot of a puzzle. `Puzzle.position` and `Puzzle.solved` make one.

    Two are equal if a player could not tell them apart, so they serve as keys. `str` gives the text
    that `Puzzle.position` reads, and a notebook shows the picture.
    """

    @cached_property
    def _inner(self) -> _native.Position:
        return self._home._inner.position(self._text, "position")

    @property
    def puzzle(self) -> Puzzle:
        """Its puzzle. That is the definition's `fallback`, if only that member could read it."""
        if dict(self._inner.puzzle().parameters()) == self._home.parameters:
            return self._home
        return self._home._derived(partial(_puzzle_of, self))

    def apply(self, moves: Sequence | str) -> Position:
        """Return what `moves` make of it. If a rule blocks one, that is an `InputError`."""
        return Position._with(self._home, self._inner.apply(self._home.sequence(moves)._inner))

    def is_solved(self) -> bool:
        """Return whether it is solved, in whichever way the puzzle is held."""
        return self._inner.is_solved()

    def pieces(self) -> dict[str, Piece]:
        """Return the piece in each slot."""
        return {slot: Piece(name, twist) for slot, name, twist in self._inner.pieces()}

    def to_list(self) -> list[Any]:
        """Return the goal's entries in their present order, for a puzzle from permutations."""
        numbers = self._inner.to_list()
        colors: list[Hashable] = list(self._home._colors)
        return [colors[number] for number in numbers]

    def draw(
        self,
        *,
        labels: bool = False,
        arrows: Sequence | str | None = None,
        view: Literal["both", "net", "solid"] = "both",
    ) -> Picture:
        """Return its picture, with the slots' names as `labels` and some moves as `arrows`."""
        given = {"labels": labels, "arrows": None if arrows is None else str(arrows), "view": view}
        return Picture(run(lambda control: self._inner.draw(control, given)))

    def highlighted(self) -> str:
        """Return its text with each piece in its color, for a terminal."""
        return self._inner.highlighted()

    def __eq__(self, other: object) -> bool:
        return self._inner == other._inner if isinstance(other, Position) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._inner)

    def _repr_svg_(self) -> str:
        return self.draw()._repr_svg_()


def _puzzle_of(position: Position) -> _native.Puzzle:
    return position._inner.puzzle()


class Sequence(_OfPuzzle):
    """Moves of a puzzle, one after another. `Puzzle.sequence` makes one.

    It is like a tuple of its moves, each of which is a sequence such as `R2`. So `+` joins two,
    `*` repeats one, and one with no move is false. Two are equal if they have the same moves.
    """

    @cached_property
    def _inner(self) -> _native.Sequence:
        return self._home._inner.sequence(self._text)

    @cached_property
    def _powers(self) -> list[_native.Sequence]:
        return self._inner.powers()

    def _like(self, inner: _native.Sequence) -> Sequence:
        return Sequence._with(self._home, inner)

    def _joined(self, parts: list[_native.Sequence]) -> _native.Sequence:
        if len(parts) < 2:
            return parts[0] if parts else self._home._inner.sequence("")
        half = len(parts) // 2
        return self._joined(parts[:half]).then(self._joined(parts[half:]))

    def inverse(self) -> Sequence:
        """Return the sequence that undoes it."""
        return self._like(self._inner.inverse())

    def simplified(self) -> Sequence:
        """Return it with the powers of each move joined where they meet. It may not be shortest."""
        return self._like(self._inner.simplified())

    def mirrored(self, exchanged: str | None = None) -> Sequence:
        """Return it as a mirror shows it. The mirror has `exchanged` two moves, such as "F B"."""
        return self._like(run(lambda control: self._inner.mirrored(control, exchanged)))

    def order(self) -> int:
        """Return how often it must be done until every piece is back, with all told apart."""
        return self._inner.order()

    def length(self, metric: str | None = None) -> int | None:
        """Return its length in a metric, or in the first. It is None if no terms spell it."""
        return self._inner.length(self._home.metrics[0] if metric is None else metric)

    def explain(self, metrics: str | Iterable[str] | None = None) -> Explanation:
        """Return its cycles, its order and its lengths in some metrics, or in the default ones."""
        report = run(lambda control: self._inner.explain(control, listed(metrics)))
        return read_report(Explanation, report, self._home)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sequence):
            return NotImplemented
        return self._inner.text() == other._inner.text()

    def __hash__(self) -> int:
        return hash(self._inner.text())

    def __len__(self) -> int:
        return len(self._powers)

    def __iter__(self) -> Iterator[Sequence]:
        return map(self._like, self._powers)

    def __getitem__(self, index: int | slice) -> Sequence:
        if isinstance(index, slice):
            return self._like(self._joined(self._powers[index]))
        return self._like(self._powers[index])

    def __add__(self, other: Sequence | str) -> Sequence:
        if not isinstance(other, Sequence | str):
            return NotImplemented
        return self._like(self._inner.then(self._home.sequence(other)._inner))

    def __radd__(self, other: str) -> Sequence:
        return self._home.sequence(other) + self if isinstance(other, str) else NotImplemented

    def __mul__(self, times: int) -> Sequence:
        once = self if operator.index(times) > 0 else self.inverse()
        if len(self) * abs(times) > _MAX_MOVES:
            raise LimitError(f"a sequence may have at most {_MAX_MOVES:,} moves")
        return self._like(self._joined([once._inner] * abs(times))) if self else self

    __rmul__ = __mul__


@dataclass(frozen=True, repr=False)
class Explanation(Result):
    """What a sequence does.

    `order` is with all pieces told apart, and `visible_order` as the puzzle looks. `position` is
    what the sequence makes of the solved one. A length is None if no terms of its metric spell it.
    """

    cycles: str
    order: int
    visible_order: int
    lengths: dict[str, int | None]
    position: Position
