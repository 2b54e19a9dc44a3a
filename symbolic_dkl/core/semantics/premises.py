"""What a proof of a claim may start from."""

from collections.abc import Iterator

from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.semantics.infinite import allows_an_infinite_value, compares_with_infinity
from symbolic_dkl.core.semantics.meaning import defined, meaning
from symbolic_dkl.core.semantics.rates import with_given_factors
from symbolic_dkl.core.syntax.logic import all_of, any_of, conjuncts, eq, for_all, ge, implies, le, surely
from symbolic_dkl.core.syntax.notation import ARGUMENT
from symbolic_dkl.core.syntax.operators import word_of
from symbolic_dkl.core.syntax.parser import function_uses
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import TRUE, Term, bind, call, renamed, size, size_names, subterms, var


def hypotheses(claim: Claim) -> Term:
    """The hypotheses are defined and true, at this outcome and at every other."""
    stated = (_with_own_null_sets(meaning(given)) for given in with_given_factors(claim).given)
    return _here_and_surely(all_of(*stated, *_by_declaration(claim), *_convexity(claim)))


def _by_declaration(claim: Claim) -> Iterator[Term]:
    """A size is the integer of its name, and a filtration increases."""
    formulas = (claim.goal, *claim.given)
    for name in size_names(*formulas):
        yield all_of(eq(var(name, Sort.INTEGER), size(name)), ge(var(name, Sort.INTEGER), 1))
    s, t = var("s", Sort.INTEGER), var("t", Sort.INTEGER)
    for node in (node for formula in formulas for node in subterms(formula)):
        if node.op == "index" and node.sort is Sort.FIELD and len(node.args) == 1:
            earlier = call("coarser", node.with_args([s]), node.with_args([t]))
            yield for_all(s, TRUE, for_all(t, le(s, t), earlier))


def _convexity(claim: Claim) -> Iterator[Term]:
    """`Convex(f)` speaks of the one f that the claim has, so the binder at f's argument says the same."""
    formulas = (claim.goal, *claim.given)
    named = [node for formula in formulas for node in subterms(formula) if node.op == "Convex"]
    uses = function_uses(*formulas) if named else {}
    for node in named:
        use = uses.get(node.args[0].name) or node.args[0].with_args([var(ARGUMENT, Sort.VECTOR)])
        if use.args[1:] or not (use.args[0].is_number or use.args[0].sort is Sort.VECTOR):
            continue
        x = var("x") if use.args[0].is_number else renamed(use.args[0], "x")
        binder = bind("convex", x, use.with_args([x]))
        if any(node in conjuncts(given) for given in claim.given):
            yield binder
        else:
            yield all_of(implies(node, binder), implies(binder, node))


def finiteness(claim: Claim) -> Term:
    """That the means, suprema and the like in the goal are finite: a part of its being defined.

    A goal that compares with `oo` asks that very question, so nothing is assumed for it. Nor is anything
    where a hypothesis allows an infinite value, which the assumption would silently rule out.
    """
    asks = any(map(compares_with_infinity, subterms(claim.goal)))
    if asks or any(map(allows_an_infinite_value, claim.given)):
        return TRUE
    return _here_and_surely(_with_own_null_sets(_assumed_part(defined(claim.goal))))


def assumed_finite(claim: Claim) -> list[Term]:
    """The terms that the hypotheses and `finiteness` take to be finite."""
    conditions = (finiteness(claim), *(_assumed_part(defined(formula)) for formula in claim.given))
    nodes = (node for condition in conditions for node in subterms(condition))
    processes = (node.args[0] for node in nodes if node.op == "Converges")
    return list(dict.fromkeys(process for process in processes if _may_be_assumed(process)))


def _here_and_surely(formula: Term) -> Term:
    return all_of(formula, surely(formula))


def _with_own_null_sets(condition: Term, uncountable: frozenset[Term] = frozenset()) -> Term:
    """A mean needs its argument almost surely, and only countably many null sets can be left out at once."""
    if condition.op == "Surely" and not uncountable.isdisjoint(condition.free):
        return eq(call("Probability", _with_own_null_sets(condition.args[0], uncountable)), 1)
    if condition.op not in ("and", "or", "ForAll", "Eventually", "Surely"):
        return condition
    if condition.bound is not None and condition.bound.sort is not Sort.INTEGER:
        uncountable |= {condition.bound}
    return condition.with_args(_with_own_null_sets(part, uncountable) for part in condition.args)


def _assumed_part(condition: Term) -> Term:
    """A consequence of the condition, in which all but finiteness is forgotten."""
    match condition.op, condition.args:
        case "and", parts:
            return all_of(*map(_assumed_part, parts))
        case "or", (*guards, guarded) if not any(guard.op == "Tends" for guard in guards):
            return any_of(*guards, _assumed_part(guarded))
        case "ForAll" | "Eventually" | "Surely", (body, *ends):
            return TRUE if (kept := _assumed_part(body)) is TRUE else condition.with_args((kept, *ends))
        case "Converges", (process,) if _may_be_assumed(process):
            return condition
    return TRUE


def _may_be_assumed(process: Term) -> bool:
    """The supremum or the integral of a plain formula is a question of fact, like the sum of a series."""
    if process.op in ("Sup", "Inf", "Integral"):
        parts = subterms(process)
        return any(part.op in ("index", "apply") or part.random or part.sort is Sort.SET for part in parts)
    return word_of(process.op) in ("Expectation", "Variance", "KL")
