"""The grouping of a Markov chain's states that has the most effective information, in bits.

A macro state averages the rows of its group with equal weights, and adds up its columns.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform
from scipy.special import entr

from .information import Floats, effective_information, transition_matrix

Labels = NDArray[np.intp]  # the group of each state
Method = Literal["exact", "search"]

EXACT_BY_DEFAULT = 10
MAX_STATES = {"exact": 12, "search": 5_000}
TIE = 1e-12  # a smaller gain is rounding
BATCH = 4_096  # partitions scored at once
FEW_GROUPS = 32
PARTNERS = 8  # the groups that a state tries, when there are more than a few
WORK = 5_000_000  # states times groups, over all the sweeps of a search


@dataclass(frozen=True)
class CoarseGraining:
    partition: list[list[int]]
    micro_information: float
    macro_information: float
    method: Method  # a search may miss the best, so its gain is a lower bound

    @property
    def gain(self) -> float:
        return self.macro_information - self.micro_information

    @property
    def emerges(self) -> bool:
        return self.gain > 0


def macro_matrix(tpm: ArrayLike, partition: Sequence[Sequence[int]]) -> Floats:
    """The transition matrix between the groups of `partition`."""
    matrix = _square(tpm)
    states = [state for group in partition for state in group]
    if sorted(states) != list(range(len(matrix))) or not all(map(len, partition)):
        raise ValueError(f"a partition must put each of the states 0 to {len(matrix) - 1} in one group, none empty")
    labels = np.repeat(np.arange(len(partition)), [*map(len, partition)])[np.argsort(states)]
    return _macro(matrix, labels)


def best_coarse_graining(tpm: ArrayLike, method: Method | None = None) -> CoarseGraining:
    """The best partition, which leaves every state alone unless grouping gains something."""
    matrix = _square(tpm)
    method = method or ("exact" if len(matrix) <= EXACT_BY_DEFAULT else "search")
    if method not in MAX_STATES:
        raise ValueError(f'the method is "exact" or "search", not {method!r}')
    if len(matrix) > MAX_STATES[method]:
        raise ValueError(f"there are {len(matrix):,} states, and the limit for {method!r} is {MAX_STATES[method]:,}")
    micro = float(effective_information(matrix))
    best, chosen = micro, np.arange(len(matrix))
    for labels in _exhaustive(matrix) if method == "exact" else _searched(matrix):
        if (value := float(effective_information(_macro(matrix, labels)))) > best + TIE:
            best, chosen = value, labels
    partition = sorted(np.flatnonzero(chosen == group).tolist() for group in range(chosen.max() + 1))
    return CoarseGraining(partition, micro, best, method)


def _square(tpm: ArrayLike) -> Floats:
    matrix = transition_matrix(tpm)
    if matrix.shape != (len(matrix), len(matrix)):
        raise ValueError(f"coarse-graining needs one square matrix, and this has shape {matrix.shape}")
    return matrix


def _flows(matrix: Floats, labels: Labels) -> Floats:
    """The total probability from each group to each."""
    count = labels.max() + 1
    totals = np.bincount((labels[:, None] * count + labels).ravel(), matrix.ravel(), count**2)
    return np.asarray(totals, float).reshape(count, count)


def _macro(matrix: Floats, labels: Labels) -> Floats:
    return _flows(matrix, labels) / np.bincount(labels)[:, None]


def _exhaustive(matrix: Floats) -> Iterator[Labels]:
    """The best partition into each number of groups."""
    partitions = np.zeros((1, 1), np.int8)
    for _ in range(1, len(matrix)):  # the next state joins a group or starts one
        rows, groups = np.nonzero(np.arange(len(matrix)) <= partitions.max(axis=1, keepdims=True) + 1)
        partitions = np.column_stack([partitions[rows], groups.astype(np.int8)])
    counts = partitions.max(axis=1) + 1
    for count in range(2, len(matrix)):
        candidates, values = partitions[counts == count], []
        for start in range(0, len(candidates), BATCH):
            members = np.eye(count)[candidates[start : start + BATCH]]
            rows = members.swapaxes(1, 2) @ matrix @ members / members.sum(axis=1)[..., None]
            values.append(effective_information(rows))
        yield candidates[np.concatenate(values).argmax()].astype(np.intp)


def _searched(matrix: Floats) -> Iterator[Labels]:
    """Cluster states with similar rows, cut each tree where the information peaks, and refine by single moves."""
    if len(matrix) < 3:
        return
    roots = np.sqrt(matrix)
    hellinger = np.sqrt(np.maximum(1 - squareform(roots @ roots.T, checks=False), 0))
    starts = {}
    for rule in ("ward", "average"):
        cuts = list(_cuts(matrix, linkage(hellinger, rule)))
        for among in (cuts, cuts[-FEW_GROUPS:], cuts[-2:]):
            labels = _renumbered(max(among, key=lambda cut: cut[0])[1])
            starts[labels.tobytes()] = labels
    for labels in starts.values():
        yield _refined(matrix, labels, WORK // len(starts))


def _renumbered(labels: NDArray[np.integer]) -> Labels:
    return np.unique(labels, return_inverse=True)[1]


def _cuts(matrix: Floats, tree: Floats) -> Iterator[tuple[float, NDArray[np.int16]]]:
    """The information and the labels after each merge of `tree` but the last."""
    groups, slots = _Groups(matrix, np.arange(len(matrix))), list(range(len(matrix)))
    for left, right in tree[:-1, :2].astype(int):
        groups.move(slots[right], slots[left])
        slots.append(slots[left])
        yield groups.information, groups.labels.astype(np.int16)


def _refined(matrix: Floats, labels: Labels, work: int) -> Labels:
    """Merge two groups, or move a state to another group or to its own, while that helps and work is left."""
    improved = True
    while improved and work > 0:
        groups, improved = _Groups(matrix, labels), False
        for state in range(len(matrix)):
            home = groups.labels[state]
            if state == np.argmax(groups.labels == home):  # once for each group
                improved |= groups.settle(home, home)
            home, free = groups.labels[state], int(groups.sizes.argmin())
            if groups.sizes[home] > 1 and not groups.sizes[free]:
                groups.move(home, free, state)
                improved |= groups.settle(free, home)
        labels, work = _renumbered(groups.labels), work - len(matrix) * (len(groups.sizes) + 4 * FEW_GROUPS)
    return labels


def _pooling(first: Floats, second: Floats) -> Floats:
    """The change in entropy when two outcomes become one."""
    return entr(first + second) - entr(first) - entr(second)


class _Groups:
    """A macro chain that takes a move in linear time. Some groups are empty, and entropies are in nats."""

    def __init__(self, matrix: Floats, labels: Labels) -> None:
        self.matrix, self.labels = matrix, labels.copy()
        self.flows = np.pad(_flows(matrix, labels), (0, FEW_GROUPS))
        self.sizes = np.bincount(labels, minlength=len(self.flows))
        rows = self.rows(np.arange(len(self.flows)))
        self.noise, self.totals = entr(rows).sum(axis=1), rows.sum(axis=0)

    def rows(self, groups: Labels) -> Floats:
        return self.flows[groups] / np.maximum(self.sizes[groups], 1)[:, None]

    def columns(self, groups: Labels) -> Floats:
        return self.flows.T[groups] / np.maximum(self.sizes, 1)

    @property
    def information(self) -> float:
        count = np.count_nonzero(self.sizes)
        return float(entr(np.maximum(self.totals, 0) / count).sum() - self.noise.sum() / count)

    def move(self, source: int, target: int, state: int | None = None) -> None:
        """Move one state of `source`, or all of them."""
        both, flows = np.array([source, target]), self.flows
        members = np.flatnonzero(self.labels == source) if state is None else [state]
        self.noise -= entr(self.columns(both)).sum(axis=0)
        self.totals -= self.rows(both).sum(axis=0)
        for table, micro in ((flows, self.matrix), (flows.T, self.matrix.T)):
            moved = table[source].copy() if state is None else np.bincount(self.labels, micro[state], len(flows))
            table[target] += moved
            table[source] = np.maximum(table[source] - moved, 0)
            self.labels[members] = target
        self.sizes[both] += [-len(members), len(members)]
        rows, columns = self.rows(both), self.columns(both)
        self.noise += entr(columns).sum(axis=0)
        self.totals += rows.sum(axis=0)
        self.noise[both], self.totals[both] = entr(rows).sum(axis=1), columns.sum(axis=1)

    def settle(self, group: int, home: int) -> bool:
        """Merge `group` with its best partner. It stays with `home`, which may be itself, unless that gains."""
        partners = np.flatnonzero(self.sizes)
        if len(partners) > FEW_GROUPS:
            partners = partners[np.argsort(-self._affinity(group)[partners])[:PARTNERS]]
        partners = np.append(home, partners)
        values = np.where(partners == group, self.information, self._merges(group, partners))
        best = partners[values.argmax()] if values.max() > values[0] + 100 * TIE else home
        if best != group:
            self.move(group, best)
        return bool(best != home)

    def _affinity(self, group: int) -> Floats:
        """High for the groups next to `group`, and for those that share its main successors or predecessors."""
        (row,), (column,) = self.rows(np.array([group])), self.columns(np.array([group]))
        after, before = (np.argpartition(-each, PARTNERS)[:PARTNERS] for each in (row, column))
        return row + column + row[after] @ self.columns(after) + column[before] @ self.rows(before)

    def _merges(self, group: int, partners: Labels) -> Floats:
        """The information after `group` merges with each of `partners`."""
        own, each, count = np.array([group]), np.arange(len(partners)), max(np.count_nonzero(self.sizes) - 1, 1)
        pooling = _pooling(self.columns(own), self.columns(partners))
        pooling[:, group] = pooling[each, partners] = 0
        untouched = self.noise.sum() - self.noise[group] - self.noise[partners] + pooling.sum(axis=1)
        merged = (self.flows[group] + self.flows[partners]) / (self.sizes[group] + self.sizes[partners])[:, None]
        mean = np.maximum(self.totals - self.rows(own) - self.rows(partners) + merged, 0) / count
        spread, noise = (entr(x).sum(axis=1) + _pooling(x[:, group], x[each, partners]) for x in (mean, merged))
        return spread - (untouched + noise) / count
