"""A draft's part of the report: its findings, and its formulas with a verdict beside each."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup

from symbolic_dkl.display.typeset.source import typeset_source
from symbolic_dkl.drafts import Draft
from symbolic_dkl.drafts.loop.review import Reviewed, by_theorem, tally
from symbolic_dkl.language.latex.documents.blocks import Block


class Row(NamedTuple):
    number: int
    one: Reviewed
    # The left side is empty where the chain goes on, and all are where no step was made out.
    left: Markup = Markup()
    sign: Markup = Markup()
    right: Markup = Markup()


@dataclass(frozen=True)
class DraftSection:
    name: str
    draft: Draft
    reviewed: Sequence[Reviewed]
    # Takes the folders of this machine out of a text.
    hidden: Callable[[str], str]

    @property
    def findings(self) -> list[tuple[int, Reviewed]]:
        return [
            (at, one) for at, one in enumerate(self.reviewed) if one.is_finding or one.standing == "error"
        ]

    @property
    def tally(self) -> Counter[str]:
        return tally(self.reviewed)

    @property
    def theorems(self) -> list[tuple[int, Block | None, Counter[str]]]:
        """Each with the number of its first step."""
        first = {one.step.theorem: at for at, one in reversed(list(enumerate(self.reviewed)))}
        return [(first[block], block, counts) for block, counts in by_theorem(self.reviewed).items()]

    def passages(self) -> Iterator[tuple[Block | None, list[list[Row]]]]:
        """In the order of the source: each run of displays that belong to one theorem."""
        for block, run in groupby(enumerate(self.reviewed), lambda entry: entry[1].step.theorem):
            displays = groupby(run, lambda entry: entry[1].step.display or entry[0])
            yield block, [list(_rows(list(steps))) for _, steps in displays]


def _rows(steps: list[tuple[int, Reviewed]]) -> Iterator[Row]:
    previous = None
    for number, one in steps:
        if (link := one.step.link) and link.sign:
            left = Markup() if link.left == previous else typeset_source(link.left)
            yield Row(number, one, left, typeset_source([link.sign]), typeset_source(link.right))
            previous = link.right
        else:
            yield Row(number, one)
