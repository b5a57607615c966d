"""The Rademacher chain of each class of functions, and the two pairs of norms side by side."""

from collections.abc import Iterator

from PySide6.QtWidgets import QWidget

from marginlab.gui.formats import number
from marginlab.gui.panels.readings import PENDING
from marginlab.gui.state.session import Session
from marginlab.gui.widgets.basic import Chooser, column, label, row
from marginlab.gui.widgets.formula import Formula
from marginlab.gui.widgets.grid import Cell, Grid, Latex
from marginlab.solvers.bounds.complexities import CONVENTIONS, Complexity, NormPair
from marginlab.solvers.bounds.rademacher import Chain

_CHAIN: list[Cell] = ["", "empirical", "≤ trace", "≤ worst case"]
_PAIRS: list[Cell] = [
    "Worst case for this fit",
    "its norm and radius",
    "own formula",
    "other pair's, times √d",
]


class ComplexityPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.convention = Chooser("Convention", "Texts differ", lambda _: self.refresh())
        self.convention.offer(((key, name, "") for key, (name, _) in CONVENTIONS.items()), "plain")
        self._definition = Formula(session.typesetter, "The definition", largest=0.8)
        self.chains = Grid(session.typesetter, "The chain for each class")
        self.pairs = Grid(session.typesetter, "l1 beside l2")
        self._known: tuple[tuple[Complexity, ...], tuple[NormPair, ...]] = ((), ())
        top = row(label("Convention"), self.convention, self._definition)
        top.setStretch(2, 1)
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
