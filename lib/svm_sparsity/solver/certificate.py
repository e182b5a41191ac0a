"""The duality gap of the true kernel problem, from the coefficients alone.

Let coef = gain · u, where u_i is a subgradient of ℓ at the point touch_i. Primal minus dual is
then Σ weight_i B_i(t_i), where B_i(t) = ℓ(t) + ℓ*(u_i) − u_i t is the height of ℓ above its
tangent at touch_i. We know t_i only to within some error. B_i is convex, so its largest value is
at one end of that interval.
"""

from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from .._checks import Array
from ..kernels import Kernel
from .chain import Chain, width_of
from .gram import Gram
from .problem import EPS, Problem, chunks

_LONG_ENTRIES = 2**21  # The most kernel values to compute in extended precision.


@dataclass(frozen=True)
class Solution:
    """Coefficients, and what can be proved about them."""

    coef: Array
    slope: Array  # The dual variables u.
    touch: Array
    fitted: Array
    error: Array  # A bound on the error of `fitted`.
    squared_norm: float
    gap: float

    def miss(self, problem: Problem) -> Array:
        """Return how far each t is from the place where its slope holds."""
        return np.abs(problem.sign * self.fitted + problem.shift - self.touch)


def certify(problem: Problem, gram: Gram, noise: Array, slope: Array, touch: Array) -> Solution:
    """Bound the gap, allowing the entry K_ij a rounding error of noise_i · noise_j."""
    coef = problem.gain * slope + 0.0
    theta, fitted, truncation = gram.evaluate(coef)
    error = truncation + noise * float(noise @ np.abs(coef))
    norm = gram.squared_norm(theta, fitted)
    return _with_gap(problem, Solution(coef, slope, touch, fitted, error, norm, np.inf))


def zero_function(problem: Problem) -> Solution:
    """Return f = 0. Against the dual point u = 0, its gap is its risk."""
    zero = np.zeros_like(problem.shift)
    return Solution(zero, zero, problem.shift, zero.copy(), zero, 0.0, problem.risk_of_zero)


def sharpen(problem: Problem, X: Array, kernel: Kernel, solution: Solution) -> Solution:
    """Bound the same gap more tightly: recompute f in extended precision where it counts most."""
    support = solution.coef.nonzero()[0]
    if not 0 < len(support) <= _LONG_ENTRIES or not solution.gap < np.inf:
        return solution
    long = cast(Array, X.astype(np.longdouble))  # A kernel computes in the type that it is given.
    fitted, error = solution.fitted.copy(), solution.error.copy()
    if width := width_of(X, kernel):
        _, fitted[:], error[:] = Chain(long[:, 0], width).evaluate(solution.coef)
    else:
        rows = _terms(problem, solution).argsort()[-(_LONG_ENTRIES // len(support)) :]
        centres, coef = long[support], solution.coef[support]
        for part in chunks(len(rows), 2**16 // len(support) + 1):
            fitted[rows[part]] = (kernel._matrix(long[rows[part]], centres) * coef).sum(axis=1)
        roundings = kernel._roundings(X) + np.log2(len(support))
        noise = np.sqrt(roundings * float(np.finfo(np.longdouble).eps) * kernel._diagonal(X))
        error[rows] = noise[rows] * float(noise @ np.abs(solution.coef))
    sharper = _with_gap(problem, replace(solution, fitted=fitted, error=error))
    return sharper if sharper.gap < solution.gap else solution


def _with_gap(problem: Problem, solution: Solution) -> Solution:
    gap = float(_terms(problem, solution).sum())
    return replace(solution, gap=gap if gap >= 0 else np.inf)  # NaN proves nothing.


def _terms(problem: Problem, solution: Solution) -> Array:
    """Bound weight_i B_i(t_i) for each row, the rounding of this very formula included."""
    value, terms = problem.loss._value, np.empty_like(solution.coef)
    for part in chunks(len(terms)):
        slope, touch, fitted = solution.slope[part], solution.touch[part], solution.fitted[part]
        t = problem.sign[part] * fitted + problem.shift[part]
        size = np.abs(fitted) + np.abs(t)
        error = solution.error[part] + 2 * EPS * size
        at_touch = value(touch)
        heights = [value(end) - at_touch - slope * (end - touch) for end in (t - error, t + error)]
        rounding = 4 * EPS * (np.abs(at_touch) + np.abs(slope) * (np.abs(touch) + size))
        terms[part] = problem.weight[part] * (np.maximum(*heights).clip(min=0.0) + rounding)
    return terms
