"""A sweep's progress on standard error: a bar on a terminal, and a line now and then in a log."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from time import monotonic
from typing import TYPE_CHECKING

import typer
from rich.progress import BarColumn, Progress, TextColumn

from .console import err

if TYPE_CHECKING:
    from ..experiments.store import RunDirectory
    from ..experiments.sweep import Watcher

LOG_SECONDS = 20
INTERRUPTED = 130


def time_left(share: float, share_at_start: float, elapsed: float) -> timedelta | None:
    """At the pace since this start: work that was resumed took none of the elapsed time."""
    gained = share - share_at_start
    return timedelta(seconds=round(elapsed * (1 - share) / gained)) if gained > 0 else None


@contextmanager
def progress(title: str) -> Iterator[Watcher]:
    """Yields the `watch` of a sweep or a job, and turns Ctrl-C into a note on how to resume."""
    bar = Progress(
        BarColumn(), TextColumn("{task.description}", markup=False), console=err, disable=not err.is_terminal
    )
    task = bar.add_task(title, total=1)
    started, share_at_start, logged, last_line = monotonic(), None, None, ""

    def watch(directories: Sequence[RunDirectory]) -> None:
        nonlocal share_at_start, logged, last_line
        total = sum(directory.job.cost for directory in directories)
        share = sum(directory.job.cost * directory.state.progress for directory in directories) / total if total else 1
        share_at_start = share if share_at_start is None else share_at_start
        left = time_left(share, share_at_start, monotonic() - started)
        finished = sum(directory.finished for directory in directories)
        line = f"{title}: {finished}/{len(directories)} runs, {share:.0%}" + (f", {left} left" if left else "")
        bar.update(task, completed=share, description=line)
        due = logged is None or monotonic() - logged > LOG_SECONDS or finished == len(directories)
        if bar.disable and due and line != last_line:
            err.print(last_line := line, soft_wrap=True)
            logged = None if left is None else monotonic()

    try:
        with bar:
            yield watch
    except KeyboardInterrupt:
        err.print("Interrupted. The same command resumes from here.")
        raise typer.Exit(INTERRUPTED) from None
