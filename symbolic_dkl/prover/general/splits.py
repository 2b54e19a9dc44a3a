"""Case splits that let the normal form lose an absolute value, a maximum, a join or a base that may be 0."""

from collections.abc import Iterator, Sequence

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import all_of, any_of, conjuncts, eq, ge, gt, le, negation
from symbolic_dkl.core.syntax.operators import RELATIONS
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ZERO, Term, subterms, variables
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.context import Context, Effort, Tactic
from symbolic_dkl.prover.engine.proofs import Fact, cases, have
from symbolic_dkl.prover.engine.shapes import outer_subterms

MAX_VALUES = 12


def branches(node: Term) -> list[tuple[Term, Term]]:
    """The simpler terms that a node may equal, each after the condition for that."""
    match node.op, node.args:
        case "Abs", (arg,):
            return [(ge(arg, 0), arg), (le(arg, 0), -arg)]
        case "Min" | "Max", args:
            beats = le if node.op == "Min" else ge
            return [(all_of(*(beats(a, b) for b in args if b is not a)), a) for a in args]
        case "Piecewise", (value, condition, *rest):
            return [(condition, value), (negation(condition), node.with_args(rest) if rest[1:] else rest[0])]
    return []


def joins(node: Term) -> Sequence[Term]:
    """The conditions that choose between them."""
    return (
        node.args[1::2]
        if node.op == "Piecewise"
        else [part for condition, _ in branches(node)[:-1] for part in conjuncts(condition)]
    )


def gaps(*formulas: Term) -> list[Term]:
    """Terms that vanish where one of the formulas may change from true to false."""
    relations = (part for formula in formulas for part in subterms(formula) if part.op in RELATIONS)
    return [left if right is ZERO else left - right for left, right in (part.args for part in relations)]


def _conditions(node: Term) -> Iterator[Term]:
    yield from joins(node)
    match node.op:
        case "pow" if node.args[1].value is None:
            base, exponent = node.args
            yield eq(base, 0)
            yield eq(exponent, 0) if base.value == 0 else gt(base, 0)
        case "sqrt" if node.args[0].op == "mul":
            yield from (ge(factor, 0) for factor in node.args[0].args)


def is_undecided(context: Context, condition: Term) -> bool:
    return not context.quickly(condition) and not context.quickly(negation(condition))


def by_cases(context: Context, condition: Term, goal: Term, edge: Tactic = Context.prove) -> Proof | None:
    """`edge` takes the case in which the condition fails."""
    usual = context.assuming(condition).prove(goal)
    special = usual and edge(context.assuming(negation(condition)), goal)
    return usual and special and cases(condition, usual, special)


def both_cases(context: Context, condition: Term, goal: Term) -> Proof | None:
    proofs = []
    for case in (context.assuming(condition), context.assuming(negation(condition))):
        simple, back = case.rearranged(goal, "cleared") if goal.op != "False" else (goal, lambda proof: proof)
        if (proof := case.prove(simple)) is None:
            return None
        proofs.append(back(proof))
    return cases(condition, *proofs)


def kinks(context: Context, goal: Term) -> Proof | None:
    simple, back = context.rearranged(goal, "cleared")
    sources = [
        simple,
        *(fact for fact in context.known.relations if fact.free & simple.free and context.effort > 1),
    ]
    found = (c for source in sources for node in outer_subterms(source) for c in _conditions(node))
    condition = next((condition for condition in found if is_undecided(context, condition)), None)
    proof = condition and both_cases(context, condition, simple)
    return back(proof) if proof else None


def few_integers(context: Context, goal: Term) -> Proof | None:
    """An integer with few possible values takes them one at a time."""
    for n in variables(goal):
        if n.sort is Sort.INTEGER and (span := context.ranges.of(n)).width < MAX_VALUES:
            return _each_value(context, goal, n, int(span.low), int(span.high))
    return None


def _each_value(context: Context, goal: Term, n: Term, low: int, high: int) -> Proof | None:
    options = [eq(n, value) for value in range(low, high + 1)]
    if any(map(context.knows, options)) or (covered := context.quickly(any_of(*options))) is None:
        return None
    proof = combine(context, goal, [covered, *(Fact(negation(option)) for option in options)], [goal])
    for option in reversed(options):
        here = proof and context.assuming(option).prove(goal)
        proof = proof and here and cases(option, here, proof)
    return proof


def at_value(context: Context, goal: Term, variable: Term, value: Term) -> Proof | None:
    """Prove the goal with the value for the variable, where the facts make the two equal."""
    if not (equation := context.at(Effort.ROUTINE).fact(eq(variable, value))):
        return None
    proof = context.assuming(equation.formula).after(goal, [Fact(equation.formula)])
    return proof and have([equation], proof)
