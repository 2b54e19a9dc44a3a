"""What a proof of a claim may start from."""

from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.semantics.meaning import defined, meaning
from symbolic_dkl.core.syntax.logic import all_of, any_of, surely
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import TRUE, Term, infinity, subterms


def hypotheses(claim: Claim) -> Term:
    """The hypotheses are defined and true, at this outcome and at every other."""
    return _here_and_surely(all_of(*map(meaning, claim.given)))


def finiteness(claim: Claim) -> Term:
    """That the expectations and suprema written in the goal are finite: a part of its being defined.

    A goal that compares with `oo` asks that very question, so nothing is assumed for it.
    """
    if any(node.op in RELATIONS and any(map(infinity, node.args)) for node in subterms(claim.goal)):
        return TRUE
    return _here_and_surely(_assumed_part(defined(claim.goal)))


def assumed_finite(claim: Claim) -> list[Term]:
    """The terms that the hypotheses and `finiteness` take to be finite."""
    conditions = (finiteness(claim), *(_assumed_part(defined(formula)) for formula in claim.given))
    nodes = (node for condition in conditions for node in subterms(condition))
    return list(dict.fromkeys(node.args[0] for node in nodes if node.op == "Converges"))


def _here_and_surely(formula: Term) -> Term:
    return all_of(formula, surely(formula))


def _assumed_part(condition: Term) -> Term:
    """A consequence of the condition, in which all but finiteness is forgotten."""
    match condition.op, condition.args:
        case "and", parts:
            return all_of(*map(_assumed_part, parts))
        case "or", (*guards, guarded):
            return any_of(*guards, _assumed_part(guarded))
        case "ForAll" | "Eventually" | "Surely", (body, *ends):
            return TRUE if (kept := _assumed_part(body)) is TRUE else condition.with_args((kept, *ends))
        case "Converges", (process,) if _may_be_assumed(process):
            return condition
    return TRUE


def _may_be_assumed(process: Term) -> bool:
    """The supremum of a plain formula over integers is a question of fact, like the sum of a series."""
    if process.op in ("Sup", "Inf"):
        parts = subterms(process)
        return any(part.op in ("index", "apply") or part.random or part.sort is Sort.SET for part in parts)
    return process.op in ("Expectation", "Variance")
