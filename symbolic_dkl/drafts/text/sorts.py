"""The parts of a draft within which a letter keeps its sort."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from symbolic_dkl.drafts.jobs import Job
from symbolic_dkl.drafts.text.names import Tokens
from symbolic_dkl.language.latex.formulas import Declaration, Notation
from symbolic_dkl.language.latex.tokens import tokenize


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

    def with_notation(self, job: Job, stated: Sequence[Declaration], given: Sequence[Tokens]) -> Job:
        """`stated` and `given` are what comments add."""
        notation = self.notation.within(given, stated) if stated or given else self.notation
        texts = [job.left, job.right, *job.following, *job.conditions, *job.every, *job.lemmas, *job.cases]
        texts += [formula for fact in job.facts for formula in fact.formulas]
        return replace(job, notation=notation.excerpt([*map(_tokens, dict.fromkeys(texts))]))


@lru_cache(maxsize=4096)
def _tokens(text: str) -> Tokens:
    return tuple(tokenize(text))
