"""A puzzle, and all that can be asked of it."""

from __future__ import annotations

import json
import secrets
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Literal, Self, TypeVar, Unpack

from . import _native
from .errors import Diagnostic, InputError, warn
from .limits import Limits, run
from .methods import Algs, Cases, Method
from .moves import Position, Sequence, listed
from .options import PositionLike, Proof, Search, Solving, split
from .results import Document, FilePath, Page, read_report
from .solving import Answer, Scramble, Scrambler, Solver
from .tables import Analysis, Count, Diameter, DiameterCheck, Plan, Samples

T = TypeVar("T")
Form = Literal["any", "scramble", "cycles", "position"]
Names = str | Iterable[str] | None

# The seconds past its time that a page has to find a first solution, as in the command.
_FIRST_SOLUTION = 30.0


class Puzzle:
    """A checked definition. `load`, `parse` and `from_permutations` make one, and it never changes.

    Each method with `**limits` takes the keyword arguments of `Limits`.
    """

    def __init__(
        self, read: Callable[[], _native.Puzzle], colors: dict[Hashable, int] | None = None
    ) -> None:
        if not callable(read):
            raise TypeError("make a puzzle with `load`, `parse` or `from_permutations`")
        self._read, self._colors = read, colors or {}

    @cached_property
    def _inner(self) -> _native.Puzzle:
        return self._read()

    def _checked(self, inner: _native.Puzzle | None = None) -> Self:
        self._inner = inner or self._inner
        for text, _ in self._inner.warnings():
            warn(text)
        return self

    def _derived(self, read: Callable[[], _native.Puzzle]) -> Puzzle:
        derived = Puzzle(read, self._colors)
        derived._inner = read()
        return derived

    def _result(
        self,
        shape: type[T],
        start: Callable[[_native.Control, Mapping[str, object]], _native.Job[_native.Report]],
        given: Mapping[str, object],
        limits: Limits,
    ) -> T:
        report = run(lambda control: start(control, given), limits)
        return read_report(shape, report, self)

    def __reduce__(self) -> tuple[Any, ...]:
        return Puzzle, (self._read, self._colors)

    def __deepcopy__(self, _: object) -> Self:
        return self

    def __repr__(self) -> str:
        return f"<Puzzle {self.title!r}>"

    def _repr_svg_(self) -> str:
        return self.solved()._repr_svg_()

    @property
    def title(self) -> str:
        """The title from the definition, or else its file's stem."""
        return self._inner.title()

    @property
    def parameters(self) -> dict[str, float]:
        """The values that chose this member of a family."""
        return dict(self._inner.parameters())

    @property
    def orbits(self) -> list[str]:
        """The names of the sorts of piece."""
        return self._inner.orbits()

    @property
    def slots(self) -> list[str]:
        """The names of the places where pieces sit."""
        return self._inner.slots()

    @property
    def moves(self) -> list[str]:
        """The names of the moves that searches use."""
        return self._inner.moves()

    @property
    def rotations(self) -> list[str]:
        """The names that turn the whole puzzle."""
        return self._inner.rotations()

    @property
    def metrics(self) -> list[str]:
        """The names of the ways to count moves. The default ones come first."""
        return self._inner.metrics()

    @property
    def has_rules(self) -> bool:
        """Whether a move can be blocked."""
        return self._inner.has_rules()

    @property
    def warnings(self) -> list[Diagnostic]:
        """What is valid in the definition, but probably not what was meant."""
        return [Diagnostic(**json.loads(fields)) for _, fields in self._inner.warnings()]

    @property
    def files(self) -> list[Path]:
        """Every file that was read for it."""
        return self._inner.files()

    def with_moves(self, moves: str | Iterable[Sequence | str]) -> Puzzle:
        """Return the puzzle with only these moves, such as "U R2". Scrambles may still use all."""
        if not isinstance(moves, str):
            terms = map(self.sequence, moves)
            moves = " ".join(f"({term})" if len(term) > 1 else str(term) for term in terms)
        return self._derived(partial(_with_moves, self, moves))

    def part(self, goal: str) -> Puzzle:
        """Return a part as a puzzle of its own. The goal is as in a stage: "solve { DF DR }"."""
        return self._derived(partial(_part, self, goal))

    def aimed_at(self, pattern: FilePath) -> tuple[Puzzle, Position | None]:
        """Read a KPuzzle pattern's file, and return the puzzle and the `target` to solve with."""
        inner, target = run(lambda control: self._inner.aimed_at(control, pattern))
        puzzle = Puzzle(partial(_aimed, self, Path(pattern).absolute()))._checked(inner)
        return puzzle, target and Position._with(puzzle, target)

    def solved(self) -> Position:
        """Return the first solved position."""
        return Position._with(self, self._inner.solved())

    def position(self, given: PositionLike, *, form: Form = "any") -> Position:
        """Read a position.

        A text may be a scramble such as "R U'", cycles such as "(a+1) (b c)", what `str` gives for
        a position, or facelets. `form` says which, where brackets could be read in two ways. A
        puzzle from permutations also takes its goal's entries in another order.
        """
        if isinstance(given, Position):
            return given
        if isinstance(given, Scramble):
            return given.position
        if isinstance(given, Sequence):
            return self.solved().apply(given)
        if isinstance(given, str):
            return Position._with(self, self._inner.position(given, form))
        entries = plain_list(given)
        for entry in entries if self._colors else []:
            if entry not in self._colors:
                raise InputError(f"the goal has no entry {entry!r}")
        numbers = [self._colors.get(entry, 0) for entry in entries]
        return Position._with(self, self._inner.position_of_list(numbers))

    def sequence(self, moves: Sequence | str) -> Sequence:
        """Read a sequence such as "R U' [R, U]2"."""
        if isinstance(moves, Sequence):
            return moves
        return Sequence._with(self, self._inner.sequence(moves))

    def terms(self, metric: str | None = None) -> list[Sequence]:
        """Return the sequences that a metric, or the first, counts as one step."""
        return [Sequence._with(self, term) for term in self._inner.terms(metric)]

    def count(self, *, brief: bool = False, **limits: Unpack[Limits]) -> Count:
        """Count the positions and derive the laws.

        That takes a search only if rules tell apart millions of shapes. A `brief` one stops at
        250,000 positions.
        """
        report, hint = run(lambda control: self._inner.count(control, brief), limits)
        warn(hint)
        return read_report(Count, report, self)

    def analyze(self, metrics: Names = None, **search: Unpack[Search]) -> Analysis:
        """Count, and find how many positions lie at each distance, in some metrics or the default.

        A search that reaches a limit gives the levels that it finished, and its table says so.
        `Search` has the keyword arguments.
        """
        given, limits = split(Search, search, metrics=listed(metrics))
        report, hint = run(lambda control: self._inner.analyze(control, given), limits)
        warn(hint)
        return read_report(Analysis, report, self)

    def plan(
        self, metrics: Names = None, *, ranks: int | None = None, **search: Unpack[Search]
    ) -> Plan:
        """Return the engine, memory and time that `analyze` would take, here or on MPI `ranks`."""
        given, limits = split(Search, search, metrics=listed(metrics))
        return self._result(Plan, self._inner.plan, {**given, "ranks": ranks}, limits)

    def sample(
        self,
        size: int,
        metrics: Names = None,
        *,
        seed: int = 0,
        cache: bool | FilePath = True,
        **limits: Unpack[Limits],
    ) -> Samples:
        """Estimate tables that are too large, by solving so many random positions optimally."""
        given = {"size": size, "metrics": listed(metrics), "seed": seed, "cache": cache}
        return self._result(Samples, self._inner.sample, given, limits)

    def diameter(self, metric: str | None = None, **proof: Unpack[Proof]) -> Diameter:
        """Prove the greatest distance from solved, by cosets where no table fits.

        A proof that is stopped gives its bounds so far. `Proof` has the keyword arguments.
        """
        return self._result(Diameter, self._inner.diameter, *split(Proof, proof, metric=metric))

    def plan_diameter(self, metric: str | None = None, **proof: Unpack[Proof]) -> Plan:
        """Return the way that `diameter` would take, and its time."""
        return self._result(Plan, self._inner.plan_diameter, *split(Proof, proof, metric=metric))

    def check_diameter(
        self, metric: str | None = None, *, sample: int = 3, seed: int = 0, **proof: Unpack[Proof]
    ) -> DiameterCheck:
        """Check the record in the `checkpoint`, and cover a `sample` of its cosets again."""
        given, limits = split(Proof, proof, metric=metric)
        given |= {"sample": sample, "seed": seed}
        return self._result(DiameterCheck, self._inner.check_diameter, given, limits)

    def solver(self, **solving: Unpack[Solving]) -> Solver:
        """Return a solver for many positions. `Solving` has the keyword arguments."""
        given, limits = split(Solving, solving)
        target = solving.get("target")
        given["target"] = None if target is None else self.position(target)._inner
        return Solver(self, given, limits)

    def solve(self, position: PositionLike, **solving: Unpack[Solving]) -> Answer:
        """Solve one position. The solution is a shortest one, unless the puzzle is too large.

        The answer says which. `Solving` has the keyword arguments.
        """
        return self.solver(**solving).solve(position)

    def scrambler(
        self,
        *,
        seed: int | None = None,
        metric: str | None = None,
        min_distance: int = 0,
        only: str | None = None,
        **limits: Unpack[Limits],
    ) -> Scrambler:
        """Return a source of uniformly random positions. The limits hold for each draw.

        seed: The same one draws the same positions. By default a new one.
        min_distance: The least length of a solution of each position.
        only: The only slots that may change, such as "edges except UF".
        """
        given: dict[str, object] = {"metric": metric, "min_distance": min_distance, "only": only}
        return Scrambler(self, secrets.randbits(32) if seed is None else seed, given, limits)

    def algs(
        self,
        *,
        metric: str | None = None,
        max_pieces: int | None = None,
        within: str | None = None,
        max_depth: int | None = None,
        **limits: Unpack[Limits],
    ) -> Algs:
        """Find a sequence for each effect on few pieces.

        max_pieces: By default 3, or else the fewest that any effect has.
        within: The only slots that may change, such as "c1..c4 edges except e1".
        """
        given = {
            "metric": metric,
            "max_pieces": max_pieces,
            "within": within,
            "max_depth": max_depth,
        }
        return self._result(Algs, self._inner.algs, given, limits)

    def method(
        self,
        *,
        metric: str | None = None,
        propose: bool = False,
        for_people: bool = False,
        **limits: Unpack[Limits],
    ) -> Method:
        """Check the definition's method, or `propose` one. One `for_people` has few sequences."""
        given = {"metric": metric, "propose": propose, "for_people": for_people}
        return self._result(Method, self._inner.method, given, limits)

    def cases(
        self,
        stage: int = 1,
        *,
        adjust: str | None = None,
        solutions: int = 1,
        metric: str | None = None,
        max_depth: int | None = None,
        optimal: bool = False,
        cache: bool | FilePath = True,
        **limits: Unpack[Limits],
    ) -> Cases:
        """List the cases of a stage, which counts from 1, each with so many `solutions`.

        adjust: Moves that are free before and after an algorithm, such as "U".
        optimal: Whether to search for the shortest algorithms however long that takes.
        """
        given = {
            "stage": stage,
            "adjust": adjust,
            "solutions": solutions,
            "metric": metric,
            "max_depth": max_depth,
            "optimal": optimal,
            "cache": cache,
        }
        return self._result(Cases, self._inner.cases, given, limits)

    def page(
        self,
        start: PositionLike | None = None,
        *,
        metrics: Names = None,
        optimal: bool = False,
        cache: bool | FilePath = True,
        **limits: Unpack[Limits],
    ) -> Page:
        """Return a web page that plays the puzzle, and steps through a solution of `start`."""
        position = None if start is None else self.position(start)._inner
        given = {"start": position, "metrics": listed(metrics), "optimal": optimal, "cache": cache}
        return Page(
            run(lambda control: self._inner.page(control, given), limits, grace=_FIRST_SOLUTION)
        )

    def publish(
        self,
        format: Literal["html", "markdown"] = "html",
        *,
        metrics: Names = None,
        max_depth: int | None = None,
        antipodes: int = 6,
        sample: int | None = None,
        cache: bool | FilePath = True,
        **limits: Unpack[Limits],
    ) -> Document:
        """Return the puzzle's whole page: its count, its tables, a method and the game.

        Where a table is not complete, a `sample` of so many positions gives an estimate.
        """
        given = {
            "format": format,
            "metrics": listed(metrics),
            "max_depth": max_depth,
            "antipodes": antipodes,
            "sample": sample,
            "cache": cache,
        }
        text = run(lambda control: self._inner.publish(control, given), limits)
        return Page(text) if format == "html" else Document(text)

    def export(self, format: Literal["puz", "tws", "kpuzzle", "gap"] = "puz") -> Document:
        """Return the definition in another format. Each thing that is lost gives a warning."""
        text, losses = run(lambda control: self._inner.export(control, format))
        for loss in losses:
            warn(loss)
        return Document(text)

    def graph(
        self,
        format: Literal["graphml", "dot"] = "graphml",
        *,
        metric: str | None = None,
        max_depth: int | None = None,
        **limits: Unpack[Limits],
    ) -> Document:
        """Return the graph of up to 200,000 positions. `networkx.parse_graphml` reads it."""
        given = {"format": format, "metric": metric, "max_depth": max_depth}
        return Document(run(lambda control: self._inner.graph(control, given), limits))


def plain_list(items: Iterable[Any]) -> list[Any]:
    """Return a new list. The entries of a tensor become numbers, which are equal by their value."""
    return list(items.tolist() if hasattr(items, "tolist") else items)


def derive(puzzle: Puzzle, moves: str | None, goal: str | None) -> Puzzle:
    """Return `puzzle.with_moves(moves).part(goal)`, to be read only when it is used."""
    puzzle = puzzle if moves is None else Puzzle(partial(_with_moves, puzzle, moves))
    return puzzle if goal is None else Puzzle(partial(_part, puzzle, goal))


def _with_moves(puzzle: Puzzle, moves: str) -> _native.Puzzle:
    return run(lambda control: puzzle._inner.with_moves(control, moves))


def _part(puzzle: Puzzle, goal: str) -> _native.Puzzle:
    return run(lambda control: puzzle._inner.part(control, goal))


def _aimed(puzzle: Puzzle, pattern: FilePath) -> _native.Puzzle:
    return run(lambda control: puzzle._inner.aimed_at(control, pattern))[0]
