"""What words say of a name: "a symmetric matrix A", "f is L-smooth", "positive constants c and C"."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symbolic_dkl.drafts.text import attributes, words
from symbolic_dkl.drafts.text.sentences import Mention
from symbolic_dkl.drafts.text.words import Mood
from symbolic_dkl.language.latex.claims.lists import states_a_relation

_CONSTANT = re.compile(r"\s*(?:e|\\pi|\\Gamma(?:\s*\([^()]*\)(?:\s*=(?!.*\\int).*)?)?)\s*$")
_AN_EQUATION_FOR_A_CALL = re.compile(r"[^=(]+\([^=]+\)\s*=")
_BAR = r"(?:\\left|\\right)?\s*(?:\\\||\|\||\\[lr]?Vert)"
_PLAIN_BARS = re.compile(rf"(?:\([^,]+,\s*)?{_BAR}[^|=<>_]*?{_BAR}\)?")
# As a maximum, a sum of absolute values, or a quadratic form.
_BARS_DEFINED_OTHERWISE = re.compile(
    rf"\s*{_BAR}\s*([a-z])\s*{_BAR}\s*(?::?=|\\coloneqq)\s*"
    r"(?:\\(?:max|sup)[^|]*\|\s*\1\s*_|\\sum[^|]*\|\s*\1\s*_[^^]*$|.*\1\s*\^\s*\{?(?:\\top|T)\}?\s*[A-Z])"
)
_OTHER_NORM = re.compile(r"(?:\\ell|[lL])\s*[_^]\s*\{?\s*(?:1|p|\\infty)\s*\}?")


class Description(NamedTuple):
    sorts: list[str]
    # LaTeX with # for the name.
    bounds: list[str]
    # Each a relation, with its constant if it takes one.
    qualities: list[tuple[str, ...]]


def description(mentions: Sequence[Mention], number: int) -> Description:
    """Of the names in one of a sentence's formulas."""
    found, mention = Description([], [], []), mentions[number]
    is_a_count = attributes.COUNTS.match(mention.after) or attributes.IS_COUNTED.search(
        f"{mention.before[-50:]}$ "
    )
    found.sorts.extend(["integer"] if is_a_count else [])
    is_drawn = attributes.COUNTS_BY_CHANCE.match(mention.after) or attributes.INDEPENDENT.match(mention.after)
    found.sorts.extend(["random"] if is_drawn or attributes.IS_DRAWN.match(mention.after) else [])
    is_given_a_meaning = mention.mood in (Mood.LET, Mood.DEFINE) and _CONSTANT.match(mention.formula.source)
    if is_given_a_meaning and not attributes.USUAL_CONSTANT.search(mention.before + mention.after):
        found.sorts.append("variable")
    found.bounds.extend([r"# \ge 0"] if is_a_count or attributes.AS_A_MODULUS.match(mention.after) else [])
    for phrase, rest, first in _phrases(mentions, number):
        found.sorts.extend(sort for sort, noun in attributes.SORTS.items() if noun.search(phrase))
        if attributes.CONDITIONALLY.match(rest):
            continue
        found.bounds.extend(bound for bound, word in attributes.BOUNDS.items() if _in_full(word, phrase))
        for relation, word in attributes.PROPERTIES.items():
            if (match := _in_full(word, phrase)) and not attributes.RESTRICTED.match(rest):
                constant = mentions[first + phrase.count("$", 0, match.start()) :][: "$" in match[0]]
                found.qualities.append((relation, *(one.formula.source for one in constant)))
    return found


def norms_said(mentions: Sequence[Mention], number: int) -> list[str]:
    r"""Of plain bars, as in "$\|\cdot\|$ denotes the Frobenius norm"."""
    mention, *later = mentions[number:]
    if mention.mood in (Mood.LET, Mood.DEFINE) and _BARS_DEFINED_OTHERWISE.match(mention.formula.source):
        return ["any norm"]
    if mention.mood is Mood.UNASSERTED or not _PLAIN_BARS.fullmatch(mention.formula.source.strip()):
        return []
    parts = mention.after.split("$")
    is_named = later and _OTHER_NORM.fullmatch(later[0].formula.source.strip())
    wording = "$".join(parts[: 1 + bool(is_named)]) + " "
    return [kind for kind, said in attributes.BARS.items() if said.search(wording)]


def _in_full(adjective: re.Pattern[str], phrase: str) -> re.Match[str] | None:
    found = adjective.search(phrase)
    return None if found and attributes.IN_PART.search(phrase[: found.start()]) else found


def _phrases(mentions: Sequence[Mention], number: int) -> Iterator[tuple[str, str, int]]:
    """The words before it and those after its verb: each with what follows and a formula's number."""
    mention = mentions[number]
    if mention.after.startswith("- "):
        return
    said = attributes.ATTRIBUTES.search(mention.before[-120:])
    if said and not _is_of_its_argument(mention):
        other = words.OR * f" {mention.before[-120:][: said.start()]}".endswith(f" {words.OR}")
        yield other + said["words"], "", number - said[0].count("$")
    if virtue := attributes.VIRTUE_OF.search(mention.before[-60:]):
        adjective = f"{virtue['constant'] or ''}{attributes.ADJECTIVES[virtue['noun']]} "
        yield adjective, mention.after, number - adjective.count("$")
    if (verb := attributes.COPULA.match(mention.after)) and _are_alike(
        mentions[number:][: verb[0].count("$") + 1]
    ):
        first = number + 1 + verb[0].count("$")
        yield from ((*one, first) for one in _predicates(mention, verb))


def _is_of_its_argument(mention: Mention) -> bool:
    r"""As in "for symmetric matrices $\rho(A) = \|A\|$"."""
    return bool(
        attributes.FOR_A_KIND.search(mention.before[-60:])
        and _AN_EQUATION_FOR_A_CALL.match(mention.formula.source)
    )


def _predicates(mention: Mention, verb: re.Match[str]) -> Iterator[tuple[str, str]]:
    phrase, rest = _cut(mention.after[verb.end() + 1 :])
    if attributes.AFTER_A_NOUN.search(before := mention.before[-40:]):
        if attributes.GRADIENT_OF.search(before) and attributes.PROPERTIES["Lipschitz"].match(phrase):
            yield "$ - smooth ", rest
    elif verb[0].endswith(("has", "have")):
        if had := attributes.HAD.search(phrase):
            yield f"{had[0]} ", rest
    else:
        yield phrase, rest
        if "$" not in phrase and (further := attributes.WHICH_IS.match(rest)):
            yield _cut(rest[further.end() + 1 :])


def _cut(wording: str) -> tuple[str, str]:
    end = ending.start() if (ending := attributes.PHRASE_ENDS.search(wording)) else len(wording)
    return wording[:end], wording[end:]


def _are_alike(subjects: Sequence[Mention]) -> bool:
    r"""Whether one verb is for all. In "let $a \le 1$ and $f$ be smooth" it is for the last."""
    first, last = (states_a_relation(one.formula.source) for one in (subjects[0], subjects[-1]))
    return last or not first
