"""The drawer under the canvas that explains one bound, or the Rademacher complexity."""

from collections.abc import Iterator

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from marginlab.analysis import Analysis
from marginlab.gui.formats import number
from marginlab.gui.panels.readings import PENDING, bound_value
from marginlab.gui.panels.results import COMPLEXITY
from marginlab.gui.state.session import Session
from marginlab.gui.widgets.basic import Chooser, column, holder, icon_button, label, row, scrolling
from marginlab.gui.widgets.formula import Formula
from marginlab.gui.widgets.grid import Cell, Grid, Latex
from marginlab.gui.widgets.readout import Reading, Readout
from marginlab.solvers.bounds import BOUNDS, rounded_up
from marginlab.solvers.bounds.complexities import CONVENTIONS, Complexity, NormPair
from marginlab.solvers.bounds.rademacher import Chain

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
        self._pages = QStackedWidget()
        for page in (self.bound_page, self.complexity_page):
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
        ):
            signal.connect(self._refresh)

    def toggle(self, topic: str) -> None:
        self.show_topic(None if topic == self.topic else topic)

    def show_topic(self, topic: str | None) -> None:
        self.topic = topic
        self.setFixedHeight(_TALLER if topic == COMPLEXITY else _HEIGHT)
        self.setVisible(topic is not None)
        self._refresh()
        self.topic_changed.emit(topic)

    def _refresh(self) -> None:
        if self.topic is None:
            return
        analysis = self._session.runner.analysis
        self._pages.setCurrentIndex(int(self.topic == COMPLEXITY))
        if self.topic == COMPLEXITY:
            self.title.setText(_COMPLEXITY_TITLE)
            self.complexity_page.refresh()
            return
        title = f"{BOUNDS[self.topic].title} bound"
        if analysis and (bound := analysis.bounds[self.topic]).value is not None:
            words = [analysis.guarantee_status.word, *(["vacuous"] if bound.vacuous else [])]
            title += f": {bound_value(bound)} ({', '.join(words)})"
        self.title.setText(title)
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
        theorem, extras = BOUNDS[name], self._session.runner.extras
        self.formula.show_lines(theorem.formula, self._session.store.theme.ink)
        self.assumptions.setText("\n".join(f"• {each}" for each in theorem.assumptions))
        self.why.setText(theorem.why)
        if analysis is None:
            self.statement.setText("There is no fit.")
            self.inputs.show_rows([])
            return
        bound = analysis.bounds[name]
        lead = "It does not apply here." if bound.value is None else ""
        remedy = extras.remedy(name) if extras else ""
        sentences = (lead, analysis.statement(name), remedy, _share_of_delta(analysis, name))
        self.statement.setText(" ".join(filter(None, sentences)))
        terms = [[Reading(theorem.terms[key], rounded_up(v))] for key, v in bound.terms.items()]
        inputs = [
            Reading(symbol, number(value, 6 if value % 1 == 0 else 3))
            for symbol, value in bound.inputs.items()
        ]
        inputs += [Reading("", "")] * (-len(inputs) % _INPUTS_ACROSS)
        starts = range(0, len(inputs), _INPUTS_ACROSS)
        self.inputs.show_rows([*terms, *(inputs[at : at + _INPUTS_ACROSS] for at in starts)])


def _share_of_delta(analysis: Analysis, name: str) -> str:
    whole, share = analysis.document.bounds.delta, analysis.bounds[name].inputs.get("δ")
    if share is None or not analysis.guarantee_status.guarantee:
        return ""
    return f"It gets {number(share, 2)} of δ = {whole:g}, and the rest pays for tuning."


class ComplexityPage(QWidget):
    """The Rademacher chain of each class of functions, and the l1 and l2 pairs side by side."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.convention = Chooser("Convention", "Texts differ", lambda _: self.refresh())
        self.convention.offer(((key, name, "") for key, (name, _) in CONVENTIONS.items()), "plain")
        self._definition = Formula(session.typesetter, "The definition", largest=0.8)
        self.chains = Grid(session.typesetter, "The chain for each class")
        self.pairs = Grid(session.typesetter, "l1 beside l2")
        self._known: tuple[tuple[Complexity, ...], tuple[NormPair, ...]] = ((), ())
        top = row(label("Convention"), self.convention, self._definition, grow=self._definition)
        self.setLayout(column(top, self.chains, self.pairs, None, spacing=8))

    def refresh(self) -> None:
        """While new values are on their way, the table keeps its shape and loses its numbers."""
        extras, ink = self._session.runner.extras, self._session.store.theme.ink
        if extras:
            self._known = extras.complexities, extras.norm_pairs
        classes, pairs = self._known
        self._definition.show_lines((CONVENTIONS[self.convention.key][1],), ink)
        chains = [line for each in classes for line in self._chain_rows(each, bool(extras))]
        self.chains.show_cells([_CHAIN, *chains], ink)
        sides = [line for each in pairs for line in self._pair_rows(each, bool(extras))]
        self.pairs.show_cells([_PAIRS, *sides] if sides else [], ink)

    @property
    def _plain(self) -> bool:
        return self.convention.key == "plain"

    def _chain_rows(self, each: Complexity, fresh: bool) -> Iterator[list[Cell]]:
        chain = each.plain if self._plain else each.absolute
        values = [_empirical(chain), number(chain.trace), number(chain.worst_case)]
        yield [f"{each.title}, {each.condition}", *(values if fresh else [PENDING] * 3)]
        if self._plain:
            yield ["", *(Latex(formula) for formula in each.formulas)]

    def _pair_rows(self, pair: NormPair, fresh: bool) -> Iterator[list[Cell]]:
        factor = 1 if self._plain else 2
        sizes = f"B = {number(pair.norm, 3)}, R = {number(pair.radius, 3)}"
        values = [sizes, number(factor * pair.own), number(factor * pair.borrowed)]
        yield [pair.title, *(values if fresh else [PENDING] * 3)]
        if self._plain:
            yield ["", "", Latex(pair.own_formula), Latex(pair.borrowed_formula)]


def _empirical(chain: Chain) -> str:
    precision = "(exact)" if chain.exact else f"± {number(chain.standard_error, 2)} (s.e.)"
    return f"{number(chain.empirical)} {precision}"
