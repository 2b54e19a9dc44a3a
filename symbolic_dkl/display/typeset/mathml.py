"""Terms and claim text as MathML."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from html import unescape
from itertools import pairwise
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markupsafe import Markup

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.parser import ALIASES, BUILT_IN, KEYWORDS, Declarations, parse
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import NAMED, ONE, Term, make, subterms
from symbolic_dkl.display.typeset.lines import breakable, width
from symbolic_dkl.language.latex.printer import to_latex
from symbolic_dkl.language.latex.spelling import customary

SIGNS = {"<": "<", "<=": "≤", ">": ">", ">=": "≥", "==": "=", "!=": "≠"}
_WORD = re.compile(r"\\(?:mathit|mathrm|operatorname)\{([^{}]*)\}")
# In characters: about the width of a printed line.
_WIDEST = 64
_NAME_MARK = "@"
_LISTING = re.compile(r"(?:([^=]+) ==? )?([(\[{])(.*)([)\]}])")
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
        return _typeset(_latex(formula, tuple(among)), display)
    except ClaimError:
        return Markup("<code>{}</code>").format(formula)


def read(source: str, among: Iterable[Term] = ()) -> Term:
    """Printed claim text. A name before a bracket is a function, and a vector of `among` is a vector."""
    called = re.findall(r"([^\W\d]\w*)\(", source) + re.findall(r"\bConvex\((\w+)\)", source)
    names = (node for term in among for node in subterms(term) if node.op in NAMED)
    vectors = {name.name for name in names if name.sort is Sort.VECTOR}
    functions = set(called) - {*BUILT_IN, *ALIASES, *KEYWORDS}
    return parse(source, Declarations(functions=tuple(functions), vectors=tuple(vectors)))


def _latex(formula: Term | str, among: tuple[Term, ...]) -> str:
    """The value of a vector or a set has no term, so its entries are read one by one."""
    try:
        node = read(formula, among) if isinstance(formula, str) else formula
    except ClaimError:
        if not (listing := _LISTING.fullmatch(str(formula))):
            raise
        name, left, inside, right = listing.groups()
        entries = ", ".join(_latex(entry, among) for entry in _entries(inside))
        left, right = (rf"\{sign}" if sign in "{}" else sign for sign in (left, right))
        return (f"{_latex(name, among)} = " if name else "") + rf"\left{left}{entries}\right{right}"
    return to_latex(_unstacked(node), customary(node, *among))


@lru_cache(maxsize=4096)
def _unstacked(node: Term) -> Term:
    """A root or a fraction cannot be broken, so one that fits no line becomes a power or a product."""
    if len(str(node)) <= _WIDEST:
        return node
    node = node.with_args(map(_unstacked, node.args))
    if node.op not in ("div", "sqrt") or not _is_too_wide(node):
        return node
    if node.op == "sqrt":
        return node.args[0] ** (ONE / 2)
    above, below = node.args
    return make("mul", (below**-1 if _is_too_wide(below) else ONE / below, above))


def _is_too_wide(node: Term) -> bool:
    return width(converted(to_latex(node), display=False)) > _WIDEST


def _entries(text: str) -> Iterator[str]:
    """What stands between the commas that are outside all brackets."""
    entry = ""
    for part in text.split(","):
        entry += part
        if sum(map(entry.count, "([{")) > sum(map(entry.count, ")]}")):
            entry += ","
        elif entry.strip():
            yield entry.strip()
            entry = ""
    if entry.strip():
        raise ClaimError(f"a bracket is not closed in {text}")


@lru_cache(maxsize=4096)
def _typeset(latex: str, display: bool) -> Markup:
    pieces = breakable(converted(latex, display)[:], {"displaystyle": "true"} if display else {})
    return Markup(tostring(pieces, encoding="unicode", short_empty_elements=False))


def converted(latex: str, display: bool) -> Element:
    """The formula's outermost row."""
    # The converter would set each letter of a name apart, so names pass through it as text.
    latex = _WORD.sub(lambda word: r"\text{" + _NAME_MARK + word[1].replace(r"\_", "_") + "}", latex)
    math = convert_to_element(latex, display="block" if display else "inline")
    for element in math.iter():
        _adapt(element)
    row: Element = math[0]
    return row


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
    elif text in ("|", "‖"):
        # A tall bar would touch the rule of a fraction.
        element.attrib |= {"lspace": "0.1em", "rspace": "0.1em"}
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
