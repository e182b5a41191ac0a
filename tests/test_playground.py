"""The playground's Python, driven as its page drives it."""

import json
from itertools import product

import numpy as np
import pytest
from scipy import stats

from svm_sparsity.experiments import predicted_share
from svm_sparsity.playground import Session
from svm_sparsity.playground._fields import STOPS
from svm_sparsity.playground._noise import LAWS, Noise
from svm_sparsity.playground._picture import fitted, typed_loss
from svm_sparsity.playground._points import ETAS, gather
from svm_sparsity.playground._state import CHOICES, State


def act(session, *actions, **settings):
    sets = [{"do": "set", "name": name, "value": str(value)} for name, value in settings.items()]
    return json.loads(session.respond(json.dumps([*sets, *actions])))


def opening(path, **options):
    return {"do": "open", "path": str(path), "options": options}


def following(reply):
    return {"do": "link", "link": reply["picture"]["link"]}


def readouts(reply):
    return dict(reply["picture"]["scene"]["readouts"])


def drawn(reply):
    marks = reply["picture"]["scene"]["panels"][0]["marks"]
    return {
        (x, y, mark["role"])
        for mark in marks
        if mark["kind"] == "points"
        for x, y in zip(mark["x"], mark["y"], strict=True)
    }


EDITS = [
    {"do": "add", "at": [0.5, -0.75], "label": -1},
    {"do": "remove", "at": [0, 0.9]},
    {"do": "grab", "at": [-0.5, 0.9]},
    {"do": "drag", "at": [0.25, 0.5]},
]


@pytest.fixture
def session():
    return Session()


@pytest.fixture
def trial(tmp_path, monkeypatch):
    """Sixty patients as a German spreadsheet saves them, one with no age."""
    rng = np.random.default_rng(0)
    dose, age = rng.uniform(0, 10, 60), rng.uniform(20, 80, 60)
    cured = np.where(dose + rng.normal(0, 2, 60) > 5, "ja", "nein")
    rows = [
        f"{d:.2f};{a:.1f};{c}".replace(".", ",") for d, a, c in zip(dose, age, cured, strict=True)
    ]
    rows[4] = "1,5;;nein"
    path = tmp_path / "trial.csv"
    path.write_text("\n".join(["Dosis;Alter;geheilt", *rows]), encoding="cp1252")
    monkeypatch.chdir(tmp_path)
    return path


def test_a_typed_h_gets_its_theory(session):
    shown = readouts(act(session, h="u + u^3"))
    assert shown["γ"] == f"{1 / 14:.3g}"  # h′(0) = 1 and h′(2) = 13
    assert shown["Predicted limit"] == f"{13 / 14:.1%}"


@pytest.mark.parametrize("eta", CHOICES["eta"])
@pytest.mark.parametrize("h", ["u", "u + u^3/10", "exp(2u)"])
def test_the_quick_prediction_is_the_library_s(session, eta, h):
    shown = float(readouts(act(session, h=h, eta=eta))["Predicted limit"].rstrip("%"))
    exact = 100 * predicted_share(ETAS[eta](), typed_loss(h))
    assert shown == pytest.approx(exact, abs=0.1)  # the last digit that is shown


def test_the_drawn_limit_of_f_is_the_minimiser(session):
    marks = act(session, h="u + u^2/2")["picture"]["scene"]["panels"][0]["marks"]
    [limit] = [mark for mark in marks if mark["role"] == "theory"]
    # F*(η) = 4η − 2 within ±1, and η = (1 + x)/2. Coordinates are rounded to three decimals.
    np.testing.assert_allclose(limit["y"], np.clip(2 * np.array(limit["x"]), -1, 1), atol=2e-3)


def test_regression_predicts_the_mass_outside_the_tube(session):
    shown = readouts(act(session, mode="regression", epsilon=0.4, sigma=0.2))
    assert shown["Predicted limit"] == f"{2 * stats.norm.sf(2):.1%}"


@pytest.mark.parametrize(
    ("h", "words"),
    [
        ("u + (u", "character 7"),
        ("log(1 + u)", "convex, but it bends down near u ="),
        ("(u - 1)^2", "decreases near u = 0"),
        ("log(u)", "not finite at u = 0"),
        ("1", "flat at u ="),
    ],
)
def test_a_bad_h_is_told_where_and_can_be_mended(session, h, words):
    reply = act(session, h=h)
    assert reply["picture"] is None
    assert reply["problem"]["in_formula"]
    assert words in reply["problem"]["message"]
    assert act(session, mode="regression")["problem"] is None
    assert act(session, mode="classification", h="u")["problem"] is None


@pytest.mark.parametrize("name", STOPS)
@pytest.mark.parametrize("mode", CHOICES["mode"])
def test_each_slider_draws_at_both_ends(mode, name):
    for value in (STOPS[name][0], STOPS[name][-1]):
        reply = act(Session(), mode=mode, **{name: value})
        assert reply["problem"] is None
        assert "Warning" not in readouts(reply)


def test_a_large_sample_is_fitted_whole_and_drawn_in_part(session):
    reply = act(session, EDITS[0], n=20_000)
    assert "of 20,001" in readouts(reply)["Support vectors"]
    assert 1900 < len(drawn(reply)) <= 2001
    assert (0.5, -0.75, "negative") in drawn(reply)


def test_a_large_fit_at_full_rank_is_refused_with_a_remedy(session):
    reply = act(session, eta="wavy", kernel="laplacian", n=20_000)
    assert "a few hundred points" in reply["problem"]["message"]
    assert "need not approach" in act(session, n=100)["picture"]["notes"][0]


def test_an_uncertified_fit_says_so(session):
    reply = act(session, h="1e12 u", lam=1e-7)
    assert "did not converge" in readouts(reply)["Warning"]
    assert "may be wrong" in reply["picture"]["notes"][0]


def test_a_refused_setting_leaves_the_others(session):
    reply = act(session, seed=-1, n=50)
    assert "seed must lie between" in reply["notices"][0]
    assert session.state == State(n=50)


@pytest.mark.parametrize("settings", [{}, {"eta": "wavy"}, {"mode": "regression"}])
def test_an_edit_touches_one_point_and_can_be_undone(session, settings):
    start = drawn(act(session, n=40, **settings))
    x, y, role = max(start)
    moved = drawn(act(session, {"do": "grab", "at": [x, y]}, {"do": "drag", "at": [0.1, y]}))
    assert {point[::2] for point in moved ^ start} == {(x, role), (0.1, role)}
    assert drawn(act(session, {"do": "remove", "at": [0.1, y]})) == start - {(x, y, role)}
    assert drawn(act(session, {"do": "reset"})) == start


def test_one_can_draw_on_an_empty_plot(session):
    assert drawn(act(session, {"do": "clear"}, {"do": "remove", "at": [0, 0]})) == set()
    reply = act(session, {"do": "add", "at": [7, -1]})  # off the plot, and one class alone
    assert drawn(reply) == {(1, -1, "negative")}
    assert "Predicted limit" not in readouts(reply)


def test_a_new_sample_keeps_added_points_and_new_axes_do_not(session):
    act(session, *EDITS)
    act(session, seed=1)
    assert (session.state.removed, len(session.state.added)) == ((), 2)
    act(session, eta="wavy")
    assert not session.state.edited


@pytest.mark.parametrize("name", LAWS)
def test_the_noise_laws_are_scipy_s(name):
    ours = Noise(name, 0.7)
    theirs = eval(ours.python(), {"stats": stats})
    assert (theirs.mean(), theirs.std()) == pytest.approx((0, 0.7))
    assert ours.support() == pytest.approx(theirs.support())
    y, p = np.linspace(-3, 3, 50), np.linspace(0, 1, 21)
    for method, at in [("pdf", y), ("cdf", y), ("sf", y), ("ppf", p), ("isf", p)]:
        np.testing.assert_allclose(
            getattr(ours, method)(at), getattr(theirs, method)(at), atol=1e-12
        )


def assert_shared_faithfully(session, reply):
    """The copied code gives the very same fit, and the link the very same picture."""
    names = {}
    exec(reply["picture"]["code"], names)
    model = fitted(gather(session.state, session.table))
    assert len(model.support) > 0
    np.testing.assert_array_equal(names["model"].support, model.support)
    np.testing.assert_allclose(names["model"].fitted, model.fitted, atol=1e-9)
    if not session.state.file or session.embed:
        assert act(Session(), following(reply))["picture"]["scene"] == reply["picture"]["scene"]


@pytest.mark.parametrize(
    "settings",
    [
        *(
            {"eta": eta, "kernel": kernel}
            for eta, kernel in zip(CHOICES["eta"], CHOICES["kernel"], strict=True)
        ),
        *({"mode": "regression", "noise": noise} for noise in CHOICES["noise"]),
        {"h": "min(u, 1)^2/2 + max(u - 1, 0) + u/4"},
        {"h": "max(u, 3u - 2)"},
        {"h": "u"},
        {"n": 0},
    ],
    ids=str,
)
def test_code_and_link_reproduce_an_edited_sample(session, settings):
    assert_shared_faithfully(
        session, act(session, *EDITS[::-1], *EDITS[::2], **{"n": 80} | settings)
    )


@pytest.mark.filterwarnings("ignore::svm_sparsity.datasets.TableWarning")
@pytest.mark.parametrize(
    ("settings", "embed"),
    list(product([{}, {"x2": ""}, {"mode": "regression", "y": "Alter"}], [False, True])),
    ids=str,
)
def test_code_and_link_reproduce_an_edited_file(session, trial, settings, embed):
    act(session, opening(trial))
    reply = act(session, *EDITS, {"do": "embed", "value": embed}, **settings)
    assert_shared_faithfully(session, reply)
    assert ("table=" in reply["picture"]["link"]) == embed
    if embed:  # whoever follows the link has no file
        trial.unlink()
        guest = Session()
        assert_shared_faithfully(guest, act(guest, following(reply)))


def test_a_file_is_fitted_and_its_missing_rows_are_reported(session, trial):
    reply = act(session, opening(trial))
    assert (session.state.x1, session.state.x2, session.state.y) == ("Dosis", "Alter", "geheilt")
    assert "of 59" in readouts(reply)["Support vectors"]
    assert "line 6" in reply["picture"]["notes"][0]
    assert "leaves out 1 of the 60 rows" in reply["picture"]["notes"][1]
    assert "of 60" in readouts(act(session, x2=""))["Support vectors"]
    assert "too many for labels" in act(session, y="Alter")["problem"]["message"]
    assert "holds text" in act(session, mode="regression", y="geheilt")["problem"]["message"]
    assert "of 300" in readouts(act(session, {"do": "close"}))["Support vectors"]


def test_a_change_of_task_picks_a_column_that_suits_it(session, trial):
    act(session, opening(trial))
    assert act(session, mode="regression")["problem"] is None
    assert session.state.y == "Alter"
    assert act(session, mode="classification")["problem"] is None
    assert session.state.y == "geheilt"


def test_a_link_without_its_rows_asks_for_the_file(session, trial):
    act(session, opening(trial))
    reply = act(session, *EDITS, x1="Alter", x2="Dosis", h="u^2", positive="ja")
    guest = Session()
    assert "“trial.csv”, which is not in the link" in act(guest, following(reply))["notices"][0]
    assert act(guest, opening(trial))["picture"] == reply["picture"]


def test_a_long_file_is_sampled_and_is_too_long_for_a_link(session, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = np.random.default_rng(0).uniform(size=(21_000, 2))
    np.savetxt("long.csv", rows, "%.5f", ",", header="x,y", comments="")
    reply = act(session, opening("long.csv"), {"do": "embed", "value": True})
    assert "random 20,000 of the 21,000" in reply["picture"]["notes"][0]
    assert "send the file beside the link" in reply["notices"][0]
    assert_shared_faithfully(session, reply)


@pytest.mark.parametrize(
    ("content", "words"),
    [("", "is empty"), ("a,b\nx,y\n", "a column of numbers"), ("1,2\n3,4\n5,7\n", "header=0")],
)
def test_a_file_that_cannot_be_used_changes_nothing(session, tmp_path, content, words):
    (path := tmp_path / "bad.csv").write_text(content)
    reply = act(session, opening(path))
    assert reply["unopened"]
    assert words in reply["notices"][0]
    assert session.state == State()


def test_reading_options_and_odd_names_reach_the_code(session, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (path := tmp_path / 'it\'s "odd".csv').write_text("1,2\n3,4\n5,7\n5,9\n")
    assert_shared_faithfully(session, act(session, opening(path, header="0", decimal="")))


@pytest.mark.parametrize("link", ["h=u&lam=0.0", "h=-u&v=1", "h=%3Cb%3E&v=1"])
def test_a_damaged_link_gets_a_message_and_the_defaults(session, link):
    reply = act(session, {"do": "link", "link": link}, n=20)
    assert reply["notices"][0].startswith("This link is damaged")
    assert reply["picture"] == act(Session())["picture"]


def test_a_new_session_can_take_over(session, trial):
    actions = [EDITS[0], opening(trial), *EDITS]
    reply = act(session, *actions)
    replay = [actions[reply["origin"]], {"do": "restore", **reply["snapshot"]}]
    assert act(Session(), *replay)["picture"] == reply["picture"]
