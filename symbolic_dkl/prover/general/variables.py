"""Changes of variable that leave fewer variables, or fewer functions, than before."""

from collections.abc import Iterator

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import eq, for_all, ge, gt, le, lt, ne
from symbolic_dkl.core.syntax.terms import FALSE, ONE, ZERO, Term, replace, var, variables
from symbolic_dkl.numerics.solving import solutions
from symbolic_dkl.prover.engine.arithmetic import atoms, combine, range_bounds
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import Fact, by, for_any, have, restated
from symbolic_dkl.prover.engine.sampling import is_elementary
from symbolic_dkl.prover.engine.shapes import outer_subterms

_CANDIDATES = 6


def _quantities(goal: Term) -> list[Term]:
    """Arguments of functions that involve several variables, and large repeated parts."""
    nodes = [node for node in outer_subterms(goal) if node.free and node.args and node.is_number]
    functions = [node for node in nodes if node.op not in ("add", "mul", "neg", "div")]
    arguments = [arg for node in functions for arg in node.args if len(arg.free) > 1 and arg.is_number]
    parents = [arg for node in (*nodes, goal) for arg in node.args]
    repeated = [node for node in nodes if parents.count(node) > 1 and (node.op == "sqrt" or atoms(node))]
    ratios = (
        [a / b for a in variables(goal) for b in variables(goal) if a is not b] if len(goal.free) == 2 else []
    )
    return list(dict.fromkeys([*sorted(repeated, key=lambda node: -node.size), *arguments, *ratios[:1]]))


def _restatements(quantity: Term, v: Term) -> Iterator[tuple[Term, Term]]:
    """Terms, each with its value in the new variable."""
    yield quantity, v
    for x in variables(quantity)[:4]:
        for value in solutions(quantity, v, x)[:1]:
            yield x, value


def _known_about(context: Context, quantity: Term) -> list[Fact]:
    """Bounds on the quantity, from ranges and from comparing it with 0 and 1."""
    relations = context.known.relations
    facts = [by("bounds", bound, relations) for bound in range_bounds(context, quantity)]
    numbers = dict.fromkeys(
        (ZERO, ONE, *(s for fact in relations for s in fact.args if not s.free and s.size < 6))
    )
    for number in list(numbers)[:4]:
        tried = (context.quickly(relation(quantity, number)) for relation in (gt, lt, ge, le, ne))
        facts += filter(None, [next(filter(None, tried), None)])
    return facts


def _functions(node: Term) -> int:
    return len(atoms(node)) + sum(part.op == "sqrt" for part in outer_subterms(node))


def _nesting(node: Term) -> int:
    return max((1 + max(map(_nesting, atom.args), default=0) for atom in atoms(node) if atom.free), default=0)


def fewer_variables(context: Context, goal: Term) -> Proof | None:
    if (
        not is_elementary(goal)
        or not any(atom.free for atom in atoms(goal))
        or goal.size > 300
        or context.depth > 3
    ):
        return None
    before = context.rearranged(goal, "factored")[0]
    for quantity in _quantities(goal)[:_CANDIDATES]:
        v = context.fresh(var("v"), goal)
        bounds = _known_about(context, quantity)
        about_v = [replace(bound.formula, quantity, v) for bound in bounds]
        for old, new in _restatements(quantity, v):
            context.spend(30)
            moved = [replace(fact, old, new) for fact in context.facts]
            trial = context.only([*about_v, *(fact for fact in moved if fact.op != "ForAll")])
            simple, back = trial.rearranged(replace(goal, old, new), "factored")
            fewer = len(simple.free) < len(before.free) or (
                old is quantity and _functions(simple) < _functions(before)
            )
            tangled = _nesting(simple) > _nesting(before)
            if not fewer or tangled or simple is FALSE or not trial.plausible(simple):
                continue
            if proof := _with_new_variable(context, goal, (v, quantity), (old, new), bounds):
                return proof
            break
    return None


def _with_new_variable(
    context: Context, goal: Term, definition: tuple[Term, Term], change: tuple[Term, Term], bounds: list[Fact]
) -> Proof | None:
    v, quantity = definition
    inside = context.assuming(*(bound.formula for bound in bounds), eq(quantity, v))
    about_v = [restated(Fact(bound.formula), Fact(eq(quantity, v))) for bound in bounds]
    inside = inside.having(about_v)
    if (equation := inside.at(Effort.ROUTINE).fact(eq(*change))) is None:
        return None
    moved = [restated(Fact(fact), Fact(equation.formula)) for fact in context.facts if fact.op != "ForAll"]
    trial = context.only(fact.formula for fact in (*about_v, *moved))
    in_v, unwind = trial.rewritten(goal, [Fact(equation.formula)])
    simple, back = trial.rearranged(in_v, "factored")
    focused = trial.only(fact for fact in trial.facts if fact.free <= simple.free)
    proof = (focused if focused.plausible(simple) else trial).deeper().prove(simple)
    if proof is None:
        return None
    body = have([*bounds, *about_v, equation, *moved], unwind(back(proof)))
    return for_every_value(context, goal, v, quantity, body)


def for_every_value(context: Context, goal: Term, v: Term, quantity: Term, proof: Proof) -> Proof | None:
    """The goal, from a proof of it that assumes `quantity == v` for a new variable v."""
    general = for_all(v, eq(quantity, v), goal)
    universal = Fact(general, for_any(v, goal, proof))
    special = by("instance", general, quantity)
    finish = combine(context, goal, [Fact(special.formula)], goal.args)
    return finish and have([universal, special], finish)
