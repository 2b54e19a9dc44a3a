"""Terms as MathML, which a browser typesets with no script and no download."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from html import unescape
from itertools import pairwise
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markupsafe import Markup

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.parser import BUILT_IN, KEYWORDS, Declarations, parse
from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.language.latex.printer import to_latex
from symbolic_dkl.language.latex.spelling import customary

SIGNS = {"<": "<", "<=": "≤", ">": ">", ">=": "≥", "==": "=", "!=": "≠"}
_WORD = re.compile(r"\\(?:mathit|mathrm|operatorname)\{([^{}]*)\}")
_NAME_MARK = "@"
_FUNCTIONS = (
    "log",
    "exp",
    "sin",
    "cos",
    "tan",
    "sinh",
    "cosh",
    "tanh",
    "arcsin",
    "arccos",
    "arctan",
    "min",
    "max",
)


def mathml(formula: Term | str, among: Iterable[Term] = (), *, display: bool = False) -> Markup:
    """A term or claim text, typeset. Text that cannot be read is shown as code.

    `among` are the terms shown with it, whose names it must not be confused with. `display` gives
    fractions and sums their full size.
    """
    try:
        node = read(formula) if isinstance(formula, str) else formula
    except ClaimError:
        return Markup("<code>{}</code>").format(formula)
    return _typeset(to_latex(node, customary(node, *among)), display)


@lru_cache(maxsize=4096)
def read(source: str) -> Term:
    """Printed claim text, with every name before a bracket taken for a function."""
    called = re.findall(r"([^\W\d]\w*)\(", source) + re.findall(r"\bConvex\((\w+)\)", source)
    return parse(source, Declarations(functions=tuple(set(called) - {*BUILT_IN, *KEYWORDS})))


def terms_of(texts: Iterable[str]) -> list[Term]:
    """Those of the texts that can be read."""
    terms = []
    for text in texts:
        with suppress(ClaimError):
            terms.append(read(text))
    return terms


@lru_cache(maxsize=4096)
def _typeset(latex: str, display: bool) -> Markup:
    # The converter would set each letter of a name apart, so names pass through it as text.
    latex = _WORD.sub(lambda word: r"\text{" + _NAME_MARK + word[1].replace(r"\_", "_") + "}", latex)
    math = convert_to_element(latex, display="block" if display else "inline")
    math.attrib = {"displaystyle": "true"} if display else {}
    for element in math.iter():
        _adapt(element)
    return Markup(tostring(math, encoding="unicode", short_empty_elements=False))


def _adapt(element: Element) -> None:
    """Make the converter's output look right in browsers, which implement only MathML Core."""
    # It leaves character references in the text.
    text = element.text = unescape(element.text or "")
    if text.startswith(_NAME_MARK):
        element.tag, element.text, element.attrib = "mi", text[1:], {"mathvariant": "normal"}
    elif element.tag == "mtext":
        element.text = text.replace(" ", "\N{NO-BREAK SPACE}")
    elif text in ("|", "‖", "⌊", "⌋", "⌈", "⌉", "⟨", "⟩") and element.get("stretchy") != "true":
        element.tag, element.attrib = "mo", {"stretchy": "false", "lspace": "0", "rspace": "0"}
    elif text in ("min", "max", "∞", "Γ"):
        element.tag, element.attrib = "mi", {"mathvariant": "normal"}
    elif element.tag == "msub" and element[0].text in ("lim", "sup", "inf"):
        element.tag = "munder"
        element[0].attrib = {"movablelimits": "true", "lspace": "0", "rspace": "0.17em"}
    elif text == ":":
        element.tag = "mo"
    elif element.tag == "msubsup" and unescape(element[0].text or "") == "∫":
        element[2].set("style", "margin-left:.4em")
    for before, sign in pairwise(element):
        follows_operator = before.tag == "mo" and unescape(before.text or "") not in tuple(")]|‖⌋⌉⟩!")
        head = sign[0] if sign.tag == "msup" else sign
        if head.text in _FUNCTIONS and (before.tag != "mo" or not follows_operator):
            sign.set("style", "margin-left:.17em")
        if follows_operator and unescape(sign.text or "") == "−":
            sign.set("form", "prefix")
