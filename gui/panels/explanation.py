"""The drawer under the canvas that explains one bound, or the Rademacher complexity."""

from collections.abc import Iterator

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from marginlab.analysis import Analysis, setting_of
from marginlab.gui.formats import number
from marginlab.gui.panels.ledger import COMPLEXITY
from marginlab.gui.panels.readings import PENDING, bound_value, completed
from marginlab.gui.panels.working import WorkingPage
from marginlab.gui.state.session import Session
from marginlab.gui.widgets.basic import Chooser, column, holder, icon_button, label, row, scrolling
from marginlab.gui.widgets.formula import Formula
from marginlab.gui.widgets.grid import Cell, Grid, Latex
from marginlab.gui.widgets.readout import Reading, Readout
from marginlab.notation import NOTATIONS, Notation
from marginlab.solvers.bounds import BOUNDS, form_of, rounded_up
from marginlab.solvers.bounds.complexities import CONVENTIONS, Complexity, NormPair
from marginlab.solvers.bounds.rademacher import Chain
from marginlab.solvers.bounds.textbook import THEOREMS

_HEIGHT, _TALLER = 262, 325
_INPUTS_ACROSS = 3
_CHAIN: list[Cell] = ["", "empirical", "≤ trace", "≤ worst case"]
_PAIRS: list[Cell] = [
    "Worst case for this fit",
    "its norm and radius",
    "own formula",
    "other pair's, times √d",
]
_COMPLEXITY_TITLE = "Rademacher complexity: how well a class of functions fits coin flips"


class Explanation(QFrame):
    topic_changed = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.topic: str | None = None
        self.setProperty("role", "below")
        self.title = label(role="heading")
        self.bound_page, self.complexity_page = BoundPage(session), ComplexityPage(session)
        self.working_page = WorkingPage(session)
        self._pages = QStackedWidget()
        for page in (self.bound_page, self.complexity_page, self.working_page):
            self._pages.addWidget(scrolling(page))
        close = icon_button("close", "Close the explanation", lambda: self.show_topic(None))
        layout = column(row(self.title, None, close), self._pages, spacing=0)
        layout.setContentsMargins(12, 4, 4, 4)
        self.setLayout(layout)
        self.hide()
        for signal in (
            session.runner.fitted,
            session.runner.extras_ready,
            session.store.theme_changed,
            session.store.layout_changed,
        ):
            signal.connect(self._refresh)

    def toggle(self, topic: str) -> None:
        self.show_topic(None if topic == self.topic else topic)

    def show_topic(self, topic: str | None) -> None:
        self.topic = topic
        self.setFixedHeight(_TALLER if topic in (COMPLEXITY, THEOREMS["regress"].name) else _HEIGHT)
        self.setVisible(topic is not None)
        self._refresh()
        self.topic_changed.emit(topic)

    def _refresh(self) -> None:
        if self.topic is None:
            return
        if self.topic == COMPLEXITY:
            self._pages.setCurrentIndex(1)
            self.title.setText(_COMPLEXITY_TITLE)
            self.complexity_page.refresh()
            return
        runner, title, is_worked = self._session.runner, BOUNDS[self.topic].full_title, False
        analysis = runner.analysis and completed(runner.analysis, runner.extras)
        if analysis and (bound := analysis.bounds[self.topic]).value is not None:
            document, status = analysis.document, analysis.guarantee_status.of(self.topic)
            words = [status.word, *(["vacuous"] if bound.vacuous else [])]
            title += f": {bound_value(bound)} ({', '.join(words)})"
            is_worked = (
                document.bounds.textbook and self.topic == THEOREMS[document.model.task].name
            )
        self.title.setText(title)
        self._pages.setCurrentIndex(2 if is_worked else 0)
        if analysis and is_worked:
            self.working_page.show_bound(self.topic, analysis)
        else:
            self.bound_page.show_bound(self.topic, analysis)


class BoundPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.formula = Formula(session.typesetter, "The bound's formula")
        self.inputs = Readout("The terms, and the numbers that went in")
        self.statement, self.assumptions, self.why = (label(wrap=True) for _ in range(3))
        for text in (self.statement, self.assumptions, self.why):
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        numbers = holder(column(self.formula, self.inputs, None, spacing=2))
        numbers.setFixedWidth(290)
        why = label("Why it holds", "heading"), self.why
        assumes = label("It assumes", "heading"), self.assumptions
        words = column(self.statement, *why, *assumes, None, spacing=3)
        self.setLayout(row(numbers, words, spacing=18))

    def show_bound(self, name: str, analysis: Analysis | None) -> None:
        store, extras = self._session.store, self._session.runner.extras
        theorem, written = form_of(name, setting_of(store.document)), store.notation.written
        self.formula.show_lines(tuple(map(written, theorem.formula)), store.theme.ink)
        self.assumptions.setText("\n".join(f"• {written(each)}" for each in theorem.assumptions))
        self.why.setText(written(theorem.why))
        if analysis is None:
            self.statement.setText("There is no fit.")
            self.inputs.show_rows([])
            return
        bound = analysis.bounds[name]
        lead = "It does not apply here." if bound.value is None and not bound.pending else ""
        remedy = extras.remedy(name) if extras else ""
        sentences = (lead, analysis.statement(name), remedy, _share_of_delta(analysis, name))
        self.statement.setText(written(" ".join(filter(None, sentences))))
        terms = [
            [Reading(written(theorem.terms[k]), rounded_up(v))] for k, v in bound.terms.items()
        ]
        inputs = [_input(symbol, value, store.notation) for symbol, value in bound.inputs.items()]
        inputs += [Reading("", "")] * (-len(inputs) % _INPUTS_ACROSS)
        starts = range(0, len(inputs), _INPUTS_ACROSS)
        self.inputs.show_rows([*terms, *(inputs[at : at + _INPUTS_ACROSS] for at in starts)])


def _input(symbol: str, value: float, notation: Notation) -> Reading:
    if symbol == "Rad":  # of a ball
        symbol, value = notation.rademacher, notation.ball_factor * value
    return Reading(notation.written(symbol), number(value, 6 if value % 1 == 0 else 3))


def _share_of_delta(analysis: Analysis, name: str) -> str:
    whole, share = analysis.document.bounds.delta, analysis.bounds[name].inputs.get("δ")
    if share is None or share == whole:
        return ""
    return f"It gets {number(share, 2)} of δ = {whole:g}, and the rest pays for tuning."


class ComplexityPage(QWidget):
    """The Rademacher chain of each class of functions, and the l1 and l2 pairs side by side."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._store = session.store
        help = "Texts differ. The choice is followed everywhere, and saved with the scene"
        self.convention = Chooser(
            "Notation", help, lambda key: self._store.set_layout(notation=key)
        )
        self.convention.setMinimumContentsLength(12)
        self._definition = Formula(session.typesetter, "The definition", largest=0.8)
        self.chains = Grid(session.typesetter, "The chain for each class")
        self.pairs = Grid(session.typesetter, "l1 beside l2")
        self._known: tuple[tuple[Complexity, ...], tuple[NormPair, ...]] = ((), ())
        top = row(label("Notation"), self.convention, self._definition, grow=self._definition)
        self.setLayout(column(top, self.chains, self.pairs, None, spacing=8))

    def refresh(self) -> None:
        """While new values are on their way, the table keeps its shape and loses its numbers."""
        extras, ink = self._session.runner.extras, self._session.store.theme.ink
        if extras:
            self._known = extras.complexities, extras.norm_pairs
        classes, pairs = self._known
        notation = self._store.notation
        choices = (
            (each.name, f"{each.title.partition(':')[0]}: {each.rademacher}", each.title)
            for each in NOTATIONS.values()
        )
        self.convention.offer(choices, notation.name)
        self._definition.show_lines((notation.written(CONVENTIONS[self._key][1]),), ink)
        chains = [line for each in classes for line in self._chain_rows(each, bool(extras))]
        self.chains.show_cells([_CHAIN, *self._fit_row(classes, bool(extras)), *chains], ink)
        sides = [line for each in pairs for line in self._pair_rows(each, bool(extras))]
        self.pairs.show_cells([_PAIRS, *sides] if sides else [], ink)

    @property
    def _key(self) -> str:
        return "absolute" if self._store.notation.absolute else "plain"

    def _latex(self, source: str) -> Latex:
        return Latex(self._store.notation.written(source))

    def _fit_row(self, classes: tuple[Complexity, ...], fresh: bool) -> Iterator[list[Cell]]:
        """A ball's chain is in proportion to its radius."""
        analysis = self._session.runner.analysis
        if classes and analysis and (ball := analysis.ball):
            known = classes[int(ball.norm == "‖w‖₁") if fresh else 0].plain
            factor = ball.radius / (analysis.document.bounds.norm_bound or 1.0)
            chain = known.times(self._store.notation.ball_factor * factor)
            yield [f"This fit, {ball.norm} ≤ {rounded_up(ball.radius)}", *_links(chain, fresh)]

    def _chain_rows(self, each: Complexity, fresh: bool) -> Iterator[list[Cell]]:
        chain = each.absolute if self._store.notation.absolute else each.plain
        yield [f"{each.title}, {each.condition}", *_links(chain, fresh)]
        yield ["", *map(self._latex, each.formulas[self._key])]

    def _pair_rows(self, pair: NormPair, fresh: bool) -> Iterator[list[Cell]]:
        factor = self._store.notation.ball_factor
        sizes = f"B = {number(pair.norm, 3)}, R = {number(pair.radius, 3)}"
        values = [sizes, number(factor * pair.own), number(factor * pair.borrowed)]
        yield [pair.title, *(values if fresh else [PENDING] * 3)]
        times = "" if factor == 1 else f"{factor} "
        yield ["", "", *(self._latex(times + f) for f in (pair.own_formula, pair.borrowed_formula))]


def _links(chain: Chain, fresh: bool) -> list[str]:
    precision = "(exact)" if chain.exact else f"± {number(chain.standard_error, 2)} (s.e.)"
    values = [
        f"{number(chain.empirical)} {precision}",
        number(chain.trace),
        number(chain.worst_case),
    ]
    return values if fresh else [PENDING] * 3
