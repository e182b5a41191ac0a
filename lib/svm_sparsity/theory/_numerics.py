"""The quadrature rule behind the theory, and the type of its results, in numpy alone."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .._checks import Array

# A float if the arguments were numbers, and otherwise an array of their broadcast shape.
Numbers: TypeAlias = Any

_MAX_HALVINGS = 48
_MAX_PIECES = 100_000


def unwrap(values: ArrayLike) -> Numbers:
    """Return a float in place of an array without axes."""
    array = np.asarray(values, dtype=np.float64) + 0.0  # Adding zero turns −0 into 0.
    return float(array) if array.ndim == 0 else array


def integrate(f: Callable[[Array], Array], knots: Array, tolerance: ArrayLike) -> Array:
    """Return the integral of `f` between each two neighbouring knots.

    This is Simpson's rule. Pieces are halved, all in one call of `f`, until halving changes none
    by more than `tolerance`, so `f` may have kinks and jumps.
    """
    totals = np.zeros(len(knots) - 1)
    limits = np.broadcast_to(tolerance, totals.shape)
    left, right, owner = knots[:-1], knots[1:], np.arange(len(totals))
    for halvings in range(_MAX_HALVINGS + 1):
        values = f(np.linspace(left, right, 5).ravel()).reshape(5, -1)
        coarse = (right - left) * (np.array([1, 0, 4, 0, 1]) @ values) / 6
        fine = (right - left) * (np.array([1, 4, 2, 4, 1]) @ values) / 12
        rough = np.abs(fine - coarse) > limits[owner]
        if halvings == _MAX_HALVINGS or len(left) > _MAX_PIECES:
            rough[:] = False
        np.add.at(totals, owner[~rough], (fine + (fine - coarse) / 15)[~rough])
        if not rough.any():
            break
        left, right, owner = left[rough], right[rough], np.tile(owner[rough], 2)
        middle = (left + right) / 2
        left, right = np.concatenate([left, middle]), np.concatenate([middle, right])
    return totals
