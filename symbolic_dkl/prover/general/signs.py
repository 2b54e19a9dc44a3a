"""The sign of a term, from the signs of its parts."""

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.meaning import own_domain
from symbolic_dkl.core.syntax.logic import conjuncts, eq, ge, gt, le, lt
from symbolic_dkl.core.syntax.terms import ONE, ZERO, Term, call
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.laws import concluded
from symbolic_dkl.prover.engine.proofs import Fact, by, have, proof_of
from symbolic_dkl.prover.engine.regrouping import as_goal, recalled, regrouped
from symbolic_dkl.prover.engine.relevance import near
from symbolic_dkl.prover.engine.sampling import is_elementary
from symbolic_dkl.prover.engine.shapes import ORDERS, compares_numbers, ordered, processes
from symbolic_dkl.prover.engine.subgoals import applied
from symbolic_dkl.prover.engine.universals import with_instances
from symbolic_dkl.prover.engine.worlds import seems_false


def by_signs(context: Context, goal: Term) -> Proof | None:
    if not compares_numbers(goal) or goal.op == "==":
        return None
    small, op, large = ordered(goal) if goal.op in ORDERS else (goal.args[1], "<", goal.args[0])
    fact = positive(context, large, strict=op == "<") if small.value == 0 else None
    if fact and goal.op == "!=":
        return have([fact], by("bounds", goal, (fact.formula,)).proof)
    return as_goal(context, fact, goal)


def power_is_defined(context: Context, goal: Term) -> Proof | None:
    """The domain of a power with a symbolic exponent, if the base may vanish but the exponent is positive."""
    for case in (case for case in goal.args if case.op == "and" and len(case.args) == 2):
        base, exponent = (part.args[0] if part.args else ZERO for part in case.args)
        if case.args != (eq(base, 0), gt(exponent, 0)) or gt(base, 0) not in goal.args:
            continue
        if (sign := positive(context, base)) and (power := sign_of_exponent(context, gt(exponent, 0))):
            return combine(context, goal, [sign, power], (base, exponent))
    return None


def sign_of_exponent(context: Context, sign: Term) -> Fact | None:
    """By arithmetic, since ranges do not see that `p > 1` and `1/p + 1/q == 1` make q positive."""
    if context.ranges.holds(sign):
        return context.quickly(sign)
    about = [fact for fact in near(context.known.relations, sign, 2) if is_elementary(fact)]
    is_likely = about and context.only(about).plausible(sign)
    proof = combine(context, sign, [*map(Fact, about)], ()) if is_likely else None
    return Fact(sign, proof) if proof else None


def positive(context: Context, value: Term, *, strict: bool = False) -> Fact | None:
    """The fact `value > 0`, or `value >= 0`."""
    goal = (gt if strict else ge)(value, 0)
    proof = context.at(Effort.ROUTINE).remember(("sign", goal), lambda: _positive(context, goal))
    return Fact(goal, proof) if proof else None


def signed(context: Context, value: Term, *, strict: bool = False) -> tuple[int, Fact] | None:
    if fact := positive(context, value, strict=strict):
        return 1, fact
    return (-1, fact) if (fact := context.quickly((lt if strict else le)(value, 0))) else None


def _positive(context: Context, goal: Term) -> Proof | None:
    context.spend(1)
    if context.ranges.holds(goal):
        return context.at(Effort.QUICK).prove(goal)
    if seems_false(context, goal):
        return None
    found = recalled(context, goal) or _from_parts(context, goal) or concluded(context, goal, "sign")
    return found or with_instances(context, goal, lambda there, _: there.at(Effort.QUICK).prove(goal))


def _from_parts(context: Context, goal: Term) -> Proof | None:
    value = goal.args[0]

    def again(inside: Context, wanted: Term) -> Proof | None:
        return by_signs(inside, wanted) or (
            None if processes(wanted) else inside.at(Effort.QUICK).prove(wanted)
        )

    match value.op:
        case "Sum" | "Product":
            fact = applied(context, "sign_of_terms", value, goal.op, then=again)
        case "Expectation" if value.is_number:
            sides = ((ONE, value.args[0]),), ((ONE, ZERO),)
            fact = applied(context, "monotonicity_of_expectation", *sides, goal.op, then=again)
            fact = fact and regrouped(context, fact, goal)
        case "add" | "mul" | "div" | "sqrt" | "pow" | "Min" | "Max":
            return _from_arguments(context, goal, value.args[:1] if value.op == "pow" else value.args)
        case "log" if processes(value):
            wanted = [call(goal.op, value.args[0], 1)]
            fact = applied(context, "bounds", goal, tuple(wanted))
        case _:
            return None
    return proof_of(fact)


def _from_arguments(context: Context, goal: Term, args: tuple[Term, ...]) -> Proof | None:
    value, facts = goal.args[0], []
    for arg in args:
        strict = goal.op == ">" or (value.op == "div" and arg is args[1])
        fact = (strict and positive(context, arg, strict=True)) or positive(context, arg)
        if not fact and value.op != "Max":
            return None
        facts += [fact] if fact else []
    if value.op == "pow" and value.args[1].free and facts[0].formula.op == goal.op == ">=":
        facts += filter(None, [sign_of_exponent(context, gt(value.args[1], 0))])
    known = (*(fact.formula for fact in facts), *filter(context.knows, conjuncts(own_domain(value))))
    if context.only(known).ranges.holds(goal):
        return have(facts, by("bounds", goal, known).proof)
    return None
