r"""Built-in functions to which a draft gives a meaning of its own, as in `\log x := \max(1, \ln x)`."""

import re
from collections.abc import Iterator, Sequence

from symbolic_dkl.drafts.text import words
from symbolic_dkl.drafts.text.rewriting import Rule
from symbolic_dkl.drafts.text.sentences import Mention
from symbolic_dkl.drafts.text.words import Mood, phrases
from symbolic_dkl.language.latex.tokens import tokenize

_BASE = r"base (?:- )?(?:2|two|10|ten|\$)"
_HAS_A_BASE = phrases(
    rf"""(?:logarithms|logs|\$) (?:\w+ ){{0,6}}(?:{_BASE}|binary logarithm)
    (?:use|are) (?:binary|{_BASE}) logarithms|(?:entrop\w+|information) (?:\w+ ){{1,4}}in bits"""
)
_TEN = phrases("10|ten")
_FUNCTION = re.compile(r"(?P<head>\\(log|exp)|\\\w+\{(?:\\rm)?(?i:(sign|sgn|tr|var))\})(?P<rest>.*)")
_IS = r"(?::=|=|\\coloneqq|\\triangleq|\\equiv)"
_OF_A_LETTER = rf"[({{]?(?P<letter>[a-z])[)}}]?{_IS}"
_TWO_VALUED = re.compile(rf"\(0\){_IS}[+-]?1|{_OF_A_LETTER}.*(?:\\[gl]e|otherwise)")
# What follows its name in a formula that defines it otherwise.
_OTHER_FORMULA = {
    "log": re.compile(rf"(?:{_OF_A_LETTER}(?=.*(?P=letter))|{_IS}).*(?:\\max|\\vee|\\log_\{{?\d)"),
    "sign": _TWO_VALUED,
    "sgn": _TWO_VALUED,
}
# Among the first words after it.
_OTHER_NAME = {
    "exp": phrases("exponential map"),
    "tr": phrases("normali[sz]ed trace"),
    "var": phrases("(?:sample|empirical) variance"),
}


def rules_in(mentions: Sequence[Mention], wording: str) -> Iterator[Rule]:
    """How to read the rest of the draft, after one sentence."""
    sources = ["".join(one.formula.source.split()) for one in mentions]
    if _HAS_A_BASE.search(wording) and set(sources) <= {"2", "10", r"\log"}:
        base = "{10}" if "10" in sources or _TEN.search(wording) else "2"
        yield _rule(r"\log", rf"\log_{base}")
        # This spares one that shows its base.
        yield _rule(rf"\log_{base}_", r"\log_")
    for mention, source, following in zip(mentions, sources, [*sources[1:], ""], strict=False):
        if mention.mood is not Mood.UNASSERTED and (found := _FUNCTION.match(source)):
            name = (found[2] or found[3]).lower()
            rest = found["rest"] + f"={following}" * bool(words.STANDS_FOR.match(mention.after))
            formula, called = _OTHER_FORMULA.get(name), _OTHER_NAME.get(name)
            if (formula and formula.match(rest)) or (called and called.search(mention.after[:50])):
                # A command that nothing defines is an unknown function.
                yield _rule(found["head"].replace(r"\rm", r"\rm "), rf"\own{name} ")


def _rule(pattern: str, meaning: str) -> Rule:
    return Rule(tuple(token.text for token in tokenize(pattern)), tuple(tokenize(meaning)))
