"""An explanation: sentences with formulas in them, as text, LaTeX or HTML."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from string import Formatter

from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.language.latex.printer import to_latex
from symbolic_dkl.language.latex.spelling import customary
from symbolic_dkl.verdicts.views import Viewable

Words = tuple[str | Term, ...]
_ESCAPES = str.maketrans(
    {
        **{character: f"\\{character}" for character in "#$%&_{}"},
        **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
        **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"},
    }
)


def say(template: str, /, **fields: str | int | Term | Words) -> Words:
    """Like `str.format`, but formulas stay formulas."""
    words: list[str | Term] = []
    for text, name, _, _ in Formatter().parse(template):
        field = fields[name] if name else ()
        words += [text, *field] if isinstance(field, tuple) else [text, _word(field)]
    return tuple(word for word in words if word != "")


def _word(field: str | int | Term) -> str | Term:
    return field if isinstance(field, Term) else str(field)


def series(items: Iterable[Words]) -> Words:
    """The items as in "a, b and c"."""
    *others, last = items
    start = [word for item in others for word in (*item, ", ")]
    return (*start[:-1], " and ", *last) if others else last


@dataclass(frozen=True)
class Line:
    words: Words
    # A line belongs to the nearest one above it that is less deep.
    depth: int = 0
    # It works on "the goal" without saying which, as a case does.
    presumes_goal: bool = False

    def __str__(self) -> str:
        return "".join(map(str, self.words))

    def latex(self, spellings: Mapping[str, str]) -> str:
        return "".join(
            word.translate(_ESCAPES) if isinstance(word, str) else f"${to_latex(word, spellings)}$"
            for word in self.words
        )


@dataclass(frozen=True, repr=False)
class Explanation(Viewable):
    """Why a claim has its verdict. It is an outline of the evidence, and not itself checked."""

    verdict: str
    lines: tuple[Line, ...]
    # The claim and its hypotheses.
    about: tuple[Term, ...] = ()

    @property
    def terms(self) -> tuple[Term, ...]:
        return (*self.about, *(word for line in self.lines for word in line.words if isinstance(word, Term)))

    def __str__(self) -> str:
        return "\n".join("  " * line.depth + str(line) for line in self.lines)

    __repr__ = __str__

    def latex(self) -> str:
        """For a document with amsmath, amssymb and amsthm. Only a proof is set as a proof."""
        spellings = customary(*self.terms)
        body = "\n\n".join(r"\quad " * line.depth + line.latex(spellings) for line in self.lines)
        if self.verdict == "proved":
            return f"\\begin{{proof}}\n{body}\n\\end{{proof}}"
        return f"\\begin{{quote}}\n\\textbf{{{self.verdict.capitalize()}.}}\n{body}\n\\end{{quote}}"
