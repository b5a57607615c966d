"""The views of the proofs, in the real window."""

from dataclasses import replace

import numpy as np
import pytest

from marginlab.box import Box
from marginlab.document import Layout, Scene, ViewState
from marginlab.gui.views.host import VIEWS
from marginlab.gui.views.proof import ProofView
from marginlab.typeset import typeset
from support.driver import pixels_of, rgb, wait_until
from support.scenes import drawn, sampled

PROOFS = [kind for kind, view in VIEWS.items() if issubclass(view, ProofView)]


def blobs(size=20, **settings):
    return sampled("overlapping-blobs", size, offset=False, **settings)


def shown(ui, kind, document, layout=None, **options):
    layout = replace(layout or Layout(), views=(ViewState(kind, kind, options),))
    ui.show(Scene(document, layout))
    return ui.host.views[0]


def colours_at(ui, chart, xy, reach=1):
    image, spot = ui.window.grab().toImage(), ui.place(xy, chart)
    x, y = (round(each * image.devicePixelRatio()) for each in spot.toTuple())
    return pixels_of(image)[y - reach : y + reach + 1, x - reach : x + reach + 1].reshape(-1, 3)


def has(ui, chart, colour, xy):
    return np.linalg.norm(colours_at(ui, chart, xy) - rgb(colour), axis=1).min() < 50


def test_the_largest_gap_is_marked_and_a_drag_keeps_it_in_its_corridor(ui):
    view, theme = shown(ui, "largest-gap", blobs()), ui.store.theme
    chart, start = view.charts[0], view.result
    angle = start.functions.places[start.largest.member[1]]
    assert has(ui, chart, theme.bad, (angle, (start.largest.true + start.largest.sample) / 2))
    ui.choose(view.chart_chooser, "corridor")
    ui.settle()
    index = int(start.corridor.highs.argmax())
    ui.drag(ui.xy[index], -ui.xy[index])
    ui.settle()
    found = view.result
    assert found.corridor.moved == index and found.corridor.centre == pytest.approx(start.value)
    assert 0 < abs(found.value - start.value) <= 1 / 20 + 1e-9
    assert has(ui, chart, theme.bad, (19.6, found.value))
    assert has(ui, chart, theme.good, (19.6, start.value - 1 / 20))


def test_a_scene_that_opens_with_one_point_moved_has_the_corridor_of_its_sample(ui):
    document = blobs()
    moved = replace(document, points=document.points.moved(np.array([3]), [0.8, -0.8]))
    assert shown(ui, "largest-gap", moved, chart="corridor").result.corridor.moved == 3


def test_the_tail_follows_its_slider_and_plays(ui):
    view = shown(ui, "largest-gap", blobs(), chart="tail")
    ui.click(ui.spot_in(view.size_slider.slider, 0.75))
    ui.settle()
    fresh = view.result.resampled
    assert fresh.n == view.state.options["n"] > 100
    half = fresh.gaps.mean() + np.sqrt(np.log(2) / (2 * fresh.n))  # where exp(−2nε²) = ½
    assert has(ui, view.charts[0], ui.store.theme.caution, (half, 0.5))
    ui.push(view.playing)
    assert view.count < 100
    wait_until(lambda: view.count > 3)


def test_ghosts_are_hollow_until_a_coin_swaps_them_in(ui):
    view = shown(ui, "ghost", blobs(6), Layout(box=Box(-1, 1, -1, 1)), chart="swap")
    found, picture, theme = view.result, ui.picture(), ui.store.theme
    assert set(found.signs) == {-1, 1}
    for xy, label, sign in zip(found.ghosts.values, found.ghosts.signs, found.signs, strict=True):
        assert picture.has(theme.paper if sign > 0 else theme.of_class(label), xy, 0, tolerance=10)
    ui.drag(ui.xy[0], -ui.xy[0])
    ui.settle()
    assert view.result.points == ui.document.points and view.result.ghosts == found.ghosts


def test_the_chain_stops_at_its_link(ui):
    view = shown(ui, "ghost", blobs(), chart="chain", link=2)
    means, paper = view.result.links.mean(axis=1), rgb(ui.store.theme.paper)
    inked = [
        (colours_at(ui, view.charts[0], (share * means[row], -row - 0.27), 0) != paper).any()
        for row, share in ((1, 0.9), (1, 1.1), (2, 0.5))
    ]
    assert inked == [True, False, False]


def test_the_canvas_has_ghosts_only_at_the_links_that_have_them(ui):
    labels = []
    for link in (2, 3, 4):
        shown(ui, "ghost", blobs(), chart="chain", link=link)
        overlay = ui.store.overlays.get("ghost")
        labels.append({mark.label for mark in overlay.marks} if overlay else set())
    assert [each & {"Ghost", "Swapped"} for each in labels] == [
        {"Ghost"},
        {"Ghost", "Swapped"},
        set(),
    ]


def test_a_lesson_can_withhold_what_it_has_not_taught(ui):
    def names(view):
        return {getattr(mark, "label", "") for mark in view.charts[0].plain.marks}

    for taught in (True, False):
        view = shown(ui, "coins", blobs(), chart="mean", closed_form=taught)
        assert ("Trace bound" in names(view)) == ("at most" in view.note.text()) == taught
        assert len(ui.store.overlays["coins"].tiles) == 3 + taught
        view = shown(ui, "largest-gap", blobs(), chart="tail", mcdiarmid=taught)
        assert ("McDiarmid" in names(view)) == ("exp" in view.formula_lines()[0]) == taught
    assert has(ui, view.charts[0], ui.store.theme.bad, (view.result.value, 0.01))


def test_dragging_theta_moves_the_ramp(ui):
    view = shown(ui, "contraction", blobs(4, theta=0.2))
    chart = view.charts[0]
    ui.drag((0.2, 0.5), (0.3, 0.5), plot=chart)
    ui.settle()
    assert ui.document.bounds.theta == 0.3 and ui.steps == ["Change θ"]
    assert has(ui, chart, ui.store.theme.good, (0.1, 2 / 3))
    assert has(ui, chart, ui.store.theme.accent, (0.3, 0.5))


def test_cross_terms_follow_a_drag_and_fade(ui):
    document = drawn([[1, 0, 1], [1, 0.4, -1], [0, 1, 1]])
    view = shown(ui, "cross-terms", document, Layout(box=Box(-2, 2, -2, 2)))
    chart, theme, s = view.charts[0], ui.store.theme, view.result.signs[0]
    assert has(ui, chart, theme.of_class(s[0] * s[1]), (1, 0))
    ui.drag((1, 0.4), (-1, 0.4))
    ui.settle()
    assert has(ui, chart, theme.of_class(-s[0] * s[1]), (1, 0))
    ui.click(ui.spot_in(view.counter.slider, 0.99))
    assert has(ui, chart, theme.paper, (1, 0)) and has(ui, chart, theme.positive, (1, -1))


def test_the_replacement_is_dragged_without_editing_the_points(ui):
    document = sampled(size=20, kernel="rbf", offset=False)
    view = shown(ui, "replace-one", document, point=3, to=[0.0, 0.9])
    before = view.result
    ui.drag((0.0, 0.9), (-0.5, -0.8))
    ui.settle()
    found, colour = view.result, ui.store.theme.series[4]
    assert ui.document.points == document.points and found.index == 2
    assert found.new == pytest.approx((-0.5, -0.8), abs=0.02)
    assert found.changes[found.own] != before.changes[before.own]
    assert has(ui, view.charts[0], colour, (1.0, found.changes[found.own]))
    longest = max(found.outline, key=len)
    assert ui.picture().has(colour, longest[len(longest) // 2])
    ui.key("O")
    ui.settle()
    assert "offset" in view.charts[0].plain.message


def test_the_l1_ball_thins_as_d_grows(ui):
    view = shown(ui, "balls", blobs())
    chart, colour = view.charts[0], ui.store.theme.series[3]
    assert has(ui, chart, colour, (0.5, -0.5))
    view.put(d=5)
    assert has(ui, chart, colour, (0.5, -0.25)) and not has(ui, chart, colour, (0.5, -0.5))


@pytest.mark.parametrize("kind", PROOFS)
def test_every_chart_draws_or_says_why_not_and_its_formula_is_one_line_high(ui, kind):
    odd = {"count": -3, "n": 0.5, "class": [], "link": 99, "d": True, "to": [1], "term": 2}
    formulas = set()
    for document, notation in ((blobs(8), "course-b"), (sampled("line", 8), "course-a")):
        view = shown(ui, kind, document, Layout(notation=notation), **odd)
        for chart in view.choices:
            view.put(chart=chart)
            ui.settle()
            figure = view.charts[0].plain
            assert figure.marks or figure.message not in ("", "Working…"), chart
            formulas |= set(view.formula_lines())
    for latex in formulas:
        view_box = ui.session.typesetter.svg(latex) or typeset(latex, None)
        width, height = map(float, view_box.split('viewBox="')[1].split('"')[0].split()[2:])
        assert width < 420 and height < 50, latex


def test_coin_flips_show_the_l1_ball_for_an_l1_method(ui):
    view = shown(ui, "coins", blobs(method="l1-svm"), count=3)
    found = view.result[0]
    assert len(found.correlations) == 3 and sorted(np.abs(found.w)) == [0, 1]
    assert "l1 ball" in view.note.text()


def test_a_sweep_draws_only_what_is_listed_and_no_negative_error(ui):
    options = {"bounds": ["margin-l2"], "errors": ["train"]}
    view = shown(ui, "sweep", sampled("blobs", 10), Layout(slider="theta"), **options)
    errors, bounds = (chart.plain for chart in view.charts[:2])
    names = [[m.label for m in each.marks if getattr(m, "label", "")] for each in (errors, bounds)]
    assert names == [["Training error"], ["Margin", "vacuous"]]
    assert -0.1 < errors.box.bottom <= 0
    widths = [view.fontMetrics().horizontalAdvance(view.over.itemText(k)) for k in range(6)]
    assert max(widths) < view.over.width() - 30


def test_repeated_fits_reach_the_edges_of_a_wider_view(ui):
    document = sampled("line", 5, method="least-squares")
    view = shown(ui, "repeat", document, bounds=["ridge-textbook"])
    assert [line[0] for line in view.tallies.cells[1:-2]] == ["Ridge, textbook"]
    assert ui.store.overlays["repeat"].tiles[-1][:2] == ("Broken", "0 of 200")
    ui.wheel((0, 0), -8)
    ui.settle()
    box, paths = ui.store.lattice.box, ui.store.overlays["repeat"].marks[0].paths
    assert box.width > 4
    assert all(path[0, 0] <= box.left and box.right <= path[-1, 0] for path in paths)
