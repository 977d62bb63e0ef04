import numpy as np
import pytest
from lemmalab.numerics.fits import SHAPES, aic, fit_step, r_squared, rank_steps
from scipy.optimize import curve_fit

T = np.arange(0, 10_000, 50.0)


def step(t, floor, ceiling, centre, width, shape="tanh"):
    return floor + (ceiling - floor) * SHAPES[shape]((t - centre) / width)


@pytest.mark.parametrize("truth", [(0.3, 0.98, 4000, 500), (0, 1, 310, 40), (0.9, 0.1, 9000, 2000)])
def test_the_fit_reaches_the_optimum_that_scipy_finds_from_the_truth(truth):
    y = step(T, *truth) + np.random.default_rng(0).normal(0, 0.01, len(T))
    fit = fit_step(T, y)
    optimum, _ = curve_fit(step, T, y, truth)
    assert [fit.floor, fit.ceiling, fit.centre, fit.width] == pytest.approx(optimum, rel=1e-3, abs=1e-4)
    assert fit.r_squared == pytest.approx(r_squared(y, fit(T)))


@pytest.mark.parametrize("shape", SHAPES)
def test_aic_picks_the_shape_that_made_the_curve(shape):
    y = step(T, 0.1, 1, 4000, 800, shape) + np.random.default_rng(1).normal(0, 0.002, len(T))
    assert rank_steps(T, y)[0].shape == shape


def test_a_sharp_step_in_a_long_curve_keeps_its_width():
    t = np.arange(200_000.0)
    fit = fit_step(t, step(t, 0.2, 1, 70_123, 25))
    assert (fit.centre, fit.width) == pytest.approx((70_123, 25), abs=0.5)


def test_levels_stay_within_bounds():
    y = 1 - np.exp(-T / 500)
    assert fit_step(T, y).floor < 0
    assert fit_step(T, y, bounds=(0, 1)).floor == 0


def test_aic_charges_two_for_each_parameter():
    assert aic([1, -1, 1], 2) == 6


@pytest.mark.parametrize(
    ("t", "y", "cause"), [(T, T * 0, "constant"), (T[:4], T[:4], "5 points"), (T, T[1:], "length")]
)
def test_a_curve_without_a_step_is_refused(t, y, cause):
    with pytest.raises(ValueError, match=cause):
        fit_step(t, y)
