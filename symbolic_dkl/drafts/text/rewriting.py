r"""`% notation: \|#1\|_* means \sqrt{d} \|#1\|`: what an author says a piece of notation stands for."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from symbolic_dkl.drafts.text.names import Tokens
from symbolic_dkl.language.latex.errors import Unreadable
from symbolic_dkl.language.latex.layout import words
from symbolic_dkl.language.latex.tokens import Token, tokenize

# A command that no package defines stands for each parameter, so that macros can be expanded around it.
_PARAMETER = "\\NotationParameter"
_SIZES = words.SIZES | words.SPACES | words.commands("left right")
_OPENS, _CLOSES = ("{", "(", "["), ("}", ")", "]")
_MAX_ARGUMENT = 200


@dataclass(frozen=True)
class Rule:
    pattern: tuple[str, ...]
    meaning: tuple[Token, ...]


def rule_in(body: str, expand: Callable[[str], str]) -> Rule:
    marked = re.sub(
        r"#([1-9])", lambda number: f"{_PARAMETER}{'i' * int(number[1])} ", body.replace("$", " ")
    )
    pattern, meaning = (tokenize(expand(side)) for side in marked.split(" means ", 1))
    texts = tuple(token.text for token in pattern if token.text not in _SIZES)
    if not texts or not meaning or _is_parameter(texts[0]) or _is_parameter(texts[-1]):
        raise Unreadable(
            "write the notation, with any #1 between braces or brackets, then `means`, then a formula"
        )
    if any(_is_parameter(token.text) and token.text not in texts for token in meaning):
        raise Unreadable("the meaning has a parameter that the notation lacks")
    return Rule(texts, tuple(meaning))


def rewritten(tokens: Tokens, rules: Sequence[Rule]) -> Tokens:
    for rule in rules:
        tokens = _with(rule, tokens)
    return tokens


def _is_parameter(text: str) -> bool:
    return text.startswith(_PARAMETER)


def _with(rule: Rule, tokens: Tokens) -> Tokens:
    found: list[Token] = []
    at = 0
    while at < len(tokens):
        if not (match := _match(rule.pattern, tokens, at)):
            found.append(tokens[at])
            at += 1
            continue
        at, arguments = match
        for token in rule.meaning:
            # Offsets below zero are in no source, and still tell which tokens touch.
            moved = Token(token.text, token.offset - rule.meaning[-1].offset - 100)
            found += _with(rule, arguments[token.text]) if token.text in arguments else [moved]
    return found


def _match(pattern: Sequence[str], tokens: Tokens, at: int) -> tuple[int, dict[str, Tokens]] | None:
    """Where the notation ends if it begins here, and what stands for its parameters."""
    arguments: dict[str, Tokens] = {}
    for text, following in zip(pattern, [*pattern[1:], ""], strict=True):
        start, depth = at, 0
        while at < min(len(tokens), start + _MAX_ARGUMENT) and depth >= 0:
            here = tokens[at].text
            if (here == following and not depth) if _is_parameter(text) else here not in _SIZES:
                break
            depth += (here in _OPENS) - (here in _CLOSES)
            at += 1
        if at == len(tokens) or depth:
            return None
        if _is_parameter(text):
            end = at - (at > start and tokens[at - 1].text in _SIZES)
            arguments[text] = tokens[start:end]
        elif tokens[at].text != text:
            return None
        else:
            at += 1
    return at, arguments
