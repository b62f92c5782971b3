"""What needs no puzzle: the built-in names, the text of definitions, and the cache."""

from dataclasses import dataclass

from . import _native
from .results import Document, FilePath, Result, read_report


def built_in() -> list[str]:
    """Return the names of the built-in puzzles."""
    return _native.built_in()


def starter(title: str) -> Document:
    """Return the text of a small puzzle, with comments on how to make it one's own."""
    return Document(_native.starter(title))


def tidy(text: str) -> Document:
    """Return the text of a `.puz` file with its spacing tidied, and its comments kept."""
    return Document(_native.tidy(text))


@dataclass(frozen=True, repr=False)
class CachedTables(Result):
    """The tables that solvers have kept in a `folder`, which take so many `bytes`."""

    folder: str
    bytes: int


def cached_tables(folder: FilePath | None = None) -> CachedTables:
    """List the tables in a folder, or in the user's cache."""
    return read_report(CachedTables, _native.cached(folder, False), None)


def clear_cache(folder: FilePath | None = None) -> CachedTables:
    """Remove those tables, and nothing else in the folder."""
    return read_report(CachedTables, _native.cached(folder, True), None)
