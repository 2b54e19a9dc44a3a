"""The steps of one display, each with its role and the facts that may matter to it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from symbolic_dkl.drafts.draft import DraftStep, short
from symbolic_dkl.drafts.jobs import Job, Origin
from symbolic_dkl.drafts.text import chains, shapes, words
from symbolic_dkl.drafts.text.assertions import Assertions
from symbolic_dkl.drafts.text.candidates import MAX_COMMENTS, Search
from symbolic_dkl.drafts.text.comments import Context
from symbolic_dkl.drafts.text.names import bare, indices_in, name_of, names_in, spelled, subscripts_in
from symbolic_dkl.drafts.text.scope import Fact, Frame
from symbolic_dkl.drafts.text.sentences import Mention
from symbolic_dkl.drafts.text.words import Mood
from symbolic_dkl.language.latex.documents.items import Display
from symbolic_dkl.language.latex.layout import Step
from symbolic_dkl.language.latex.places import Place
from symbolic_dkl.verdicts.steps import Role

_COMPLEX = re.compile(r"\\in \\mathbb C(?: \^ |$)")
_MAX_LINKS = 50


@dataclass
class Labelled:
    """What a label of a display stands for."""

    place: Place
    # For a reference in the text.
    facts: list[Fact] = field(default_factory=list)
    # For `% by:`: every link, unless one of them holds only under a condition.
    links: list[Fact] = field(default_factory=list)
    is_whole: bool = True
    context: Context = field(default_factory=Context)


@dataclass
class DisplayReader:
    display: Display
    links: list[Step]
    mention: Mention
    assertions: Assertions
    # Its own comments together with those that hold throughout.
    context: Context
    search: Callable[[Sequence[Fact]], Search] | None
    # Whether its sentence only applies a result from elsewhere.
    cites: bool
    # Where it holds, if it is a condition.
    condition: Frame | None
    steps: list[DraftStep] = field(default_factory=list)
    definitions: list[Fact] = field(default_factory=list)
    # For each link, what a label on its row names.
    _shown: dict[int, list[Fact]] = field(default_factory=dict)
    _roles: dict[int, Role] = field(default_factory=dict)

    def read(self) -> None:
        for fact in self._beside():
            self._state_remark(fact)
        for chain in chains.chains_in(self.links):
            before = None
            for link, span in zip(chain, chains.spans(chain), strict=True):
                self._link(link, before, chain)
                self.assertions.note(link.tokens, self.display.place(link.offset))
                before = span
            self._conclude(chain)
        for link in self.links:
            self.assertions.met |= names_in(link.tokens)

    def labelled(self, offset: int) -> Labelled:
        row_end = self.display.source.find("\\\\", offset) % (len(self.display.source) + 1)
        rows = [link.offset for link in self.links if link.offset < row_end][-1:] or [*self._shown][:1]
        shown = (self._shown.get(at, []) for at in (rows if self.display.labels[1:] else self._shown))
        asserted = [link for link in self.links if not link.defines]
        plain = [link for link in asserted if not (link.qualified or link.unreadable or link.premise)]
        links = [self.assertions.scope.noted(self._fact(link, Origin.COMMENT)) for link in plain]
        facts = [fact for some in shown for fact in some]
        return Labelled(self.display.start, facts, links, len(plain) == len(asserted), self.context)

    def _link(self, link: Step, before: Step | None, chain: Sequence[Step]) -> None:
        is_equation = link.sign is not None and link.sign.text in shapes.EQUALS
        found = shapes.equation(link.left, link.right, is_marked=link.defines) if is_equation else None
        if link.sign and link.sign.text == r"\in":
            found = shapes.equation_in(link.tokens)
        stated = self._stated_role(link)
        is_definition = stated == "definition" or (link.defines and not stated)
        # Beside a comment, only words can make an equation a definition.
        is_said = not self.context.place or self.mention.mood in (Mood.DEFINE, Mood.LET, Mood.CHOOSE)
        if link is chain[0] and is_said and not (stated or is_definition or link.premise):
            is_definition = self.assertions.is_definition(found, self.mention)
        role = self._roles[link.offset] = "definition" if is_definition else stated or self._role()
        # There is nothing to report of `a := x^2`.
        if stated or link.unreadable or not (link.defines and found and shapes.is_elementary(link.tokens)):
            self.steps.append(self._step(link, role, before, chain[:_MAX_LINKS]))
        if is_definition:
            fact = self._fact(link, Origin.DEFINED)
            defined = (
                self.assertions.define(found, fact, self.mention)
                if found
                else self.assertions.state(fact, self.mention)
            )
            self._shown[link.offset] = [defined] if defined else []
            self.definitions += self._shown[link.offset] if link.defines else []

    def _stated_role(self, link: Step) -> Role | None:
        """A comment within the display speaks of the first row that ends after it."""
        start = self.display.start
        for role, place in self.context.roles:
            lines = [self.display.place(one.offset).line for one in self.links]
            if place.file != start.file or place.line < start.line:
                is_meant = role != "definition" or link is self.links[0]
            else:
                meant = min((line for line in lines if line >= place.line), default=lines[-1])
                is_meant = self.display.place(link.offset).line == meant
            if is_meant:
                return role
        return None

    def _role(self) -> Role:
        if self.context.place:
            return "step"
        is_stated = self.mention.mood in (Mood.LET, Mood.CHOOSE, Mood.SUPPOSE, Mood.IF, Mood.UNASSERTED)
        if is_stated or self.assertions.setting.kind not in ("proof", "text"):
            return "statement"
        return "citation" if self.cites and len(self.links) == 1 else "step"

    def _step(self, link: Step, role: Role, before: Step | None, chain: Sequence[Step]) -> DraftStep:
        context, labels = self.context, self.display.labels
        step = DraftStep(
            self.display.place(link.offset),
            has_context=context.place is not None,
            role=role,
            label=labels[0].name if len(labels) == 1 else None,
            theorem=next(iter(self.assertions.setting.theorems), None),
            display=self.display,
            link=link,
        )
        if link.sign is None or link.unreadable or context.obstacle or not self.search:
            return replace(step, reason=link.unreadable or context.obstacle)
        names = names_in(link.tokens).union(*map(names_in, link.conditions))
        reasons = [*context.given, *self.assertions.reasons]
        if before and not (context.place or self._is_hedged(before)):
            reasons.append(self.assertions.scope.noted(self._fact(before, Origin.DERIVED)))
        start = bare(link.left)
        recalled = [fact for fact in self.assertions.recalled if start and fact.text.startswith(start)]
        if link is chain[0] and not context.place:
            reasons += recalled
            self.assertions.cited += recalled
        found = self.search(reasons).candidates(names, subscripts_in(link.tokens))
        if sum(one.fact.origin is Origin.COMMENT for one in found) > MAX_COMMENTS:
            return replace(step, reason=f"more than {MAX_COMMENTS} hypotheses bear on it")
        complex_names = (one.fact.subjects for one in found if _COMPLEX.search(one.fact.text))
        if any(map(names.intersection, complex_names)) or self._has_the_imaginary_unit(link, names):
            return replace(step, reason="it has a complex quantity, and only real ones are read")
        doubts = tuple(dict.fromkeys(self._doubts(link, names)))
        hints = {
            kind: tuple(spelled(hint) for other, hint, _ in context.hints if other == kind)
            for kind in ("lemma", "cases")
        }
        job = Job(
            spelled(link.left),
            link.sign.text,
            spelled(link.right),
            tuple(map(spelled, link.conditions)),
            tuple(map(spelled, link.every)),
            role,
            tuple(one.candidate for one in found),
            (),
            step.has_context,
            bool(doubts),
            hints["lemma"],
            hints["cases"],
            before is not None,
            chains.goes_against(link, chain),
            chains.following(link, chain),
        )
        return replace(step, job=job, places=tuple(one.fact.place for one in found), doubts=doubts)

    def _has_the_imaginary_unit(self, link: Step, names: frozenset[str]) -> bool:
        """An i that indexes nothing, in a draft that has spoken of complex numbers."""
        may_be = "i" in names and r"~\mathbb C" in self.assertions.seen
        return may_be and "i" not in subscripts_in(link.tokens) | indices_in(link.tokens)

    def _doubts(self, link: Step, names: frozenset[str]) -> Iterator[str]:
        scope = self.assertions.scope
        if names or link.conditions or self.context.cited:
            yield from self.context.doubts
        if link.qualified or link.premise:
            yield f"it is qualified by `{link.qualified or 'an implication'}`"
        if names and len(self.links) == 1 and words.EVENTUALLY.search(self.mention.before):
            yield "its sentence says that it holds only from some point on"
        if self.assertions.setting.by_contradiction:
            yield "it stands in a proof by contradiction"
        for name in sorted(names):
            meaning = scope.meaning(name)
            if meaning and meaning.is_definition and not (meaning.tokens and scope.is_current(meaning)):
                yield f"the definition of {name.strip('(')} at {short(meaning.place)} cannot be used here"
            whose = scope.meaning(plain := re.sub(r"'|\\d?dot ", "", name))
            if plain != name and name.endswith("(") and whose and whose.is_definition:
                yield f"a derivative of {plain.strip('(')} is read as unrelated to its definition"
        for later in self.links:
            if (
                later.defines
                and later.offset > link.offset
                and (head := name_of(later.left))
                and head.key in names
            ):
                yield f"{head.letter} is defined only later in the display"

    def _conclude(self, chain: Sequence[Step]) -> None:
        origin = self.assertions.origin(chain[0].tokens, self.mention)
        if self._roles[chain[0].offset] == "definition":
            origin = Origin.LEMMA if self.assertions.setting.kind == "claim" else Origin.DERIVED
        if origin is None or chain[0].premise:
            return
        main = chain if origin is Origin.ASSUMED else chains.conclusions(chain)
        for link in dict.fromkeys((*main, *(chains.spans(chain) if self.display.labels[1:] else ()))):
            is_definition = link in chain and self._roles[link.offset] == "definition"
            if is_definition or link.unreadable or self._is_hedged(link):
                continue
            fact = self._fact(link, origin)
            if link is main[-1] and link not in chain and link.left == chain[0].left:
                fact.chain = [*link.left, *(token for one in chain for token in one.tokens[len(one.left) :])]
            fact.conditions += tuple(one.tokens for one in self.context.given)
            # A display with comments is assumed only where it is cited.
            is_in_scope = link in main and not (self.context.place and origin is Origin.DERIVED)
            stated = (
                self.assertions.state(fact, self.mention, self.condition)
                if is_in_scope
                else self.assertions.scope.noted(fact)
            )
            self._shown.setdefault(link.offset, []).append(stated)
            if is_in_scope and origin is Origin.DERIVED and not self.assertions.setting.by_contradiction:
                self.assertions.setting.lines.append(stated)

    def _fact(self, link: Step, origin: Origin) -> Fact:
        every = tuple(name.key for tokens in link.every if (name := name_of(tokens)))
        conditions = (*link.conditions, *([()] if self._is_hedged(link) else []))
        by_chance = words.BY_CHANCE.search(link.qualified or "") is not None
        place = self.display.place(link.offset)
        return Fact(link.tokens, place, origin, conditions=conditions, every=every, by_chance=by_chance)

    @staticmethod
    def _is_hedged(link: Step) -> bool:
        return words.HEDGES.search(link.qualified or "") is not None

    def _beside(self) -> Iterator[Fact]:
        r"""The formulas in remarks such as `\text{where } y := 2x`, and the names that braces give."""
        remarks: dict[str, Fact] = {}
        for link in self.links:
            place = self.display.place(link.offset)
            named = (shapes.named_by_a_brace(term, label) for term, label in link.labels)
            reasons = () if self._is_hedged(link) else map(shapes.normalised, link.reasons)
            for tokens in filter(None, (*reasons, *named)):
                remarks.setdefault(bare(tokens), Fact(tokens, place, Origin.DERIVED))
        yield from remarks.values()

    def _state_remark(self, fact: Fact) -> None:
        found = shapes.equation_in(fact.tokens)
        is_named = any(words.CUES[Mood.DEFINE].search(words.of(link.qualified or "")) for link in self.links)
        mention = replace(self.mention, mood=Mood.DEFINE if is_named else Mood.SINCE)
        if found and self.assertions.is_definition(found, mention):
            self.definitions += filter(None, [self.assertions.define(found, fact, mention)])
        elif shapes.is_relation(fact.tokens):
            self.assertions.reasons.append(self.assertions.scope.noted(fact))
