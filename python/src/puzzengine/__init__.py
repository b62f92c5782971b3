"""Counts, explains, searches, solves and draws twisty puzzles and permutation groups.

`load`, `parse` and `from_permutations` give a `Puzzle`, whose methods do the rest.

>>> import puzzengine
>>> floppy = puzzengine.load("floppy")
>>> floppy.analyze().tables[0].counts
[1, 4, 10, 24, 53, 64, 31, 4, 1]
>>> print(floppy.solve("R F L").solution)
L F R
"""

from . import _native
from .errors import (
    CancelledError,
    Diagnostic,
    Error,
    FaultError,
    InputError,
    LimitError,
    MemoryLimitError,
    NoSolutionError,
    PuzzleWarning,
    StorageError,
    TimeLimitError,
)
from .families import Comparison, Family, Member
from .files import CachedTables, built_in, cached_tables, clear_cache, starter, tidy
from .limits import Limits, Progress
from .methods import Alg, Algs, Case, Cases, Method, Stage, StageTable
from .moves import Explanation, Piece, Position, Sequence
from .options import Proof, Search, Solving
from .puzzles import Puzzle
from .reading import from_permutations, load, parse
from .results import Document, Page, Picture, Result
from .solving import Answer, Line, Scramble, Scrambler, Solver, StageSolution
from .tables import (
    Analysis,
    Antipode,
    Count,
    Diameter,
    DiameterCheck,
    Hardest,
    Joint,
    Law,
    Plan,
    Sample,
    Samples,
    Share,
    Table,
)

__version__ = _native.VERSION

__all__ = [
    "Alg",
    "Algs",
    "Analysis",
    "Answer",
    "Antipode",
    "CachedTables",
    "CancelledError",
    "Case",
    "Cases",
    "Comparison",
    "Count",
    "Diagnostic",
    "Diameter",
    "DiameterCheck",
    "Document",
    "Error",
    "Explanation",
    "Family",
    "FaultError",
    "Hardest",
    "InputError",
    "Joint",
    "Law",
    "LimitError",
    "Limits",
    "Line",
    "Member",
    "MemoryLimitError",
    "Method",
    "NoSolutionError",
    "Page",
    "Picture",
    "Piece",
    "Plan",
    "Position",
    "Progress",
    "Proof",
    "Puzzle",
    "PuzzleWarning",
    "Result",
    "Sample",
    "Samples",
    "Scramble",
    "Scrambler",
    "Search",
    "Sequence",
    "Share",
    "Solver",
    "Solving",
    "Stage",
    "StageSolution",
    "StageTable",
    "StorageError",
    "Table",
    "TimeLimitError",
    "built_in",
    "cached_tables",
    "clear_cache",
    "from_permutations",
    "load",
    "parse",
    "starter",
    "tidy",
]
