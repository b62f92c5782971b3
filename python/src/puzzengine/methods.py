"""Algorithms, methods and cases. The fields are those of the command's JSON."""

import base64
import html
from collections.abc import Iterator
from dataclasses import dataclass, field

from .moves import Position, Sequence
from .results import Picture, Result, in_notebook


@dataclass(frozen=True)
class Alg:
    """A sequence whose `effect`, written as cycles, is on few `pieces`.

    `optimal` says whether it is proven shortest. Symmetric ones share their `group`.
    """

    effect: str
    sequence: Sequence
    length: int
    optimal: bool
    pieces: int
    group: int


@dataclass(frozen=True, repr=False)
class Algs(Result):
    """An `Alg` for each effect on up to `max_pieces`, the shortest first. One can iterate over it.

    `missing` has the effects that exist but have no sequence here.
    """

    metric: str
    max_pieces: int
    complete: bool
    algs: list[Alg]
    missing: list[str]

    def __iter__(self) -> Iterator[Alg]:
        return iter(self.algs)

    def __len__(self) -> int:
        return len(self.algs)


@dataclass(frozen=True)
class StageTable:
    """The lengths that a stage takes. Unless they are `exact`, shorter ones may exist."""

    exact: bool
    worst_case: int
    mean: float


@dataclass(frozen=True)
class Stage:
    """One stage of a method. What is None could not be decided, or does not apply."""

    title: str
    always_possible: bool | None
    impossible_position: Position | None
    cases: int | None
    table: StageTable | None


@dataclass(frozen=True, repr=False)
class Method(Result):
    """A method's stages, and whether it `works` for every position, if that could be decided.

    `statements` has a proposed method, as text to add to the definition.
    """

    metric: str
    proposed: bool
    works: bool | None
    worst_case: int | None
    stages: list[Stage]
    statements: str | None


@dataclass(frozen=True)
class Case:
    """What a stage may meet, with its algorithms by rising length.

    Their adjusting moves are in brackets, and do not count in `lengths`. `optimal` says whether
    they are proven shortest. It stands for `count` cases that adjusting moves join.
    """

    position: Position
    solutions: list[Sequence]
    lengths: list[int]
    optimal: bool
    count: int
    picture: Picture = field(repr=False)


@dataclass(frozen=True, repr=False)
class Cases(Result):
    """Each `Case` of a stage, but for the finished one. One can iterate over it."""

    stage: int
    title: str
    metric: str
    total: int
    cases: list[Case]

    def __iter__(self) -> Iterator[Case]:
        return iter(self.cases)

    def __len__(self) -> int:
        return len(self.cases)

    def _repr_html_(self) -> str:
        caption = f"<caption>{html.escape(self.title)}</caption>"
        return in_notebook(f"<table>{caption}{''.join(map(_row, self.cases))}</table>")


def _row(case: Case) -> str:
    source = "data:image/svg+xml;base64," + base64.b64encode(case.picture.encode()).decode()
    picture = f'<img src="{source}" width="140" alt="{html.escape(str(case.position))}">'
    lines = [f"<code>{html.escape(str(each))}</code>" for each in case.solutions] or ["None found"]
    lines += [] if case.optimal or not case.solutions else ["not proven shortest"]
    return f'<tr><td>{picture}</td><td style="text-align: left">{"<br>".join(lines)}</td></tr>'
