"""Going through a document in reading order, with the facts in scope."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from symbolic_dkl.drafts.draft import Draft, DraftStep
from symbolic_dkl.drafts.findings import stray_bracket
from symbolic_dkl.drafts.jobs import Origin
from symbolic_dkl.drafts.text import shapes, words
from symbolic_dkl.drafts.text.assertions import Assertions
from symbolic_dkl.drafts.text.candidates import Search
from symbolic_dkl.drafts.text.comments import Comments, Context
from symbolic_dkl.drafts.text.displays import DisplayReader, Labelled
from symbolic_dkl.drafts.text.names import counters_in, indices_in
from symbolic_dkl.drafts.text.passages import Passage
from symbolic_dkl.drafts.text.prose import SentenceReader
from symbolic_dkl.drafts.text.references import References, cites_a_later_lemma
from symbolic_dkl.drafts.text.rewriting import rewritten
from symbolic_dkl.drafts.text.scope import Fact, Frame, Scope
from symbolic_dkl.drafts.text.sentences import Mention, Sentence, sentences
from symbolic_dkl.drafts.text.settings import Setting, is_a_chapter, setting_of
from symbolic_dkl.drafts.text.sorts import Pending, Region, Unsorted
from symbolic_dkl.drafts.text.words import Mood
from symbolic_dkl.language.latex import layout
from symbolic_dkl.language.latex.documents.blocks import Block, Document
from symbolic_dkl.language.latex.documents.items import Comment, Display, Problem, Prose, Reference
from symbolic_dkl.language.latex.errors import LatexError, Malformed

_REFERENCE = re.compile(r"\\(?:[cC]|eq|auto)?ref\s*\{([^{}]*)\}")
_MAX_RECALLED = 200


@dataclass
class _Open:
    """A block that is being read."""

    block: Block
    setting: Setting
    region: Region
    passage: Passage
    frame: Frame | None
    # What its formulas are if no word says otherwise, as after "assume the following".
    mood: Mood
    content: Iterator[Block | Problem | Sentence]
    last_mood: Mood = Mood.PLAIN


class Walk:
    def __init__(self, document: Document, *, makes_jobs: bool = True) -> None:
        """One that makes no jobs only finds out what the statements say."""
        self.makes_jobs = makes_jobs
        self.document, self.draft, self.scope = document, Draft(files=document.files), Scope()
        self.comments, self.references = (
            Comments(self.draft),
            References(document, self.scope),
        )
        self.paper = Region()
        self.regions: dict[Block, Region] = {}
        self.seen: set[str] = set()
        self.pending: list[Pending] = []
        self.stack: list[_Open] = []
        # By identity, for each display or problem: its turn, and the comments before it.
        self.before: dict[int, tuple[int, list[Comment]]] = {}

    def read(self) -> Unsorted:
        if self.makes_jobs and cites_a_later_lemma(self.document):
            (survey := Walk(self.document, makes_jobs=False)).read()
            self.references.later = survey.references.settings
        comments: list[Comment] = []
        for turn, (item, _) in enumerate(self.document.walk()):
            if isinstance(item, Comment):
                comments.append(item)
            elif isinstance(item, Display | Problem):
                is_display = isinstance(item, Display) or item.is_display
                self.before[id(item)] = turn, comments if is_display else []
                comments = [] if is_display else comments
        self._enter(self.document.root)
        while self.stack:
            match next(self.stack[-1].content, None):
                case None:
                    self._leave()
                case Block() as block:
                    self._enter(block)
                case Problem() as problem:
                    self._problem(problem)
                case Sentence() as sentence:
                    self._sentence(sentence)
        if place := self._context(len(self.before) + 10**9, comments).place:
            self.draft.warnings.append((place, "no display follows this comment"))
        self.draft.warnings.sort()
        self.pending.sort(key=lambda one: one.turn)
        self.draft.steps = [step for some in self.pending for step in some.steps]
        for step in self.draft.steps:
            # Only a step can be suspect, and the author should hear of this one all the same.
            if step.role != "step" and step.display and step.link and step.link.unbalanced is not None:
                self.draft.warnings.append(
                    (step.place, stray_bracket(step.display, step.link.unbalanced).reason)
                )
        return Unsorted(
            self.draft, self.paper, {id(step): some for some in self.pending for step in some.steps}
        )

    def _enter(self, block: Block) -> None:
        outer = self.stack[-1] if self.stack else None
        own = setting_of(block, outer.setting if outer else None)
        if outer and block.kind == "section" and block.level < 4:
            outer.setting.aims.clear()
        setting = own or self.stack[-1].setting
        region = self._region(block, own) or self.stack[-1].region
        frame = None
        if outer:
            outer.passage.end_condition() if block.kind not in ("list", "item") else None
            frame = self._frame(block, setting, is_own=own is not None)
        if own and frame:
            for theorem in block.proves:
                for fact in (
                    self.references.settings[theorem].hypotheses
                    if theorem in self.references.settings
                    else ()
                ):
                    self.scope.recall(fact, frame)
        carries = outer and not own and block.kind in ("list", "item")
        mood = (outer.last_mood if block.kind == "list" else outer.mood) if outer and carries else Mood.PLAIN
        mood = (
            mood
            if mood in (Mood.SUPPOSE, Mood.DEFINE) or (mood is Mood.UNASSERTED and setting.kind != "proof")
            else Mood.PLAIN
        )
        passage = (
            outer.passage
            if outer and block.kind == "section" and not own and not frame
            else Passage(self.scope)
        )
        self.stack.append(_Open(block, setting, region, passage, frame, mood, _content(block)))

    def _frame(self, block: Block, setting: Setting, *, is_own: bool) -> Frame | None:
        """None if what is said in the block holds after it too."""
        if is_own:
            lasts = setting.kind in ("assumption", "definition", "algorithm")
            return None if lasts else self.scope.open(Frame("block"))
        if block.kind == "section":
            # A heading within a proof divides nothing, unless its words name a case.
            is_minor = setting.kind == "proof" or block.level > 3
            return (
                None if is_minor else self.scope.open(Frame("chapter" if is_a_chapter(block) else "section"))
            )
        is_a_part = block.kind == "item" and setting.kind in ("proof", "claim", "text")
        is_a_part &= self.stack[-1].mood not in (Mood.SUPPOSE, Mood.DEFINE)
        return self.scope.open(Frame("case")) if is_a_part or block.kind == "branch" else None

    def _region(self, block: Block, setting: Setting | None) -> Region | None:
        if known := next(
            (self.regions[one] for one in (*block.proves, block.restates) if one in self.regions), None
        ):
            return self.regions.setdefault(block, known)
        if not self.stack:
            return self.paper
        if setting and setting.kind in ("proof", "claim", "text"):
            return self.regions.setdefault(block, self.paper.inner(is_open=False))
        is_text = self.stack[-1].setting.block is self.document.root
        return (
            self.paper.inner(is_open=True)
            if block.kind == "section" and block.level < 4 and is_text
            else None
        )

    def _leave(self) -> None:
        done = self.stack.pop()
        setting = done.setting
        if setting.block is done.block:
            self.references.settings[done.block] = setting
            for theorem in done.block.proves:
                self.references.proofs.setdefault(theorem, []).append(setting)
            if setting.kind == "claim":
                setting.hypotheses = self._hypotheses(setting)
        if not self.stack or done.passage is not self.stack[-1].passage:
            done.passage.close()
        if done.frame:
            self.scope.close(done.frame)

    def _hypotheses(self, claim: Setting) -> list[Fact]:
        """What holds at the statement, and the conditions that all its conclusions share."""
        around = [fact for frame in self.scope.frames[1:] for fact in frame.facts[-_MAX_RECALLED:]]
        conclusions = claim.exports
        shared = [
            one
            for one in (conclusions[0].under if conclusions else ())
            if all(one in other.under for other in conclusions)
        ]
        # In "if a_t < 1, then the sum is less than T", every t is meant.
        free = {name for fact in conclusions for name in indices_in(fact.tokens) - counters_in(fact.tokens)}
        for fact in shared:
            fact.arbitrary = fact.arbitrary or tuple(
                sorted(indices_in(fact.tokens) - free - claim.general - claim.particular)
            )
        meanings = [one for fact in conclusions for one in fact.meanings.values() if one.is_definition]
        current = (
            fact for fact in around if fact.origin is not Origin.DERIVED or self.scope.is_current(fact)
        )
        found = sorted({*current, *shared, *meanings}, key=lambda fact: fact.number)
        # A theorem claims something. If no word marks that, it is the last relation that bounds no bare name.
        own = (
            fact for fact in self.scope.frames[-1].facts if fact.origin is Origin.ASSUMED and not fact.quality
        )
        unmarked = [fact for fact in own if fact.tokens and not shapes.is_bound(fact.tokens)][-1:]
        return [fact for fact in found if conclusions or claim.concludes_in_words or fact not in unmarked]

    def _sentence(self, sentence: Sentence) -> None:
        here = self.stack[-1]
        assertions = Assertions(
            self.scope, here.setting, here.block, here.passage, sentence.wording, self.seen
        )
        here.setting.note(sentence)
        self._cite(
            sentence.labels, assertions, [part for part in sentence.parts if isinstance(part, Reference)]
        )

        def read_display(mention: Mention, assertions: Assertions, condition: Frame | None) -> None:
            self._display(mention, assertions, condition, self._applies_a_result(sentence))

        reader = SentenceReader(sentence, assertions, here.region, self.comments.rules, read_display)
        reader.read(here.mood)
        if here.block.kind == "item" and sentence.formulas and here.setting.kind == "proof":
            here.mood = Mood.PLAIN
        here.last_mood = sentence.last_mood

    def _cite(
        self, labels: Sequence[str], assertions: Assertions, references: Sequence[Reference] = ()
    ) -> None:
        setting = assertions.setting
        for found in words.TO_BE_PROVED.finditer(assertions.wording) if references else ():
            aimed = references[assertions.wording.count("@", 0, found.start())].labels
            setting.aims.update(one.block for one in map(self.references.setting, aimed) if one)
        named = [*self.references.facts(labels, setting)]
        if words.LEANS_ON.search(assertions.wording) and not words.TO_BE_PROVED.search(assertions.wording):
            named += self.references.forward(labels, setting)
        assertions.reasons += named
        assertions.cited += named
        setting.recent += named
        assertions.recalled += self.references.lines_of_proofs(labels)
        for cited in filter(None, map(self.references.setting, labels)):
            if (
                cited.kind == "assumption"
                and setting.kind == "claim"
                and not words.RANGE_OF_REFERENCES.search(assertions.wording)
            ):
                setting.assumptions.add(cited.block)
            # A statement about an algorithm is about its rules, whatever another has defined since.
            if cited.kind in ("assumption", "algorithm") and setting.kind in ("claim", "proof"):
                for fact in cited.exports:
                    self.scope.recall(fact, self.scope.innermost("block"))

    def _applies_a_result(self, sentence: Sentence) -> bool:
        """One from elsewhere. To apply a result of the draft itself is a step of its argument."""
        lead_in = sentence.wording.partition("§")[0]
        return bool(
            not sentence.labels
            and words.APPLIES_A_RESULT.search(f"{lead_in}§ ")
            and not words.ARGUES.search(lead_in)
            and "$" not in lead_in
        )

    def _context(self, turn: int, comments: Sequence[Comment]) -> Context:
        """A display's own comments, with those that hold throughout."""
        own, standing = self.comments.for_a_display(comments), self.comments.standing
        own.notes += self.references.assume(own, self.comments)
        self.pending.append(Pending(turn, self.draft.steps[:]))
        self.draft.steps.clear()
        while standing.given:
            fact = self.scope.state(standing.given.pop(0), self.scope.frames[0])
            self.paper.formulas.append(fact.tokens)
        return replace(
            own,
            declarations=[*dict.fromkeys((*standing.declarations, *own.declarations))],
            doubts=[*own.doubts, *standing.doubts],
            obstacle=own.obstacle or standing.obstacle,
            without=own.without | standing.without,
        )

    def _problem(self, problem: Problem, context: Context | None = None, turn: int = 0) -> None:
        if context is None:
            turn, comments = self.before[id(problem)]
            context = self._context(turn, comments) if problem.is_display else Context()
        self.draft.displays += problem.is_display
        self.references.displays |= dict.fromkeys(problem.labels, Labelled(problem.place, is_whole=False))
        is_error = isinstance(problem.error, Malformed)
        if is_error or problem.is_display:
            step = DraftStep(problem.place, None, str(problem.error), is_error, context.place is not None)
            self.pending.append(Pending(turn, [step]))
        else:
            self.draft.warnings.append((problem.place, str(problem.error)))

    def _display(
        self, mention: Mention, assertions: Assertions, condition: Frame | None, cites: bool
    ) -> None:
        display, region, rules = mention.formula, self.stack[-1].region, self.comments.rules
        assert isinstance(display, Display)
        turn, comments = self.before[id(display)]
        context = self._context(turn, comments)
        try:
            parts = layout.steps(display.source, display.environment)
        except LatexError as error:
            labels = tuple(label.name for label in display.labels)
            self._problem(Problem(error, display.place(error.offset), True, labels), context, turn)
            return
        if rules:
            parts = [
                replace(one, left=tuple(rewritten(one.left, rules)), right=tuple(rewritten(one.right, rules)))
                for one in parts
            ]
        region.formulas += [tokens for part in parts for tokens in part.formulas]
        links = [part for part in parts if part.sign is not None]
        self._cite(
            [label.strip() for found in _REFERENCE.findall(display.source) for label in found.split(",")],
            assertions,
        )
        theorems = [
            self.references.settings[one]
            for one in assertions.setting.theorems
            if one in self.references.settings
        ]
        forbidden = {fact.text for theorem in theorems for fact in theorem.exports}
        excluded = self._other_assumptions(theorems)

        def search(reasons: Sequence[Fact]) -> Search:
            return Search(
                self.scope,
                reasons,
                assertions.cited,
                assertions.setting.recent,
                forbidden,
                context.without,
                context.place is not None,
                excluded,
            )

        reader = DisplayReader(
            display,
            links,
            mention,
            assertions,
            context,
            search if self.makes_jobs else None,
            cites,
            condition,
        )
        reader.read()
        self.references.displays |= {label.name: reader.labelled(label.offset) for label in display.labels}
        self.pending.append(
            Pending(
                turn, [replace(step, notes=tuple(context.notes)) for step in reader.steps], region, context
            )
        )
        self.draft.displays += 1
        self.draft.without_relation += not links
        self.draft.definitions += sum(bool(fact.tokens) for fact in reader.definitions)
        self.draft.warnings += [
            (fact.place, f"{fact.subjects[0]} is defined by itself, so its value is unknown from here on")
            for fact in reader.definitions
            if not fact.tokens
        ]

    def _other_assumptions(self, theorems: Sequence[Setting]) -> set[Fact]:
        """A theorem that names its assumptions does not have the others."""
        named = {block for theorem in theorems for block in theorem.assumptions}
        others = (
            one
            for block, one in self.references.settings.items()
            if one.kind == "assumption" and block not in named
        )
        return {fact for one in others for fact in one.exports if not fact.is_definition} if named else set()


def _content(block: Block) -> Iterator[Block | Problem | Sentence]:
    """A title counts as the first sentence, since it may name a case or a loop's range."""
    has_words = block.kind in ("item", "loop", "branch") or (block.kind == "section" and not block.proves)
    if has_words and block.title.parts:
        yield Sentence(True, list(block.title.parts))
    spoken = (item for item in block.content if not isinstance(item, Comment))
    for is_text, items in groupby(spoken, lambda item: isinstance(item, Prose | Display)):
        run = list(items)
        if is_text:
            yield from sentences(item for item in run if isinstance(item, Prose | Display))
        else:
            yield from (item for item in run if isinstance(item, Block | Problem))
