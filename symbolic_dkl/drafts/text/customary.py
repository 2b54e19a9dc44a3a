"""Facts for which a draft has only a word: "increasing", "independent", "the projection"."""

import re
from collections.abc import Iterator

from symbolic_dkl.drafts.jobs import Origin
from symbolic_dkl.drafts.text import shapes, words
from symbolic_dkl.drafts.text.names import Tokens, indices_in, name_of, names_in, spelled
from symbolic_dkl.drafts.text.scope import Fact
from symbolic_dkl.drafts.text.sentences import Mention
from symbolic_dkl.language.latex.tokens import tokenize

_AS_A_SEQUENCE = re.compile(r"(?:\\left)?(?:\(|\\\{)(.*?)(?:\\right)?(?:\)|\\\})(?:[_^].*)?")
_SET = r"(?:\\\w+\s*)?(?:\{\s*\\?\w+\s*\}|\\?[A-Za-z]+)"
_PROJECTION = re.compile(
    rf"(?P<whole>(?:\\Pi|\\mathcal\s*\{{P\}}|P|\\\w+\s*\{{[pP]roj\}})\s*_\s*(?:\{{(?P<set>{_SET})\}}|(?P<bare>\\?\w+)))"
    r"\s*(?:\(|\\left|\\[bB]ig|$)"
)


def named_by_words(mention: Mention, tokens: Tokens, wording: str) -> Iterator[Fact]:
    for formula, every, conditions in (
        *_order(mention, tokens),
        *_sample(mention, tokens),
        *_projection(tokens, wording),
    ):
        guards = tuple(map(tokenize, conditions))
        yield Fact(tokenize(formula), mention.formula.start, Origin.ASSUMED, every=every, conditions=guards)


# Each fact as its formula, the names for all values of which it holds, and its conditions.
Said = Iterator[tuple[str, tuple[str, ...], tuple[str, ...]]]


def _order(mention: Mention, tokens: Tokens) -> Said:
    """Of a sequence or a function that is said to be monotone."""
    signs = [
        sign
        for sign, phrase in words.MONOTONE.items()
        if phrase.search(f"{mention.before[-60:]}# {mention.after}")
    ]
    inside = _AS_A_SEQUENCE.fullmatch(spelled(tokens))
    member = tokenize(inside[1]) if inside else tokens
    if len(signs) != 1 or not (name := name_of(member)):
        return
    if not name.parameters and not name.key.endswith("("):
        function = spelled(member)
        yield (
            rf"{function}(\upsilon) {signs[0]} {function}(\varpi)",
            (r"\upsilon", r"\varpi"),
            (r"\upsilon \le \varpi",),
        )
    elif len(indices := indices_in(member)) == len(name.parameters) == 1:
        (index,), later = indices, next(one for one in "srkj" if f"~{one}" not in names_in(member))
        here = spelled(member)
        yield f"{here} {signs[0]} {_at(member, index, f'{index}+1')}", (index,), ()
        yield f"{here} {signs[0]} {_at(member, index, later)}", (index, later), (rf"{index} \le {later}",)


def _at(member: Tokens, index: str, value: str) -> str:
    return " ".join(f"{{{value}}}" if token.text == index else token.text for token in member)


def _sample(mention: Mention, tokens: Tokens) -> Said:
    r"""Of `X_1, \dots, X_n`."""
    said = words.INDEPENDENT.match(mention.after)
    if said and (members := shapes.for_each_member([*tokens, *tokenize("= 0")])):
        equation, index, bounds = members
        yield rf"{spelled(tokens)} \text{{ are independent}}", (), ()
        if words.CENTRED.search(mention.after[: said.end() + 60].partition("$")[0]):
            yield rf"\mathbb{{E}}[{spelled(equation[:-2])}] = 0", (index,), (spelled(bounds),)


def _projection(tokens: Tokens, wording: str) -> Said:
    """It brings a point no further from any point of the set."""
    is_euclidean = words.PROJECTION.search(wording) and not words.OTHER_PROJECTION.search(wording)
    if is_euclidean and (found := _PROJECTION.search(spelled(tokens))):
        nearer = rf"\|{found['whole']}(\upsilon) - \varpi\| \le \|\upsilon - \varpi\|"
        yield nearer, (r"\upsilon", r"\varpi"), (rf"\varpi \in {found['set'] or found['bare']}",)
