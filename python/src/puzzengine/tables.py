"""Counts, distance tables and diameters. The fields are those of the command's JSON."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from .moves import Position, Sequence
from .results import Result


@dataclass(frozen=True)
class Law:
    """Something that holds in every position. It divides the count by `factor`, if known."""

    text: str
    modulus: int
    degree: int
    factor: Fraction | None

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, repr=False)
class Count(Result):
    """The size of a puzzle, and its laws.

    group_order: That of the moves' group, with all pieces told apart.
    arrangements: All that can be built by taking the puzzle apart.
    positions: Those that the moves reach. It is None if a search had to count them and stopped
        early, and then `positions_at_least` has those that it found.
    positions_up_to_rotation: None if the puzzle has no rotation, or they take too long to count.
    shapes: What the rules tell apart. None if there is no rule, or they are too many to list.
    formula, prime_factors: The positions as products, unless a search counted them.
    laws_are_complete: Whether every arrangement that obeys the laws is proven to be a position.
    """

    group_order: int
    arrangements: int
    positions: int | None
    positions_at_least: int | None
    positions_up_to_rotation: int | None
    solved_positions: int
    shapes: int | None
    counted_by: Literal["group", "search"]
    formula: str | None
    prime_factors: str | None
    laws: list[Law]
    laws_are_complete: bool


@dataclass(frozen=True)
class Antipode:
    """One of the farthest positions.

    scramble: It leads there from solved, or from `start` if that is another solved position. It is
        None if the puzzle is too large to find one.
    optimal: Whether the scramble is proven to be the inverse of a shortest solution.
    class_number: Symmetric positions of one list share it.
    class_size: How many positions are symmetric to this one. Unless `class_complete`, at least.
    """

    position: Position
    scramble: Sequence | None
    optimal: bool
    class_size: int
    class_complete: bool
    class_number: int
    start: Position | None


@dataclass(frozen=True)
class Table:
    """The positions at each distance from solved, in one metric.

    counts: Those at distance 0, 1, 2 and so on. Each is exact, even if the table is not complete.
    stopped: Why it is not. Then `diameter` and `mean` are None.
    total: The positions that the metric reaches, unless only the search could have counted them.
    reaches_all: Whether those are all of the puzzle's, if that is known.
    classes: If they were asked for, the classes of symmetric positions at each distance.
    mean: The mean distance, to four decimals.
    """

    metric: str
    counts: list[int]
    complete: bool
    stopped: Literal["depth", "size", "memory", "time", "interrupt"] | None
    total: int | None
    reaches_all: bool | None
    classes: list[int] | None
    diameter: int | None
    diameter_at_least: int
    mean: float | None
    symmetries: int
    antipodes: list[Antipode]


@dataclass(frozen=True)
class Hardest:
    """A position that no other is harder than in both metrics, with its distance in each.

    `optimal_in` is the metric in which the scramble is proven shortest, if there is one.
    """

    position: Position
    scramble: Sequence | None
    distances: dict[str, int]
    optimal_in: str | None
    start: Position | None


@dataclass(frozen=True)
class Joint:
    """`counts[i][j]` positions have distance i in the metric `rows` and j in `columns`."""

    rows: str
    columns: str
    counts: list[list[int]]
    hardest: list[Hardest]


@dataclass(frozen=True, repr=False)
class Analysis(Count):
    """All of a count, and a table for each metric.

    `joint` is for the first two metrics that reach the same positions, if both ran to the end.
    """

    tables: list[Table]
    joint: Joint | None


@dataclass(frozen=True)
class Share:
    """An estimate of the share of positions at one depth, with its 95% interval."""

    depth: int
    share: float
    low: float
    high: float


@dataclass(frozen=True)
class Sample:
    """An estimate of one metric's table. `counts` has the drawn positions at each distance."""

    metric: str
    size: int
    total: int
    counts: list[int]
    distribution: list[Share]
    mean: float
    mean_standard_error: float | None
    diameter_at_least: int


@dataclass(frozen=True, repr=False)
class Samples(Count):
    """All of a count, and an estimate for each metric."""

    samples: list[Sample]


@dataclass(frozen=True, repr=False)
class Diameter(Result):
    """Proven bounds on the greatest distance. Once they have met, `diameter` has it.

    Until then `stopped` says why not, and `farthest` has positions at the lower bound.
    """

    metric: str
    total: int | None
    diameter: int | None
    lower_bound: int
    upper_bound: int | None
    stopped: str | None
    antipodes: list[Antipode]
    farthest: list[Antipode]


@dataclass(frozen=True, repr=False)
class DiameterCheck(Result):
    """Whether the record of a proof has every coset and no fault."""

    holds: bool
    faults: list[str]
    diameter: int | None


@dataclass(frozen=True, repr=False)
class Plan(Result):
    """The way that some work would take, with estimates of its memory and time."""
