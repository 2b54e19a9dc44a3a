r"""What `\ref`, `\eqref` and `% by:` bring to a step."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches

from symbolic_dkl.drafts.draft import short
from symbolic_dkl.drafts.text.comments import Comments, Context
from symbolic_dkl.drafts.text.displays import Labelled
from symbolic_dkl.drafts.text.scope import Fact, Scope
from symbolic_dkl.drafts.text.settings import Setting
from symbolic_dkl.language.latex.documents.blocks import Block, Document
from symbolic_dkl.language.latex.documents.items import Prose, Reference
from symbolic_dkl.language.latex.errors import Malformed


def cites_a_later_lemma(document: Document) -> bool:
    met: set[Block] = set()
    for item, holder in document.walk():
        if isinstance(item, Block):
            met.add(item)
        elif isinstance(item, Prose):
            labels = (label for part in item.parts if isinstance(part, Reference) for label in part.labels)
            blocks = (target.block for target in map(document.labels.get, labels) if target)
            is_later = any(block.kind == "lemma" and block not in met for block in blocks)
            if is_later and any(one.proves or one.kind == "proof" for one in holder.ancestors()):
                return True
    return False


@dataclass
class References:
    document: Document
    scope: Scope
    displays: dict[str, Labelled] = field(default_factory=dict)
    # Those that have been read to their end.
    settings: dict[Block, Setting] = field(default_factory=dict)
    proofs: dict[Block, list[Setting]] = field(default_factory=dict)

    # From a first reading: the lemmas that are stated only after a proof has used them.
    later: Mapping[Block, Setting] = field(default_factory=dict)

    def forward(self, labels: Iterable[str], citing: Setting) -> Iterator[Fact]:
        """A theorem might rest on what is being proved, so only a lemma counts."""
        for target in filter(None, map(self.document.labels.get, labels)):
            block = target.block
            if block.kind == "lemma" and block not in self.settings and citing.kind == "proof":
                is_itself = block in citing.theorems or block.restates in citing.theorems
                exports = self.later[block].exports if block in self.later and not is_itself else []
                yield from (fact for fact in exports if self.scope.agrees_with(fact))

    def setting(self, label: str) -> Setting | None:
        """The statement or algorithm that holds what the label names."""
        target = self.document.labels.get(label)
        blocks = target.block.ancestors() if target else ()
        return next((self.settings[block] for block in blocks if block in self.settings), None)

    def facts(self, labels: Iterable[str], citing: Setting) -> Iterator[Fact]:
        for label in labels:
            home = self.setting(label)
            if label in self.displays:
                found = self.displays[label].facts
            else:
                found = home.exports if home and home.kind != "proof" else []
            # Of the theorem that is being proved, only the hypotheses are facts.
            pending = {*citing.theorems, *citing.aims}
            # A statement names another for its terms, as in "with h as in Lemma 1".
            is_barred = home and (citing.kind == "claim" or pending & {home.block, home.block.restates})
            if home and home.kind == "claim" and is_barred:
                found = [fact for fact in found if fact not in home.exports]
            yield from (fact for fact in found if self.scope.is_current(fact, is_cited=True))

    def lines_of_proofs(self, labels: Iterable[str]) -> Iterator[Fact]:
        """What the finished proofs of cited results show under no assumption of their own."""
        for claim in filter(None, map(self.setting, labels)):
            for proof in self.proofs.get(claim.block, ()):
                outright = (one for one in proof.lines if set(one.under) <= set(claim.hypotheses))
                yield from (fact for fact in outright if self.scope.is_current(fact, is_cited=True))

    def assume(self, context: Context, comments: Comments) -> Iterator[str]:
        """Add to a display's comments what its `by:` names, and say so in notes."""
        for label, place in context.cited:
            if (earlier := self.displays.get(label)) is None:
                advice = "".join(
                    f" (did you mean `{one}`?)" for one in get_close_matches(label, self.displays, n=1)
                )
                comments.lose(
                    "by", context, place, Malformed(f"no earlier display has the label `{label}`{advice}")
                )
                continue
            facts = [fact for fact in earlier.links if not self.scope.was_redefined(fact)]
            if not (facts and earlier.is_whole and len(facts) == len(earlier.links)):
                cause = "a part of it is unread or conditional, or has a name that was redefined since"
                comments.lose("by", context, place, f"`{label}` cannot be assumed in full: {cause}")
            context.given += facts
            context.declarations += earlier.context.declarations
            if facts:
                yield f"{label} ({short(earlier.place)}) is assumed"
