"""Gibbs laws on finitely many states. States lie along the last axis, and temperature is in units of energy (k_B T)."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import logsumexp, softmax


def gibbs_law(energies: ArrayLike, temperature: float) -> NDArray[np.float64]:
    """The probabilities exp(-E/T) / Z. An infinite energy is a state that never occurs."""
    return softmax(_exponents(energies, temperature), axis=-1)


def free_energy(energies: ArrayLike, temperature: float) -> NDArray[np.float64]:
    """-T log Z: the least value of mean energy minus T times entropy, which the Gibbs law attains."""
    return -temperature * np.asarray(logsumexp(_exponents(energies, temperature), axis=-1))


def _exponents(energies: ArrayLike, temperature: float) -> NDArray[np.float64]:
    values = np.asarray(energies, dtype=float)
    if not 0 < temperature < np.inf:
        raise ValueError(f"the temperature must be positive and finite, not {temperature}")
    if values.ndim == 0 or values.shape[-1] == 0 or not np.isfinite(values.min(axis=-1)).all():
        raise ValueError("a Gibbs law needs a state of finite energy, and no energy that is NaN or minus infinity")
    return -values / temperature
