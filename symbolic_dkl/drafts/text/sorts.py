"""The parts of a draft within which a letter keeps its sort."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import NamedTuple, Protocol, TypeVar

from symbolic_dkl.drafts.draft import Draft, DraftStep
from symbolic_dkl.drafts.jobs import Job
from symbolic_dkl.drafts.text.comments import Context
from symbolic_dkl.drafts.text.names import Tokens, spelled
from symbolic_dkl.language.latex.formulas import Declaration, Notation
from symbolic_dkl.language.latex.formulas.traits import Excerpt
from symbolic_dkl.language.latex.tokens import tokenize

Answer = TypeVar("Answer")


class Memory(Protocol):
    """From a question and the work that answers it to the answer, which may be kept from another run."""

    def __call__(self, question: object, work: Callable[[], Answer], /) -> Answer: ...


def afresh(question: object, work: Callable[[], Answer]) -> Answer:
    return work()


class Wanted(NamedTuple):
    """The formulas of a job, and what the comments on its display add."""

    texts: tuple[str, ...]
    stated: Sequence[Declaration]
    given: Sequence[Tokens]


def _wanted_by(job: Job, context: Context) -> Wanted:
    texts = [job.left, job.right, *job.following, *job.conditions, *job.every, *job.lemmas, *job.cases]
    texts += [formula for fact in job.facts for formula in fact.formulas]
    return Wanted(tuple(dict.fromkeys(texts)), context.declarations, [fact.tokens for fact in context.given])


@dataclass(eq=False)
class Region:
    """A section, or a statement with its proof. It is surveyed only when all of it has been seen."""

    parent: "Region | None" = None
    formulas: list[Tokens] = field(default_factory=list)
    declarations: list[Declaration] = field(default_factory=list)
    children: list["Region"] = field(default_factory=list)
    # Whether what its words declare holds beyond it too.
    is_open: bool = True

    def inner(self, *, is_open: bool) -> "Region":
        self.children.append(Region(self, is_open=is_open))
        return self.children[-1]

    @cached_property
    def evidence(self) -> object:
        """All that it adds to the notation of the whole draft."""
        return [*map(spelled, self.formulas)], self.declarations, self.is_open

    def excerpts(self, survey: Excerpt, wanted: Sequence[Wanted]) -> list[Excerpt]:
        """For each job, the sorts of its names."""
        own = Notation.restored(survey)
        own = own.within(filter(None, self.formulas), self.declarations) if self.parent else own
        return [
            (own.within(given, stated) if stated or given else own).excerpt(map(tokenize, texts))
            for texts, stated, given in wanted
        ]


@dataclass
class Pending:
    """The steps of one display, or of one problem."""

    turn: int
    steps: list[DraftStep]
    region: Region | None = None
    context: Context = field(default_factory=Context)


@dataclass(frozen=True)
class Unsorted:
    """A draft whose jobs lack only the sorts of their names."""

    bare: Draft
    paper: Region
    # By the identity of each step: where it stands.
    homes: Mapping[int, Pending]

    def only(self, steps: list[DraftStep]) -> "Unsorted":
        return replace(self, bare=replace(self.bare, steps=steps))

    def survey(self, memory: Memory = afresh) -> Excerpt:
        """What the whole draft shows of its names."""
        regions = self.paper, *self.paper.children
        formulas = (tokens for region in regions for tokens in region.formulas if tokens)
        declarations = (one for region in regions if region.is_open for one in region.declarations)
        return memory([one.evidence for one in regions], lambda: Notation(formulas, declarations).findings)

    def draft(self, survey: Excerpt, memory: Memory = afresh) -> Draft:
        steps, known = self.bare.steps[:], repr(survey)
        jobs: dict[Region, dict[int, tuple[Job, Wanted]]] = {}
        for at, step in enumerate(steps):
            if step.job and (home := self.homes[id(step)]).region:
                jobs.setdefault(home.region, {})[at] = step.job, _wanted_by(step.job, home.context)
        for region, own in jobs.items():
            wanted = [one for _, one in own.values()]
            question = known, region.parent and region.evidence, wanted
            excerpts = memory(question, partial(region.excerpts, survey, wanted))
            for (at, (job, _)), excerpt in zip(own.items(), excerpts, strict=True):
                steps[at] = replace(steps[at], job=replace(job, notation=excerpt))
        return replace(self.bare, steps=steps)
