"""What a view lays over the canvas. The store passes it on, so neither knows the other."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from marginlab.gui.figure.marks import Mark
from marginlab.gui.state.pointer import Drag, Pointer


class Tile(NamedTuple):
    """One number in the strip under the canvas."""

    caption: str
    value: str
    remark: str = ""
    colour: str | None = None
    optional: bool = False  # it is among the first to go where there is no room


@dataclass(frozen=True, eq=False)
class Overlay:
    marks: Sequence[Mark] = ()  # under the fit; a shading among them replaces the fit's
    front: Sequence[Mark] = ()  # over everything
    alone: bool = False  # in place of the points and the fit
    remark: str = ""
    tiles: Sequence[Tile] = ()  # in place of the fit's leading numbers
    claim: Callable[[Pointer], Drag | None] = lambda at: None  # hears a press before the tool
