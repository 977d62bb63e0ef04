import json
from pathlib import Path

import numpy as np
import pytest
from lemmalab.numerics.information import effective_information, entropy, kl_divergence, mutual_information
from scipy import stats

REFERENCE = Path(__file__).parents[3] / "shared/reference/effective-information.json"


def test_entropy_and_divergence_match_scipy_on_batches():
    p, q = np.random.default_rng(0).dirichlet(np.ones(6), size=(2, 20))
    assert entropy(p) == pytest.approx(stats.entropy(p, base=2, axis=-1))
    assert kl_divergence(p, q, base=np.e) == pytest.approx(stats.entropy(p, q, axis=-1))


def test_zeros_follow_the_usual_conventions():
    assert entropy([1, 0]) == 0
    assert kl_divergence([1, 0], [0.5, 0.5]) == 1
    assert kl_divergence([0.5, 0.5], [1, 0]) == np.inf


def test_mutual_information_of_a_copy_and_of_independence():
    assert mutual_information([np.eye(4) / 4, np.full((4, 4), 1 / 16)]) == pytest.approx([2, 0])


def test_effective_information_is_mutual_information_under_a_uniform_input():
    channel = np.random.default_rng(1).dirichlet(np.ones(5), size=3)
    assert effective_information(channel) == pytest.approx(mutual_information(channel / 3))
    assert effective_information([[0.9, 0.1], [0.1, 0.9]]) == pytest.approx(1 - entropy([0.9, 0.1]))


@pytest.mark.skipif(not REFERENCE.exists(), reason="needs the reference values")
def test_reference_values():
    for case in json.loads(REFERENCE.read_text())["cases"]:
        assert effective_information(case["tpm"]) == pytest.approx(case["ei_bits"], abs=1e-12), case["id"]


@pytest.mark.parametrize(
    ("tpm", "cause"),
    [
        ([[1, 0], [0.5, 0.4]], "row 1 .* sums to 0.9"),
        ([[1.5, -0.5], [0, 1]], "row 0 .* holds -0.5"),
        ([[1, 0], [np.nan, 1]], "row 1 .* holds nan"),
        ([[1, 0], [1]], "rectangular"),
        ([0.5, 0.5], "one row for each state"),
        ([], "at least one outcome"),
    ],
)
def test_a_bad_matrix_is_refused_by_its_row(tpm, cause):
    with pytest.raises(ValueError, match=cause):
        effective_information(tpm)
