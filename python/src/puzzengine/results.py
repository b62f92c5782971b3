"""What all results share: their reports, their looks in a notebook, and reading them from JSON."""

import copyreg
import dataclasses
import html
import json
import os
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import cache
from pathlib import Path
from types import UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints
from xml.etree import ElementTree

from . import _native
from .errors import InputError

T = TypeVar("T")
Format = Literal["text", "json", "csv", "markdown", "html"]
FilePath = str | os.PathLike[str]

_MAX_SHOWN_PIXELS = 480


@dataclasses.dataclass(frozen=True)
class Written:
    """A report whose formats are all written out, as a pickle holds it."""

    texts: dict[str, str]
    shown: str | None

    @property
    def json(self) -> str:
        """The report for programs."""
        return self.texts["json"]

    def write(self, format: str) -> str:
        """Return the report in one format."""
        if format not in self.texts:
            raise InputError(f'`format` cannot be "{format}" here; choose from {list(self.texts)}')
        return self.texts[format]

    def markup(self) -> str | None:
        """Return the HTML for a notebook, unless it is only text."""
        return self.shown


Report = _native.Report | Written


def _written_out(report: _native.Report) -> Any:
    return Written, ({format: report.write(format) for format in report.formats}, report.markup())


copyreg.pickle(_native.Report, _written_out)


class Result:
    """Something that the command prints too. `str` gives the command's text."""

    _report: Report

    def report(self, format: Format = "text") -> str:
        """Return all that the command says, as with `--format`."""
        return self._report.write(format)

    def __str__(self) -> str:
        return self.report()

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str | None:
        markup = self._report.markup()
        return markup and in_notebook(markup)


def in_notebook(markup: str) -> str:
    """Return `markup` such that a notebook takes no `$` in it for mathematics."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{markup}</div>'


class Document(str):
    """The text of a file."""

    __slots__ = ()

    def save(self, path: FilePath) -> None:
        """Write it to `path`, in UTF-8."""
        Path(path).write_text(self, encoding="utf-8", newline="")


class Picture(Document):
    """An SVG picture, which a notebook shows."""

    __slots__ = ()

    def _repr_svg_(self) -> str:
        # Notebooks show an SVG at its own size, which may fill the screen.
        picture = ElementTree.fromstring(self)
        sides = {side: float(picture.attrib[side]) for side in ("width", "height")}
        scale = min(1, _MAX_SHOWN_PIXELS / max(sides.values()))
        shown = str(self)
        for side, pixels in sides.items():
            shown = shown.replace(
                f' {side}="{picture.attrib[side]}"', f' {side}="{scale * pixels:.0f}"', 1
            )
        return shown


class Page(Document):
    """An HTML page, which a notebook shows in a frame."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        frame = 'sandbox="allow-scripts" style="width: 100%; height: 45em; border: 0"'
        return f'<iframe {frame} srcdoc="{html.escape(self)}"></iframe>'


# The fields that the JSON has under a keyword of Python's, or within another.
_PATHS = {
    "class_number": ["class"],
    "start": ["from"],
    "laws": ["invariants", "laws"],
    "laws_are_complete": ["invariants", "complete"],
}


def exact(number: str | int) -> int:
    """Return a count of the JSON's. `int` refuses a text of over 4,300 digits."""
    return int(Decimal(number)) if isinstance(number, str) else number


Reader = Callable[[Any, Any], Any]


def read(shape: type[T], fields: dict[str, Any], puzzle: object, report: Report | None = None) -> T:
    """Return the dataclass `shape` with the values of `fields`, by the types that it declares.

    Positions and sequences become those of `puzzle`. A `Result` keeps `report`.
    """
    hint: Any = shape
    made: T = _reader(hint)(fields, puzzle)
    if report:
        object.__setattr__(made, "_report", report)
    return made


def read_report(shape: type[T], report: Report, puzzle: object) -> T:
    """Return the `Result` that has all of `report`."""
    return read(shape, json.loads(report.json), puzzle, report)


@cache
def _reader(hint: Any) -> Reader:
    origin, inner = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        some = _reader(inner[0])
        return lambda value, puzzle: None if value is None else some(value, puzzle)
    if origin is list:
        item = _reader(inner[0])
        return lambda values, puzzle: [item(each, puzzle) for each in values or []]
    if dataclasses.is_dataclass(hint):
        return _record_reader(hint)
    if hasattr(hint, "_written"):
        return lambda text, puzzle: hint._written(puzzle, text)
    plain: dict[Any, Callable[[Any], Any]] = {
        int: exact,
        bool: bool,
        Fraction: lambda text: Fraction(*map(exact, text.split("/"))),
        Picture: Picture,
    }
    convert = plain.get(hint, lambda value: value)
    return lambda value, _: convert(value)


def _record_reader(shape: Any) -> Reader:
    hints = get_type_hints(shape)
    plan = [
        (it.name, _PATHS.get(it.name, [it.name]), _reader(hints[it.name]))
        for it in dataclasses.fields(shape)
    ]

    def find(value: Any, path: list[str]) -> Any:
        for key in path:
            value = value.get(key)
        return value

    return lambda fields, puzzle: shape(
        **{name: reader(find(fields, path), puzzle) for name, path, reader in plan}
    )
