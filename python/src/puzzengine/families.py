"""Several members of a family at once."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, Generic, Self, SupportsFloat, TypeVar, Unpack

from . import _native
from .errors import Error, InputError, from_fields
from .limits import Limits, run, seconds, untimed
from .moves import listed
from .options import Search, split
from .puzzles import Names, Puzzle, derive
from .reading import Values, from_anywhere, number, read_file, read_text
from .results import FilePath, Report, Result, read
from .tables import Analysis, Count

Found = TypeVar("Found", bound=Count)
Setting = SupportsFloat | Iterable[SupportsFloat] | str
_Reports = tuple[_native.Report, list[_native.Report]]

# A family has at most so many members, so a longer range need not be listed to be refused.
_MAX_MEMBERS = 1000


@dataclass(frozen=True)
class Member(Generic[Found]):
    """One member of a family, with what was `found` for it, or else the `error`."""

    parameters: dict[str, float]
    found: Found | None
    error: Error | None


class Comparison(Result, Generic[Found]):
    """A family's `members` side by side. One can iterate over it.

    `changes` has the parameters at which a range of depths or radii gives another puzzle. If
    `stop` was set, the later members are missing.
    """

    def __init__(
        self, report: Report, members: list[Member[Found]], changes: list[dict[str, float]]
    ) -> None:
        self._report, self.members, self.changes = report, members, changes

    def __iter__(self) -> Iterator[Member[Found]]:
        return iter(self.members)

    def __len__(self) -> int:
        return len(self.members)


class Family:
    """The members of a family that some settings choose. Iterating over it gives their puzzles.

    A setting is a number, several such as `range(4, 9)`, or a text such as "0.3..0.5". A range of
    a decimal parameter is searched for the values at which the puzzle changes.
    """

    def __init__(self, name_or_path: FilePath, /, **settings: Setting) -> None:
        path = from_anywhere(name_or_path)
        self._read: Callable[[Values], _native.Puzzle] = partial(read_file, path)
        self._inner = _native.Family(path, None, _settings(settings))

    @classmethod
    def parse(cls, text: str, /, **settings: Setting) -> Self:
        """Return the family that the text of a `.puz` file defines."""
        family = cls("")
        family._read = partial(read_text, text)
        family._inner = _native.Family("", text, _settings(settings))
        return family

    def __iter__(self) -> Iterator[Puzzle]:
        for values in map(json.loads, run(self._inner.members)):
            yield self._member(dict(values))._checked()

    def count(
        self, *, moves: str | None = None, brief: bool = False, **limits: Unpack[Limits]
    ) -> Comparison[Count]:
        """Count each member, perhaps with only some `moves`. `time` is for each search."""
        return self._compare(Count, self._inner.count, {"moves": moves, "brief": brief}, limits)

    def analyze(
        self,
        metrics: Names = None,
        *,
        moves: str | None = None,
        goal: str | None = None,
        **search: Unpack[Search],
    ) -> Comparison[Analysis]:
        """Analyze each member, or the part of it that a `goal` names. `time` is for each member."""
        given, limits = split(Search, search, metrics=listed(metrics), moves=moves, goal=goal)
        return self._compare(Analysis, self._inner.analyze, given, limits)

    def _member(self, parameters: dict[str, float]) -> Puzzle:
        return Puzzle(partial(self._read, list(parameters.items())))

    def _compare(
        self,
        shape: type[Found],
        start: Callable[[_native.Control, dict[str, object]], _native.Job[_Reports]],
        given: dict[str, Any],
        limits: Limits,
    ) -> Comparison[Found]:
        given["time"] = seconds(limits)
        report, parts = run(lambda control: start(control, given), untimed(limits))
        fields = json.loads(report.json)

        def member(found: dict[str, Any], own: Report | None) -> Member[Found]:
            parameters = found["parameters"]
            if "error" in found:
                return Member(parameters, None, from_fields(found["error"]))
            puzzle = derive(self._member(parameters), given["moves"], given.get("goal"))
            return Member(parameters, read(shape, found, puzzle, own), None)

        own = iter(parts)
        members = [member(it, None if "error" in it else next(own)) for it in fields["members"]]
        return Comparison(report, members, [it["parameters"] for it in fields.get("changes", [])])


def _settings(settings: dict[str, Setting]) -> list[tuple[str, str | list[float]]]:
    def values(name: str, setting: Setting) -> str | list[float]:
        if isinstance(setting, str):
            return setting
        several = setting if isinstance(setting, Iterable) else [setting]
        found = [number(name, value) for value in islice(several, _MAX_MEMBERS + 1)]
        if not found:
            raise InputError(f"`{name}` has no value")
        return found

    return [(name, values(name, setting)) for name, setting in settings.items()]
