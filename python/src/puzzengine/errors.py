"""The exceptions and the warning."""

import json
import re
import sys
import warnings
from dataclasses import dataclass
from types import FrameType
from typing import Any, Literal


@dataclass(frozen=True)
class Diagnostic:
    """What is wrong at one place in a text. Lines and columns count from 1."""

    severity: Literal["error", "warning"]
    file: str
    line: int
    column: int
    message: str
    hint: str | None


class Error(Exception):
    """Why there is no answer. `diagnostics` has the places, if a text is at fault."""

    diagnostics: tuple[Diagnostic, ...] = ()


class InputError(Error, ValueError):
    """A text has errors, or what is asked makes no sense."""


class MemoryLimitError(Error, MemoryError):
    """The work needs more memory than it may have."""


class TimeLimitError(Error, TimeoutError):
    """The time is up, and the work has nothing to show."""


class CancelledError(Error):
    """The event `stop` was set, and the work has nothing to show."""


class StorageError(Error, OSError):
    """A file could not be written or read back."""


class LimitError(Error):
    """The puzzle or the answer is past a fixed limit."""


class FaultError(Error):
    """A result has failed puzzengine's own check."""


class NoSolutionError(Error):
    """A solution was taken from an answer that has none."""


class PuzzleWarning(UserWarning):
    """Something is valid, but may not be what was meant."""


_KINDS: dict[str, type[Error]] = {
    "input": InputError,
    "memory": MemoryLimitError,
    "time": TimeLimitError,
    "cancelled": CancelledError,
    "storage": StorageError,
    "limit": LimitError,
    "fault": FaultError,
}

# The argument for each flag that the library's messages name.
_ALIKE = """adjust checkpoint cosets engine form goal max-depth memory metric min-distance moves
    only optimal scratch time view within"""
_ARGUMENTS = {
    **{flag: flag.replace("-", "_") for flag in _ALIKE.split()},
    "method": "by_method",
    "mirror": "exchanged",
    "to": "target",
}
_FLAG = re.compile(r"`--([a-z-]+)(?:[ =]\"?([^`\"]*)\"?)?`|^--([a-z]+)(?=:)", re.MULTILINE)


def _as_argument(match: re.Match[str]) -> str:
    flag, value, source = match.groups()
    if source:
        return _ARGUMENTS.get(source, source)
    if flag == "set":
        return f"`{value}`" if value else "`name=value`"
    if flag not in _ARGUMENTS:
        return match[0]
    if value:
        value = "=" + (value if value.isdigit() or value == "N" else f'"{value}"')
    return f"`{_ARGUMENTS[flag]}{value or ''}`"


def reworded(message: str) -> str:
    """Return a message of the library's with arguments in place of the command's flags."""
    return _FLAG.sub(_as_argument, message)


def from_json(text: str) -> Error:
    """Return the exception for the command's JSON of an error."""
    return from_fields(json.loads(text))


def from_fields(fields: dict[str, Any]) -> Error:
    """Return the exception for that JSON, once it is read."""
    error = _KINDS.get(fields["kind"], Error)(reworded(fields["message"]))
    error.diagnostics = tuple(Diagnostic(**each) for each in fields["diagnostics"])
    return error


def warn(message: str | None) -> None:
    """Give a `PuzzleWarning` at the line that called the package, if there is a message."""
    if not message:
        return
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(reworded(message), PuzzleWarning, stacklevel=level)
