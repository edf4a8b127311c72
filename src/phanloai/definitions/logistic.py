"""Logistic regression with soft targets and offsets, which scikit-learn's does not take."""

from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from phanloai.text.jit import Array

_ITERATIONS = 30


def fit_logistic(
    matrix: Any, targets: Array, importance: Array, variance: float, offsets: Array | float, bias_variance: float
) -> tuple[Array, float]:
    """The most probable weights and bias, under normal priors, for P(yes) = expit(offset + matrix @ weights + bias)."""
    precisions = np.append(np.full(matrix.shape[1], 1 / variance), 1 / bias_variance)

    def loss(parameters: Array) -> tuple[float, Array]:
        log_odds = offsets + matrix @ parameters[:-1].astype(np.float32) + parameters[-1]
        errors, pull = importance * (expit(log_odds) - targets), precisions * parameters
        value = importance @ (np.logaddexp(0, log_odds) - targets * log_odds) + pull @ parameters / 2
        return value, pull + np.append(matrix.T @ errors.astype(np.float32), errors.sum())

    found = minimize(loss, np.zeros(len(precisions)), jac=True, method="L-BFGS-B", options={"maxiter": _ITERATIONS}).x
    return found[:-1], float(found[-1])
