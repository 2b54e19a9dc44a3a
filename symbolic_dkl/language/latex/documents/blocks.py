"""A document as a tree of blocks: sections, statements, proofs, algorithms and lists."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from symbolic_dkl.language.latex.documents.items import Display, Item, Prose
from symbolic_dkl.language.latex.places import Place

# The kinds that a proof may prove, and those that state something.
CLAIMS = frozenset({"theorem", "lemma", "proposition", "corollary", "claim"})
STATEMENTS = CLAIMS | {"assumption", "definition", "conjecture"}


@dataclass(eq=False)
class Block:
    # One of STATEMENTS, or document, section, proof, example, remark, exercise, algorithm, loop, branch,
    # list, item, aside (a footnote, a figure, the abstract) or other.
    kind: str
    # The environment or command that made it. Empty if only its first words did, as in "Proof."
    name: str
    place: Place
    last: Place
    # Of a section: 0 for a part, 1 for a chapter, and so on.
    level: int = 0
    title: Prose = field(default_factory=Prose)
    labels: list[str] = field(default_factory=list)
    parent: "Block | None" = field(default=None, repr=False)
    content: "list[Block | Prose | Item]" = field(default_factory=list, repr=False)
    # Of a proof, or of a section that is one.
    proves: "list[Block]" = field(default_factory=list, repr=False)
    restates: "Block | None" = field(default=None, repr=False)

    def ancestors(self) -> "Iterator[Block]":
        """Itself, and then each block around it."""
        block: Block | None = self
        while block:
            yield block
            block = block.parent

    def walk(self) -> "Iterator[tuple[Block | Prose | Item, Block]]":
        """All that it holds in reading order, each with the block that holds it directly."""
        pending = [(item, self) for item in reversed(self.content)]
        while pending:
            yield (entry := pending.pop())
            if isinstance(block := entry[0], Block):
                pending += [(item, block) for item in reversed(block.content)]

    @property
    def heading(self) -> str:
        title = f"({self.title})" if self.title.parts else ""
        return " ".join(filter(None, [self.kind.title(), *self.labels[:1], title]))


class Target(NamedTuple):
    """What a label names: a block, or the row of a display that holds `offset`."""

    block: Block
    display: Display | None = None
    offset: int = 0


@dataclass
class Document:
    root: Block
    labels: dict[str, Target]
    # Every file that was read for it, resolved.
    files: set[Path]

    def walk(self) -> Iterator[tuple[Block | Prose | Item, Block]]:
        return self.root.walk()
