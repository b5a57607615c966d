"""LaTeX to SVG. Each formula takes about 100 ms, so this runs in a worker."""

import html
import re
from itertools import accumulate

from marginlab.solvers.arrays import Progress, unwatched

INK = "#010203"  # stands in for the colour that the formula will be drawn in
SIZE = 16  # pixels to the em
_INLINE = r"\textstyle "
_LONGEST, _DEEPEST = 1000, 8  # each level of nesting doubles the time
_LARGEST = 200 * SIZE
_SHAPES = {"svg", "g", "path", "rect", "ellipse", "line"}
# ziamath gives ∑, ∏ and ∫ no height while they may stretch, and brackets round them grow endless.
_BIG_OPERATOR = re.compile(r"<mo>(&#x0(?:2211|220F|222B);|[∑∏∫])")
_HAT = re.compile(r"(<mrow><mi[^>]*>[^<]*</mi></mrow>|</mi>)<mo>&#x00302;")  # or it would be wide
_SUPREMUM = re.compile(r"(\\sup|\\inf)_")  # its index goes below, as that of max does
# After \big and its kin, a delimiter such as \| is left as it was typed.
_SIZED_COMMAND = re.compile(r'(maxsize="[^"]*">)(\\[^<]+)')
_TAG = re.compile(r"<[^>]*>")
_NESTING = re.compile(r"(\{|\\left\b|\\begin\b)|\}|\\right\b|\\end\b")


def typeset(latex: str, progress: Progress = unwatched) -> str:
    """A formula that cannot be set is shown as it was typed, in red."""
    try:
        return strictly(latex)
    except ValueError:
        shown = "".join(filter(str.isprintable, latex.removeprefix(_INLINE)))[:60]
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 -12 {8 * len(shown) + 2} 16">'
            f'<text font-family="monospace" font-size="13" fill="#e0457b">{html.escape(shown)}'
            "</text></svg>"
        )


def strictly(latex: str) -> str:
    """Outlines alone, with the baseline at y = 0. Raises ValueError, with the cause."""
    import ziamath
    from ziamath.tex import tex2mml

    depths = accumulate(1 if found[1] else -1 for found in _NESTING.finditer(latex))
    if len(latex) > _LONGEST or max(depths, default=0) > _DEEPEST:
        raise ValueError("The formula is too long, or nested too deeply.")
    ziamath.config.svg2 = False  # Qt does not draw SVG 2's symbols
    source, inline = latex.removeprefix(_INLINE), latex.startswith(_INLINE)
    try:
        source = source if inline else _SUPREMUM.sub(r"\\,\1\\limits_", source)
        mathml = _BIG_OPERATOR.sub(r'<mo stretchy="false">\1', tex2mml(source, inline))
        mathml = _SIZED_COMMAND.sub(lambda at: at[1] + _TAG.sub("", tex2mml(at[2])), mathml)
        mathml = _HAT.sub(r'\1<mo stretchy="false">&#710;', mathml)
        formula = ziamath.Math(mathml.replace("<math ", f'<math mathcolor="{INK}" ', 1), SIZE)
        svg: str = formula.svg()
    except Exception as error:  # the library has no error of its own for bad LaTeX
        raise ValueError(f"The formula {source} is not valid LaTeX.") from error
    if unknown := re.search(r"\\[a-zA-Z]+", " ".join(formula.mathml.itertext())):
        raise ValueError(f"The formula has {unknown[0]}, which is not a known command.")
    if not max(formula.getsize()) < _LARGEST or set(re.findall(r"<(\w+)", svg)) - _SHAPES:
        raise ValueError(f"The formula {source} cannot be drawn.")
    return svg
