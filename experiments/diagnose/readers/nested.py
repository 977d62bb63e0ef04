"""Nested data: JSON documents, JSON Lines, NumPy archives and Python mappings.

Every series is found with its path. The usual words at the end of a path (`train`, `acc`, `history`) make its column
name, and the rest of the path (`seed0`, `adamw`) says which run it belongs to.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ....kernel.errors import InputError
from .. import names
from ..table import Table

DEEPEST = 32

Keys = tuple[str, ...]


@dataclass(frozen=True)
class Series:
    values: np.ndarray
    steps: np.ndarray | None = None  # known when it was written as pairs, or keyed by step


def read_nested(document: Any) -> list[Table]:
    found: dict[Keys, dict[str, Any]] = defaultdict(dict)
    for path, leaf in _leaves(document, ()):
        run, name = _run_and_name(path, isinstance(leaf, pd.DataFrame))
        found[run][name] = leaf
    tables = []
    for run, leaves in found.items():
        if any(isinstance(leaf, Series | pd.DataFrame) for leaf in leaves.values()):
            outer = {name: leaf for depth in range(len(run)) for name, leaf in found.get(run[:depth], {}).items()}
            inherited = {name: leaf for name, leaf in outer.items() if names.step_rank(name) or names.setting(name)}
            tables.append(_table(inherited | leaves, "/".join(run)))
    return tables


def _leaves(node: Any, path: Keys) -> Iterator[tuple[Keys, Any]]:
    """Every series, list of records and scalar under `node`."""
    if len(path) > DEEPEST:
        raise InputError(f"the data is nested more than {DEEPEST} levels deep")
    if isinstance(node, Mapping):
        yield from _mapping_leaves(node, path)
    elif isinstance(node, list) and any(isinstance(item, Mapping) for item in node[:3]):
        records = [item for item in node if isinstance(item, Mapping)]
        if any(_holds_curves(record, ()) for record in records[:3]):
            for position, record in enumerate(records, 1):
                yield from _leaves(record, (*path, f"#{position}"))
        else:
            yield path, pd.DataFrame([_flatten(record) for record in records])
    elif isinstance(node, list | tuple | range | np.ndarray | pd.Series):
        yield from _array_leaves(node, path)
    else:
        yield path, node


def _mapping_leaves(node: Mapping[Any, Any], path: Keys) -> Iterator[tuple[Keys, Any]]:
    values = list(node.values())
    by_step = len(node) > 1 and all(re.fullmatch(r"\d+(\.\d+)?", str(key)) for key in node)
    if isinstance(node.get("columns"), list) and isinstance(node.get("data"), list):  # pandas and W&B tables
        yield path, pd.DataFrame([dict(zip(map(str, node["columns"]), row, strict=False)) for row in node["data"]])
    elif by_step and all(np.isscalar(value) or value is None for value in values):
        yield path, Series(np.array(values, dtype=object), np.array(list(node), dtype=float))
    elif by_step and all(isinstance(value, Mapping) for value in values) and not _holds_curves(values[0], ()):
        rows = [_flatten(record) for record in values]
        keyed = pd.DataFrame(rows)
        named = any(names.step_rank(name) for name in keyed.columns)
        yield path, keyed if named else keyed.assign(step=np.array(list(node), dtype=float))
    else:
        for key, value in node.items():
            yield from _leaves(value, (*path, str(key)))


def _array_leaves(node: Any, path: Keys) -> Iterator[tuple[Keys, Any]]:
    try:
        array = np.asarray(node)
    except ValueError:  # rows of different lengths
        rows = list(node)
    else:
        if array.dtype.names:
            yield path, pd.DataFrame(array)
        elif array.size == 1:
            yield path, array.item()
        array = array.squeeze()
        if array.ndim == 1 and array.size and not array.dtype.names:
            yield path, Series(array)
        if array.ndim != 2 or array.dtype.kind not in "fiu":
            return
        array = array if array.shape[0] <= array.shape[1] else array.T
        if len(array) == 2 and (array[0] % 1 == 0).all() and np.ptp(array[0]) > 1:  # [step, value] pairs
            yield path, Series(array[1], array[0])
            return
        rows = list(array)
    if path and names.is_generic(path[-1]):  # one row for each run
        for position, row in enumerate(rows, 1):
            yield from _leaves(row, (*path, f"#{position}"))


def _holds_curves(node: Any, path: Keys) -> bool:
    """Whether a record is a whole run rather than one evaluation."""
    name = "/".join(path[-2:])
    if isinstance(node, Mapping):
        return len(path) < DEEPEST and any(_holds_curves(value, (*path, str(key))) for key, value in node.items())
    if not isinstance(node, list) or len(node) < 2:
        return False
    if isinstance(node[0], Mapping):
        return any(names.step_rank(key) for key in _flatten(node[0])) or names.is_generic(path[-1])
    return names.mentions(name, names.ACCURACY) and names.is_generic(path[-1])


def _flatten(record: Mapping[Any, Any], prefix: str = "") -> dict[str, Any]:
    flat = {}
    for key, value in record.items():
        if isinstance(value, dict):
            flat |= _flatten(value, f"{prefix}{key}/")
        elif not isinstance(value, list):
            flat[f"{prefix}{key}"] = value
    return flat


def _run_and_name(path: Keys, records: bool) -> tuple[Keys, str]:
    if len(path) > 1 and not records and _is_quantity(path[-2]) and not _is_part_of_name(path[-1]):
        path = (*path[:-2], path[-1], path[-2])  # test_acc/seed0 is seed0/test_acc
    start = len(path) if records else max(len(path) - 1, 0)
    while start and names.is_generic(path[start - 1]):
        start -= 1
    run = tuple(key for key in path[:start] if not names.made_of(key, names.CONTAINERS))
    return run, "/".join(key for key in path[start:] if not names.made_of(key, names.CONTAINERS))


def _is_quantity(key: str) -> bool:
    measured = names.ACCURACY + names.NORM + names.STEPS + names.EPOCHS
    return names.is_generic(key) and names.mentions(key, measured)


def _is_part_of_name(key: str) -> bool:
    return bool(names.is_generic(key) or names.step_rank(key) or names.mentions(key, ("mean", "std", "min", "max")))


def _table(leaves: dict[str, Any], label: str) -> Table:
    """Blocks of rows, one below another: one for each list of records, and one for each axis of steps."""
    series = {name: leaf for name, leaf in leaves.items() if isinstance(leaf, Series)}
    blocks = [_prefixed(leaf, name) for name, leaf in leaves.items() if isinstance(leaf, pd.DataFrame)]
    aligned, notes = _align(series) if series else ([], [])
    settings = {
        standard: leaf for name, leaf in leaves.items() if np.isscalar(leaf) and (standard := names.setting(name))
    }
    return Table(pd.concat(blocks + aligned, ignore_index=True), label, settings, notes)


def _prefixed(records: pd.DataFrame, prefix: str) -> pd.DataFrame:
    def name(column: str) -> str:
        return column if not prefix or names.step_rank(column) or names.setting(column) else f"{prefix}/{column}"

    return records.rename(columns=name)


def _align(series: dict[str, Series]) -> tuple[list[pd.DataFrame], list[str]]:
    """Pair each series with its steps. One whose steps are unknown is left out rather than guessed at."""
    if len({len(one.values) for one in series.values()}) == 1 and all(one.steps is None for one in series.values()):
        axes = [name for name in series if _axis_rank(name)]
        if not any(names.split_of(name) or "/" in name for name in axes):
            return [pd.DataFrame({name: one.values for name, one in series.items()})], []
    axes = {name: one.values for name, one in series.items() if _axis_rank(name)}
    curves = {name: one for name, one in series.items() if name not in axes}
    steps = {name: _steps_of(name, one, axes) for name, one in curves.items()}
    blocks = [pd.DataFrame({"step": own, name: curves[name].values}) for name, own in steps.items() if own is not None]
    loose = {name: curves[name].values for name, own in steps.items() if own is None}
    if not blocks:  # no steps at all: rows line up only among series as long as the test accuracy
        tests = [name for name in loose if names.accuracy_rank(name) and names.split_of(name) == "test"]
        length = len(loose[(tests or list(loose))[0]]) if loose else 0
        blocks = [pd.DataFrame({name: loose.pop(name) for name in list(loose) if len(loose[name]) == length})]
    lost = [name for name in loose if names.accuracy_rank(name) or names.norm_rank(name)]
    return blocks, [f"{name} has {len(loose[name])} values, no steps to match, and was left out" for name in lost]


def _axis_rank(name: str) -> tuple[float, ...] | None:
    """Also knows `norm_steps` and `test_acc/step`, which are the steps of one quantity."""
    own = names.step_rank(name.split("/")[-1])
    plural = names.words(name)[-1:] in (("steps",), ("epochs",), ("iters",)) and names.is_generic(name)
    return own or (names.step_rank(names.words(name)[-1]) if plural else None)


def _steps_of(name: str, series: Series, axes: dict[str, np.ndarray]) -> np.ndarray | None:
    def closeness(axis: str) -> tuple[Any, ...]:
        other_split = names.split_of(axis) not in (None, names.split_of(name))
        return other_split, -len(set(names.words(axis)) & set(names.words(name))), _axis_rank(axis)

    length = len(series.values)
    if matching := [axis for axis, steps in axes.items() if len(steps) == length]:
        return axes[min(matching, key=closeness)]
    if series.steps is not None:
        return series.steps
    for steps in axes.values():  # logged at every step, beside evaluations at some of them
        if steps.dtype.kind in "fiu" and steps[-1] > len(steps):
            if steps[0] == 0 and steps[-1] < length <= steps[-1] + steps[1]:
                return np.arange(length)
            if steps[0] > 0 and steps[-1] == length:
                return np.arange(1, length + 1)
    return None
