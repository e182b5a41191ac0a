"""Put columns on one scale, so that one kernel width suits them all."""

import numpy as np
from numpy.typing import ArrayLike

from .._checks import Array, numbers


def standardize(X: ArrayLike, reference: ArrayLike | None = None) -> Array:
    """Subtract each column's mean, and divide by its standard deviation.

    Parameters
    ----------
    X : array of shape (n,) or (n, d)
        The values to transform.
    reference : array, optional
        The rows that supply the means and deviations. The default is `X`. To transform held-out
        data, pass the training rows here.

    Returns
    -------
    array
        Of the same shape as `X`. A constant column is centred and not scaled.
    """
    X = numbers("X", X)
    name, rows = ("X", X) if reference is None else ("reference", numbers("reference", reference))
    if rows.ndim not in (1, 2) or len(rows) == 0:
        raise ValueError(f"{name} must have shape (n,) or (n, d) with n ≥ 1, not {rows.shape}")
    if rows.shape[1:] != X.shape[1:]:
        raise ValueError(f"reference must have the columns of X: {rows.shape} against {X.shape}")
    # Measured from its first entry, a constant column is exactly zero, with no rounding error.
    shifted = rows - rows[0]
    deviation = shifted.std(axis=0)
    return np.asarray((X - rows[0] - shifted.mean(axis=0)) / np.where(deviation > 0, deviation, 1))
