"""Proving that a formula holds near a point."""

from fractions import Fraction

from symbolic_dkl.core.asymptotics.series import Undecided
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.derivatives import derivative, smooth
from symbolic_dkl.core.semantics.theorem import state
from symbolic_dkl.core.syntax.logic import all_of, conjuncts, gt, lt, ne
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term, body_at, infinity, make, substitute, subterms
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import for_any
from symbolic_dkl.prover.engine.sampling import is_elementary
from symbolic_dkl.prover.procedures.limits.expanding import by_expansion

RADIUS = Fraction(1, 1000)


def variable(binder: Term) -> Term:
    assert binder.bound is not None
    return binder.bound


def renamed(context: Context, binder: Term) -> Term:
    """The same binder, with a variable that neither the facts nor its point mention."""
    x = context.fresh(variable(binder), binder)
    return make(binder.op, (body_at(binder, x), binder.args[1]), binder.name, x)


def inner_binders(binder: Term) -> list[Term]:
    """The outermost binders of the body that depend on its variable."""
    found = subterms(binder.args[0], under_binders=False) if binder.binders > 1 else ()
    return [node for node in found if node.bound is not None and binder.bound in node.free]


def neighbourhood(context: Context, binder: Term) -> Term:
    """Where the variable ends up: close to the point, and within the strict bounds that the point has."""
    point = binder.args[1]
    bounds = (fact for fact in context.facts if fact.op in ("<", ">", "!=") and is_elementary(fact))
    inherited = (
        substitute(fact, {point: variable(binder)})
        for fact in bounds
        if point in fact.free and _is_open(fact)
    )
    return all_of(_close_to_point(binder), *(inherited if point.sort is Sort.REAL else ()))


def _is_open(inequality: Term) -> bool:
    return not any(node.op in ("floor", "ceiling", "Piecewise") for node in subterms(inequality))


def _close_to_point(binder: Term) -> Term:
    x, point = variable(binder), binder.args[1]
    if end := infinity(point):
        return gt(x, 1 / RADIUS) if end > 0 else lt(x, -1 / RADIUS)
    if binder.name:
        low, high = (point, point + RADIUS) if binder.name == "+" else (point - RADIUS, point)
        return all_of(gt(x, low), lt(x, high))
    return all_of(gt(x, point - RADIUS), lt(x, point + RADIUS), ne(x, point))


def differentiated(node: Term, conditions: list[Term]) -> Term:
    """The term with its derivatives worked out by the rules. The conditions for that are appended."""
    if not node.binders or (node.bound is not None and node.op != "Derivative"):
        return node
    if node.bound is None:
        return node.with_args(differentiated(arg, conditions) for arg in node.args)
    inner: list[Term] = []
    body, at_point = differentiated(node.args[0], inner), {node.bound: node.args[1]}
    try:
        result = substitute(derivative(body, node.bound), at_point)
    except Refused:
        return node
    conditions += (substitute(condition, at_point) for condition in (*inner, smooth(body, node.bound)))
    return result


def _known_nearby(context: Context, goal: Term) -> list[Term]:
    alike = (fact for fact in context.facts if fact.op == "Eventually" and fact.args[1] is goal.args[1])
    fitting = (
        fact for fact in alike if fact.name == goal.name and variable(fact).sort is variable(goal).sort
    )
    return [body_at(fact, variable(goal)) for fact in fitting]


def _reasons(context: Context, goal: Term) -> tuple[Term, ...]:
    """Formulas that hold near the point, and from which the goal's formula may follow."""
    known, regular = _known_nearby(context, goal), list[Term]()
    for binder in (inner := inner_binders(goal)):
        differentiated(binder, regular)
    if inner:
        plain = (part for part in conjuncts(goal.args[0]) if not part.binders)
        known += conjuncts(all_of(*plain, *regular))
    if not regular:
        known += conjuncts(neighbourhood(context, goal))
    return tuple(dict.fromkeys(part for part in known if not context.knows(part)))


def _from_limit(context: Context, goal: Term) -> Proof | None:
    """A strict inequality, from a limit that is among the facts."""
    formula = goal.args[0]
    for fact in context.facts:
        if fact.op == "Tends" and formula.op in ("<", ">", "!="):
            found = context.apply("near_the_limit", *fact.args, formula.args[1], formula.op)
            if found and context.assuming(found.formula).knows(goal):
                return found.proof
    return None


def holds_nearby(context: Context, goal: Term) -> Proof | None:
    """A proof of an Eventually."""
    undecided = None
    try:
        # An equation needs an exact expansion, and more terms do not make one exact.
        if proof := by_expansion(context.at(Effort.QUICK) if goal.args[0].op == "==" else context, goal):
            return proof
    except Undecided as error:
        undecided = error
    if proof := _from_limit(context, goal):
        return proof
    goal = renamed(context, goal)
    known = _reasons(context, goal)
    # A reason that is the goal itself would be asked for again.
    if goal.args[0] not in known and (proof := _consequence(context, goal, known)):
        return proof
    if undecided:
        raise undecided
    return None


def _consequence(context: Context, goal: Term, known: tuple[Term, ...]) -> Proof | None:
    formula, near = goal.args[0], context.assuming(*known)
    if not near.plausible(formula):
        return None
    if not inner_binders(goal):
        context, near = (each.at(Effort.ROUTINE).deeper() for each in (context, near))
    *hold, universal = state("consequence_nearby", (goal, known)).premises
    if (proofs := context.prove_each(hold)) is None:
        return None
    if formula.op == "or" or universal.op != "ForAll":
        follows = context.prove(universal)
    else:
        # Left to itself the prover might try to disprove one of the reasons.
        proof = near.prove(formula)
        follows = proof and for_any(variable(goal), formula, proof)
    return follows and Proof("apply", ("consequence_nearby", goal, known), (*proofs, follows))
