"""Sizes at which the limits show, and the memory that they take."""

import tracemalloc

import numpy as np
import pytest

from fit_helpers import assert_optimal, sample
from svm_sparsity import fit, kernels, losses

KERNEL = kernels.Gaussian(0.1**0.5)


def with_peak(run):
    """Return the result, and the most bytes that numpy held at once."""
    tracemalloc.start()
    try:
        return run(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("loss", "limit"), [(losses.Mixture(1 / 3), 0.75), (losses.EpsilonInsensitive(0.3), 0.3173)]
)
@pytest.mark.parametrize("lam", [1e-4, 1e-7])
def test_a_million_points_keep_the_predicted_share(loss, limit, lam):
    # The limits are 1 − γ for uniform η, and P(|N(0, 1)| > 1).
    model = fit(*sample(loss, 10**6), loss, KERNEL, lam)
    assert model.converged
    assert model.share == pytest.approx(limit, abs=0.01)


@pytest.mark.slow
def test_the_default_memory_limit_admits_ten_thousand_points_at_full_rank():
    loss = losses.EpsilonInsensitive(0.8)
    X, y = sample(loss, 10_000, d=2)
    assert_optimal(fit(X, y, loss, kernels.Laplacian(1), 1e-3), X, y)


@pytest.mark.parametrize("loss", [losses.Hinge(), losses.Logistic()], ids=repr)
@pytest.mark.parametrize(
    ("n", "d", "kernel", "limit"),
    [
        (1600, 2, kernels.Laplacian(1), 6.3e7),
        (50_000, 1, kernels.Laplacian(1), 4.4e7),
        (100_000, 1, KERNEL, 5.5e7),
    ],
)
def test_a_fit_that_is_admitted_stays_within_the_limit(loss, n, d, kernel, limit):
    X, y = sample(loss, n, d)
    model, peak = with_peak(lambda: fit(X, y, loss, kernel, 1e-3, memory_limit=limit))
    assert model.converged
    assert peak <= limit


def test_prediction_runs_in_bounded_memory():
    X, y = sample(losses.Logistic(), 6000)
    model = fit(X, y, losses.Logistic(), KERNEL, 1e-3)
    f, peak = with_peak(lambda: model.decision_function(X))
    np.testing.assert_allclose(f, model.fitted, atol=1e-7)
    assert peak < 5e6  # The whole matrix would take 288 MB.
