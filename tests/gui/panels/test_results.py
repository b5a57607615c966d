import numpy as np
import pytest

from marginlab.document import Scene
from marginlab.gui.panels.bars import term_colours
from marginlab.gui.panels.ledger import LECTURES, TIGHTER
from marginlab.notation import COURSE_A, COURSE_B
from marginlab.populations import SIZE
from marginlab.solvers.parameters import REG_LAMBDA
from support.driver import pixels_of, rgb
from support.scenes import sampled


def test_the_panel_reads_from_the_best_possible_to_the_tighter_bounds(ui):
    ui.show(Scene(sampled("overlapping-blobs", 50)))
    results, bars = ui.sidebar.results, ui.sidebar.results.bars
    ui.push(results.detail)
    assert [each.title for each in bars.entries] == [
        *("Best possible", "True error", "Training error", "Cross-validated error"),
        *(LECTURES, "Margin 1/‖w‖", "Rademacher complexity Rad", "Margin bound", "Margin, l1"),
        *(TIGHTER, "Compression", "PAC-Bayes", "Growth function", "Witness"),
    ]
    assert bars.entry("Best possible").value == "0.083"
    assert (
        results.statement.text().startswith("Compression bound.") and bars.entry("compression").bold
    )
    assert (bars.entry("margin-l2").verdict, bars.entry("growth").verdict) == (
        "vacuous",
        "guarantee",
    )
    assert len(bars.entry("margin-l2").parts) == 3 and "unlabelled" in bars.entry("witness").caption
    assert bars.visibleRegion().boundingRect().height() == bars.height()  # with no scrolling

    image = bars.grab().toImage()

    def length(name):
        row = bars.row_of(name)
        strip = pixels_of(image)[round(row.top() + 1 + bars.fontMetrics().height() / 2)]
        colours = [rgb(each) for each in term_colours(ui.store.theme).values()]
        return sum(int((np.abs(strip - each).sum(axis=1) < 9).sum()) for each in colours)

    share = length("compression") / length("margin-l2")  # of a full bar
    assert share == pytest.approx(float(bars.entry("compression").value), abs=0.04)
    assert ui.picture().has(ui.store.theme.series[0], (-0.63, 0.81), reach=7, tolerance=40)

    before = bars.entry("complexity").value
    ui.type_in(ui.window.model.sliders[REG_LAMBDA].field, "20")
    ui.choose(ui.window.model.method, "logistic")
    ui.settle()
    rad = ui.solution.norm_w * np.linalg.norm(ui.xy) / 50
    assert before != bars.entry("complexity").value
    assert float(bars.entry("complexity").value[2:]) == pytest.approx(rad, rel=0.01)
    assert (bars.entry("growth").verdict, bars.entry("witness").verdict) == (
        "illustrative",
        "guarantee",
    )


def test_one_click_gives_the_textbooks_sum(ui):
    ui.show(Scene(sampled("blobs", 500, offset=False)))
    results, drawer = ui.sidebar.results, ui.window.explanation
    ui.push(results.textbook)
    ui.settle()
    row, cells = results.bars.entry("margin-l2-textbook"), drawer.working_page.sum.cells
    assert drawer.working_page.isVisible() and row.bold and row.verdict == "illustrative"
    assert (cells[3][2], cells[4][3]) == ("3·√(ln(2/0.05)/(2·500))", f"= {row.value}")
    ui.key("R")
    ui.settle()
    assert results.guarantee_status.text() == "guarantee"
    assert drawer.working_page.sum.cells[3][2] == cells[3][2]
    ui.push(results.textbook)
    ui.settle()
    assert ui.document.bounds.norm_bound is None and not drawer.isVisible()


def test_the_window_follows_the_notation(ui):
    ui.load([(0, 0), (1, 0)], [-1, 1], parametrisation="C", strength=1.0)
    results, table = ui.sidebar.results, ui.sidebar.points.model
    rad = float(results.bars.entry("complexity").value[2:])
    assert results.details.value("Objective, C form") == "1.5"
    assert (ui.canvas.figure.x.label, ui.canvas.figure.y.label) == ("x₁", "x₂")
    ui.command(COURSE_A.title)
    assert results.details.value("Objective, γ form") == "0.75"
    assert r"\gamma" in ui.window.model.formula.accessibleDescription()
    assert float(results.bars.entry("complexity").value[2:]) == pytest.approx(2 * rad, rel=0.01)
    ui.move((1, 0))
    assert "α = 0.5" in ui.canvas.facts.text().splitlines()
    ui.command("Point Table")
    assert table.data(table.index(0, 5)) == "0.5"
    ui.command("Point Table")
    ui.command(COURSE_B.title)
    assert (
        results.numbers.value("Points, m") and results.details.value("Objective, λ form") == "1.5"
    )
    assert ui.window.population.sliders[SIZE].name.text() == "m points"
