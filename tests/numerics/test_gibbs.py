import numpy as np
import pytest
from lemmalab.numerics.gibbs import free_energy, gibbs_law
from scipy.stats import entropy


def test_each_unit_of_energy_halves_the_weight_at_temperature_one_over_ln_2():
    assert gibbs_law([0, 1, 2, np.inf], 1 / np.log(2)) == pytest.approx([4 / 7, 2 / 7, 1 / 7, 0])


def test_large_energies_do_not_overflow():
    assert gibbs_law([-1e6, -1e6, 1e6], 1e-3) == pytest.approx([0.5, 0.5, 0])
    assert free_energy([1e6, 1e6], 1) == pytest.approx(1e6 - np.log(2), abs=1e-6)


def test_free_energy_is_mean_energy_less_temperature_times_entropy():
    energies = np.random.default_rng(0).normal(size=(5, 7))
    law = gibbs_law(energies, 0.7)
    assert free_energy(energies, 0.7) == pytest.approx((law * energies).sum(axis=1) - 0.7 * entropy(law, axis=1))


@pytest.mark.parametrize("temperature", [0, -1, np.nan, np.inf])
def test_a_bad_temperature_is_refused(temperature):
    with pytest.raises(ValueError, match="temperature"):
        gibbs_law([0, 1], temperature)


@pytest.mark.parametrize("energies", [[], 1.0, [np.inf], [0, np.nan], [0, -np.inf]])
def test_bad_energies_are_refused(energies):
    with pytest.raises(ValueError, match="energy"):
        gibbs_law(energies, 1)
