"""The panels that run through the book, so that each idea always looks the same.

Each takes `extra` marks to draw on top; `dataclasses.replace` changes a title or an axis. They need
numpy alone, since the playground draws them in the browser. The panel of a large fit may be given
only the first rows of X and y, and then draws only those.
"""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import Model
from ..experiments import Sweep
from ..kernels import Gaussian
from ..losses import MarginLoss, TubeLoss
from ..losses._family import Family
from ..scene import Axis, Band, Contour, ErrorBars, Line, Mark, Panel, Points, Rule, Span
from ..theory import margin, tube

Array = NDArray[np.float64]
Marks = Sequence[Mark]

X_AXIS = Axis("x", -1, 1)
ETA_AXIS = Axis("η", -0.02, 1.02, ticks=(0, 0.25, 0.5, 0.75, 1))
SHARE_AXIS = Axis("share of support vectors", -0.02, 1.06, ticks=(0, 0.25, 0.5, 0.75, 1))


def share_readouts(model: Model, predicted: float | None = None) -> dict[str, str]:
    """The count of support vectors, and beside it the limit that theory predicts."""
    count = f"{len(model.support):,} of {len(model.coef):,} ({model.share:.1%})"
    limit = {} if predicted is None else {"Predicted limit": f"{predicted:.1%}"}
    return {"Support vectors": count, **limit}


# Margin losses: φ, F* and G


def loss_panel(loss: MarginLoss, *, compare: Sequence[MarginLoss] = (), extra: Marks = ()) -> Panel:
    """φ against the margin, over the dashed curves of the losses in `compare`."""
    t = np.linspace(-2, 2, 81)
    marks = [
        Rule(x=0, y=0),
        *(Line(t, other.phi(t), "reference") for other in compare),
        Line(t, loss.phi(t), "loss", "φ(t)"),
        *extra,
    ]
    return Panel("The loss φ", Axis("margin t = y f(x)", -2, 2), Axis("φ(t)", -0.2, 4), marks)


def minimizer_curve(loss: MarginLoss) -> tuple[Array, Array]:
    """The graph of F* as one path (η, t), which is vertical where F*(η) is an interval."""
    if isinstance(loss, Family):  # Read from t to η, the graph needs no root search.
        kinks = np.abs(loss._kinks).clip(max=loss.t0)
        half = np.append(loss.t0 * np.sin(np.linspace(0, np.pi / 2, 31)), kinks)
        t = np.unique(np.append(-half, half))
        path = np.column_stack([np.column_stack(loss.eta_bounds(t)).ravel(), np.repeat(t, 2)])
        return _without_repeats(np.vstack([[0, -np.inf], path, [1, np.inf]]))
    reach = min(loss.t0, 4.0)
    corners = np.ravel(loss.eta_bounds(np.linspace(-reach, reach, 41)))
    corners = corners[np.isfinite(corners)]
    eta = np.concatenate([np.linspace(0, 1, 41), corners - 1e-7, corners + 1e-7])
    eta = np.unique(np.clip(eta, 0, 1))
    ends = np.column_stack(margin.minimizers(loss, eta)).ravel()
    return _without_repeats(np.column_stack([np.repeat(eta, 2), ends]))


def _without_repeats(path: Array) -> tuple[Array, Array]:
    moved = np.any(path[1:].round(3) != path[:-1].round(3), axis=1)
    eta, t = path[np.append(True, moved)].T
    return eta, t


# The losses that are drawn for comparison are the same in every frame.
_compared_curve = lru_cache(maxsize=16)(minimizer_curve)


def readable_span(loss: MarginLoss, label: str = "γ < η < 1 − γ") -> Span:
    """The strip of probabilities between γ and 1 − γ."""
    gamma = margin.gamma(loss)
    return Span(gamma, 1 - gamma, "interval", label)


def minimizer_panel(
    loss: MarginLoss, *, compare: Sequence[MarginLoss] = (), reach: float = 1.6, extra: Marks = ()
) -> Panel:
    """F* against η: the left half of BT's Figure 1."""
    marks = [
        readable_span(loss),
        Rule(y=0),
        *(Line(*_compared_curve(other), "reference") for other in compare),
        Line(*minimizer_curve(loss), "theory", "F*(η)"),
        *extra,
    ]
    return Panel("What f tends to: F*(η)", ETA_AXIS, Axis("F*(η)", -reach, reach), marks)


def g_curve(loss: MarginLoss, g: Callable[..., Any] = margin.g_limit) -> tuple[Array, Array]:
    """The graph of `margin.g_limit` or `margin.g_lower`, with its corners and jumps sharp."""
    gamma = margin.gamma(loss)
    corners = np.add.outer([gamma, 1 - gamma], [-1e-6, 1e-6]).ravel()
    eta = np.unique(np.clip(np.append(np.linspace(0, 1, 41), corners), 0, 1))
    if gamma == 0.5:  # the strip is empty, so there is no jump to show
        eta = eta[eta != 0.5]
    return eta, np.asarray(g(loss, eta))


def g_panel(
    loss: MarginLoss, *, lower: bool = False, compare: Sequence[MarginLoss] = (), extra: Marks = ()
) -> Panel:
    """G against η: the right half of BT's Figure 1. `lower` adds Theorem 6's bound."""
    marks = [
        readable_span(loss, label=""),
        *(Line(*g_curve(other), "reference") for other in compare),
        *([Line(*g_curve(loss, margin.g_lower), "bound", "lower bound")] if lower else []),
        Line(*g_curve(loss), "theory", "G(η)"),
        *extra,
    ]
    return Panel("Who is kept: G(η)", ETA_AXIS, SHARE_AXIS, marks)


# Fits


def _is_positive(y: ArrayLike, model: Model) -> NDArray[np.bool_]:
    if model.classes is None:
        raise ValueError(f"model has no classes: it was fitted with {model.loss!r}")
    return np.asarray(np.ravel(y) == model.classes[1])


def labelled_points(across: Array, up: Array, y: ArrayLike, model: Model) -> list[Mark]:
    """The two classes, with support vectors filled and the other points hollow."""
    positive = _is_positive(y, model)
    kept = model.coef[: len(positive)] != 0
    size = 2.6 if len(kept) <= 600 else 1.5

    def group(rows: Any, role: Literal["positive", "negative"], label: str, filled: bool) -> Points:
        return Points(across[rows], up[rows], role, label, filled=filled, size=size)

    return [
        group(positive & kept, "positive", "+1, support vector", True),
        group(~positive & kept, "negative", "−1, support vector", True),
        group(positive & ~kept, "positive", "+1, dropped", False),
        group(~positive & ~kept, "negative", "−1, dropped", False),
    ]


def kept_points(across: Array, up: Array, model: Model, size: float = 2.4) -> list[Points]:
    """Points without a class, with support vectors filled and the others hollow."""
    kept = model.coef[: len(across)] != 0
    return [
        Points(across[kept], up[kept], "data", "support vector", size=size),
        Points(across[~kept], up[~kept], "data", "dropped", filled=False, size=size),
    ]


def classification_panel(
    X: ArrayLike,
    y: ArrayLike,
    model: Model,
    *,
    eta: Callable[[Array], ArrayLike] | None = None,
    x: Axis = X_AXIS,
    extra: Marks = (),
) -> Panel:
    """A fit on the line, between its two classes. Given η(x), it also draws the limit F*(η(x)).

    The height of a point within its class's strip means nothing: it only spreads the points out.
    """
    grid = np.linspace(x.low, x.high, 121)
    side = np.where(_is_positive(y, model), 1, -1)
    spread = np.random.default_rng(0).uniform(1.55, 2.3, len(side))
    marks: list[Mark] = [Rule(y=0)]
    if isinstance(model.loss, MarginLoss):
        marks.append(Rule(y=[-model.loss.t0, model.loss.t0], dash="dashed"))
        if eta is not None:
            low, high = margin.minimizers(model.loss, np.ravel(eta(grid[:, None])))
            marks.append(
                Line(grid, np.clip(0, low, high), "theory", "limit F*(η(x))", dash="dashed")
            )
    marks += labelled_points(np.ravel(X), side * spread, y, model)
    marks += [Line(grid, model.decision_function(grid), "fit", "fitted f"), *extra]
    return Panel("A real fit", x, Axis("f(x)", -2.4, 2.4, ticks=(-1, 0, 1)), marks, wide=True)


def plane_panel(
    X: ArrayLike, y: ArrayLike, model: Model, across: Axis, up: Axis, *, extra: Marks = ()
) -> Panel:
    """A fit in the plane: the points, the boundary f = 0 and the margins f = ±t₀."""
    values = _on_grid(model, Panel.grid(across, up))
    first, second = np.asarray(X, dtype=float).T
    marks = [*labelled_points(first, second, y, model), Contour(values, (0,), "fit", "f = 0")]
    if isinstance(model.loss, MarginLoss) and 0 < (t0 := model.loss.t0) < np.inf:
        marks.append(Contour(values, (-t0, t0), "fit", "f = ±t₀", dash="dashed"))
    return Panel("A real fit", across, up, [*marks, *extra], wide=True)


def _on_grid(model: Model, grid: Array) -> Array:
    """Return f on a `Panel.grid`. A Gaussian is a product of one factor for each axis."""
    centres, coef = model._terms
    if not isinstance(model.kernel, Gaussian) or centres.shape[1] != 2:
        return model.decision_function(grid)
    size = math.isqrt(len(grid))
    across = model.kernel(grid[:size, 0], centres[:, 0])
    up = model.kernel(grid[::size, 1], centres[:, 1])
    return np.ravel((up * coef) @ across.T)


def tube_panel(
    X: ArrayLike,
    y: ArrayLike,
    model: Model,
    across: Axis,
    up: Axis,
    *,
    signal: Callable[[Array], ArrayLike] | None = None,
    extra: Marks = (),
) -> Panel:
    """A regression fit on the line with its tube, and the signal if it is known."""
    if not isinstance(model.loss, TubeLoss):
        raise ValueError(f"model has no tube: it was fitted with {model.loss!r}")
    grid = np.linspace(across.low, across.high, 121)
    f, epsilon = model.decision_function(grid), model.loss.epsilon
    inputs, responses = np.ravel(X), np.ravel(y)
    marks = [
        Band(grid, f - epsilon, f + epsilon, "fit", "tube f ± ε"),
        *kept_points(inputs, responses, model, 2.4 if len(inputs) <= 600 else 1.4),
        *(
            []
            if signal is None
            else [Line(grid, np.ravel(signal(grid[:, None])), "truth", "signal")]
        ),
        Line(grid, f, "fit", "fitted f"),
        *extra,
    ]
    return Panel("A real fit", across, up, marks, wide=True)


# The tube: M* and the share outside it


def noise_panel(noise: Any, epsilon: float, across: Axis, up: Axis, *, extra: Marks = ()) -> Panel:
    """The density of the noise, with M* and the two tails that a tube centred there leaves out."""
    low, high = tube.minimizers(noise, epsilon)
    centre = (low + high) / 2
    y = np.linspace(across.low, across.high, 161)
    left = np.linspace(min(across.low, centre - epsilon), centre - epsilon, 60)
    right = np.linspace(centre + epsilon, max(across.high, centre + epsilon), 60)
    marks = [
        Band(left, 0, noise.pdf(left), "theory", "outside the tube"),
        Band(right, 0, noise.pdf(right), "theory"),
        Line(y, noise.pdf(y), "truth", "density q"),
        Rule(x=[centre - epsilon, centre + epsilon], role="cursor", label="edges of the tube"),
        Line([low, high], [0, 0], "theory"),
        Points([low, high], [0, 0], "theory", "M*", size=3.5),
        *extra,
    ]
    return Panel("The noise and M*", across, up, marks)


def centre_panel(noise: Any, epsilon: float, across: Axis, up: Axis, *, extra: Marks = ()) -> Panel:
    """M* against ε: a curve where it is one point, a band where it is an interval."""
    widths = np.linspace(max(across.low, 0), across.high, 41)
    low, high = tube.minimizers(noise, widths)
    marks = [
        Band(widths, low, high, "theory"),
        Line(widths, low, "theory", "M*"),
        Line(widths, high, "theory"),
        Rule(x=epsilon, role="cursor", label="chosen ε"),
        *extra,
    ]
    return Panel("What f tends to: M*", across, up, marks)


def share_panel(
    noise: Any, epsilon: float, across: Axis, *, measured: float | None = None, extra: Marks = ()
) -> Panel:
    """The limiting share of support vectors against ε, and a measured share at the chosen ε."""
    widths = np.linspace(max(across.low, 0), across.high, 61)
    marks = [
        Line(widths, tube.support_fraction(noise, widths), "theory", "predicted limit"),
        Rule(x=epsilon, role="cursor", label="chosen ε"),
        *([] if measured is None else [Points(epsilon, measured, "measured", "this fit", size=4)]),
        *extra,
    ]
    return Panel("Who is kept: the share outside", across, SHARE_AXIS, marks)


# Experiments


def sweep_panel(
    result: Sweep, at: ArrayLike, across: Axis, up: Axis = SHARE_AXIS, *, extra: Marks = ()
) -> Panel:
    """A sweep's shares with bars of two standard errors, beside the predicted limit.

    `at` places each setting on the horizontal axis: `result.n`, say, or the values of ε.
    """
    marks = [
        Line(at, result.predicted, "theory", "predicted limit"),
        ErrorBars(at, result.mean, 2 * result.error, "measured", "measured ± 2 s.e."),
        *extra,
    ]
    return Panel("Prediction and measurement", across, up, marks)
