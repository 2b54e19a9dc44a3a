"""Random damage to text and to JSON values."""

import copy
from collections.abc import Iterator
from random import Random
from typing import Any

_PIECES = [
    *"()[]{},.'\"\\*+-/^=<>!_:;#%|~@ \t\n\r\0",
    *("**", "==", " and ", " or ", "not ", "oo", "-oo", "e", "E", "True", "lambda", "'+'", "()", "0", "9"),
    *("Sum(", "Integral(", "Limit(", "Piecewise(", "Derivative(", "Subs(", "ForAll(", "Min(", "norm(", "f("),
    *(
        "1e999999999",
        "1e-99999",
        "9**9**9",
        "**99999",
        "1/0",
        "0**-1",
        "0x1F",
        "1_000",
        "1.",
        ".5",
        "1e",
        "2j",
    ),
    *("≤", "−", "π", "∞", "δ", "²", "½", "٣", "𝑥", "ª", "\u0301", "\u00a0", "\u200b", "\ufeff", "\ud800"),
]
_VALUES: list[Any] = [
    *(None, True, False, 0, 1, -1, 2, 7, 10**9, -(10**9), 10**40, 0.5, 1e308, "", "0", "1/0", "x", "oo", "+"),
    *("var", "num", "apply", "INTEGER", "FORMULA", "assumption", "1e999999999", "\ud800"),
    *([], [[]], [0], [0, 0], [None], ["x"], {}, {"t": 0}, {"t": -1}, {"x": 1}),
]


def damaged_text(random: Random, text: str) -> str:
    start = random.randint(0, len(text))
    stop = min(len(text), start + random.choice((0, 0, 1, 1, 3, 12, 1000)))
    part, times = text[start:stop], random.choice((2, 2, 70, 3000))
    opening, closing = random.choice(
        [("(", ")"), ("-", ""), ("exp(", ")"), ("2**", ""), ("[", "]"), ("", "+x")]
    )
    piece = random.choice(_PIECES)
    middle = random.choice(
        ["", piece, piece, piece, piece * times, part * times, opening * times + part + closing * times]
    )
    return (text[:start] + middle + text[stop:])[:300_000]


def slots(value: Any) -> Iterator[tuple[Any, Any]]:
    """Each list or object within a JSON value, with each of its keys."""
    if isinstance(value, list | dict):
        for key in range(len(value)) if isinstance(value, list) else value:
            yield value, key
            yield from slots(value[key])


def damage(random: Random, value: Any) -> None:
    """Change, drop or replace one part, in place."""
    if places := list(slots(value)):
        holder, key = random.choice(places)
        old, (other, other_key) = holder[key], random.choice(places)
        match random.randrange(6):
            case 0:
                del holder[key]
            case 1:
                holder[key] = copy.deepcopy(other[other_key])
            case 2 | 3 | 4 if isinstance(old, int):
                holder[key] = random.choice((old - 1, old + 1, old * 1000))
            case 2 | 3 if isinstance(old, str):
                holder[key] = damaged_text(random, old)
            case _:
                holder[key] = copy.deepcopy(random.choice(_VALUES))
