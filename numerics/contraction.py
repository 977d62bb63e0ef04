"""Distances between finite sets of points, and how far a map stretches them.

Points are rows. Distance is the Minkowski p-norm, by default the sum of absolute differences: scale the columns to
weight it.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

BLOCK = 1 << 18  # distances held at once


def hausdorff_distance(first: ArrayLike, second: ArrayLike, p: float = 1) -> float:
    """The furthest that a point of either set lies from the other set."""
    one, other = _points(first, "first set"), _points(second, "second set")
    if one.shape[1] != other.shape[1]:
        raise ValueError(f"the sets have {one.shape[1]} and {other.shape[1]} coordinates")
    return max(float(np.max(KDTree(to).query(start, p=p)[0])) for start, to in ((one, other), (other, one)))


def contraction_constant(points: ArrayLike, images: ArrayLike, p: float = 1) -> float:
    """The largest ratio of the distance between two images to the distance between their points.

    It is 0 for a constant map, and infinite if equal points have different images. Every pair is examined.
    """
    before, after = _points(points, "points"), _points(images, "images")
    if len(before) != len(after):
        raise ValueError(f"there are {len(before)} points and {len(after)} images")
    largest, rows = 0.0, max(1, BLOCK // len(before))
    for start in range(0, len(before), rows):
        old, new = (cdist(x[start : start + rows], x[start:], "minkowski", p=p) for x in (before, after))
        with np.errstate(divide="ignore", invalid="ignore"):
            largest = float(np.fmax.reduce(new / old, axis=None, initial=largest))  # fmax passes over 0/0
    return largest


def _points(points: ArrayLike, name: str) -> NDArray[np.float64]:
    array = np.asarray(points, dtype=float)
    if array.ndim not in (1, 2) or array.size == 0 or not np.isfinite(array).all():
        raise ValueError(f"the {name} must be finite numbers, one row per point, with at least one point")
    return array.reshape(len(array), -1)
