"""The solver's interface to a kernel matrix, and its two general forms: dense and factored.

Each form has its own coordinates θ for a function f. The dense form uses the coefficients, and
the factor K ≈ ΦᵀΦ uses f(x_i) = ⟨θ, Φ_i⟩.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from .._checks import Array, Indices
from . import iterative, linear
from .linear import SMALL, Cholesky, product, solve_positive
from .problem import chunks

Mask = NDArray[np.bool_]
Restriction = tuple[Indices, "Gram", Array, Callable[[Array], Array]]


class Gram(ABC):
    """What the solver needs of a kernel matrix."""

    @abstractmethod
    def coordinates(self, coef: Array) -> Array:
        """Return θ for f = Σ coef_i k(x_i, ·)."""

    @abstractmethod
    def values(self, theta: Array) -> Array:
        """Return f(x_i) for every row."""

    @abstractmethod
    def squared_norm(self, theta: Array, values: Array) -> float:
        """Return ‖f‖², given f in both ways."""

    @abstractmethod
    def newton(self, residual: Array, stiffness: Array, slack: float) -> Array:
        """Return the function d that solves d + Σ stiffness_i d(x_i) k(x_i, ·) = residual.

        To save work, each stiffness, or d itself, may be off by the share `slack`.
        """

    @abstractmethod
    def evaluate(self, coef: Array) -> tuple[Array, Array, Array | float]:
        """Return θ, f(x_i), and a bound on the error in f(x_i) from using this form."""


class Expansion(Gram):
    """A form whose coordinates are the coefficients."""

    def coordinates(self, coef: Array) -> Array:
        return coef

    def squared_norm(self, theta: Array, values: Array) -> float:
        return max(float(theta @ values), 0.0)


class Dense(Expansion):
    """The whole matrix."""

    def __init__(self, matrix: Array) -> None:
        self.matrix = matrix
        self._last: tuple[Indices, Array, Cholesky] | None = None  # Rows, stiffness, factor.

    def values(self, theta: Array) -> Array:
        rows = theta.nonzero()[0]
        if len(theta) < 500 or 3 * len(rows) > len(theta):
            return product(self.matrix, theta)
        total = np.zeros_like(theta)
        for part in chunks(len(rows), 16):
            total += theta[rows[part]] @ self.matrix[rows[part]]
        return total

    def newton(self, residual: Array, stiffness: Array, slack: float) -> Array:
        # Where the stiffness is nil, d is the residual. The other rows need a linear system.
        scaled = stiffness * self.matrix.diagonal()
        rows = (scaled > 1e-10).nonzero()[0]
        direction = residual.copy()
        direction[rows] = 0.0
        # Updating a factor is less accurate than a fresh one, so the last rounds do without.
        if slack > 0.01 and self._update(rows, residual, stiffness, direction):
            return direction
        self._last = None
        stiff = iterative.stiff_rows(scaled[rows], slack) if slack and not linear.HAS_BLAS else None
        if stiff is not None:
            rows = np.concatenate([rows[stiff], rows[~stiff]])
        system, known = self._square(rows, direction)
        system.flat[:: len(rows) + 1] += 1 / stiffness[rows]
        target = residual[rows] / stiffness[rows] - known
        if stiff is not None:
            count = int(np.count_nonzero(stiff))
            x = iterative.solve(system, target, count, stiffness[rows], residual[rows], slack)
            if x is not None:
                direction[rows] = x
                return direction
        if len(rows) < SMALL:
            direction[rows] = solve_positive(system, target)
        else:
            self._last = rows, stiffness, Cholesky(system)
            direction[rows] = self._last[2].solve(target)
        return direction

    def _update(self, rows: Indices, residual: Array, stiffness: Array, direction: Array) -> bool:
        """Fill in direction[rows] from the last factor, if few rows have come or gone since."""
        if self._last is None:
            return False
        old, old_stiffness, factor = self._last
        stays = np.abs(stiffness[old] - old_stiffness[old]) <= 1e-10 * old_stiffness[old]
        gone = (~stays).nonzero()[0]
        new = np.setdiff1d(rows, old[stays], assume_unique=True)
        if 4 * (len(gone) + len(new)) > len(old):
            return False

        # A new row borders the old system. So does a multiplier that holds a departed row at 0.
        border = np.zeros((len(old), len(new) + len(gone)))
        border[:, : len(new)] = self.matrix[np.ix_(new, old)].T
        border[gone, len(new) + np.arange(len(gone))] = 1.0
        corner = np.zeros((border.shape[1], border.shape[1]))
        corner[: len(new), : len(new)] = self.matrix[np.ix_(new, new)] + np.diag(1 / stiffness[new])
        target = np.zeros_like(direction)
        target[rows] = residual[rows] / stiffness[rows] - self.values(direction)[rows]
        x = factor.solve_bordered(
            border, corner, np.concatenate([target[old], target[new], np.zeros(len(gone))])
        )
        direction[old[stays]] = x[: len(old)][stays]
        direction[new] = x[len(old) : len(old) + len(new)]
        return True

    def evaluate(self, coef: Array) -> tuple[Array, Array, Array | float]:
        return coef, self.matrix @ coef, 0.0

    def restrict(self, chosen: Mask, excess: Array, stiffness: Array) -> Restriction:
        """As `Factor.restrict`. A row left out must have no stiffness and the right coefficient."""
        rows = chosen.nonzero()[0]

        def lift(change: Array) -> Array:
            whole = np.zeros_like(excess)
            whole[rows] = change
            return whole

        return rows, Dense(self._square(rows, excess)[0]), excess[rows], lift

    def _square(self, rows: Indices, coef: Array) -> tuple[Array, Array]:
        """Return K[rows, rows] and K[rows] @ coef, reading each row from memory once."""
        if len(coef) < SMALL:  # One block will do. In the browser, `take` is slow along a row.
            block = self.matrix[rows]
            return block[:, rows], product(block, coef)
        square, known = np.empty((len(rows), len(rows))), np.empty(len(rows))
        for part in chunks(len(rows), 2**16 // len(coef) + 1):
            block = self.matrix.take(rows[part], axis=0)
            block.take(rows, axis=1, out=square[part], mode="clip")
            known[part] = product(block, coef)
        return square, known


class Factor(Gram):
    """A factor Φ with one column a point. K − ΦᵀΦ is positive semidefinite, diagonal `rest`."""

    def __init__(self, features: Array, rest: Array) -> None:
        self.features, self.rest = features, rest
        self._identity = np.eye(len(features))
        self._sum = np.zeros_like(self._identity)  # Σ held_i Φ_i Φ_iᵀ, from the last Newton step.
        self._held = np.zeros(len(rest))

    def coordinates(self, coef: Array) -> Array:
        return product(self.features, coef)

    def values(self, theta: Array) -> Array:
        return product(theta, self.features)

    def squared_norm(self, theta: Array, values: Array) -> float:
        return float(theta @ theta)

    def newton(self, residual: Array, stiffness: Array, slack: float) -> Array:
        return solve_positive(self._system(stiffness, slack), residual)

    def evaluate(self, coef: Array) -> tuple[Array, Array, Array | float]:
        # The terms cancel heavily, so add them in chunks, and the chunks pairwise.
        sums = [self.features[:, part] @ coef[part] for part in chunks(len(coef), 2048)]
        theta = np.column_stack(sums).sum(axis=1)
        # An entry of a positive semidefinite matrix is at most √(rest_i rest_j) in size.
        root = np.sqrt(self.rest)
        return theta, self.values(theta), root * float(root @ np.abs(coef))

    def restrict(self, chosen: Mask, excess: Array, stiffness: Array) -> Restriction:
        """Eliminate the rows not chosen, whose coefficients follow f with this stiffness.

        `excess` is θ less the part that those rows account for. Return the rows kept, their
        kernel matrix, θ in its coordinates, and the map that takes a change of that θ back.
        """
        # The stiff rows add to the penalty. New coordinates make it a plain squared norm again.
        rows = chosen.nonzero()[0]
        part = self.columns(rows)
        if not stiffness.any():
            return rows, part, excess, lambda change: change
        inverse = np.linalg.inv(np.linalg.cholesky(self._system(stiffness, 1e-3)))
        part.features = product(inverse, part.features)
        return rows, part, inverse @ excess, lambda change: change @ inverse

    def columns(self, rows: Indices) -> "Factor":
        """Return the factor for some of the points."""
        return Factor(self.features.take(rows, axis=1), self.rest[rows])

    def _system(self, stiffness: Array, slack: float) -> Array:
        """Return I + Σ stiffness_i Φ_i Φ_iᵀ. A large sum is updated from the last one."""
        rows = (stiffness > 0).nonzero()[0]
        if len(rows) * len(self.features) < 2**15:
            block = self.features.take(rows, axis=1)
            return product(block * stiffness[rows], block.T) + self._identity
        if len(rows) * len(self.features) < len(stiffness):  # Cheaper than finding what moved.
            return self._outer_sum(rows, stiffness) + self._identity
        change = stiffness - self._held
        moved = (np.abs(change) > slack * stiffness).nonzero()[0]
        if 2 * len(moved) > len(rows) or slack == 0:
            self._sum, self._held = self._outer_sum(rows, stiffness), stiffness.copy()
        else:
            grown = change[moved] > 0
            self._sum += self._outer_sum(moved[grown], change)
            self._sum -= self._outer_sum(moved[~grown], change)
            self._held[moved] = stiffness[moved]
        return self._sum + self._identity

    def _outer_sum(self, rows: Indices, weight: Array) -> Array:
        """Return Σ |weight_i| Φ_i Φ_iᵀ over the rows."""
        total = np.zeros_like(self._identity)
        for part in chunks(len(rows), 1024):
            block = self.features.take(rows[part], axis=1)
            block *= np.sqrt(np.abs(weight[rows[part]]))
            total += product(block, block.T)
        return total
