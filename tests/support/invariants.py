"""What must hold whenever the window rests, whatever has been done to it."""

import numpy as np

from marginlab.analysis import analyse
from marginlab.frames import draw
from marginlab.gui.figure.marks import Markers
from marginlab.gui.panels.readings import fit_rows
from marginlab.solvers.multiclass import Multiclass


def assert_the_matrix_is_the_fits(ui):
    view = ui.host.view_of("evaluation")
    if view and view.on == "train" and ui.store.classifies and (found := view.outcomes()):
        analysis, outcomes = found
        counts = outcomes.confusion(view.label)
        undecided = np.count_nonzero(analysis.fit.values == 0)  # an error for either class
        assert counts.sum() == len(ui.document.points)
        assert 0 <= analysis.scores.train_errors - (counts.sum() - counts.trace()) <= undecided


def assert_shows_a_fresh_fit(ui):
    shown, fresh = ui.runner.analysis, analyse(ui.document)
    assert shown.document == ui.document
    drawn = [
        m.xy for m in ui.canvas.figure.marks if isinstance(m, Markers) and m.points is not None
    ]
    if not any(each.alone for each in ui.store.overlays.values()):  # or a view draws its own
        assert sorted(np.vstack(drawn).tolist()) == sorted(ui.document.points.plane.tolist())
    if ui.sidebar.results.isVisible() and not ui.store.concealed:
        assert ui.sidebar.results.numbers.rows == fit_rows(
            shown, ui.store.notation, ui.store.layout.focus
        )
    ours, theirs = shown.fit, fresh.fit
    if "inexact" in (ours.status, theirs.status):
        return  # near the limits of float64, one of the two may just reach the optimum
    assert ours.status == theirs.status
    assert (ui.runner.frame.picture is not None) == fresh.fit.has_fit
    assert shown.guarantee_status.guarantee == fresh.guarantee_status.guarantee
    if not theirs.has_fit:
        return
    floor = 1e-9 * float(theirs.y @ theirs.y)
    assert abs(ours.objective - theirs.objective) <= 1e-6 * abs(theirs.objective) + floor
    picture_request = ui.canvas.picture_request
    assert ui.runner.frame.picture.lattice == picture_request.lattice
    if theirs.method.penalty == "l1":
        return  # the weights can tie
    assert np.abs(ours.values - theirs.values).max() <= 1e-3 * max(
        np.abs(theirs.y).max(), np.abs(theirs.values).max()
    )
    if isinstance(theirs, Multiclass):  # where two functions tie, rounding picks the class
        assert (ui.runner.frame.part is not None) == bool(ui.store.layout.focus)
    elif (shades := ui.runner.frame.picture.shades) is not None:
        expected = draw(fresh, picture_request).picture.shades
        assert expected is None or (np.abs(shades.astype(int) - expected) > 2).mean() < 0.01


def assert_no_bound_is_unproved(ui):
    """By the tables of docs/bounds.md, and not by the bounds' own rules."""
    analysis = ui.runner.analysis
    model, points = analysis.document.model, analysis.document.points
    shown = {name for name, bound in analysis.bounds.items() if bound.value is not None}
    if model.method == "one-class":
        assert shown <= {"compression", "holdout"}
    if isinstance(analysis.fit, Multiclass):
        assert shown <= {"margin-l2", "compression", "holdout", "witness"}
        assert "margin-l2" not in shown or analysis.fit.strategy != "one-vs-one"
    if points.is_weighted and model.method != "hard-svm":
        assert not shown & {"compression", "stability", "witness"}
        assert not analysis.guarantee_status.of("holdout").guarantee
    if analysis.document.provenance is None:
        assert not any(analysis.guarantee_status.of(name).guarantee for name in shown)
