"""Formulas that a sentence only speaks of. No list of hedges is complete, so most rules here list the rest.

The patterns are matched as those of `words` are.
"""

import re

from symbolic_dkl.drafts.text import shapes, words
from symbolic_dkl.drafts.text.names import Tokens
from symbolic_dkl.drafts.text.sentences import Mention
from symbolic_dkl.drafts.text.shapes import Equation
from symbolic_dkl.drafts.text.words import Mood, phrases
from symbolic_dkl.language.latex.claims.lists import states_a_relation

_LINK = (
    r"(?:and|but|so|hence|thus|therefore|whence|then|consequently|moreover|furthermore|further|also|now"
    r"|here|first|second|next|finally|again|indeed|otherwise|else|whereas|namely|i \. e \.|that is"
    r"|(?:clear|obvious|trivial|similar|equivalent|specifical|additional|formal|precise)ly|likewise"
    r"|in (?:particular|fact|addition|general|turn|total|summary|other words|(?:\w+ )?case)|as a \w+"
    r"|on the (?:other|one) hand|without loss of generality|wlog|with (?:\w+ )?probability|almost surely)"
)
_OPERATES = r"(?:appl|sum|add|combin|plug|substitut|insert|rearrang|telescop|iterat|unroll|integrat)\w*"
# What opens a reason.
_REASON = (
    r"(?:by|from|since|because|as|due|thanks|according|under|given|together|in (?:view|light)|after \w+ing"
    r"|to (?:see|conclude))"
)
_WE = (
    r"(?:we|one) (?:(?:can|may|must|now|also|then|thus|further|already|again|always|(?!rarely|only)\w+ly) )*"
    r"(?:ha(?:ve|s)(?: (?:shown|seen|proved))?|(?:get|obtain|see|find|know|conclude|deduce|infer|derive|write"
    r"|show|bound|use|note|notice|observe|recall|arrive|compute|rewrite)[sd]?)(?: \w+){0,4}"
)
_TELLS = (
    r"(?:impl(?:y|ies|ying)|gives?|giving|yields?|yielding|shows|proves|means|ensures|guarantees|states|says"
    r"|tells|satisf(?:y|ies|ying)|establish\w+|leads? to|becomes|equals|at (?:most|least)|(?:is|bounded) by"
    r"|(?:such|so|fact|assumption) that|(?:written|expressed) as|where)(?: us)?(?: that| the \w+)?"
)
_IT = r"it (?:\w+ )?(?:follows|holds|can be seen|is (?:\w+ )?(?:clear|immediate|easy|true|known))[^,]*"
_CLAUSE = (
    rf"(?:note|notice|recall|observe|remark|{_OPERATES})(?: \w+){{0,3}}|that|with|{_REASON}\b.*"
    rf"|(?!.*\b(?:nothing|no|cannot|might|once|will)\b).*\b(?:{_WE}|{_IT}|{_TELLS})"
    r"|(?:each|every|all) \w+ ha(?:s|ve)|.*[$§](?: \w+){0,2} (?:and|with|is|are|as well as)"
)
_START = rf"(?:.* (?:and|but|so|then|therefore|thus|hence) )?(?:{_LINK} )*"
_ENDS = re.compile(rf"{_START}(?:(?:{_CLAUSE}) )?")
_OPENS = re.compile(rf"(?:{_LINK} )*(?:(?:{_REASON}|(?!\w*thing)\w+ing) |$)|.*[$§@©]")
_BREAK = re.compile(r"(?<![^ ])[,;:(] ")
# After a relation. Any other word makes it the subject of a verb, which may be "is false".
_GOES_ON = re.compile(
    r"$|[^a-z]|(?:holds?|follows|is (?:true|satisfied)|and|for|by|since|because|as|when|whenever|if|which|so"
    r"|with|where|in|at|over|from|implies|gives|yields|we|then|hence|thus|whence|due|using|almost|here) "
)
# Before a relation, these keep it at a distance, whatever else the sentence says.
_DISOWNS = phrases(
    r"""(?:not|' t|never|without(?! loss)|except|unlike)(?= (?:(?!but |and |so |since |because )\w+ ){0,4}$)
    (?:(?:prior|previous|earlier|related) works?|worst case ,|at (?:best|worst)|in contrast)(?= [^$§]*$)
    (?:say ,|resp \.|respectively ,|m(?:in|ax)imi[sz]ed (?:by|for)|typical (?:\w+ ){1,2}is)(?= $)"""
)
_LONGEST = 300


def is_only_mentioned(mention: Mention, equation: Equation | None) -> bool:
    is_a_value = equation is not None and equation.is_a_number and not equation.name.key.endswith("(")
    return bool(
        words.WEAKENED.match(mention.after)
        or (
            mention.is_inline and any(one.search(mention.before[-70:]) for one in (words.MENTIONED, _DISOWNS))
        )
        or mention.after.endswith("? ")
        or (equation and equation.is_a_number and words.AS_AN_OUTCOME.match(mention.after))
        or (is_a_value and words.MAKES_A_VARIANT.search(mention.before[-90:]))
    )


def is_meant(tokens: Tokens, mention: Mention) -> bool:
    """Any noun may stand before what only says what a name is, as in "the map $f = g + h$"."""
    needs_words = mention.is_inline and mention.mood in (Mood.PLAIN, Mood.THEN)
    if not (needs_words and states_a_relation(mention.formula.source)):
        return True
    if _is_asserted(mention.before, mention.after):
        return True
    equation = shapes.equation_in(tokens)
    return shapes.is_membership(tokens) or bool(equation and not equation.is_a_number)


def is_a_noun(mention: Mention) -> bool:
    return (
        mention.is_inline
        and mention.mood in (Mood.PLAIN, Mood.THEN, Mood.SINCE)
        and bool(words.AS_A_NOUN.search(mention.before[-12:]))
    )


def _is_asserted(before: str, after: str) -> bool:
    """By the phrase that leads to it. If that is empty, the one before must be a reason or a link."""
    *earlier, last = _BREAK.split(before[-_LONGEST:])
    if not (_ENDS.fullmatch(last) and _GOES_ON.match(after)):
        return False
    return bool(last or not earlier or _OPENS.match(earlier[-1]) or _ENDS.fullmatch(earlier[-1]))
