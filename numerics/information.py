"""Shannon quantities of finite distributions, in bits unless `base` says otherwise.

A distribution lies along the last axis, with batches on the leading ones. Nothing is normalised silently.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

TOLERANCE = 1e-9  # how far from 1 a distribution may sum


def distribution(p: ArrayLike, name: str = "the distribution") -> Floats:
    """`p` as floats, once each row is known to be a probability vector. A bad row is refused by its index."""
    try:
        rows = np.asarray(p, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} is not a rectangular array of numbers") from error
    if rows.ndim == 0 or rows.size == 0:
        raise ValueError(f"{name} needs at least one outcome")
    lowest, totals = rows.min(axis=-1), rows.sum(axis=-1)
    faulty = ~((lowest >= 0) & (np.abs(totals - 1) <= TOLERANCE))
    if faulty.any():
        index = tuple(np.argwhere(faulty)[0])
        where = f"row {', '.join(map(str, index))} of {name}" if index else name
        if lowest[index] >= 0:
            raise ValueError(f"{where} sums to {totals[index]:.12g}, not 1")
        raise ValueError(f"{where} holds {lowest[index]:g}, which is not a probability")
    return rows


def transition_matrix(tpm: ArrayLike) -> Floats:
    """`tpm` as floats, once it is known to be a matrix whose row i is the law of the successor of state i."""
    matrix = distribution(tpm, "the transition matrix")
    if matrix.ndim < 2:
        raise ValueError("a transition matrix needs one row for each state")
    return matrix


def entropy(p: ArrayLike, base: float = 2) -> Floats:
    return _nats(distribution(p)) / _unit(base)


def kl_divergence(p: ArrayLike, q: ArrayLike, base: float = 2) -> Floats:
    """D(p ‖ q), which is infinite where p has mass that q lacks."""
    p, q = distribution(p, "p"), distribution(q, "q")
    if p.shape[-1] != q.shape[-1]:
        raise ValueError(f"p has {p.shape[-1]} outcomes and q has {q.shape[-1]}")
    terms = np.where((p > 0) & (q == 0), np.inf, p * (_log(p) - _log(q)))
    return np.maximum(terms.sum(axis=-1), 0) / _unit(base)


def mutual_information(joint: ArrayLike, base: float = 2) -> Floats:
    """I(X; Y), from the joint law with X on the last axis but one and Y on the last."""
    table = np.asarray(joint, dtype=float)
    if table.ndim < 2:
        raise ValueError("a joint distribution needs two axes")
    cells = distribution(table.reshape(*table.shape[:-2], -1), "the joint distribution")
    return np.maximum(_nats(table.sum(axis=-1)) + _nats(table.sum(axis=-2)) - _nats(cells), 0) / _unit(base)


def effective_information(tpm: ArrayLike, base: float = 2) -> Floats:
    """The mutual information between a uniformly set state and its successor. The matrix need not be square."""
    matrix = transition_matrix(tpm)
    return np.maximum(_nats(matrix.mean(axis=-2)) - _nats(matrix).mean(axis=-1), 0) / _unit(base)


def _nats(p: Floats) -> Floats:
    return 0.0 - np.einsum("...i,...i->...", p, _log(p))


def _log(p: Floats) -> Floats:
    """The logarithm, with 0 at 0 so that 0 log 0 vanishes."""
    return np.log(p + (p == 0))


def _unit(base: float) -> float:
    if not base > 1:
        raise ValueError(f"the base of the logarithm must exceed 1, not {base}")
    return np.log(base)
