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
WORK = 10_000_000  # macro matrix entries that the refinement of one start may visit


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
    return np.bincount((labels[:, None] * count + labels).ravel(), matrix.ravel(), count**2).reshape(count, count)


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
        yield _refined(matrix, labels)


def _renumbered(labels: NDArray[np.integer]) -> Labels:
    return np.unique(labels, return_inverse=True)[1]


def _cuts(matrix: Floats, tree: Floats) -> Iterator[tuple[float, NDArray[np.int16]]]:
    """The information, in nats, and the labels after each merge of `tree` but the last. A merge takes linear time."""
    rows, sizes, labels = matrix.copy(), np.ones(len(matrix)), np.arange(len(matrix), dtype=np.int16)
    noise, totals, slots = entr(rows).sum(axis=1), rows.sum(axis=0), list(range(len(matrix)))
    for count, (left, right) in zip(range(len(matrix) - 1, 1, -1), tree[:, :2].astype(int), strict=False):
        kept, gone = slots[left], slots[right]
        slots.append(kept)
        noise += _pooling(rows[:, kept], rows[:, gone])
        for table in (rows, totals):
            table[..., kept] += table[..., gone]
            table[..., gone] = 0
        merged = (sizes[kept] * rows[kept] + sizes[gone] * rows[gone]) / (sizes[kept] + sizes[gone])
        totals += merged - rows[kept] - rows[gone]
        rows[kept], rows[gone], noise[kept], noise[gone] = merged, 0, entr(merged).sum(), 0
        sizes[kept] += sizes[gone]
        labels = np.where(labels == gone, kept, labels)
        yield entr(np.maximum(totals, 0) / count).sum() - noise.sum() / count, labels


def _pooling(first: Floats, second: Floats) -> Floats:
    """The change in entropy when two outcomes become one."""
    return entr(first + second) - entr(first) - entr(second)


def _refined(matrix: Floats, labels: Labels) -> Labels:
    """Move a state to any group or to its own, or merge two groups, while that helps and work is left."""
    work, improved, flows = WORK, True, _flows(matrix, labels)
    while improved:
        improved = False
        for state in range(len(matrix)):
            work -= len(flows) ** 2 + 2 * len(matrix)
            if work < 0:
                return labels
            home = labels[state]
            if state == np.argmax(labels == home):  # once for each group: try it whole
                values = _merges(flows, np.bincount(labels), home)
                if values.max() > values[home] + TIE:
                    labels, flows = _merged(labels, flows, home, int(values.argmax()))
                    improved, home = True, labels[state]
            if np.count_nonzero(labels == home) > 1:
                apart, split = _isolated(matrix, labels, flows, state)
                values = _merges(split, np.bincount(apart), len(flows))
                if values.max() > values[home] + TIE:
                    labels, flows = _merged(apart, split, len(flows), int(values.argmax()))
                    improved = True
    return labels


def _isolated(matrix: Floats, labels: Labels, flows: Floats, state: int) -> tuple[Labels, Floats]:
    """The labels and flows with `state` in a new last group."""
    home, apart, split = labels[state], labels.copy(), np.zeros((len(flows) + 1,) * 2)
    apart[state], split[:-1, :-1] = len(flows), flows
    split[-1] = np.bincount(labels, matrix[state], len(split))
    split[home] -= split[-1]
    split[:, -1] = np.bincount(apart, matrix[:, state])
    split[:, home] -= split[:, -1]
    return apart, np.maximum(split, 0)


def _merged(labels: Labels, flows: Floats, group: int, into: int) -> tuple[Labels, Floats]:
    renamed = _renumbered(np.where(np.arange(len(flows)) == group, into, np.arange(len(flows))))
    return renamed[labels], _flows(flows, renamed)


def _merges(flows: Floats, sizes: Labels, group: int) -> Floats:
    """The information, in nats, after `group` merges with each group. Its own entry is for no change."""
    rows, others = flows / sizes[:, None], max(len(flows) - 1, 1)
    noise, pooling = entr(rows).sum(axis=1), _pooling(rows[:, group, None], rows)
    merged = (flows + flows[group]) / (sizes + sizes[group])[:, None]
    mean = np.maximum(rows.sum(axis=0) - rows - rows[group] + merged, 0) / others

    def pooled_entropy(laws: Floats) -> Floats:
        return entr(laws).sum(axis=1) + _pooling(laws[:, group], laws.diagonal())

    untouched = noise.sum() - noise - noise[group] + pooling.sum(axis=0) - pooling[group] - pooling.diagonal()
    values = pooled_entropy(mean) - (untouched + pooled_entropy(merged)) / others
    values[group] = entr(rows.mean(axis=0)).sum() - noise.mean()
    return values
