"""Terms as MathML, which a browser typesets with no script and no download."""

import re
from collections.abc import Iterable
from functools import lru_cache
from html import unescape
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markupsafe import Markup

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.parser import BUILT_IN, KEYWORDS, Declarations, parse
from symbolic_dkl.core.terms import Term
from symbolic_dkl.language.latex_names import customary
from symbolic_dkl.language.latex_printer import to_latex


def mathml(formula: Term | str, among: Iterable[Term] = (), *, display: bool = False) -> Markup:
    """A term or claim text, typeset. Text that cannot be read is shown as code.

    `among` are the terms shown with it, whose names it must not be confused with. `display` gives
    fractions and sums their full size.
    """
    try:
        node = read(formula) if isinstance(formula, str) else formula
    except ClaimError:
        return Markup("<code>{}</code>").format(formula)
    return from_latex(to_latex(node, customary(node, *among)), display)


def read(source: str) -> Term:
    """Printed claim text, with every name before a bracket taken for a function."""
    called = re.findall(r"([^\W\d]\w*)\(", source) + re.findall(r"\bConvex\((\w+)\)", source)
    return parse(source, Declarations(functions=tuple(set(called) - {*BUILT_IN, *KEYWORDS})))


@lru_cache(maxsize=4096)
def from_latex(latex: str, display: bool = False) -> Markup:
    """For what `to_latex` printed, and not for users' LaTeX."""
    math = convert_to_element(latex)
    math.set("displaystyle", str(display).lower())
    for element in math.iter():
        _adapt(element)
    return Markup(tostring(math, encoding="unicode"))


def _adapt(element: Element) -> None:
    # The converter leaves character references in the text.
    element.text = element.text and unescape(element.text)
