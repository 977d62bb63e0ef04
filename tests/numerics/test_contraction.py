import numpy as np
import pytest
from lemmalab.numerics.contraction import contraction_constant, hausdorff_distance
from scipy.spatial.distance import directed_hausdorff, pdist


def test_hausdorff_distance_takes_the_worse_direction():
    assert hausdorff_distance([0], [0, 5]) == hausdorff_distance([0, 5], [0]) == 5
    assert hausdorff_distance([[0, 0]], [[3, 4]]) == 7


def test_euclidean_hausdorff_distance_matches_scipy():
    first, second = np.random.default_rng(0).normal(size=(2, 200, 3))
    expected = max(directed_hausdorff(first, second)[0], directed_hausdorff(second, first)[0])
    assert hausdorff_distance(first, second, p=2) == pytest.approx(expected)


def test_contraction_constant_sees_every_pair_across_blocks():
    points, images = np.random.default_rng(1).normal(size=(2, 900, 3))
    expected = (pdist(images, "cityblock") / pdist(points, "cityblock")).max()
    assert contraction_constant(points, images) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("points", "images", "expected"),
    [([9, 10], [1, 5], 4), ([1], [2], 0), ([0, 1], [3, 3], 0), ([0, 0, 2], [0, 0, 1], 0.5), ([1, 1], [0, 1], np.inf)],
)
def test_contraction_constant_at_the_edges(points, images, expected):
    assert contraction_constant(points, images) == expected


@pytest.mark.parametrize("measure", [contraction_constant, hausdorff_distance])
@pytest.mark.parametrize("bad", [[], [np.nan], [[0, 1], [2, 3]]])
def test_bad_points_are_refused(measure, bad):
    with pytest.raises(ValueError, match=r"point|coordinates"):
        measure(bad, [0])
