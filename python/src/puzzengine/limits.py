"""Limits, progress and Ctrl-C, which all long work shares."""

import json
import math
import operator
import threading
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from time import monotonic
from typing import Literal, TypedDict, TypeVar

from . import _native
from .errors import CancelledError, InputError, TimeLimitError, warn

T = TypeVar("T")

# Seconds. The waiting thread looks for Ctrl-C and for news once a tick.
_TICK = 0.02
# How long work that has been told to stop may take to say what it has, as in the command.
_GRACE = 2.0
# How long work whose result nobody wants may take to end by itself, before and after an abort.
_WIND_DOWN = 0.5
_MAX_THREADS = 1024


@dataclass(frozen=True)
class Progress:
    """News from work that is under way. `text` says it in words.

    Its `kind` is "plan" once an engine is chosen, "level" for a level of a table, "step" for other
    work, "solution" for the next of a list of solutions, or "note". A level and a step have the
    `share` that is done, from 0 to 1. A level also has the `metric`, the `depth` and the positions
    `reached` within it.
    """

    kind: Literal["plan", "level", "step", "solution", "note"]
    text: str
    share: float | None = None
    metric: str | None = None
    depth: int | None = None
    reached: int | None = None

    def __str__(self) -> str:
        return self.text


class Limits(TypedDict, total=False):
    """The keyword arguments that all long work takes.

    memory: The most that searches may hold, in bytes or as a size such as "2G".
    time: The most time to take, in seconds.
    threads: How many to work on. By default one for each core.
    progress: It is called with each `Progress`, on the calling thread. If it raises an exception,
        the work stops.
    stop: Another thread may set this event. A search then gives what it has found.
    """

    memory: int | str | None
    time: float | timedelta | None
    threads: int | None
    progress: Callable[[Progress], object] | None
    stop: threading.Event | None


def seconds(limits: Limits) -> float | None:
    """Return the time that `limits` allow."""
    time = limits.get("time")
    time = time.total_seconds() if isinstance(time, timedelta) else time
    if isinstance(time, str) or (time is not None and not time >= 0):
        raise InputError("give `time` as a number of seconds that is not negative")
    return time


def untimed(limits: Limits) -> Limits:
    """Return `limits` for work that keeps the time for each of its parts by itself."""
    return {**limits, "time": None}


def control_for(limits: Limits) -> _native.Control:
    """Return a new control, whose time counts from now."""
    for name in limits.keys() - Limits.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {name!r}")
    memory, threads = limits.get("memory"), limits.get("threads")
    if threads is not None and not 1 <= operator.index(threads) <= _MAX_THREADS:
        raise InputError(f"give `threads` from 1 to {_MAX_THREADS}")
    size = None if memory is None else str(memory)
    return _native.Control(size, seconds(limits), threads or 0, limits.get("progress") is not None)


def run(
    start: Callable[[_native.Control], _native.Job[T]],
    limits: Limits | None = None,
    control: _native.Control | None = None,
    grace: float = _GRACE,
) -> T:
    """Start a job and wait for its result. Any exception meanwhile, such as Ctrl-C's, stops it."""
    limits = limits or {}
    control = control or control_for(limits)
    time, stop = seconds(limits), limits.get("stop")
    end = math.inf if time is None else monotonic() + time + grace
    job = None
    try:
        if stop and stop.is_set():
            control.cancel()
        job = start(control)
        while not job.wait(_TICK):
            if monotonic() > end:
                if control.is_cancelled():
                    raise CancelledError("the work was cancelled")
                raise TimeLimitError("the time is up; a larger `time` allows more")
            # A slow callback is not the work's fault.
            end += _tell(control, limits)
            if stop and stop.is_set():
                control.cancel()
                end = min(end, monotonic() + _GRACE)
        _tell(control, limits)
    except BaseException:
        control.cancel()
        if job:
            _end(job)
        raise
    return job.result()


def _tell(control: _native.Control, limits: Limits) -> float:
    """Pass the news on, and return the seconds that this took."""
    started, progress = monotonic(), limits.get("progress")
    for fields in map(json.loads, control.news()):
        if fields["kind"] == "warning":
            warn(fields["text"])
        elif progress:
            progress(Progress(**fields))
    return monotonic() - started


def _end(job: _native.Job[T]) -> None:
    """A search ends by itself and keeps a solver's tables, so it gets the first chance."""
    try:
        job.wait(_WIND_DOWN)
    finally:
        job.abort()
    job.wait(_WIND_DOWN)
