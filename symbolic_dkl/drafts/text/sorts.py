"""The parts of a draft within which a letter keeps its sort."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from symbolic_dkl.drafts.jobs import Job
from symbolic_dkl.drafts.text.names import Tokens, spelled
from symbolic_dkl.language.latex.formulas import Declaration, Notation
from symbolic_dkl.language.latex.formulas.traits import Excerpt
from symbolic_dkl.language.latex.tokens import tokenize

# From a question and the work that answers it to the answer, which may have been kept from another run.
Memory = Callable[[object, Callable[[], list[Excerpt]]], list[Excerpt]]


def afresh(question: object, work: Callable[[], list[Excerpt]]) -> list[Excerpt]:
    return work()


class Wanted(NamedTuple):
    """The formulas of a job, and what the comments on its display add."""

    texts: tuple[str, ...]
    stated: Sequence[Declaration]
    given: Sequence[Tokens]


def wanted_by(job: Job, stated: Sequence[Declaration], given: Sequence[Tokens]) -> Wanted:
    texts = [job.left, job.right, *job.following, *job.conditions, *job.every, *job.lemmas, *job.cases]
    texts += [formula for fact in job.facts for formula in fact.formulas]
    return Wanted(tuple(dict.fromkeys(texts)), stated, given)


@dataclass(eq=False)
class Region:
    """A section, or a statement with its proof. It is surveyed only when all of it has been seen."""

    parent: "Region | None" = None
    formulas: list[Tokens] = field(default_factory=list)
    declarations: list[Declaration] = field(default_factory=list)
    children: list["Region"] = field(default_factory=list)
    # Whether what its words declare holds beyond it too.
    is_open: bool = False

    def inner(self, *, is_open: bool) -> "Region":
        self.children.append(Region(self, is_open=is_open))
        return self.children[-1]

    @cached_property
    def notation(self) -> Notation:
        formulas = [*filter(None, self.formulas)]
        if self.parent:
            return self.parent.notation.within(formulas, self.declarations)
        formulas += [tokens for child in self.children for tokens in child.formulas if tokens]
        declarations = [one for child in self.children if child.is_open for one in child.declarations]
        return Notation(formulas, [*self.declarations, *declarations])

    def excerpts(self, wanted: Sequence[Wanted], memory: Memory) -> list[Excerpt]:
        """For each job, the sorts of its names."""
        question = self._evidence, wanted
        return memory(question, lambda: [*map(self._excerpt, wanted)])

    @cached_property
    def _evidence(self) -> object:
        """What decides its notation. An edit elsewhere seldom changes what the whole draft shows."""
        if self.parent:
            return self.parent._evidence, [*map(spelled, self.formulas)], self.declarations
        return repr(self.notation.findings)

    def _excerpt(self, wanted: Wanted) -> Excerpt:
        texts, stated, given = wanted
        notation = self.notation.within(given, stated) if stated or given else self.notation
        return notation.excerpt(map(tokenize, texts))
