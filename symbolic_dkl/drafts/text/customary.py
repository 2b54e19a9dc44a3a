"""Facts for which a draft has only a word: "increasing", "independent", "the projection"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from symbolic_dkl.drafts.jobs import INDEPENDENT, Origin
from symbolic_dkl.drafts.text import attributes, shapes, words
from symbolic_dkl.drafts.text.names import Tokens, indices_in, name_of, names_in, spelled, split
from symbolic_dkl.drafts.text.scope import Fact
from symbolic_dkl.drafts.text.sentences import Mention
from symbolic_dkl.language.latex.tokens import tokenize

_AS_A_SEQUENCE = re.compile(r"(?:\\left)?(?:\(|\\\{)(.*?)(?:\\right)?(?:\)|\\\})(?:[_^].*)?")
_OPERATOR = r"(?:\\Pi|\\mathcal\s*\{P\}|P|\\\w+\s*\{[pP]roj\})"
_SET = r"\{(?:\\\w+\s*)?(?:\{\s*\\?\w+\s*\}|\\?[A-Za-z]+)\}|\\?[A-Za-z]+"
_PROJECTION = re.compile(rf"({_OPERATOR}\s*_\s*({_SET}))\s*(?:\(|\\left|\\[bB]ig|$)")
_SUBGRADIENT = re.compile(r"(?P<g>[^,]+?)\s*\\in\s*\\partial\s*(?P<f>[^_^()][^()]*)\((?P<x>[^(),;+-]+)\)")
# Letters that drafts seldom use, for arbitrary points.
_U, _V = r"\upsilon", r"\varpi"


class _Said(NamedTuple):
    formula: str
    every: tuple[str, ...] = ()
    condition: str = ""
    quality: tuple[str, ...] = ()
    origin: Origin = Origin.ASSUMED


def named_by_words(mention: Mention, tokens: Tokens, following: Tokens, wording: str) -> Iterator[Fact]:
    """`following` is the next formula of the sentence."""
    of_a_name = *_order(mention, tokens), *_sample(mention, tokens), *_confidence(mention, tokens)
    of_a_map = *_projection(tokens, wording), *_feature_map(mention, tokens, following)
    for said in (*of_a_name, *of_a_map, *_subgradient(mention, tokens)):
        yield Fact(
            tokenize(said.formula),
            mention.formula.start,
            said.origin,
            every=said.every,
            conditions=(tokenize(said.condition),) if said.condition else (),
            quality=said.quality,
        )


def _order(mention: Mention, tokens: Tokens) -> Iterator[_Said]:
    """Of a sequence or a function that is said to be monotone."""
    around = f"{mention.before[-60:]}# {mention.after[:120]}"
    signs = [sign for sign, phrase in attributes.MONOTONE.items() if phrase.search(around)]
    inside = _AS_A_SEQUENCE.fullmatch(spelled(tokens)) if signs else None
    member = tokenize(inside[1]) if inside else tokens
    if len(signs) != 1 or not (name := name_of(member)):
        return
    (sign,), here = signs, spelled(member)
    if not name.parameters and not name.key.endswith("("):
        yield _Said(f"{here}({_U}) {sign} {here}({_V})", (_U, _V), rf"{_U} \le {_V}")
    elif len(indices := indices_in(member)) == len(name.parameters) == 1:
        (index,), later = indices, next(one for one in "srkj" if f"~{one}" not in names_in(member))
        yield _Said(f"{here} {sign} {_at(member, index, f'{index}+1')}", (index,))
        yield _Said(f"{here} {sign} {_at(member, index, later)}", (index, later), rf"{index} \le {later}")


def _at(member: Tokens, index: str, value: str) -> str:
    return " ".join(f"{{{value}}}" if token.text == index else token.text for token in member)


def _sample(mention: Mention, tokens: Tokens) -> Iterator[_Said]:
    r"""Of `X_1, \dots, X_n`, or of `X_i` alone."""
    if not (said := attributes.INDEPENDENT.match(mention.after)):
        return
    name = None if attributes.ENDS_A_LIST.search(mention.before[-16:]) else name_of(tokens)
    if members := shapes.for_each_member([*tokens, *tokenize("=0")]):
        member, index, bounds = spelled(members[0][:-2]), members[1], spelled(members[2])
        yield _Said(rf"\sum_{{{bounds}}} {member}", quality=(INDEPENDENT,))
    elif name and len(name.parameters) == 1 and name.parameters == indices_in(tokens) - {"n", "m"}:
        member, (index,), bounds = spelled(tokens), name.parameters, ""
        yield _Said(rf"\sum_{{{index}=1}}^\infty {member}", quality=(INDEPENDENT,))
    else:
        return
    if attributes.CENTRED.search(mention.after[: said.end() + 60].partition("$")[0]):
        yield _Said(rf"\mathbb{{E}}[{member}] = 0", (index,), bounds)


def _feature_map(mention: Mention, tokens: Tokens, kernel: Tokens) -> Iterator[_Said]:
    r"""Of `\phi : X \to H` in "a feature map of $k$"."""
    sides, signs = split(tokens, {":", r"\colon", r"\to", r"\rightarrow", r"\mapsto"})
    if attributes.FEATURE_MAP.match(mention.after) and name_of(sides[0]) and name_of(kernel):
        space = f"_{{{spelled(sides[-1])}}}" if signs[1:] and name_of(sides[-1]) else ""
        phi, k = spelled(shapes.uncalled(sides[0])), spelled(shapes.uncalled(kernel))
        formula = rf"{k}({_U}, {_V}) = \langle {phi}({_U}), {phi}({_V}) \rangle{space}"
        yield _Said(formula, (_U, _V, *sorted(indices_in(sides[0]) & indices_in(kernel))))


def _confidence(mention: Mention, tokens: Tokens) -> Iterator[_Said]:
    r"""Of `1 - \delta` as a probability."""
    is_a_complement = [token.text for token in tokens[:2]] == ["1", "-"] and name_of(tokens[2:])
    if is_a_complement and attributes.WITH_PROBABILITY.search(mention.before[-40:]) and len(tokens) == 3:
        yield _Said(rf"0 \le {spelled(tokens[2:])} \le 1", origin=Origin.IMPLIED)


def _subgradient(mention: Mention, tokens: Tokens) -> Iterator[_Said]:
    r"""Of `g \in \partial f(x)`, where that is no condition."""
    found = _SUBGRADIENT.fullmatch(spelled(tokens))
    if found and mention.mood is not words.Mood.IF and name_of(tokenize(found["g"])):
        g, f, x = found.groups()
        yield _Said(rf"{f}({x}) - {f}({_U}) \le \langle {g}, {x} - {_U} \rangle", (_U, *indices_in(tokens)))


def _projection(tokens: Tokens, wording: str) -> Iterator[_Said]:
    """It takes a point no further from any point of the set."""
    is_euclidean = attributes.PROJECTION.search(wording) and not attributes.OTHER_PROJECTION.search(wording)
    if is_euclidean and (found := _PROJECTION.search(spelled(tokens))):
        yield _Said(rf"\forall {_V} \in {found[2]}: \|{found[1]}({_U}) - {_V}\| \le \|{_U} - {_V}\|", (_U,))
