"""Notes and reasons, with the claim text in them typeset. All other text stays as it was typed."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from markupsafe import Markup

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.terms import NAMED, Term, subterms, var
from symbolic_dkl.display.typeset.mathml import mathml, read
from symbolic_dkl.language.latex.spelling import LETTERS, customary

_MOST_WORDS = 40
_PUNCTUATION = ".,;:"
_BARS = re.compile(r"(?<![\w|])\|([^|]+)\|(?![\w|])")
# A hyphen or a slash alone is as likely to be prose.
_MATHEMATICAL = re.compile(r"[*^<>=+\[]|\b\w{1,3}_|\w\(| - |\d/[^\W\d]|[^\W\d]/\d")


def prose(text: str, among: Iterable[Term] = (), targets: Mapping[str, str] | None = None) -> Markup:
    """Each longest run of words that reads as a formula is one, and a name among `targets` is a link.

    >>> print(re.sub("<math.*?</math>", "…", prose("The pseudo-dimension is 2*d, or <b> (if d >= 1).")))
    The pseudo-dimension is …, or &lt;b&gt; (if …).
    """
    return Markup(" ").join(_pieces(text.split(), tuple(among), targets or {}))


def _pieces(words: Sequence[str], among: tuple[Term, ...], targets: Mapping[str, str]) -> Iterator[str]:
    start = 0
    while start < len(words):
        end, piece = start + 1, _linked(words[start], targets)
        for stop in range(start + 1, min(start + _MOST_WORDS, len(words)) + 1):
            if not _may_be_in_a_formula(words[stop - 1], among):
                break
            before, inside, after = _unwrapped(" ".join(words[start:stop]))
            if formula := _formula(inside, among):
                end, piece = stop, before + mathml(formula, among) + after
        yield piece
        start = end


def _linked(word: str, targets: Mapping[str, str]) -> str:
    before, name, after = _unwrapped(word)
    return (
        Markup('{}<a href="#{}">{}</a>{}').format(before, targets[name], name, after)
        if name in targets
        else word
    )


def _may_be_in_a_formula(word: str, among: tuple[Term, ...]) -> bool:
    """Whether it has no English in it. A word before a bracket may be a function."""
    names = re.findall(r"[^\W\d]\w+(?![\w(])", word)
    return all(not name.isalpha() or name in ("pi", "oo") or _is_a_name(name, among) for name in names)


def _is_a_name(word: str, among: tuple[Term, ...]) -> bool:
    return _is_greek(word) or any(n.op in NAMED and n.name == word for t in among for n in subterms(t))


def _is_greek(word: str) -> bool:
    return word.isalpha() and customary(var(word))[word] in LETTERS.values()


def _unwrapped(run: str) -> tuple[str, str, str]:
    """The sentence's own punctuation and brackets, around the rest."""
    inside = run.rstrip(_PUNCTUATION)
    unclosed = inside.count("(") - inside.count(")")
    if unclosed > 0 and inside.startswith("("):
        return "(", inside[1:], run[len(inside) :]
    inside = inside.removesuffix(")") if unclosed < 0 else inside
    return "", inside, run[len(inside) :]


def _formula(text: str, among: tuple[Term, ...]) -> Term | None:
    # Claim text allows a space before a function's bracket, where prose has a remark.
    if not (_MATHEMATICAL.search(text) or _is_greek(text)) or re.search(r"\w \(|[a-z]{4}\(e?s\)", text):
        return None
    try:
        return read(_BARS.sub(r"Abs(\1)", text), among)
    except ClaimError:
        return None
