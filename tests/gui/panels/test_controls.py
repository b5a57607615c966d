from functools import partial

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QComboBox, QLineEdit, QScrollBar

from marginlab import lessons, sliders
from marginlab.gui.views.host import VIEWS
from marginlab.populations import SIZE, TEST_SIZE
from marginlab.solvers.bounds import BOUNDS
from marginlab.solvers.bounds.settings import NORM_BOUND, THETA
from marginlab.solvers.kernels import SIGMA
from marginlab.solvers.parameters import CONSTRAINT, REG_C, REG_GAMMA, REG_LAMBDA
from support.data import public_data
from support.driver import spin, wait_until
from support.lessons import entry


def visible_symbols(ui):
    return {each.symbol for each, control in ui.window.model.sliders.items() if control.isVisible()}


def test_it_opens_on_a_fitted_example_with_a_guarantee(ui):
    results = ui.sidebar.results
    assert "Marginlab" in ui.window.windowTitle()
    assert (results.status.text(), results.guarantee_status.text()) == ("optimal", "guarantee")
    assert not ui.window.isWindowModified() and not ui.window.commands["Undo"].isEnabled()


def test_ripleys_points(windows):
    ui = windows.open(public_data("synth.tr"))
    model, results = ui.window.model, ui.sidebar.results
    ui.choose(model.kernel, "rbf")
    ui.type_in(model.sliders[SIGMA].field, "0.35355")
    ui.push(model.strengths.holds[REG_C])
    ui.type_in(model.sliders[REG_C].field, "1")
    ui.settle()
    assert "synth.tr" in ui.window.windowTitle()
    assert results.numbers.value("Support vectors").startswith("96 ")
    assert results.details.value("Training errors").startswith("28 of 250")
    assert results.bars.entry("Margin bound").value == "0.857"
    assert results.guarantee_status.text() == "illustrative"


def test_the_numbers_of_a_worked_example(ui):
    ui.load([(0, 0), (2, 0)], [-1, 1], parametrisation="reg_gamma", strength=0.25)
    results = ui.sidebar.results
    names = "Margin 1/‖w‖", "Band width 2/‖w‖", "w", "Objective, γ form"
    assert results.numbers.value("b") == "−1"
    assert [results.details.value(name) for name in names] == [
        "1",
        "2",
        "1,  0",
        "0.25",
    ]  # γ‖w‖² + mean loss


def test_only_the_controls_that_apply_are_shown(ui):
    model = ui.window.model
    assert visible_symbols(ui) == {"σ", "C"}
    ui.choose(model.kernel, "poly")
    ui.choose(model.method, "hard-svm")
    assert visible_symbols(ui) == {"P", "A"}
    ui.choose(model.method, "l1-logistic")
    assert visible_symbols(ui) == {"D", "λ"} and not model.kernel.isEnabled()
    ui.choose(model.task, "regress")
    assert visible_symbols(ui) == {"P", "A", "λ"}


def test_with_gamma_held_a_new_point_changes_c(ui):
    ui.load([(-1, 0), (1, 0)], [-1, 1], parametrisation="C", strength=2.0)
    holds = ui.window.model.strengths.holds
    assert [holds[each].text() for each in (REG_LAMBDA, REG_GAMMA)] == ["λ = 0.5", "γ = 0.125"]
    ui.push(holds[REG_GAMMA])
    ui.click((1, 1))
    ui.click((1, -1))
    assert visible_symbols(ui) == {"D", "γ"} and holds[REG_C].text() == "C = 1"
    assert ui.window.model.sliders[REG_GAMMA].field.text() == "0.125"


def test_ridge_by_its_constraint(ui):
    ui.load([(-1, -1), (1, 1)], task="regress", method="ridge")
    holds = ui.window.model.strengths.holds
    ui.push(holds[CONSTRAINT])
    ui.type_in(ui.window.model.sliders[CONSTRAINT].field, "0.25")
    ui.settle()
    assert ui.solution.w == pytest.approx([0.5])
    assert holds[REG_GAMMA].text() == "γ = 2"


def test_a_slider_drag_is_one_step_and_stops_at_a_paid_position(ui):
    slider = ui.window.model.sliders[SIGMA].slider
    ui.drag(ui.spot_in(slider, 0.7), ui.spot_in(slider, 0.4))
    ui.settle()
    assert ui.steps == ["Change σ"]
    assert ui.document.model.value(SIGMA) in sliders.positions(SIGMA, ui.document)
    assert ui.runner.analysis.guarantee_status.guarantee and "σ" in ui.sidebar.results.reason.text()


@pytest.mark.parametrize("text", ["0", "-1", "1O", "1e999", "1,500"])
def test_a_bad_typed_value_changes_nothing(ui, text):
    field = ui.window.model.sliders[REG_C].field
    ui.type_in(field, text)
    assert (field.text(), ui.steps) == ("10", []) and len(ui.window.toasts.cards) == 1


@pytest.mark.parametrize(
    ("labels", "model", "status"),
    [
        ([1, 1, 1, 1], {}, "needs points"),
        ([1, -1, -1, 1], {"method": "hard-svm"}, "not separable"),
        ([1, 1, -1, -1], {"method": "logistic", "strength": 0.0}, "no optimum"),
    ],
)
def test_without_a_fit_the_old_one_goes_and_a_sentence_says_why(ui, labels, model, status):
    ui.load([(-1, -1), (-1, 1), (1, -1), (1, 1)], labels, **model)
    results = ui.sidebar.results
    assert results.status.text() == status
    assert results.message.isVisible() and results.message.text() == ui.canvas.figure.footnote
    assert not results.bars.isVisible() and results.numbers.value("‖w‖") is None


def test_hovering_tells_of_the_spot_and_the_point(ui):
    ui.load([(0, 0), (1, 0), (1.5, 1)], [-1, 1, 1], method="hard-svm")
    ui.move((0.75, 1))
    assert float(ui.window.status.spot.text().split("f = ")[1]) == pytest.approx(0.5, abs=0.02)
    ui.move((1, 0))
    facts = ui.canvas.facts.text().splitlines()
    assert {"y·f = 1", "its margin y·f/‖w‖ = 0.5", "slack ξ = 0", "α = 2"} <= set(facts)


def test_an_edit_ends_the_guarantee_and_undo_cannot_hide_tuning(ui):
    guarantee_status = ui.sidebar.results.guarantee_status
    ui.drag(ui.xy[0], (0, 0.9))
    ui.settle()
    assert guarantee_status.text() == "illustrative"
    ui.key("R")
    ui.settle()
    assert guarantee_status.text() == "guarantee"
    ui.choose(ui.window.model.kernel, "linear")
    ui.key("Ctrl+Z")
    ui.settle()
    assert guarantee_status.text() == "illustrative"


def test_a_drawing_becomes_a_population(ui):
    ui.load([(-1, 0), (1, 0)], [-1, 1])
    ui.choose(ui.window.population.chooser, "drawing")
    ui.type_in(ui.window.population.sliders[SIZE].field, "80")
    ui.type_in(ui.window.population.sliders[TEST_SIZE].field, "200")
    ui.settle()
    assert (len(ui.xy), len(ui.document.test)) == (80, 200)
    assert ((ui.xy[:, 0] > 0) == (ui.document.points.signs > 0)).all()
    assert ui.runner.analysis.leading == "holdout" and ui.runner.analysis.guarantee_status.guarantee
    assert "±" in ui.sidebar.results.bars.entry("True error").caption


def test_a_click_on_a_bar_explains_its_bound(ui):
    bars, drawer = ui.sidebar.results.bars, ui.window.explanation
    ui.click(bars.mapTo(ui.window, bars.row_of("margin-l2").center().toPoint()))
    ui.settle()
    page = drawer.bound_page
    assert drawer.isVisible() and "vacuous" in drawer.title.text()
    assert page.inputs.value("n") == "50" and page.why.text() == BOUNDS["margin-l2"].why
    assert "points like these" in page.statement.text()
    drawer.show_topic("stability")
    assert ui.runner.analysis.bounds["stability"].reason in page.statement.text()


def test_the_other_convention_doubles_the_complexity_of_a_ball(ui):
    ui.load([(1, 0), (0, 1), (1, 1)], [1, -1, 1], offset=False)
    bars = ui.sidebar.results.bars
    ui.click(bars.mapTo(ui.window, bars.row_of("complexity").center().toPoint()))
    page = ui.window.explanation.complexity_page
    assert page.chains.cells[2][1:] == ["0.569 (exact)", "0.6667", "0.8165"]
    assert [line[0] for line in page.pairs.cells[1::2]] == ["l2/l2", "l1/l∞"]
    ui.choose(page.convention, "course-a")
    assert page.chains.cells[2][1:] == ["1.138 (exact)", "1.333", "1.633"]


def test_fixing_b_and_theta_keeps_the_bound_applicable(ui):
    ui.push(ui.window.sections[2].heading)
    spin()
    for setting in (NORM_BOUND, THETA):
        ui.window.assumptions.fixes[setting].click()
        ui.settle()
    assert ui.document.bounds.norm_bound >= ui.solution.norm_w
    assert ui.runner.analysis.bounds["margin-l2"].inputs["N"] == 66


def test_every_control_has_a_name_and_a_way_in_by_keyboard(ui):
    kinds, seen = (QAbstractButton, QAbstractSlider, QComboBox, QLineEdit), set()
    for name in VIEWS:
        ui.host.open(name)
        controls = [each for kind in kinds for each in ui.window.splitter.findChildren(kind)]
        own = [
            each
            for each in controls
            if not isinstance(each, QScrollBar)
            and not each.objectName().startswith(("Scroll", "qt_"))
        ]
        seen.update(own)
        assert [each for each in own if not each.accessibleName()] == []
        assert [each for each in own if not each.focusPolicy() & Qt.TabFocus] == []
    assert len(seen) > 60


def test_no_two_commands_share_a_key_and_the_overlay_lists_them_all(ui):
    actions = ui.window.commands.actions.values()
    keys = [key.toString() for action in actions for key in action.shortcuts()]
    assert len(keys) == len(set(keys))
    ui.key("F1")
    listed = {what for rows in ui.window.shortcuts.groups.values() for _, what in rows}
    assert ui.window.shortcuts.isVisible()
    classes = {"Class +1", "Class −1", "Add Class"}  # their number keys share one line
    assert {action.data() for action in actions if action.shortcuts()} - listed == classes
    assert "Choose the class, or start a new one" in listed


def test_presenting_leaves_the_canvas_one_slider_and_the_numbers(ui):
    window = ui.window
    ui.key("P")
    assert window.isFullScreen() and ui.canvas.theme.scale > 1.5
    assert not any(each.isVisible() for each in (window.controls, ui.sidebar, window.toolbar))
    assert window.headline.isVisible() and window.presenter_slider.control.isVisible()
    parameter = window.presenter_slider.control.parameter
    before = sliders.value_of(parameter, ui.document)
    ui.key("]")
    assert sliders.value_of(parameter, ui.document) > before
    ui.settle()
    ui.key("Esc")
    assert not window.isFullScreen() and window.controls.isVisible()


def test_after_enter_in_a_field_the_windows_keys_work_again(ui):
    field = ui.window.model.sliders[SIGMA].field
    ui.click(ui.spot_in(field))
    wait_until(field.hasSelectedText)
    for key in ("0", ".", "5", "Return", "R"):
        ui.key(key)
    assert ui.steps == ["Change σ", "Resample"] and field.text() == "0.5"


def test_presenting_names_the_lesson_and_shows_the_coins_own_numbers(ui):
    ui.key("P")
    ui.window.course.open(0, [entry("course-b", "complexity")])
    assert ui.window.title_bar.titles.title == ui.document.step.title and not ui.window.toasts.cards
    ui.settle()
    ui.key("Shift+N")
    ui.settle()
    assert ui.window.headline.tiles[0][:2] == ("Flips", "101")


def test_no_two_windows_show_the_same_sample_as_fresh(windows):
    seeds = []
    for ui in (windows.open(random=True), windows.open(random=True)):
        population, reason = ui.window.population, ui.sidebar.results.reason
        assert "fixed before" in reason.text()
        seeds.append(population.seed.text())
        ui.show(lessons.opening_scene())
        assert "tuned on its sample" in reason.text()
        for act in (population.resample, partial(population.choose, "rings")):
            ui.show(lessons.opening_scene())
            act()
            seeds.append(population.seed.text())
        ui.load()
        population.choose("blobs")
        ui.settle()
        assert "fixed before" in reason.text()
        seeds.append(population.seed.text())
        ui.type_in(population.seed, "7")
        ui.settle()
        assert "without seeing this sample" in ui.sidebar.results.statement.text()
    assert len(set(seeds)) == 8
