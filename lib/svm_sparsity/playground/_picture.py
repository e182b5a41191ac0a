"""Fit the reader's points, and draw the fit beside what the theory says of its loss."""

import warnings
from dataclasses import replace
from functools import cache, lru_cache

import numpy as np

from .. import ConvergenceWarning, MemoryLimitError, Model, fit, kernels, losses
from .._checks import Array
from ..experiments import local_share
from ..explorers import panels
from ..scene import Axis, Bars, Line, Mark, Note, Panel, Points, Rule, Scene
from ..scene.text import number
from ..theory import margin, tube
from ._formula import parse
from ._noise import Noise
from ._points import ETAS, Data, distribution
from ._state import State

MEMORY_LIMIT = 200e6


@lru_cache(maxsize=16)
def typed_loss(text: str) -> losses.FromH:
    """Return φ(t) = h((1 − t)₊) for a typed h, or say where h is not fit for that."""
    formula = parse(text)
    try:
        return losses.FromH(formula.h, formula.dh)
    except ValueError as error:
        raise ValueError(str(error).replace("dh", "h′")) from None


def kernel_of(state: State) -> kernels.Kernel:
    return {
        "gaussian": kernels.Gaussian(state.width),
        "laplacian": kernels.Laplacian(state.width),
        "linear": kernels.Linear(),
        "cubic": kernels.Polynomial(3),
    }[state.kernel]


def fitted(data: Data) -> Model | None:
    """Return the fit, or None if there are no points."""
    state = data.state
    loss = typed_loss(state.h) if state.classifies else losses.EpsilonInsensitive(state.epsilon)
    if not len(data.points):
        return None
    try:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # See `draw`.
            return fit(data.X, data.y, loss, kernel_of(state), state.lam, memory_limit=MEMORY_LIMIT)
    except MemoryLimitError:
        raise ValueError(
            f"with this kernel, {len(data.points):,} points need more than the playground’s "
            f"{MEMORY_LIMIT / 1e6:.0f} MB: use a few hundred points, or a wider Gaussian kernel"
        ) from None


def draw(data: Data) -> tuple[Scene, list[str]]:
    """Return the scene, and the notes that belong under it."""
    state, model = data.state, fitted(data)
    known = not state.file and state.n > 0  # Only then is there a distribution to predict from.
    if state.classifies:
        theory, facts = _margin_theory(data, model if known else None)
        predicted = _predicted(state.h, state.eta) if known else None
    else:
        theory, facts, predicted = _tube_theory(data, model, known)
    if model is None:
        empty: list[Mark] = [
            Rule(y=0),
            Note(0, data.up.high / 2, "No points yet: click to add some"),
        ]
        panel = Panel("A real fit", data.across, data.up, empty, wide=True)
        return Scene([panel, *theory], "There are no points to fit.", facts), []

    readouts = panels.share_readouts(model, predicted) | facts
    if not model.converged:
        readouts["Warning"] = "the fit did not converge"
    summary = "; ".join(f"{name}: {value}" for name, value in readouts.items())
    loss = f"h(u) = {state.h}" if state.classifies else f"a tube with ε = {number(state.epsilon)}"
    scene = Scene(
        [_fit_panel(data, model, known), *theory], f"A fit with {loss}. {summary}.", readouts
    )
    return scene, [*data.notes, *_caveats(data, model, known)]


def _caveats(data: Data, model: Model, known: bool) -> list[str]:
    state, drawn = data.state, int(data.drawn.sum())
    covered = ("gaussian",) if state.classifies else ("gaussian", "laplacian")
    needs = "universal and analytic" if state.classifies else "universal"
    cases = {
        f"The duality gap is still {number(model.gap)}, so the count of support vectors may be "
        "wrong. Raise λ, or choose an h that grows more slowly.": not model.converged,
        f"The theory asks for a kernel that is {needs}. This one is not, so the share need not "
        "approach the predicted limit.": known and state.kernel not in covered,
        "The prediction is for the distribution, and knows nothing of your edits.": (
            known and state.edited
        ),
        "No share is predicted, since the distribution behind these points is unknown.": not known,
        f"All {len(data.points):,} points are fitted, and {drawn:,} are drawn.": (
            drawn < len(data.points)
        ),
    }
    return [note for note, applies in cases.items() if applies]


def _fit_panel(data: Data, model: Model, known: bool) -> Panel:
    """Return the book's panel for this kind of fit, with each point where the reader put it."""
    state, X, y = data.state, data.X, data.y
    if state.in_plane:
        panel = panels.plane_panel(X, y, model, data.across, data.up)
    elif state.classifies:
        limit = [_limit_of_f(state.h, state.eta)] if known else []
        panel = panels.classification_panel(X, y, model, x=data.across, extra=limit)
    else:
        signal = getattr(distribution(state), "signal", None) if known else None
        panel = panels.tube_panel(X, y, model, data.across, data.up, signal=signal)

    def placed(mark: Mark) -> Mark:
        if not isinstance(mark, Points):
            return mark
        rows = data.drawn & ((model.coef != 0) == mark.filled)
        if state.classifies:
            rows &= (y > 0) == (mark.role == "positive")
        size = 4.0 if len(y) <= 60 else mark.size
        return replace(mark, x=data.points[rows, 0], y=data.points[rows, 1], size=size)

    return replace(panel, marks=[placed(mark) for mark in panel.marks])


@cache
def _quadrature(eta: str) -> tuple[Array, Array]:
    """Return values of η on a grid, and their weights."""
    source = ETAS[eta]()
    X, _, weights = source.grid(4096)
    return source.eta(X), weights


@lru_cache(maxsize=16)
def _predicted(h: str, eta: str) -> float:
    """Return E G(η(x)). G is continuous here, so a fixed grid gives the digits that are shown."""
    values, weights = _quadrature(eta)
    return float(weights @ margin.g_limit(typed_loss(h), values))


def _limit_of_f(h: str, eta: str) -> Line:
    """Return F*(η(x)), read off the curve that its panel holds. That saves a root search."""
    curve = next(mark for mark in _loss_panels(h)[1].marks if isinstance(mark, Line))
    x = np.linspace(-1, 1, 241)
    limit = np.interp(ETAS[eta]().eta(x), np.ravel(curve.x), np.clip(np.ravel(curve.y), -1, 1))
    return Line(x, limit, "theory", "limit F*(η(x))", dash="dashed")


@lru_cache(maxsize=16)
def _loss_panels(h: str) -> tuple[Panel, Panel, Panel]:
    loss = typed_loss(h)
    phi = panels.loss_panel(loss)
    least, at_zero = float(loss.h(0.0)), float(loss.h(1.0))
    if not (least == 0 and 0.4 <= at_zero <= 3):  # Otherwise the book's usual axis shows it well.
        rise = max(at_zero - least, 1e-6 * abs(least), 1e-100)
        phi = replace(phi, y=Axis("φ(t)", least - 0.2 * rise, least + 4 * rise))
    return phi, panels.minimizer_panel(loss), panels.g_panel(loss)


def _margin_theory(data: Data, model: Model | None) -> tuple[list[Panel], dict[str, str]]:
    """Return φ, F* and G, with the local shares of a model whose η is known, and γ."""
    state = data.state
    phi, minimizer, g = _loss_panels(state.h)
    if model is not None:
        bins = np.linspace(0, 1, 11)
        eta = ETAS[state.eta]().eta(np.clip(data.X, -1, 1))
        local = local_share(eta, model, bins)
        # Each mark stands at its bin's mean η, which matters where η takes only a few values.
        counts, sums = np.histogram(eta, bins)[0], np.histogram(eta, bins, weights=eta)[0]
        means = sums[counts > 0] / counts[counts > 0]
        measured = Points(means, local.share, "measured", "this fit", size=3)
        g = replace(g, marks=[*g.marks, measured])
    gamma = margin.gamma(typed_loss(state.h))
    facts = {"γ": number(gamma if gamma > 1e-12 else 0)}
    if state.file:
        facts["Class +1"] = f"{state.y[:30]} = {state.positive[:30]}"
    return [phi, minimizer, g], facts


@lru_cache(maxsize=8)
def _noise_panels(name: str) -> tuple[Panel, Panel]:
    """Return M* and the share against ε. In units of σ they depend on the noise's shape alone."""
    noise, across = Noise(name, 1), Axis("ε / σ", 0, 4)
    centre = panels.centre_panel(noise, 0, across, Axis("M* / σ", -2.4, 2.4))
    share = panels.share_panel(noise, 0, across)
    return replace(centre, title="f − signal tends to M*"), replace(share, title="Who is kept")


def _at_epsilon(panel: Panel, epsilon: float, *extra: Mark) -> Panel:
    marks = [replace(m, x=epsilon) if isinstance(m, Rule) else m for m in panel.marks]
    return replace(panel, marks=[*marks, *extra])


def _tube_theory(
    data: Data, model: Model | None, known: bool
) -> tuple[list[Panel], dict[str, str], float | None]:
    """Return the noise, M* and the limiting share; or, if the noise is unknown, the residuals."""
    state = data.state
    if model is None or not known:
        return _residual_panels(data, model), {}, None
    noise, epsilon = Noise(state.noise, 1), state.epsilon / state.sigma
    across, up = Axis("noise / σ", -4, 4), Axis("density", -0.05, 1.05)
    centre, share = _noise_panels(state.noise)
    theory = [
        panels.noise_panel(noise, epsilon, across, up),
        _at_epsilon(centre, epsilon),
        _at_epsilon(share, epsilon, Points(epsilon, model.share, "measured", "this fit", size=4)),
    ]
    return theory, {}, tube.support_fraction(noise, epsilon)


def _residual_panels(data: Data, model: Model | None) -> list[Panel]:
    epsilon, across = data.state.epsilon, Axis("residual y − f(x)", -2.5, 2.5)
    edges = Rule(x=[-epsilon, epsilon], role="cursor", label="edges of the tube")
    r = np.array([-2.5, -epsilon, epsilon, 2.5])
    loss: list[Mark] = [Rule(y=0), Line(r, np.abs(r) - epsilon, "loss", "loss"), edges]
    bins = np.linspace(-2.5, 2.5, 41)
    residuals = np.zeros(0) if model is None else data.y - model.fitted
    counts = np.histogram(residuals, bins)[0]
    top = 1.1 * max(int(counts.max()), 5)
    return [
        Panel("The loss", across, Axis("loss", -0.1, 2.5), loss),
        Panel("The residuals", across, Axis("points", 0, top), [Bars(bins, counts, "data"), edges]),
    ]
