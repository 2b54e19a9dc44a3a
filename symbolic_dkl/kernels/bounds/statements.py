"""The five bounds, with the formulas and hypotheses that the statements in proofs/ have."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from itertools import product
from typing import Any, Literal

from symbolic_dkl.core.syntax.parser import Declarations, parse, template
from symbolic_dkl.core.syntax.terms import Term, substitute, subterms, var
from symbolic_dkl.derivations import Statement
from symbolic_dkl.derivations.scope import functions_in
from symbolic_dkl.kernels.spec import Spec, text
from symbolic_dkl.kernels.validity import Validity
from symbolic_dkl.language.sympy_terms import from_sympy

_TRACE = "2*A/(lam*gamma*sqrt(n)) + sqrt(log(1/delta)/(2*n))"
# Each property of a class, as a bound by its last argument `u` on a number that a kernel may have. The
# others only describe the sample and the signs, or are checked with the kernel's validity.
_AS_BOUNDS = {
    "largest_pdim": "max_pdim(F) == u",
    "layer_values": "max_value(F) <= u",
    "layer_slopes": "max_lipschitz(F) <= u",
    "layer_pdims": "max_pdim(F) <= u",
    "diagonal_at_most": "diagonal(Ks) <= u",
    "pdim_at_most": "d_k(Ks) <= u",
    "domain_diagonals": "diagonal_max(Ks) <= u",
    "domain_pdims": "d_k_max(Ks) == u",
    "in_ball": "in_ball(F, Ks, u) == 1",
    "takes_signs": "takes_signs(F) == 1",
}
STATES: Mapping[bool | None, "State"] = {True: "holds", False: "broken", None: "unchecked"}

State = Literal["holds", "broken", "unchecked"]


@dataclass(frozen=True)
class Hypothesis:
    claim: str
    state: State
    reason: str = ""


@dataclass(frozen=True)
class Bound:
    """`value` is what the bound adds to the empirical risk. It stays at most 1 from `least_n` on."""

    id: str
    version: str
    # What proofs/ records of the statement, which `verify` computes afresh.
    status: str
    formula: str
    constants: dict[str, str | None]
    value: str | None
    exceeds_one: bool | None
    least_n: int | None
    hypotheses: tuple[Hypothesis, ...]
    # The formula with the kernel's constants put in, if any symbol is left.
    expression: str | None = None


@dataclass(frozen=True)
class Bounds:
    spec: str
    settings: dict[str, str]
    bounds: tuple[Bound, ...]
    notes: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Stated:
    """One bound, before a kernel is put in."""

    id: str
    version: str
    status: str
    excess: Term
    given: tuple[Term, ...]
    # What each declared quantity stands for.
    meanings: Mapping[str, str]

    @property
    def covers(self) -> bool:
        """Theorem 4.3 bounds values and slopes of real maps. The others bound the length of features."""
        return self.id == "theorem-4.3"

    @property
    def constants(self) -> tuple[str, ...]:
        return ("l", "A", *(("rho", "S") if "S" in names(self.excess) else ()))

    def unstated(self, verdict: Validity, hidden: Spec | None) -> Iterator[Hypothesis]:
        """What it needs beyond the hypotheses of its statement."""
        if not self.covers:
            state = STATES[{"proved": True, "refuted": False}.get(verdict.verdict)]
            yield Hypothesis("the kernel is positive semidefinite", state, verdict.reason)
        if self.id == "trace":
            yield Hypothesis("the kernel is fixed before the sample is drawn", "unchecked")
            yield Hypothesis("each function has norm at most 1/lam", "unchecked")
        elif hidden is not None:
            yield Hypothesis(
                "l counts every layer", "broken", f"{text(hidden)} has a stack inside, yet counts as one"
            )


def stated() -> Iterator[Stated]:
    from symbolic_dkl.proofs import theorem_4_3, theorem_5_4

    for result, version in product((theorem_4_3.RESULT, theorem_5_4.RESULT), ("printed", "repaired")):
        statement: Statement = getattr(result, version)
        claim = statement.as_read
        # The claim is `Probability(gap <= excess) >= 1 - delta`.
        excess = claim.goal.args[0].args[0].args[1]
        given, meanings = [], {}
        for hypothesis in claim.given:
            if not functions_in(hypothesis):
                given.append(hypothesis)
            elif (use := hypothesis.args[0]).name in _AS_BOUNDS:
                source = _AS_BOUNDS[use.name]
                name = source.partition("(")[0]
                given.append(
                    substitute(parse(source, Declarations(functions=(name,))), {var("u"): use.args[-1]})
                )
                meanings[name] = statement.quantities[use.name].meaning
        yield Stated(result.id, version, statement.expect, excess, tuple(given), meanings)
    yield Stated("trace", "classical", "cited", template(_TRACE), (), {})


def growth() -> Term:
    """S, in rho and l."""
    from symbolic_dkl.proofs import lemma_4_2

    return from_sympy(lemma_4_2.growth)


def names(node: Term) -> dict[str, Term]:
    """The declared quantities in a term, and the free variables outside them."""
    quantities = {part.name: part for part in subterms(node) if part.op == "apply"}
    inside = {name for quantity in quantities.values() for name in quantity.free}
    return {**quantities, **{v.name: v for v in sorted(node.free - inside, key=str)}}
