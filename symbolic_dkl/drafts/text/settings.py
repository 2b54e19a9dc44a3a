"""What kind of text a sentence stands in."""

from dataclasses import dataclass, field
from typing import Literal

from symbolic_dkl.drafts.text import words
from symbolic_dkl.drafts.text.scope import Fact
from symbolic_dkl.drafts.text.sentences import Sentence
from symbolic_dkl.language.latex.documents.blocks import CLAIMS, Block
from symbolic_dkl.language.latex.documents.kinds import wording

_MAX_RECENT = 12
Kind = Literal["text", "proof", "claim", "assumption", "definition", "algorithm"]
_KINDS: dict[str, Kind] = {
    **dict.fromkeys((*CLAIMS, "conjecture"), "claim"),
    **{"proof": "proof", "assumption": "assumption", "definition": "definition", "algorithm": "algorithm"},
    **dict.fromkeys(("document", "example", "remark", "exercise", "aside", "other"), "text"),
}


@dataclass(eq=False)
class Setting:
    """A statement, a proof, an example and the like, or the running text around them."""

    kind: Kind
    block: Block
    # The statements that it proves or is, or that those around it do, innermost first.
    theorems: tuple[Block, ...] = ()
    # Those that its words set out to prove, where no environment says so.
    aims: set[Block] = field(default_factory=set)
    # What a reference to it brings: a claim's conclusions, and all the facts of an assumption or algorithm.
    exports: list[Fact] = field(default_factory=list)
    # Of a proof: the lines that it displays, unless it seeks a contradiction.
    lines: list[Fact] = field(default_factory=list)
    # Of a claim: what its proof starts from, and the assumptions that it names.
    hypotheses: list[Fact] = field(default_factory=list)
    assumptions: set[Block] = field(default_factory=set)
    # The names that it has introduced. A statement does so only once.
    introduced: set[str] = field(default_factory=set)
    # Those of them for all values of which a claim holds, and the letters that words give one value.
    general: set[str] = field(default_factory=set)
    particular: set[str] = field(default_factory=set)
    # What it has cited or mentioned of late, which the next steps may lean on without saying so again.
    recent: list[Fact] = field(default_factory=list)
    # Whether what it derives from here on may hold only on an event, or be meant to be absurd.
    by_chance: bool = False
    by_contradiction: bool = False
    # Whether it has a "then", after which its conclusion may stand in words alone.
    concludes_in_words: bool = False

    def note(self, sentence: Sentence) -> None:
        """Running text begins afresh with each paragraph."""
        if self.kind == "text" and sentence.opens_paragraph:
            self.by_chance = self.by_contradiction = False
            self.recent.clear()
        del self.recent[:-_MAX_RECENT]
        self.concludes_in_words |= words.CUES[words.Mood.THEN].search(sentence.wording) is not None
        self.by_chance |= words.BY_CHANCE.search(sentence.wording) is not None
        self.by_contradiction |= words.BY_CONTRADICTION.search(sentence.wording) is not None


def setting_of(block: Block, outer: Setting | None) -> Setting | None:
    """None for a block that only divides the text around it."""
    kind = "proof" if block.proves else _KINDS.get(block.kind)
    if kind is None or (outer and kind == outer.kind == "algorithm"):
        return None
    own = [*block.proves, *([block, *filter(None, [block.restates])] if kind == "claim" else [])]
    return Setting(kind, block, (*own, *(outer.theorems if outer else ())))


def is_a_chapter(section: Block) -> bool:
    return section.level == 1 or bool(words.STANDS_ALONE.match(wording(section.title.parts)))


def is_set_apart(block: Block) -> bool:
    """Whether it stands in a section, such as one of experiments, whose choices are its own."""
    titles = (wording(one.title.parts) for one in block.ancestors() if one.kind == "section")
    return any(map(words.SET_APART.search, titles))
