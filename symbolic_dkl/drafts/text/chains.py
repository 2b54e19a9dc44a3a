"""What a display says, for later steps.

Of a long chain only the ends count. A slip in its middle spoils two links, and together with a true line
they would prove nearly anything.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from symbolic_dkl.drafts.text.names import spelled
from symbolic_dkl.language.latex.layout import Step, words
from symbolic_dkl.language.latex.tokens import Token

_ASCENDING = words.BELOW | words.commands("lesssim preceq prec subseteq subset")
_DESCENDING = words.ABOVE | words.commands("gtrsim succeq succ supseteq supset")
_WEAKEST_FIRST = (r"\lesssim", r"\gtrsim", "<", ">", r"\lt", r"\gt", r"\prec", r"\succ")


def chains_in(links: Sequence[Step]) -> list[list[Step]]:
    found: list[list[Step]] = []
    for link in links:
        if found and link.left and found[-1][-1].right == link.left:
            found[-1].append(link)
        else:
            found.append([link])
    return found


def joined(first: Step, second: Step) -> Step | None:
    """From the left of one link to the right of the next, if their signs allow it."""
    if not (first.sign and second.sign) or first.unreadable or second.unreadable:
        return None
    signs = [sign for sign in (first.sign.text, second.sign.text) if sign != "="] or ["="]
    if len(signs) > 1 and not (set(signs) <= _ASCENDING or set(signs) <= _DESCENDING):
        return None
    sign = next((sign for sign in _WEAKEST_FIRST if sign in signs), signs[0])
    return replace(
        second,
        left=first.left,
        sign=Token(sign, second.offset),
        defines=False,
        conditions=tuple(dict.fromkeys((*first.conditions, *second.conditions))),
        qualified=first.qualified or second.qualified,
    )


def goes_against(link: Step, chain: Sequence[Step]) -> bool:
    signs = {one.sign.text for one in chain if one.sign and one is not link} & (_ASCENDING | _DESCENDING)
    own = link.sign.text if link.sign else ""
    return bool(signs) and (
        signs <= _DESCENDING if own in _ASCENDING else own in _DESCENDING and signs <= _ASCENDING
    )


def spans(chain: Sequence[Step]) -> Iterator[Step]:
    """For each link, what the chain has shown of its first side once that link is passed."""
    so_far = None
    for link in chain:
        yield (so_far := (so_far and joined(so_far, link)) or link)


def conclusions(chain: Sequence[Step]) -> list[Step]:
    """The ends, and the first link, which often says what the first side is. Two links both count."""
    *_, whole = spans(chain)
    return list(dict.fromkeys([*chain[: 2 if len(chain) == 2 else 1], whole]))


def following(link: Step, chain: Sequence[Step]) -> tuple[str, ...]:
    """The sign and the right side of the next link, if that is asserted as this one is."""
    for first, second in pairwise(chain):
        is_alike = not (second.unreadable or second.qualified) and second.conditions == first.conditions
        if first is link and second.sign and is_alike and not second.defines:
            return second.sign.text, spelled(second.right)
    return ()
