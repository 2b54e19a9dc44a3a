"""The terms to which McDiarmid's inequality applies."""

from symbolic_dkl.core.algebra.regrouping import is_finite_sum
from symbolic_dkl.core.syntax.logic import conjuncts
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term, add, body_at, replace
from symbolic_dkl.core.theorems.expectations import expectation
from symbolic_dkl.core.theorems.samples import FAMILIES
from symbolic_dkl.core.theorems.sources import is_function_of
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.proofs import Fact
from symbolic_dkl.prover.engine.regrouping import regrouped
from symbolic_dkl.prover.engine.shapes import ORDERS, linear_in, ordered, times, unquantified
from symbolic_dkl.prover.engine.universals import uses_in
from symbolic_dkl.prover.general.chance.linear_forms import as_total, interval
from symbolic_dkl.prover.general.chance.restating import is_indicator
from symbolic_dkl.prover.general.chance.rows import Index, Value, by_row


def largest_deviation(context: Context, atom: Term) -> Fact | None:
    """A supremum, over a class, of sums of bounded terms."""
    if atom.op != "Sup" or atom.args[1].sort is not Sort.SET:
        return None
    member = Index(context, atom)
    h, body = member.k, body_at(atom, member.k)
    if not (total := as_total(body.args[0] if body.op == "Abs" else body)) or total.parts[1:]:
        return None
    index = Index(member.about(body), total.model)
    summand = body_at(total.model, index.k)
    low, high = interval(index.about(summand), summand)
    members = (body_at(fact, index.k) for fact in context.facts if fact.op in FAMILIES)
    source = next((source for source in members if is_function_of(summand, source)), None)
    if low is None or high is None or source is None:
        return None
    values: dict[str, Value] = {"r": (h, total.rest), "X": (h, index.k, summand), "Z": (index.k, source)}
    values |= {"H": atom.args[1], "n": index.ends[1], "c": total.parts[0][0], "a": low, "b": high}
    name = "concentration.mcdiarmid_for_suprema" + ".absolute" * (body.op == "Abs")
    fact = by_row(context, name, (), source if source.shape else None, **values)
    wanted = fact and fact.formula.with_args((atom - expectation(atom), fact.formula.args[1]))
    return regrouped(context, fact, wanted) if fact and wanted else None


def bounded_differences(context: Context, atom: Term) -> Fact | None:
    """A function of a vector with independent entries, whose changes a hypothesis bounds."""
    vectors = [arg for arg in atom.args if arg.varies and arg.sort is Sort.VECTOR and any(arg.shape)]
    stated = (pair for fact in context.facts for pair in unquantified(fact))
    for relation, bound in stated if atom.op == "apply" and vectors else ():
        is_apt = relation.op in ORDERS and bound[1:] and atom.name in {use.name for use in uses_in(relation)}
        for weight, total in linear_in(ordered(relation)[2], is_finite_sum)[0] if is_apt else ():
            k, x = Index(context, total, atom).k, context.fresh(bound[0], atom)
            changes, _ = linear_in(body_at(total, k), is_indicator)
            c, f = times(weight, add(*(w for w, _ in changes))), replace(atom, vectors[0], x)
            if fact := by_row(context, "concentration.mcdiarmid", X=vectors[0], f=(x, f), c=(k, c), t=0):
                return Fact(conjuncts(fact.formula)[0], fact.proof)
    return None
