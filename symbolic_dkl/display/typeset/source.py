"""A formula as its author typed it, as MathML."""

import re
from collections.abc import Sequence
from itertools import pairwise
from xml.etree.ElementTree import tostring

from markupsafe import Markup

from symbolic_dkl.display.typeset.lines import breakable
from symbolic_dkl.display.typeset.mathml import converted
from symbolic_dkl.language.latex.tokens import Token

# Any other attribute could carry the author's text into a link or a style.
_HARMLESS = re.compile(
    "accent(?:under)?|columnalign|displaystyle|fence|form|linethickness|[lr]space|mathvariant|m(?:ax|in)size"
    "|movablelimits|stretchy|width"
)


def typeset_source(tokens: Sequence[Token]) -> Markup:
    """What cannot be typeset is shown as code."""
    spaced = (
        token.text + " " * (following.offset != token.offset + len(token.text) or token.text[0] == "\\")
        for token, following in pairwise([*tokens, Token("", 0)])
    )
    latex = "".join(spaced).replace(r"\Unknown", "\\").strip()
    try:
        row = converted(latex, display=True)
        for element in row.iter():
            element.attrib = {name: value for name, value in element.items() if _HARMLESS.fullmatch(name)}
        pieces = breakable(row[:], {"displaystyle": "true"})
    except Exception:
        # The converter has an exception of its own for each fault, and others for what it did not foresee.
        return Markup("<code>{}</code>").format(latex)
    return Markup(tostring(pieces, encoding="unicode", short_empty_elements=False))
