"""From the rows of one table to its runs: told apart by a column or by a step that starts over, restarts mended."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...kernel.errors import InputError
from . import names
from .columns import Columns, carried, listed
from .events import Floats, samples

Rows = NDArray[np.intp]

_MEASURES = (*names.ACCURACY, *names.LOSS, *names.NORM, "time", "timestamp", "runtime", "elapsed")


class Curve(NamedTuple):
    steps: Floats
    values: Floats


NOT_LOGGED = Curve(np.empty(0), np.empty(0))


@dataclass(frozen=True)
class Part:
    """One run of a table."""

    curves: dict[str, Curve]
    settings: dict[str, Any]
    notes: list[str]


def split_runs(columns: Columns, needed: str, run_by: str | None, every: float) -> Iterator[Part]:
    values = {role: column for role, column in columns.values.items() if role != "step"}
    axis = columns.values.get("step")
    if axis is not None and not run_by and (axis[1:] > axis[:-1]).all():  # one clean run: spare it the copies below
        curves = {role: Curve(*samples(axis, column)) for role, column in values.items()}
        yield Part(curves, _settings(_labels(columns, []), slice(None), []), [])
        return
    steps = {role: _steps_for(columns, column, every) for role, column in values.items()}
    logged = {role: np.isfinite(column) & np.isfinite(steps[role]) for role, column in values.items()}
    keys = _run_keys(columns, steps[needed], logged[needed], run_by)
    labels = _labels(columns, keys)
    for group in _groups(labels[keys]):
        rows = {role: group[mask[group]] for role, mask in logged.items()}
        if "step" not in columns.values and keys:
            steps = dict.fromkeys(values, np.cumsum(np.bincount(group, minlength=len(labels))) * every - every)
        attempts = {role: _attempts(rows[role], steps[role], values[role]) for role in values}
        for index, evaluations in enumerate(attempts[needed]):
            curves, notes = {}, []
            for role, own in attempts.items():
                matching = own[index] if len(own) == len(attempts[needed]) else _overlapping(own, evaluations)
                kept = _mended(matching, steps[role])
                curves[role] = Curve(steps[role][kept], values[role][kept])
                if role != needed and len(kept) == 1 < len(matching):
                    curves[role] = NOT_LOGGED
                    notes.append(f"{columns.chosen[role]!r} is not logged against {columns.chosen['step']!r}")
                elif role == needed and len(kept) < len(matching):
                    _refuse_interleaving(columns, steps[role][matching], values[role][matching])
                    notes.append(f"{len(matching) - len(kept)} evaluations were logged again; the later ones are used")
            yield Part(curves, _settings(labels, evaluations, keys), notes)


def _steps_for(columns: Columns, values: Floats, every: float) -> Floats:
    """A quantity that is usually logged without a step takes the last one given above it."""
    if "step" not in columns.values:
        any_logged = np.any([np.isfinite(column) for column in columns.values.values()], axis=0)
        together = np.isfinite(values)[any_logged].mean() > 0.9 or not _alternate(columns)
        return (np.cumsum(any_logged if together else np.isfinite(values)) - 1) * float(every)
    steps, logged = columns.values["step"], np.isfinite(values)
    return steps if 2 * np.isfinite(steps[logged]).sum() > logged.sum() else carried(steps)


def _alternate(columns: Columns) -> bool:
    """Whether every quantity is logged equally often, though on rows of its own."""
    counts = [np.isfinite(column).sum() for column in columns.values.values()]
    return max(counts) - min(counts) <= 1


def _run_keys(columns: Columns, steps: Floats, evaluated: NDArray[np.bool_], run_by: str | None) -> list[str]:
    """The columns that tell runs apart. They are looked for only where a step is repeated."""
    table = columns.table
    if run_by:
        if run_by not in table.columns:
            raise InputError(f"--run-by {run_by}: no such column. The columns are {listed(table.columns)}")
        return [run_by]
    steps = steps[evaluated]
    if "step" not in columns.values:
        return [name for name in table.columns if names.setting(name) not in (None, "lr")]
    if (np.diff(steps) > 0).all():
        return []
    position = np.unique(steps, return_inverse=True)[1]
    keys = []
    for name in table.columns:
        measured = names.mentions(name, _MEASURES) or names.step_rank(name)
        if name in columns.chosen.values() or (measured and not names.made_of(name, ("loss", "norm", "type", "fn"))):
            continue
        codes, labels = pd.factorize(table.column(name).ffill()[evaluated])
        if 1 < len(labels) <= len(steps) / 2 and (
            names.setting(name) not in (None, "lr") or _each_is_whole(codes, position)
        ):
            keys.append(name)
    return keys


def _each_is_whole(codes: Rows, position: Rows) -> bool:
    """Whether each value of a column goes with every step from the start to its own last, as a run's label does."""
    reached = pd.Series(position).groupby(codes).agg(["nunique", "max"])
    return bool((reached["nunique"] >= 0.9 * (reached["max"] + 1)).all() and (reached["nunique"] > 1).all())


def _labels(columns: Columns, keys: list[str]) -> pd.DataFrame:
    """Settings and run labels, carried down from the row that last gave them."""
    table = columns.table
    wanted = [name for name in table.columns if name in keys or names.setting(name)]
    return table.frame.loc[:, [name for name in wanted if name not in columns.chosen.values()]].ffill()


def _groups(keys: Any) -> list[Rows]:
    if keys.columns.empty:
        return [np.arange(len(keys))]
    return sorted(keys.groupby(list(keys.columns), sort=False, dropna=False).indices.values(), key=lambda rows: rows[0])


def _attempts(rows: Rows, steps: Floats, values: Floats) -> list[Rows]:
    """Cut the rows wherever the step returns to its start. A run that is begun again identically is one run."""
    at = steps[rows]
    back = np.flatnonzero(np.diff(at) < 0) + 1
    if len(back) > len(rows) / 4 and len(np.unique(at)) == len(at):  # merely out of order
        return [rows[np.argsort(at)]]
    starts = [0]
    for index in back:
        if at[index] <= at[starts[-1]]:
            starts.append(index)
    parts = [part for part in np.split(rows, starts[1:]) if len(part) > 1 or len(part) == len(rows) > 0]
    return [
        part
        for part, later in zip(parts, [*parts[1:], rows[:0]], strict=False)
        if not (len(part) < len(later) and np.array_equal(values[part], values[later[: len(part)]]))
    ]


def _overlapping(attempts: list[Rows], evaluations: Rows) -> Rows:
    shares = [np.count_nonzero((evaluations.min() <= rows) & (rows <= evaluations.max())) for rows in attempts]
    return attempts[np.argmax(shares)] if any(shares) else evaluations[:0]


def _mended(rows: Rows, steps: Floats) -> Rows:
    """Rows in order of step. Where a restart went over steps again, its rows replace the earlier ones."""
    at = steps[rows]
    rises = np.diff(at)
    if (rises > 0).all():
        return rows
    kept = np.r_[rises != 0, True]
    starts = np.flatnonzero(rises < 0) + 1
    if len(starts) < 1000:  # the abandoned stretch may have been evaluated at other steps
        for start, end in zip(starts, [*starts[1:], len(at)], strict=False):
            kept[:start] &= (at[:start] < at[start]) | (at[:start] > at[end - 1])
    latest_first = rows[kept][::-1]
    return latest_first[np.unique(steps[latest_first], return_index=True)[1]]


def _refuse_interleaving(columns: Columns, steps: Floats, values: Floats) -> None:
    """Most steps repeated at once with another value are runs mixed together, unless a finer axis explains them."""
    clashes = np.count_nonzero((np.diff(steps) == 0) & (np.diff(values) != 0))
    within_epochs = names.mentions(columns.chosen["step"], names.EPOCHS) and "step" in columns.others
    if clashes > max(2, len(np.unique(steps)) / 4) and not within_epochs:
        raise InputError(
            f"each {columns.chosen['step']!r} has several different evaluations. If these are several runs, name the "
            "column that tells them apart with --run-by; otherwise name a finer step with --step"
        )


def _settings(labels: pd.DataFrame, evaluations: Rows | slice, keys: list[str]) -> dict[str, Any]:
    """The labels that hold one value throughout the run, which a scheduled learning rate does not."""
    settings = {}
    for name in labels.columns:
        held = labels.loc[:, name].iloc[evaluations].dropna()
        first = next(iter(held), None)
        if first is not None and (name in keys or (held == first).all()):
            whole = isinstance(first, float) and first.is_integer()
            settings[names.setting(name) or name] = int(first) if whole else first
    return settings
