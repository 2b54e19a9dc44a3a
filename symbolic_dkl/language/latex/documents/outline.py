"""Builds the tree of blocks from what the reader meets, in order."""

import re
from pathlib import Path

from symbolic_dkl.language.latex.documents.blocks import STATEMENTS, Block, Document, Target
from symbolic_dkl.language.latex.documents.items import Comment, Display, Inline, Item, Part, Prose, Word
from symbolic_dkl.language.latex.documents.kinds import HEADINGS, QED, wording
from symbolic_dkl.language.latex.documents.proofs import tie_proofs
from symbolic_dkl.language.latex.places import Place

MAX_NESTING = 60
# "Lemma 2.1 (Hoeffding)." but not "Lemma 2 shows" or "Lemma 2.1 shows".
_RUN_IN = re.compile(
    rf"(?P<word>{'|'.join(HEADINGS)}) (?:\w{{1,3}} (?:\. \d+ )*+)?(?:(?:\( [^()]*\) )?[.:] |\( [^()]*\) $|$)"
    r"|(?P<proof>proof) (?:sketch |of |\( |\[ )"
)
_ENDS_A_PROOF = re.compile(rf"(?:{QED.pattern})[\s.}}$]*$")


class Outline:
    def __init__(self) -> None:
        self._at = Place("", 1)
        self._root = Block("document", "document", self._at, self._at)
        self._open = [self._root]
        self._parts: list[Part] = []
        self._opens_paragraph = True
        # Comments and asides wait for the end of the prose that they interrupt.
        self._waiting: list[Block | Comment] = []
        self._interrupted: dict[Block, tuple[list[Part], bool, list[Block | Comment]]] = {}
        self._titled: Block | None = None

    @property
    def block(self) -> Block:
        return self._open[-1]

    def within(self, kind: str) -> bool:
        return any(block.kind == kind for block in self._open)

    def add_part(self, part: Part) -> None:
        self._at = part.start if isinstance(part, Inline) else part.place
        text = part.source.strip() if isinstance(part, Inline) else str(part)
        if not (QED.fullmatch(text) and self.end_proof()):
            self._parts.append(part)

    def add(self, item: Item) -> None:
        if isinstance(item, Comment):
            (self._waiting if self._parts else self.block.content).append(item)
            return
        self._at = item.start if isinstance(item, Display) else item.place
        self._flush()
        self.block.content.append(item)
        self._opens_paragraph = False
        if isinstance(item, Display) and _ENDS_A_PROOF.search(item.source[-30:]):
            self.end_proof()

    def label(self, name: str) -> None:
        if not self._titled:
            self._start_run_in()
        # In a caption, it names the algorithm or the figure.
        named = (block for block in reversed(self._open) if block.name != r"\caption")
        next(named).labels.append(name)

    def end_paragraph(self) -> None:
        if not self._titled:
            self._flush()
            self._opens_paragraph = True

    def end_proof(self) -> bool:
        """At a mark such as a square. It ends a proof that is no environment."""
        self._start_run_in()
        proof = next((block for block in reversed(self._open) if block.kind == "proof"), None)
        if proof and not proof.name:
            self._close(proof)
        return bool(proof)

    def begin(self, kind: str, name: str, place: Place, level: int = 0) -> Block:
        block = Block(kind, name, place, place, level)
        if kind == "aside":
            self._start_run_in()
            self._interrupted[block] = self._parts, self._opens_paragraph, self._waiting
            self._parts, self._waiting = [], []
        else:
            self._flush()
        self._push(block)
        self._opens_paragraph = True
        return block

    def end(self, name: str, place: Place) -> None:
        """End the innermost block that `name` began, if there is one."""
        self._at = place
        if block := next((block for block in reversed(self._open[1:]) if block.name == name), None):
            self._close(block)

    def begin_title(self) -> None:
        self._titled = self._titled or self.block

    def end_title(self) -> None:
        if (block := self._titled) is not self.block:
            return
        block.title, self._parts, self._titled = Prose(tuple(self._parts)), [], None
        heading = _RUN_IN.match(wording(block.title.parts))
        if block.kind == "section" and heading and block.level > 4:
            block.kind, block.name = HEADINGS[heading["word"] or heading["proof"]], ""

    def forget_text(self) -> None:
        """What a preamble seems to say is the arguments of its commands."""
        kept = [item for item, _ in self._root.walk() if isinstance(item, Item)]
        self._root.content = [*kept, *(item for item in self._waiting if isinstance(item, Comment))]
        self._open, self._parts, self._waiting, self._titled = [self._root], [], [], None

    def finished(self, files: set[Path]) -> Document:
        self._close(self._root)
        labels: dict[str, Target] = {}
        for item, block in self._root.walk():
            if isinstance(item, Block):
                labels |= dict.fromkeys(item.labels, Target(item))
            elif isinstance(item, Display):
                labels |= {name: Target(block, item, offset) for name, offset in item.labels}
        document = Document(self._root, labels, files)
        tie_proofs(document)
        return document

    def _push(self, block: Block) -> None:
        while len(self._open) > 1 and (_ends(self.block, block) or len(self._open) > MAX_NESTING):
            self._pop()
        self._at, block.parent = block.place, self.block
        if block.kind != "aside":
            self.block.content.append(block)
        self._open.append(block)

    def _close(self, block: Block) -> None:
        self._flush()
        while block in self._open:
            self._flush()
            self._pop()
        self._opens_paragraph |= block.kind != "aside"

    def _pop(self) -> None:
        block = self._open.pop()
        block.last = self._at
        if self._titled is block:
            self._titled = None
        if block in self._interrupted:
            self._parts, self._opens_paragraph, self._waiting = self._interrupted.pop(block)
            (self._waiting if self._parts else self.block.content).append(block)
        elif self._open and _only_wraps(block):
            self.block.content[-1:] = block.content
            for inner in (item for item in block.content if isinstance(item, Block)):
                inner.parent, inner.labels = self.block, [*block.labels, *inner.labels]

    def _start_run_in(self) -> None:
        """Open the block that the first words announce, or end one that was only the last paragraph."""
        parts, block = self._parts, self.block
        if not (parts and self._opens_paragraph and isinstance(first := parts[0], Word)) or self._titled:
            return
        if not first.text[0].isupper():
            return
        heading = _RUN_IN.match(wording(parts[:40]))
        kind = heading and HEADINGS[heading["word"] or heading["proof"]]
        if kind and not block.content and block.kind in ("other", kind):
            block.kind = kind
        elif kind and not any(map(self.within, ("aside", "item", "algorithm"))):
            at = self._at
            self._push(Block(kind, "", first.place, first.place))
            self._at = at
        elif not block.name and block.kind != "proof" and block.content:
            self._pop()

    def _flush(self) -> None:
        self.end_title()
        self._start_run_in()
        if self._parts:
            self.block.content.append(Prose(tuple(self._parts), self._opens_paragraph))
            self._parts, self._opens_paragraph = [], False
        for item in self._waiting:
            if isinstance(item, Block):
                item.parent = self.block
        self.block.content += self._waiting
        self._waiting = []


def _ends(old: Block, new: Block) -> bool:
    """Whether `new` ends `old`, which has no end of its own."""
    if old.kind == "section":
        return new.kind == "section" and old.level >= new.level
    if not old.name:
        return new.kind in STATEMENTS | {"section", "proof", "example", "remark", "exercise"}
    return old.kind == new.kind == "item"


def _only_wraps(block: Block) -> bool:
    inner = [item for item in block.content if not isinstance(item, Comment)]
    if block.kind == "other":
        return not any(isinstance(item, Prose) for item in inner)
    only = inner[0] if len(inner) == 1 else None
    return isinstance(only, Block) and only.kind == block.kind != "section" and not block.title.parts
