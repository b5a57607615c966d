"""A step's Markdown as HTML, with its formulas set aside to be typeset.

Only the rules named here are on, so links, images and HTML stay the text that they were typed as.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from marginlab.document import Step

# As in Pandoc, $5 and $6 are prices. A stop goes with its formula, so that no line starts with one.
_MATHS = re.compile(r"\$\$(.+?)\$\$|\$(?!\s)((?:\\.|[^$\\])+?)(?<!\s)\$(?!\d)([,.;:?]?)", re.DOTALL)


class Maths(NamedTuple):
    latex: str
    displayed: bool  # on a line of its own


def as_html(text: str, stand_in: Callable[[Maths], str]) -> str:
    """`stand_in` gives the HTML that holds a formula's place."""
    parser = MarkdownIt("zero").enable(["emphasis", "backticks", "list", "escape", "newline"])
    parser.inline.ruler.before("escape", "maths", _read_maths)
    parser.add_render_rule("maths", lambda _, tokens, at, *rest: stand_in(tokens[at].meta["maths"]))
    html: str = parser.render(text)
    return html


def formulas_in(step: Step) -> list[str]:
    """All the LaTeX of a step, as it is handed to the typesetter."""
    found = list(step.formula)

    def collect(maths: Maths) -> str:
        found.append(maths.latex)
        return ""

    for text in (step.text, step.question, step.answer):
        as_html(text, collect)
    return found


def _read_maths(state: StateInline, silent: bool) -> bool:
    if not (found := _MATHS.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        displayed, inline, stop = found.groups()
        latex = displayed or rf"\textstyle {inline}" + (rf"\text{{{stop}}}" if stop else "")
        state.push("maths", "", 0).meta["maths"] = Maths(latex.strip(), bool(displayed))
    state.pos = found.end()
    return True
