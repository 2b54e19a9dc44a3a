"""Which facts go to Z3 with a goal, and in what form."""

from collections.abc import Iterator, Sequence

from symbolic_dkl.core.enclosures.ranges import ANYTHING
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.functions import FUNCTIONS
from symbolic_dkl.core.syntax.logic import conjuncts, gt, negation
from symbolic_dkl.core.syntax.sorts import RELATIONS
from symbolic_dkl.core.syntax.terms import TRUE, Term, call, canonical, replace, subterms, term
from symbolic_dkl.prover.engine.arithmetic.instances import (
    Instance,
    atoms,
)
from symbolic_dkl.prover.engine.arithmetic.refinement import Attempt
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact
from symbolic_dkl.prover.engine.relevance import linked
from symbolic_dkl.prover.engine.sampling import can_be_sampled, is_elementary
from symbolic_dkl.prover.engine.shapes import ORDERS, is_process

_LARGE = 1009


def combine(
    context: Context, goal: Term, facts: Sequence[Fact], opaque: Sequence[Term] = (), *instances: Instance
) -> Proof | None:
    """The goal from just these facts and instances, by polynomial reasoning alone."""
    attempt = Attempt(context, goal, tuple(node for node in opaque if node.value is None))
    attempt.add(*facts, *instances)
    return attempt.once("nlsat") or attempt.once("smt")


def polynomially(context: Context, goal: Term) -> Proof | None:
    """The goal and the facts as they are written: for side conditions, and for polynomials."""
    functions = [atom for atom in atoms(goal) if atom.free and atom.op in FUNCTIONS]
    is_condition = goal.op == "or" and all(part.op != "==" for part in conjuncts(goal.args[-1]))
    is_large = len(functions) > (context.effort is Effort.QUICK) and goal.size > 12 and not is_condition
    # A large goal is left to the tactics that simplify it first, unless facts speak of its very terms.
    if is_large and (context.effort or not set(functions) <= set(atoms(*context.facts))):
        return None
    facts = related(goal, context.facts)
    if _is_hopeless(context, goal, facts):
        return None
    attempt = Attempt(context, goal)
    attempt.choose([Fact(fact) for fact in facts])
    return attempt.refine(1 if is_large else None)


def _is_hopeless(context: Context, goal: Term, facts: list[Term]) -> bool:
    """Whether a sample shows that Z3 would find a model. To Z3, a sum that no fact mentions is any number."""
    samples = context.samples
    # Only contradictory facts would give these, and a side condition is not worth looking for that.
    if samples.points and (context.effort is Effort.QUICK or not samples.unchecked):
        if goal.op in ("Converges", "Tends", "Eventually"):
            return not any(fact.op == "or" and not is_elementary(fact) for fact in facts)
        if goal.op in RELATIONS and context.ranges.holds(negation(goal)):
            return True
    loose = [a for a in atoms(goal) if a.op not in (*FUNCTIONS, "pow") and not can_be_sampled(a)]
    if not loose:
        return bool(samples.unchecked) and samples.break_(goal, outright=True)
    if any(context.ranges.of(atom) != ANYTHING for atom in loose):
        return False
    # Two of a kind may be equal by congruence.
    kinds = [(a.op, canonical(a).args[0] if is_process(a) else a.name) for a in (*loose, *atoms(*facts))]
    if any(kinds.count(kind) > 1 for kind in kinds[: len(loose)]):
        return False
    for sign in (1, -1):
        instance = goal
        for value, atom in enumerate(loose, _LARGE):
            instance = replace(instance, atom, term(sign * value))
        if samples.break_(instance, outright=True):
            return True
    return False


def arithmetic(context: Context, goal: Term) -> Proof | None:
    """The goal and the facts in normal form, so that one quantity is one unknown."""
    simple, back = context.rearranged(goal, "cleared")
    if simple is TRUE:
        return back(ASSUMPTION)
    facts = related(goal, context.facts)
    if _is_hopeless(context, goal, facts) and _is_hopeless(context, simple, facts):
        return None
    attempt = Attempt(context, simple)
    attempt.choose([_in_normal_form(context, fact) for fact in facts])
    attempt.choose(list(_logarithms_of(context, facts, simple)))
    written = [call("log", atom.args[0]) if atom.op == "pow" else atom for atom in atoms(goal, *facts)]
    attempt.link([atom for atom in written if atom.op in ("log", "exp") and atom.free])
    proof = attempt.refine()
    return proof and back(proof)


def related(goal: Term, facts: Sequence[Term]) -> list[Term]:
    """The facts that share variables with the goal, directly or through others."""
    usable = [fact for fact in facts if fact.op != "ForAll" or goal.op != "False"]
    names = linked(goal.free, (fact.free for fact in usable))
    return [fact for fact in usable if not names or not fact.free or fact.free <= names]


def _in_normal_form(context: Context, fact: Term) -> Fact:
    if not any(atoms(fact)) and not any(t.op in ("sqrt", "div") and t.value is None for t in subterms(fact)):
        return Fact(fact)
    simple, forward = context.rearranged(fact, "cleared", "forward")
    return Fact(fact) if simple in (fact, TRUE) else Fact(simple, forward(ASSUMPTION))


def _logarithms_of(context: Context, facts: list[Term], goal: Term) -> Iterator[Fact]:
    """Facts between positive products are linear in the logarithms that the goal is about."""
    logarithms = {atom for atom in atoms(goal) if atom.op == "log" and atom.free}
    for fact in facts if logarithms else ():
        if fact.op not in ORDERS or all(side.op == "var" or side.value is not None for side in fact.args):
            continue
        positive = [context.quickly(gt(side, 0)) for side in fact.args if side.value != 0]
        if len(positive) < 2 or None in positive:
            continue
        images = tuple(call("log", side) for side in fact.args)
        simple, forward = context.rearranged(call(fact.op, *images), "cleared", "forward")
        if simple is not TRUE and logarithms.issuperset(atom for atom in atoms(simple) if atom.free):
            known, lemma = [Fact(fact), *filter(None, positive)], Instance("monotone_function", images)
            if proof := combine(context, call(fact.op, *images), known, fact.args, lemma):
                yield Fact(simple, forward(proof))
