"""Which goals are worth enclosing, and the problem that each is reduced to."""

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.periods import half_turns
from symbolic_dkl.core.syntax.functions import FUNCTIONS
from symbolic_dkl.core.syntax.logic import SIGNS, eq
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import FALSE, Term, replace, subterms, var, variables
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.general.abstraction import with_a_name
from symbolic_dkl.prover.general.algebraic import definition, without_variable
from symbolic_dkl.prover.procedures.boxes.periods import over_one_period
from symbolic_dkl.prover.procedures.boxes.products import in_one_product
from symbolic_dkl.prover.procedures.boxes.search import Subdivision

MAX_VARIABLES = 6
_STEPS = {Effort.ROUTINE: 150, Effort.THOROUGH: 5000, Effort.EXHAUSTIVE: 20_000}
# With several unbounded variables, either a few cuts do it or none will.
_UNBOUNDED_STEPS = 400
_NUMBERS = (Sort.REAL, Sort.INTEGER)
_OPERATORS = {*FUNCTIONS, *SIGNS, "num", "var", "E", "pi", "add", "mul", "neg", "div", "pow", "Piecewise"}
_OPERATORS |= {"and", "or", "True", "False"}


def on_boxes(context: Context, goal: Term) -> Proof | None:
    """Prove an inequality, or `False`, by subdivision, with expansions at delicate points and at infinity."""
    inequality = goal.op in SIGNS and goal.op != "==" and goal.free and goal.size < 3000
    if context.effort < Effort.ROUTINE or not (inequality or goal is FALSE):
        return None
    with context.search.at_most(_STEPS[context.effort] // (1 + context.depth + 3 * (goal is FALSE))):
        return _enclose(context, goal)
    return None


def _enclose(context: Context, goal: Term) -> Proof | None:
    context.spend(2 + goal.size // 10)
    thorough = context.effort >= Effort.THOROUGH and goal.size < 200
    if (
        thorough
        and (len(goal.free) > 1 or not _is_elementary(goal))
        and (proof := _in_one_part(context, goal))
    ):
        return proof
    if not _is_elementary(goal) or len(goal.free) > MAX_VARIABLES:
        return None
    facts = _related(goal, context.facts)
    if solved := definition(context.only(facts), variables(*facts)):
        return without_variable(context.only(facts), goal, *solved, _enclose)
    search = Subdivision(context, goal, facts)
    box = search.problem.root
    unbounded = [
        x for x in variables(goal) if isinstance(box[x].low, float) or isinstance(box[x].high, float)
    ]
    for x in unbounded:
        if x.sort is Sort.REAL and not x.random and half_turns(goal, x):
            return over_one_period(context, goal, x, _enclose)
    if len(unbounded) < 2:
        return search.proof() or (_in_one_part(context, goal) if thorough and len(goal.free) == 1 else None)
    with context.search.at_most(_UNBOUNDED_STEPS):
        return search.proof() if context.effort is Effort.EXHAUSTIVE else None
    return None


def _is_elementary(formula: Term) -> bool:
    return all(t.op in _OPERATORS and t.sort is not Sort.VECTOR for t in subterms(formula))


def _in_one_part(context: Context, goal: Term) -> Proof | None:
    products = sorted(in_one_product(goal).items(), key=lambda pair: -pair[0].size)
    equations = [context.at(Effort.ROUTINE).deeper().fact(eq(old, new)) for old, new in products]
    alike, back = context.rewritten(goal, list(filter(None, equations)))
    if (part := _only_part(alike)) is None:
        return None
    proof = with_a_name(context, alike, part, _enclose)
    return None if proof is None else back(proof)


def _only_part(goal: Term) -> Term | None:
    """A part such as `n*eps**2` or `norm(w)`, in which alone the goal is elementary."""
    for part in subterms(goal, under_binders=False):
        if part.free == goal.free and part.op != "var" and part.sort in _NUMBERS and part not in goal.args:
            t = var("_part", part.sort)
            if (general := replace(goal, part, t)).free == {t} and _is_elementary(general):
                return part
    return None


def _related(goal: Term, facts: tuple[Term, ...]) -> tuple[Term, ...]:
    """The elementary facts that are linked to the goal through shared variables."""
    usable = [fact for fact in facts if fact.free and fact.size < 3000 and _is_elementary(fact)]
    linked = goal.free or frozenset(variables(*usable[-1:])[:MAX_VARIABLES])
    for _ in range(3):
        wider = linked.union(*(fact.free for fact in usable if not fact.free.isdisjoint(linked)))
        linked = wider if len(wider) <= MAX_VARIABLES else linked
    return tuple(fact for fact in usable if fact.free <= linked)
