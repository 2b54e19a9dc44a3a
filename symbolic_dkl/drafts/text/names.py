r"""The names in a formula, as far as its tokens show them: enough to tell what it is about."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from symbolic_dkl.language.latex.layout import words
from symbolic_dkl.language.latex.tokens import Token

Tokens = Sequence[Token]
# A token's text, or the content of a pair of braces.
Node = str | tuple["Node", ...]

_DECORATIONS = words.commands(
    """hat widehat bar overline tilde widetilde vec dot ddot check underline boldsymbol bm pmb mathbf mathcal
    mathbb mathfrak mathscr mathsf"""
)
_UPRIGHT = words.TEXTS | words.commands("mathrm operatorname mathit mathtt")
_BLANK = words.SPACES | words.GAPS | words.commands("displaystyle textstyle")
_UNSEEN = words.UNSEEN - {"{", "}"}
_MARKS = {"*": "*", r"\star": "*", r"\ast": "*", r"\prime": "'", "+": "+", "-": "-"}
_POWERS = {*"0123456789T", r"\top", r"\intercal", r"\frac"}
_BINDERS = words.commands("sum prod max min sup inf bigcup bigcap lim")
_OPENING, _CLOSING = words.OPENING - {r"\left"} | {"{"}, words.CLOSING - {r"\right"} | {"}"}
_MAX_DEPTH = 40
INDICES = frozenset([*"ijklmnrst", r"\ell", r"\tau"])


@dataclass(frozen=True)
class Name:
    # With its font and accent.
    letter: str
    # With its labels too, and `#` for an index: `C_1`, `x*`, `x_#`. A call ends in a bracket.
    key: str
    # The letters in its scripts and arguments.
    parameters: frozenset[str] = frozenset()


def spelled(tokens: Tokens) -> str:
    """Text that gives the same tokens again, and is the same wherever the formula stands."""
    parts, end = [], 0
    for before, token in zip([None, *tokens], tokens, strict=False):
        is_apart = before and (token.offset != end or (before.text[1:].isalpha() and token.text[0].isalpha()))
        parts.append(f" {token.text}" if is_apart else token.text)
        end = token.offset + len(token.text)
    return "".join(parts)


def bare(tokens: Tokens) -> str:
    """Without what only groups, spaces or sizes: the same for two ways to type one formula."""
    return " ".join(token.text for token in tokens if token.text not in words.UNSEEN)


def name_of(tokens: Tokens) -> Name | None:
    r"""The name that the tokens are, if they are one: `\hat{R}_t(h)` is, and `x^2` is not."""
    nodes = _tree(tokens)
    if not (found := _name_at(nodes, 0)):
        return None
    name, end, is_power = found
    rest = nodes[end:]
    if is_power or not rest:
        return None if is_power else name
    if (
        rest[0] not in ("(", "[")
        or _closing(rest) != len(rest) - 1
        or name.letter[-1:] in "EP"
        and "bb" in name.letter
    ):
        return None
    return Name(name.letter, f"{name.key}(", name.parameters | _letters(rest))


def names_in(tokens: Tokens) -> frozenset[str]:
    """Every key that a name in the formula may have, and every letter."""
    return _keys(_tree(tokens))


def indices_in(tokens: Tokens) -> frozenset[str]:
    """The counting letters that stand in a script or an argument of a name."""
    found = set[str]()
    for name, following in _each_name(_tree(tokens)):
        found |= name.parameters
        if following[:1] == ("(",) and len(inside := following[1 : _closing(following)]) < 4:
            found |= _letters(inside)
    return INDICES & found


def counters_in(tokens: Tokens) -> set[str]:
    r"""The letters that a sum or the like binds, as `\sum_{i=1}^n` does i."""
    texts = [token.text for token in tokens if token.text not in _UNSEEN and token.text != "{"]
    return {
        letter
        for operator, mark, letter in zip(texts, texts[1:], texts[2:], strict=False)
        if operator in _BINDERS and mark == "_"
    }


def letters_in(names: frozenset[str]) -> frozenset[str]:
    """Those among the keys of a formula that are a letter alone."""
    return frozenset(name for name in names if f"~{name}" in names)


def subscripts_in(tokens: Tokens) -> frozenset[str]:
    """The letters that a sum, a mean or an integral in the formula may bind."""
    found = set[str]()

    def walk(nodes: tuple[Node, ...]) -> None:
        for before, node in zip(("", *nodes), nodes, strict=False):
            found.update(_letters((node,)) if before in ("_", "d") else ())
            walk(node) if isinstance(node, tuple) else None

    walk(_tree(tokens))
    return frozenset(found)


def plain_arguments(tokens: Tokens) -> list[str]:
    """The letters that stand alone as an argument, as x does in `f(x)`."""
    found = set[str]()
    for _, following in _each_name(_tree(tokens)):
        at = 0 if following[:1] == ("(",) else len(following)
        while following[at : at + 1] in (("(",), (",",)) and (argument := _name_at(following, at + 1)):
            name, at, _ = argument
            if name.key == name.letter and following[at : at + 1] in ((")",), (",",), (";",)):
                found.add(name.key)
    return sorted(found)


def ungrouped(tokens: Tokens) -> Tokens:
    """Without the spaces and the braces around all of it."""
    start, end = 0, len(tokens)
    for _ in range(_MAX_DEPTH):
        while start < end and tokens[start].text in _BLANK:
            start += 1
        while start < end and tokens[end - 1].text in _BLANK:
            end -= 1
        nodes = _tree(tokens[start:end])
        if len(nodes) != 1 or isinstance(nodes[0], str) or tokens[start].text + tokens[end - 1].text != "{}":
            break
        start, end = start + 1, end - 1
    return tokens[start:end]


def split(tokens: Tokens, separators: frozenset[str] | set[str]) -> tuple[list[Tokens], list[str]]:
    """The parts between those separators that stand outside every bracket, and the separators."""
    parts: list[Tokens] = []
    found, depth, start = [], 0, 0
    for at, (text, _) in enumerate(tokens):
        if text in _OPENING:
            depth += 1
        elif text in _CLOSING:
            depth -= 1
        elif depth == 0 and text in separators:
            parts.append(tokens[start:at])
            found.append(text)
            start = at + 1
    return [*parts, tokens[start:]], found


def _tree(tokens: Tokens) -> tuple[Node, ...]:
    return _nested(tuple([token.text for token in tokens]))


@lru_cache(maxsize=8192)
def _nested(texts: tuple[str, ...]) -> tuple[Node, ...]:
    groups: list[list[Node]] = [[]]
    for text in texts:
        if text == "{" and len(groups) < _MAX_DEPTH:
            groups.append([])
        elif text == "}" and len(groups) > 1:
            groups[-2].append(tuple(groups.pop()))
        elif text not in _UNSEEN:
            groups[-1].append(text)
    return tuple(node for group in groups for node in group)


def _flat(node: Node) -> str:
    return node if isinstance(node, str) else "".join(map(_flat, node))


def _closing(nodes: Sequence[Node]) -> int:
    depth = 0
    for at, node in enumerate(nodes):
        depth += (node in ("(", "[")) - (node in (")", "]"))
        if not depth:
            return at
    return len(nodes)


def _base(nodes: Sequence[Node], at: int, depth: int = 0) -> tuple[Name, int] | None:
    node = nodes[at] if at < len(nodes) and depth < _MAX_DEPTH else ""
    if isinstance(node, tuple):
        found = _name_at(node, 0)
        return (found[0], at + 1) if found and found[1] == len(node) and not found[2] else None
    if node in _UPRIGHT and at + 1 < len(nodes) and (word := _flat(nodes[at + 1])).isalpha():
        return Name(word, word), at + 2
    if node in _DECORATIONS and (inner := _base(nodes, at + 1, depth + 1)):
        name, end = inner
        return Name(f"{node} {name.letter}", f"{node} {name.key}", name.parameters), end
    return (Name(node, node), at + 1) if words.is_letter(node) or node == r"\pi" else None


def _name_at(nodes: Sequence[Node], at: int) -> tuple[Name, int, bool] | None:
    """Also where it ends, and whether it has a power."""
    if not (found := _base(nodes, at)):
        return None
    (name, end), below, above, is_power = found, "", "", False
    parameters = set(name.parameters)
    while end < len(nodes) and (nodes[end] == "'" or (nodes[end] in ("_", "^") and end + 1 < len(nodes))):
        if nodes[end] == "'":
            above, end = f"{above}'", end + 1
            continue
        width = 2 if nodes[end + 1] in _UPRIGHT | _DECORATIONS else 1
        script = tuple(nodes[end + 1 : end + 1 + width])
        text, letters = _flat(script), _letters(script)
        is_word = len(text) > 2 and text.isalpha()
        if nodes[end] == "_":
            below = "_#" + "," * text.count(",") if letters & INDICES and not is_word else f"_{text}"
        elif text in _MARKS:
            above += _MARKS[text]
        elif text.lstrip("-")[:1] in _POWERS or text.startswith(tuple(_POWERS)):
            is_power = True
        else:
            above += "^#" + "," * text.count(",")
        parameters |= set() if is_word else letters
        end += 1 + width
    return Name(name.letter, name.key + below + above, frozenset(parameters)), end, is_power


@lru_cache(maxsize=8192)
def _each_name(nodes: tuple[Node, ...]) -> Sequence[tuple[Name, tuple[Node, ...]]]:
    """Each with a little of what follows it."""
    names, skipped = list[tuple[Name, tuple[Node, ...]]](), 0
    for at, node in enumerate(nodes):
        if at < skipped:
            continue
        if (base := _base(nodes, at)) and (found := _name_at(nodes, at)):
            names.append((found[0], nodes[found[1] : found[1] + 8]))
            skipped = base[1]
        elif isinstance(node, tuple):
            names += _each_name(node)
    return names


@lru_cache(maxsize=4096)
def _letters(nodes: tuple[Node, ...]) -> frozenset[str]:
    found = set[str]()
    for at, node in enumerate(nodes):
        if at and nodes[at - 1] in _UPRIGHT:
            continue
        prefix = f"{nodes[at - 1]} " if at and nodes[at - 1] in _DECORATIONS else ""
        inner = _letters(node) if isinstance(node, tuple) else [node] * words.is_letter(node)
        found.update(prefix + letter for letter in inner)
    return frozenset(found)


@lru_cache(maxsize=4096)
def _keys(nodes: tuple[Node, ...]) -> frozenset[str]:
    found = set[str]()
    for name, following in _each_name(nodes):
        keys = {name.key, re.sub(r"\^#,*", "", name.key)}
        found |= keys | {f"{key}(" for key in keys if following[:1] in (("(",), ("[",))}
        found.add(f"~{name.letter}")
    return frozenset(found)
