"""The work on one step, as a value with no place in it. Equal jobs have equal answers."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import Literal, NamedTuple

from symbolic_dkl.checker.options import VERDICT_ONLY, Options
from symbolic_dkl.checker.workers.claims import result_of
from symbolic_dkl.checker.workers.processes import CHECK_STEP, Pool
from symbolic_dkl.verdicts.result import Result
from symbolic_dkl.verdicts.steps import Role

# The quality of a function whose values lie in a set.
VALUES = "values"
# Of a function that is bounded by no named constant, and of a constant that may change from line to line.
BOUNDED, VARYING = "bounded", "varying"
# Of the terms of a sum.
INDEPENDENT = "independent"


class Origin(StrEnum):
    """Why a fact holds."""

    COMMENT = "comment"
    DEFINED = "defined"
    ASSUMED = "assumed"
    # An earlier line, which may be wrong itself.
    DERIVED = "derived"
    # The conclusion of a result that is cited.
    LEMMA = "lemma"
    # What another formula takes for granted: that a sum has a term, or a logarithm a positive argument.
    IMPLIED = "implied"


class Nearness(IntEnum):
    # The step's own sentence gives it as a reason, or refers to it.
    REASON = 0
    SAME_BLOCK = 1
    FAR = 2


@dataclass(frozen=True)
class Candidate:
    """A fact in scope that may matter to a step. All formulas are LaTeX."""

    formula: str
    origin: Origin
    nearness: Nearness = Nearness.FAR
    # It holds where these do. An empty one is a condition that was said in words.
    guards: tuple["Candidate", ...] = ()
    # The names for all values of which it holds.
    every: tuple[str, ...] = ()
    # Names that were left arbitrary, so that it holds for each term of a sum or a mean over them.
    arbitrary: tuple[str, ...] = ()
    # Whether it may hold only on an event.
    by_chance: bool = False
    # If it is said in words of the function `formula`: a relation such as Smooth, and its constant.
    quality: tuple[str, ...] = ()
    # Of a guard: whether it is in force at the step, and so in question only at other values of its names.
    is_met: bool = False
    # If it joins the ends of a chain, and the step may do the same: the chain.
    chain: str = ""
    # Whether the step's sentence refers to it.
    is_cited: bool = False

    @property
    def formulas(self) -> list[str]:
        inner = (formula for guard in self.guards for formula in guard.formulas)
        return [self.formula, *self.every, *self.arbitrary, *self.quality[1:], self.chain, *inner]


@dataclass(frozen=True)
class Job:
    left: str
    sign: str
    right: str
    conditions: tuple[str, ...]
    every: tuple[str, ...]
    role: Role
    facts: tuple[Candidate, ...]
    # What the draft shows of the sorts of these formulas' names.
    notation: tuple[tuple[str, str, str, str], ...]
    # Whether a comment says that nothing but the facts is assumed.
    has_context: bool = False
    # Whether the text gives cause to think that a failure would be no slip.
    is_doubted: bool = False
    lemmas: tuple[str, ...] = ()
    cases: tuple[str, ...] = ()
    # Whether its left side is the right side of the link before it.
    continues: bool = False
    # Whether it is an inequality, and the others in its chain all go the other way.
    against_its_chain: bool = False
    # The sign and the right side of the link after it, if there is one.
    following: tuple[str, ...] = ()


class Change(NamedTuple):
    """Of a step's tokens, counted from the start of its left side."""

    kind: str
    place: range
    # What stands there instead: new text, and tokens of the step.
    pieces: tuple[str | range, ...]


# After a change the step is "proved" or holds in all "trials", or the "next" does. Or it goes against its
# "chain", or is no "identity".
Sign = Literal["proved", "trials", "next", "chain", "identity"]


class Evidence(NamedTuple):
    """That a step is a slip, and does not merely lack a fact."""

    sign: Sign
    witness: Mapping[str, str]
    change: Change | None = None


class Checked(NamedTuple):
    result: Result
    # For each hypothesis of the result: which of the job's facts gave it, or None if the step itself did.
    origins: tuple[int | None, ...] = ()
    # Notes that are about a fact, and end with its place.
    remarks: tuple[tuple[str, int], ...] = ()
    evidence: Evidence | None = None


def task_arguments(pool: Pool, job: Job, options: Options) -> tuple[Job, float, Options]:
    """What a worker is given for it, and so what the cache knows it by."""
    return job, pool.timeout, options


def run_job(pool: Pool, job: Job, options: Options = VERDICT_ONLY) -> Checked:
    outcome = pool.run(CHECK_STEP, *task_arguments(pool, job, options))
    checked: Checked = outcome.value or Checked(Result(None, "unknown"))
    return checked._replace(result=result_of(None, outcome._replace(value=checked.result), pool.timeout))
