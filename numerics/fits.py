"""Least-squares fits of a step, y = floor + (ceiling - floor) * shape((t - centre) / width), ranked by AIC.

The floor and ceiling enter linearly and are solved for, so only the centre and the width are searched. The search
starts from a grid over the whole curve: a local optimiser alone gets stuck on the plateaus around a sharp step.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Shape = Callable[[Floats], Floats]

PARAMETERS = 4
SEARCH_POINTS = 1000  # a longer curve is searched through this many block means; R² and AIC use every point


def _erf(z: Floats) -> Floats:
    from scipy.special import erf  # slow to import, and no other shape needs it

    return (1 + erf(z * np.sqrt(np.pi) / 2)) / 2


# Each rises from 0 to 1 and passes 1/2 at z = 0 with slope 1/2, so centres and widths compare across shapes.
# The logistic function is tanh itself, rescaled, and so is no rival.
SHAPES: dict[str, Shape] = {
    "tanh": lambda z: (1 + np.tanh(z)) / 2,
    "erf": _erf,
    "arctan": lambda z: 0.5 + np.arctan(z * np.pi / 2) / np.pi,
    "algebraic": lambda z: (1 + z / np.hypot(1, z)) / 2,
    "gompertz": lambda z: np.exp2(-np.exp(np.minimum(-z / np.log(2), 50))),
    "ramp": lambda z: np.clip((1 + z) / 2, 0, 1),
}


@dataclass(frozen=True)
class StepFit:
    shape: str
    floor: float
    ceiling: float
    centre: float
    width: float
    r_squared: float
    aic: float

    def __call__(self, t: ArrayLike) -> Floats:
        rise = SHAPES[self.shape]((np.asarray(t, dtype=float) - self.centre) / self.width)
        return self.floor + (self.ceiling - self.floor) * rise


def r_squared(observed: ArrayLike, predicted: ArrayLike) -> float:
    """The share of the variance explained. It is negative for a prediction worse than the mean."""
    y = np.asarray(observed, dtype=float)
    if np.ptp(y) == 0:
        raise ValueError("R² is undefined for a constant curve")
    return float(1 - np.mean((y - np.asarray(predicted)) ** 2) / y.var())


def aic(residuals: ArrayLike, parameters: int) -> float:
    """Akaike's criterion for independent Gaussian errors, whose variance counts as one more parameter."""
    squares = np.square(residuals, dtype=float)
    return float(squares.size * np.log(max(squares.mean(), np.finfo(float).tiny)) + 2 * (parameters + 1))


def fit_step(
    t: ArrayLike, y: ArrayLike, shape: str = "tanh", bounds: tuple[float, float] = (-np.inf, np.inf)
) -> StepFit:
    """The best step whose centre lies within the data and whose levels lie within `bounds`. NaNs are skipped."""
    if shape not in SHAPES:
        raise ValueError(f"unknown shape {shape!r}: choose from {', '.join(SHAPES)}")
    t, y = _curve(t, y)
    floor, ceiling, centre, width = _search(*_block_means(t, y), SHAPES[shape], bounds)
    fitted = floor + (ceiling - floor) * SHAPES[shape]((t - centre) / width)
    return StepFit(shape, floor, ceiling, centre, width, r_squared(y, fitted), aic(y - fitted, PARAMETERS))


def rank_steps(t: ArrayLike, y: ArrayLike, bounds: tuple[float, float] = (-np.inf, np.inf)) -> list[StepFit]:
    """A fit of every shape, lowest AIC first."""
    return sorted((fit_step(t, y, shape, bounds) for shape in SHAPES), key=lambda fit: fit.aic)


def _curve(t: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    t, y = np.asarray(t, dtype=float), np.asarray(y, dtype=float)
    if t.ndim != 1 or t.shape != y.shape:
        raise ValueError(f"t and y must be vectors of one length, not of shapes {t.shape} and {y.shape}")
    known = np.isfinite(t) & np.isfinite(y)
    if not (known.all() and (t[1:] >= t[:-1]).all()):
        order = np.flatnonzero(known)[np.argsort(t[known], kind="stable")]
        t, y = t[order], y[order]
    if np.count_nonzero(t[1:] != t[:-1]) < PARAMETERS:
        raise ValueError(f"a step has {PARAMETERS} parameters, so fitting it needs at least {PARAMETERS + 1} points")
    if np.ptp(y) == 0:
        raise ValueError("the curve is constant, so it has no step")
    return t, y


def _block_means(t: Floats, y: Floats) -> tuple[Floats, Floats, Floats]:
    """Mean t, mean y and weight of each block. Blocks are short where the curve moves, to keep a sharp step sharp."""
    if len(t) <= SEARCH_POINTS:
        return t, y, np.full(len(t), 1 / len(t))
    drift = np.cumsum(y - y.mean())  # turns where the curve crosses its mean
    offsets = np.geomspace(1, len(t), SEARCH_POINTS // 4).astype(int)
    near = np.abs(drift).argmax() + np.r_[-offsets, 0, offsets]
    even = np.linspace(0, len(t), SEARCH_POINTS // 2, endpoint=False).astype(int)
    starts = np.union1d(even, near.clip(0, len(t) - 1))
    sizes = np.diff(starts, append=len(t))
    return np.add.reduceat(t, starts) / sizes, np.add.reduceat(y, starts) / sizes, sizes / len(t)


def _search(
    t: Floats, y: Floats, weights: Floats, shape: Shape, bounds: tuple[float, float]
) -> tuple[float, float, float, float]:
    """Floor, ceiling, centre and width: a coarse grid, then a small grid that follows the optimum and shrinks."""
    gaps = np.diff(t)
    narrowest, widest = gaps[gaps > 0].min() / 10, t[-1] - t[0]

    def best(centres: Floats, widths: Floats) -> tuple[float, ...]:
        centre, width = (
            grid.ravel() for grid in np.meshgrid(centres.clip(t[0], t[-1]), widths.clip(narrowest, widest))
        )
        error, floor, ceiling = _levels(shape((t - centre[:, None]) / width[:, None]), y, weights, bounds)
        return tuple(float(values[error.argmin()]) for values in (error, floor, ceiling, centre, width))

    crossing = np.abs(np.cumsum(weights * (y - weights @ y))).argmax()
    centres = np.r_[np.quantile(t, np.linspace(0, 1, 24)), t[crossing : crossing + 2].mean()]
    error, floor, ceiling, centre, width = best(centres, np.geomspace(narrowest, widest, 16))
    reach, around = 1.0, np.linspace(-1, 1, 5)
    for _ in range(200):
        trial = best(centre + reach * width * around, width * np.exp(reach * around))
        if trial[0] < error:
            error, floor, ceiling, centre, width = trial
        elif (reach := reach / 4) < 1e-6:
            break
    return floor, ceiling, centre, width


def _levels(rise: Floats, y: Floats, weights: Floats, bounds: tuple[float, float]) -> tuple[Floats, Floats, Floats]:
    """For each row of `rise`: the least mean squared error, with the floor and ceiling that reach it."""
    mean, square, product = rise @ weights, rise**2 @ weights, rise @ (weights * y)
    level, mixed = weights @ y, mean - square
    height = (product - mean * level) / np.maximum(square - mean**2, 1e-12)
    floor = np.clip(level - height * mean, *bounds)
    ceiling = np.clip(floor + height, *bounds)
    for _ in range(2):  # where one level met a bound, the other is solved for again
        ceiling = np.clip((product - floor * mixed) / np.maximum(square, 1e-12), *bounds)
        floor = np.clip((level - product - ceiling * mixed) / np.maximum(1 - mean - mixed, 1e-12), *bounds)
    residuals = floor[:, None] + (ceiling - floor)[:, None] * rise - y
    return residuals**2 @ weights, floor, ceiling
