"""What kind of statement a formula is, by its tokens: a definition, a bound, a range."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from symbolic_dkl.drafts.text.names import (
    INDICES,
    Name,
    Tokens,
    bare,
    name_of,
    names_in,
    spelled,
    split,
    ungrouped,
)
from symbolic_dkl.language.latex.layout import words
from symbolic_dkl.language.latex.tokens import Token, tokenize

_ASSIGNS = {r"\gets", r"\leftarrow"}
EQUALS = ("=", r"\equiv")
_SIGNS = words.SIGNS - {r"\not"}
_DEFINING_LABELS = ("d e f", "d f", r"\Delta", r"\triangle")
_ELEMENTARY = set("+-*/=.,_^'!|(){}[]") | words.commands(
    """left right frac tfrac dfrac sqrt cdot times pi infty ln log exp sin cos tan tanh min max binom sum prod
    int limits lfloor rfloor lceil rceil lvert rvert hat bar tilde overline { }"""
)
_OPTIMISER = re.compile(r"(?:\\(?:operatorname|math\w\w|text|rm)\*?)*\\?arg")
_HALF_LINE = re.compile(r"\\mathbbR[_^](?:\+\+?|(?:>|\\geq?)0)")
_INTERSECTION = re.compile(
    r"\\(?:big)?cap\s*(?:\\limits)?\s*_\s*(?:\{([^{}]*)\}|(\w))(?:\s*\^\s*(\{[^{}]*\}|\\?\w+))?"
)
_SIZES = words.SIZES | words.commands("left right")
_LABELLED = (r"\stackrel", r"\overset", r"\buildrel")


class Equation(NamedTuple):
    name: Name
    left: Tokens
    value: Tokens
    # Whether its sign says that it is a definition.
    is_marked: bool

    @property
    def is_circular(self) -> bool:
        """As `x := x + 1` is, and `x_{t+1} := x_t + 1` is not."""
        if self.name.parameters & INDICES or self.name.key.endswith("("):
            return f" {bare(self.left)} " in f" {bare(self.value)} "
        return self.name.key in names_in(self.value) and not self.shows_arguments

    @property
    def shows_arguments(self) -> bool:
        """As `y = y(x)` does, which only says what y depends on."""
        called = name_of(self.value)
        return called is not None and called.key == f"{self.name.key}("

    @property
    def is_a_number(self) -> bool:
        return names_in(self.value) <= {"I", "~I"}

    @property
    def parameters(self) -> tuple[str, ...]:
        """Those for all values of which it holds. `f(a) := 1` may speak of one point."""
        used = names_in(self.value)
        is_call = self.name.key.endswith("(")
        general = self.name.parameters
        return tuple(sorted(one for one in general if f"~{one}" in used or (one in "ijkt" and not is_call)))


def normalised(typed: Tokens) -> list[Token]:
    """Without the punctuation at its end, and with one token for a sign that defines."""
    tokens = list(ungrouped(typed))
    while tokens[1:] and tokens[-1].text in (".", ",", ";", *words.SPACES) and tokens[-2].text != r"\right":
        tokens.pop()
    found: list[Token] = []
    for token in tokens:
        last = found[-1].text if found else ""
        if last + token.text in (":=", "=:"):
            found[-1] = Token(r"\coloneqq" if last == ":" else r"\eqqcolon", found[-1].offset)
        else:
            found.append(token)
        if token.text in ("}", "=") and (start := _labelled_sign(found)) is not None:
            found[start:] = [Token(r"\coloneqq", found[start].offset)]
    return found


def _labelled_sign(tokens: Sequence[Token]) -> int | None:
    if not "".join(token.text for token in tokens[-3:]).endswith(("{=}", r"\over=")):
        return None
    starts = [at for at in range(max(len(tokens) - 16, 0), len(tokens)) if tokens[at].text in _LABELLED]
    return (
        starts[-1]
        if starts and any(label in bare(tokens[starts[-1] :]) for label in _DEFINING_LABELS)
        else None
    )


def is_relation(tokens: Tokens) -> bool:
    return bool(split(tokens, _SIGNS | words.ARROWS)[1])


def equation(left: Tokens, value: Tokens, *, is_marked: bool) -> Equation | None:
    """None unless a name is set equal to something, other than a list as in `t = 1, ..., T`."""
    name, (_, *others) = name_of(left), split(value, {","})[0]
    is_range = any(token.text in words.DOTS for part in others for token in part)
    return Equation(name, left, value, is_marked) if name and bare(value) and not is_range else None


def equation_in(tokens: Tokens) -> Equation | None:
    sides, signs = split(tokens, _SIGNS)
    if signs and signs[-1] in words.DEFINES_RIGHT:
        return equation(sides[-1], sides[-2], is_marked=True)
    if signs[:1] == [r"\in"] and _OPTIMISER.match(bare(sides[1]).replace(" ", "")):
        return equation(sides[0], sides[1], is_marked=False)
    if not signs or signs[0] not in (*EQUALS, *words.DEFINES_LEFT, *_ASSIGNS):
        return None
    return equation(sides[0], sides[1], is_marked=signs[0] not in EQUALS)


def named_by_a_brace(term: Tokens, label: Tokens) -> Tokens:
    r"""`A := x + y` for `\underbrace{x + y}_{=: A}`. Nothing if the label is no name."""
    name = [
        token for token in label if token.text not in (":", "=", *words.DEFINES_LEFT, *words.DEFINES_RIGHT)
    ]
    is_name = name_of(name) and not any(token.text in words.TEXTS for token in name)
    return [*name, Token(r"\coloneqq" if len(name) < len(label) else "=", -1), *term] if is_name else ()


def as_equality(tokens: Tokens) -> Tokens:
    defining = words.DEFINES_LEFT | words.DEFINES_RIGHT | _ASSIGNS
    return [Token("=", token.offset) if token.text in defining else token for token in tokens]


def subjects(tokens: Tokens) -> list[tuple[Name, Tokens]]:
    r"""The names that it lists, bounds or places: x and y in `0 < x, y < 1` and in `x, y \in S`."""
    tokens = tokens[1:] if tokens and tokens[0].text == r"\forall" else tokens
    sides, signs = split(tokens, _SIGNS | {":", r"\colon"})
    for side in sides[1:-1] if len(signs) == 2 and set(signs) <= words.BELOW else sides:
        listed = [part for part in split(side, {","})[0] if not any(t.text in words.DOTS for t in part)]
        names = [(name, part) for part in listed if (name := name_of(part))]
        if names and len(names) == len(listed):
            return names
        if names_in(side):
            break
    return []


def is_elementary(tokens: Tokens) -> bool:
    """Whether it has nothing but letters, numbers, arithmetic, sums and the usual functions."""
    texts = {token.text for token in tokens} - _ELEMENTARY - words.SPACES - words.SIZES
    return all(text.isdigit() or words.is_letter(text) for text in texts)


def described(tokens: Tokens) -> list[Tokens]:
    r"""The names of which words beside the formula speak: f in `f`, `f(\cdot)` and `f : X \to Y`."""
    if (defined := equation_in(tokens)) and defined.name.key.endswith("(") and defined.parameters:
        return [uncalled(defined.left)]
    return [
        uncalled(part) if r"\cdot" in bare(part) else part
        for name, part in subjects(tokens)
        if not name.key.endswith("(") or r"\cdot" in bare(part) or not is_relation(tokens)
    ]


def uncalled(name: Tokens) -> Tokens:
    """f for `f(x)`."""
    head = [*takewhile(lambda token: token.text not in ("(", r"\left"), name)]
    is_in_a_script = sum((token.text == "{") - (token.text == "}") for token in head)
    return name if len(head) == len(name) or is_in_a_script else head


def is_bound(tokens: Tokens) -> bool:
    r"""Whether it says only where some names lie among the numbers, as `\delta \in (0, 1)` does."""
    named = {f"~{name.letter}" for name, _ in subjects(tokens)}
    letters = {name for name in names_in(tokens) if name.startswith("~") and r"\mathbb" not in name}
    return bool(named) and letters <= named and is_relation(tokens) and not equation_in(tokens)


def sides_bounded(tokens: Tokens) -> frozenset[str]:
    """From which sides it bounds its subjects."""
    (first, *_), signs = split(tokens, _SIGNS)
    if len(signs) != 1 or signs[0] not in words.BELOW | words.ABOVE:
        return frozenset({"above", "below"})
    return frozenset({"above" if (signs[0] in words.BELOW) == bool(names_in(first)) else "below"})


def statements(tokens: Tokens) -> list[Tokens]:
    r"""Each of `a = 1, \quad b = 2`, if all are equations; and for `a = b = 1`, the same two."""
    (*named, value), signs = split(tokens, _SIGNS)
    if signs[1:] and set(signs) == {"="} and all(map(name_of, named)) and not name_of(value):
        return [[*name, Token("=", -1), *value] for name in named]
    parts = [ungrouped(part) for part in split(tokens, {",", ";"})[0]]
    return parts if all(map(equation_in, parts)) else [tokens]


def is_its_range(bound: Tokens, relation: Tokens, *, is_derived: bool) -> bool:
    r"""Of what follows the comma in `g(x) = x, x \ge 0`. What is assumed may be two hypotheses instead."""
    named = {name.key for name, _ in subjects(bound)}
    if not named or bound[0].text == r"\forall" or equation_in(bound):
        return False
    found = equation_in(relation)
    if found and found.name.key in named:
        return False
    variables = names_in(relation) if is_derived else found.name.parameters if found else frozenset()
    return named <= variables and is_relation(relation) and is_relation(bound)


def for_each_member(tokens: Tokens) -> tuple[Tokens, str, Tokens] | None:
    r"""For `x_1, \dots, x_n > 0`: the relation `x_i > 0`, its index, and the range `1 \le i \le n`."""
    (left, *_), signs = split(tokens, _SIGNS)
    members = [part for part in split(left, {","})[0] if not any(t.text in words.DOTS for t in part)]
    if not (signs and members[1:] and any(token.text in words.DOTS for token in left)):
        return None
    (family, *low), (other, *high) = (split(ungrouped(one), {"_"})[0] for one in (members[0], members[-1]))
    index = next((one for one in "ijk" if f"~{one}" not in names_in(tokens)), None)
    if not (index and len(low) == len(high) == 1 and name_of(members[0]) and bare(family) == bare(other)):
        return None
    first, last = (spelled(ungrouped(end[0])) for end in (low, high))
    if not first.isdigit() or "^" in last:
        return None
    member = tokenize(f"{spelled(family)}_{index} {spelled(tokens[len(left) :])}")
    return member, index, tokenize(rf"{first} \le {index} \le {last}")


def values_of_a_map(tokens: Tokens) -> Tokens:
    r"""The set `[0, 1]` in `f : X \to [0, 1]`."""
    sides, signs = split(tokens, {":", r"\colon", r"\to", r"\rightarrow", r"\longrightarrow", r"\mapsto"})
    return sides[-1] if len(signs) == 2 and signs[0] in (":", r"\colon") and is_interval(sides[-1]) else ()


def is_interval(tokens: Tokens) -> bool:
    r"""As `[0, 1)` and `\mathbb{R}_+` are, and `[0, 1]^d` is not."""
    text = bare(tokens).replace(" ", "")
    is_bracketed = text[:1] + text[-1:] in ("[]", "[)", "(]", "()") and text.count(",") == 1
    return is_bracketed or _HALF_LINE.fullmatch(text) is not None


def event_in(definition: Tokens, name: Tokens) -> Tokens:
    r"""The relation in `E = \{ a_t \le 1 \}` or `E = \bigcap_t \{ a_t \le 1 \}`, if E is this very name."""
    found = equation_in(definition)
    if not found or bare(found.left) != bare(name):
        return ()
    value = [token for token in ungrouped(found.value) if token.text not in _SIZES]
    opening = next((at for at, token in enumerate(value) if token.text in (r"\{", r"\lbrace")), len(value))
    before, inside = value[:opening], value[opening + 1 : -1]
    if not inside or value[-1].text not in (r"\}", r"\rbrace") or not is_relation(inside):
        return ()
    if inside[0].text != r"\forall" and split(inside, {":", r"\mid", r"\colon", r"\}"})[1]:
        return ()
    ranges = _INTERSECTION.findall(spelled(before))
    if _INTERSECTION.sub("", spelled(before)).strip():
        return ()
    quantifiers = (
        rf"\forall {low.partition('=')[2]} \le {low.partition('=')[0]} \le {high}: "
        if high
        else rf"\forall {low or letter}: "
        for low, letter, high in ranges
    )
    return tokenize("".join(quantifiers) + spelled(inside)) if ranges else inside


def is_membership(tokens: Tokens) -> bool:
    return split(tokens, _SIGNS)[1] == [r"\in"] and bool(subjects(tokens))


def whole_space(tokens: Tokens) -> str | None:
    r"""The key of the set in `x \in \mathcal{X}` or `a \in A^h`: a capital with no subscript."""
    if not is_membership(tokens):
        return None
    members = split(split(tokens, _SIGNS)[0][-1], {r"\times"})[0][0]
    name = name_of(split(members, {"^"})[0][0])
    is_capital = name and name.key == name.letter and name.letter.rpartition(" ")[2].lstrip("\\")[0].isupper()
    is_numbers = name and name.key in (r"\mathbb R", r"\mathbb N", r"\mathbb Z")
    return name.key if name and is_capital and not is_numbers else None


def filled(template: str, name: Tokens) -> list[Token]:
    return tokenize(template.replace("#", spelled(name)))
