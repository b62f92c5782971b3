"""Solving positions, and drawing random ones."""

from __future__ import annotations

import json
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from . import _native
from .errors import Error, InputError, NoSolutionError, from_json, reworded
from .limits import Limits, control_for, run, seconds, untimed
from .moves import Position, Sequence
from .results import FilePath, Report, Result, read

if TYPE_CHECKING:
    from .options import PositionLike
    from .puzzles import Form, Puzzle

T = TypeVar("T")


@dataclass(frozen=True)
class StageSolution:
    """What a method does in one stage."""

    title: str
    sequence: Sequence
    length: int


class Answer(Result):
    """Solutions, or why none is given. It is true if it has one. Each has been replayed."""

    def __init__(self, puzzle: Puzzle, first: str | None, batch: _native.Answers, nth: int) -> None:
        self._puzzle, self._first, self._batch, self._nth = puzzle, first, batch, nth

    def __getstate__(self) -> dict[str, object]:
        return {"_puzzle": self._puzzle, "_first": self._first, "_report": self._report}

    # A batch may have millions, so each is read only when it is asked about.
    @cached_property
    def _report(self) -> Report:  # type: ignore[override]
        return self._batch.report(self._nth)

    @cached_property
    def _fields(self) -> dict[str, Any]:
        fields: dict[str, Any] = json.loads(self._report.json)
        return fields

    @property
    def solutions(self) -> list[Sequence]:
        """The solutions, the shortest first. It is empty if there is none."""
        return [Sequence._written(self._puzzle, it) for it in self._fields.get("solutions", [])]

    @property
    def solution(self) -> Sequence:
        """The first solution. If there is none, this raises `NoSolutionError` with the reason."""
        if self._first is None:
            raise NoSolutionError(reworded(str(self)))
        return Sequence._written(self._puzzle, self._first)

    @property
    def length(self) -> int | None:
        """The length of the first solution, in the metric."""
        return self._fields.get("length")

    @property
    def lengths(self) -> list[int]:
        """The length of each solution."""
        return self._fields.get("lengths") or [self._fields["length"] for _ in self.solutions]

    @property
    def optimal(self) -> bool:
        """Whether the first solution is proven shortest."""
        return bool(self._fields.get("optimal"))

    @property
    def complete(self) -> bool | None:
        """Where several solutions were asked for, whether none is missing."""
        return self._fields.get("complete")

    @property
    def solvable(self) -> bool | None:
        """Whether any sequence solves the position. It is None if that is not known."""
        return self._fields.get("solvable")

    @property
    def reason(self) -> str | None:
        """Why it cannot be solved, or why the method gets stuck."""
        return self._fields.get("reason")

    @property
    def searched_depth(self) -> int | None:
        """Where no solution was found: none has this length or less."""
        return self._fields.get("searched_depth")

    @property
    def stopped(self) -> Literal["time", "interrupt"] | None:
        """What ended the search before it had a solution."""
        if self._fields.get("interrupted"):
            return "interrupt"
        return "time" if self._fields.get("out_of_time") else None

    @property
    def stages(self) -> list[StageSolution]:
        """For a solution by a method, its part in each stage."""
        return [read(StageSolution, it, self._puzzle) for it in self._fields.get("stages", [])]

    def __bool__(self) -> bool:
        return self._first is not None


@dataclass(frozen=True)
class Line:
    """What became of the position that begins at one `line` of a file: an answer or an error."""

    line: int
    name: str | None
    answer: Answer | None
    error: Error | None


class Solver:
    """Solves positions of one puzzle, and keeps its tables. `Puzzle.solver` makes one.

    Threads that share it take turns.
    """

    def __init__(self, puzzle: Puzzle, given: dict[str, object], limits: Limits) -> None:
        self.puzzle = puzzle
        self._limits, self._turn = untimed(limits), threading.RLock()
        self._control = control_for(self._limits)
        given = {**given, "time": seconds(limits)}
        self._inner = self._run(lambda control: _native.Solver.start(puzzle._inner, control, given))

    def _run(self, start: Callable[[_native.Control], _native.Job[T]]) -> T:
        with self._turn:
            if self._control.is_cancelled():
                self._control = control_for(self._limits)
            return run(start, self._limits, self._control)

    def solve(self, position: PositionLike) -> Answer:
        """Return the answer for anything that `Puzzle.position` takes."""
        return self.solve_all([position])[0]

    def solve_all(self, positions: Iterable[PositionLike]) -> list[Answer]:
        """Return an answer for each position. That is much quicker than one at a time."""
        if isinstance(positions, str | Sequence):
            raise TypeError("give a list of positions, or give one to `solve`")
        puzzle = self.puzzle
        asked = [it if isinstance(it, str) else puzzle.position(it)._inner for it in positions]
        return self._answers(self._run(lambda control: self._inner.solve(control, asked)))

    def solve_file(self, path: FilePath, *, form: Form = "any") -> list[Line]:
        """Solve a file with a position on each line, a scramble file or a KPuzzle pattern.

        If `stop` is set meanwhile, the list ends early.
        """
        lines, batch = self._run(lambda control: self._inner.solve_file(control, path, form))
        answers = iter(self._answers(batch))
        return [
            Line(line, name, None, from_json(error))
            if error
            else Line(line, name, next(answers), None)
            for line, name, error in lines
        ]

    def _answers(self, batch: _native.Answers) -> list[Answer]:
        firsts = enumerate(batch.first_solutions())
        return [Answer(self.puzzle, first, batch, nth) for nth, first in firsts]

    def __repr__(self) -> str:
        return f"<Solver of {self.puzzle.title!r}>"


@dataclass(frozen=True)
class Scramble:
    """A uniformly random position, and a short sequence that makes it. `str` gives the sequence."""

    position: Position
    sequence: Sequence

    def __str__(self) -> str:
        return str(self.sequence)

    def _repr_svg_(self) -> str:
        return self.position._repr_svg_()


class Scrambler:
    """An endless iterator of scrambles. `Puzzle.scrambler` makes one, and its `seed` repeats it."""

    def __init__(self, puzzle: Puzzle, seed: int, given: dict[str, object], limits: Limits) -> None:
        self.puzzle, self.seed = puzzle, seed
        self._limits, self._turn = limits, threading.RLock()
        given = {**given, "seed": seed}
        self._inner = run(lambda it: _native.Scrambler.start(puzzle._inner, it, given), limits)

    def draw(self, count: int) -> list[Scramble]:
        """Return so many further scrambles. They do not depend on how many are drawn at a time."""
        if count < 0:
            raise InputError("`count` is negative")
        with self._turn:
            drawn = run(lambda control: self._inner.draw(control, count), self._limits)
        return [
            Scramble(
                Position._written(self.puzzle, it["position"]),
                Sequence._written(self.puzzle, it["scramble"]),
            )
            for it in map(json.loads, drawn)
        ]

    def __iter__(self) -> Scrambler:
        return self

    def __next__(self) -> Scramble:
        return self.draw(1)[0]

    def __repr__(self) -> str:
        return f"<Scrambler of {self.puzzle.title!r}, seed {self.seed}>"
