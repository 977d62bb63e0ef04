"""Confidence intervals for studies. scipy is imported on first use, so that naming an `Interval` costs nothing."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class Interval(NamedTuple):
    """Stored in JSON as a list of three, and read back by `Interval(*that)`."""

    estimate: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        spec = spec or ".3g"
        return f"{self.estimate:{spec}} [{self.low:{spec}}, {self.high:{spec}}]"


def wilson(successes: int, trials: int, level: float = 0.95) -> Interval:
    """A proportion, with Wilson's score interval."""
    from scipy.stats import binomtest

    low, high = binomtest(int(successes), int(trials)).proportion_ci(level, method="wilson")
    return Interval(float(successes / trials), float(low), float(high))


def student(sample: ArrayLike, level: float = 0.95) -> Interval:
    """A mean, with Student's interval. Prefer it for a handful of seeds, where the bootstrap is too narrow."""
    from scipy.stats import sem, t

    values = _checked(sample)
    mean, half = float(values.mean()), float(t.ppf((1 + level) / 2, len(values) - 1) * sem(values))
    return Interval(mean, mean - half, mean + half)


def bootstrap(
    statistic: Callable[..., Any],
    *samples: ArrayLike,
    paired: bool = False,
    level: float = 0.95,
    resamples: int = 2000,
    seed: int = 0,
) -> Interval:
    """`statistic(*samples)`, with its percentile interval. A statistic that takes `axis` is evaluated in one batch.

    Resamples on which the statistic is NaN (a correlation of equal values) are left out.
    """
    import numpy as np
    from scipy import stats

    data = [_checked(sample) for sample in samples]
    with np.errstate(invalid="ignore"):  # scipy's standard error, unused here, of censored values at infinity
        draws = stats.bootstrap(data, statistic, paired=paired, n_resamples=resamples, method="percentile", rng=seed)
    tails = [(1 - level) / 2, (1 + level) / 2]
    low, high = np.nanquantile(draws.bootstrap_distribution, tails, method="inverted_cdf")
    return Interval(float(statistic(*data)), float(low), float(high))


def _checked(sample: ArrayLike) -> Any:
    import numpy as np

    values = np.asarray(sample)
    if values.ndim != 1 or len(values) < 2 or np.isnan(values).any():
        raise ValueError("an interval needs a flat sample of at least two values, none of them NaN")
    return values
