"""Relations with factorials, the gamma function, binomial coefficients and harmonic numbers."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, permutations

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import conjuncts, disjuncts, eq, ge, gt, le
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import Term, call, subterms, term
from symbolic_dkl.prover.engine.arithmetic import Instance, combine
from symbolic_dkl.prover.engine.chain import Chain
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import Fact, have
from symbolic_dkl.prover.engine.shapes import calls, ordered
from symbolic_dkl.prover.general.splits import by_cases, is_undecided
from symbolic_dkl.prover.procedures.comparison import Estimate, helpful_relations, with_estimate

_SPECIAL = ("gamma", "factorial", "binomial")
_MAX_DEPTH = 8
_MAX_CALLS = 6
_STEPS_FOR_A_LINK = 700
_HALF = Fraction(1, 2)
# A call in the goal, a call in a theorem that is a simple multiple of it, and the theorem with its arguments.
Match = tuple[Term, Term, str, tuple[Term, ...]]


def special_functions(context: Context, goal: Term) -> Proof | None:
    if goal.op not in RELATIONS or context.effort < Effort.ROUTINE or context.depth > _MAX_DEPTH:
        return None
    if not 0 < len(calls(_SPECIAL, goal)) <= _MAX_CALLS:
        return None
    if (condition := _open_support(context, goal)) and (proof := _by_cases(context, goal, condition)):
        return proof
    if proof := _first_that_helps(context, goal, _identities(context, goal)):
        return proof
    if goal.op in ("==", "!=") or (context.effort < Effort.THOROUGH and context.depth):
        return None
    if (condition := _open_zero(context, goal)) and (proof := _by_cases(context, goal, condition)):
        return proof
    return _first_that_helps(context, goal, _inequalities(context, goal))


def _open_support(context: Context, goal: Term) -> Term | None:
    """A condition on which it depends whether some binomial coefficient is 0."""
    for n, k in (part.args for part in calls(["binomial"], goal)):
        if all(context.simplified(chosen)[0].value is None for chosen in (k, n - k)):
            for condition in (ge(k, 0), le(k, n)):
                if is_undecided(context, condition):
                    return condition
    return None


def _open_zero(context: Context, goal: Term) -> Term | None:
    """The bounds on factorials and binomial coefficients begin at 1."""
    counts = (part.args[-1] for part in calls(["factorial", "binomial"], goal))
    conditions = (ge(n, 1) for n in counts if n.sort is Sort.INTEGER and context.quickly(ge(n, 0)))
    return next((condition for condition in conditions if is_undecided(context, condition)), None)


def _by_cases(context: Context, goal: Term, condition: Term) -> Proof | None:
    def at_the_edge(edge: Context, _: Term) -> Proof | None:
        zero = edge.quickly(eq(condition.args[0], 0))
        return edge.deeper().after(goal, [zero]) if zero else edge.deeper().prove(goal)

    return by_cases(context, condition, goal, at_the_edge)


def _arguments(goal: Term) -> dict[Term, Term]:
    """Each call of gamma or factorial, and where it takes the gamma function."""
    return {p: p.args[0] if p.op == "gamma" else p.args[0] + 1 for p in calls(["gamma", "factorial"], goal)}


def _is_whole(context: Context, value: Term) -> bool:
    number = context.simplified(value)[0].value
    return number is not None and number.denominator == 1


def _identities(context: Context, goal: Term) -> Iterator[Match]:
    arguments = _arguments(goal)
    for (_, x), (part, y) in permutations(arguments.items(), 2):
        if x.sort is not Sort.INTEGER and _is_whole(context, x + y) and not _is_whole(context, 2 * x):
            yield part, call("gamma", 1 - x), "gamma_reflection", (x,)
        if (
            x.free
            and _is_whole(context, y - 2 * x)
            and any(_is_whole(context, z - x - _HALF) for z in arguments.values())
        ):
            yield part, call("gamma", 2 * x), "gamma_duplication", (x,)
        if context.simplified(y - x)[0].value == 1 and not context.quickly(gt(x, 0)):
            yield part, call("gamma", x + 1), "gamma_recurrence", (x,)


def _inequalities(context: Context, goal: Term) -> Iterator[Match]:
    arguments = {part: x for part, x in _arguments(goal).items() if part.free}
    for part in calls(["binomial"], goal):
        yield part, part, "binomial_bounds", part.args
    for part, z in arguments.items():
        for x, y in combinations([other for other in arguments.values() if other is not z], 2):
            apart = context.assuming(call("!=", x, y))
            weight = apart.simplified((z - y) / (x - y), "factored")[0]
            yield part, call("gamma", weight * x + (1 - weight) * y), "gamma_log_convex", (x, y, weight)
    for (_, x), (part, y) in permutations(arguments.items(), 2):
        step = context.simplified(y - x)[0]
        if step.sort is not Sort.INTEGER and context.quickly(ge(step, 0)):
            step = step if step.value is None else term(step.value % 1)
            yield part, call("gamma", x + step), "wendel", (x, step)
    for part, x in list(arguments.items())[: int(context.effort >= Effort.THOROUGH)]:
        for start in (context.simplified(x - 1)[0], x, x + 2):
            yield part, call("gamma", start + 1), "stirling", (start,)


def _first_that_helps(context: Context, goal: Term, matches: Iterator[Match]) -> Proof | None:
    for match in matches:
        with context.search.at_most(2500 * context.effort):
            if proof := _with_theorem(context.deeper(), goal, match):
                return proof
    return None


def _with_theorem(context: Context, goal: Term, match: Match) -> Proof | None:
    part, stated, name, arguments = match
    routine = context.at(Effort.ROUTINE)
    if not (lemma := routine.apply(name, *arguments)):
        return None
    equation = _as_multiple(routine, part, stated)
    if part is not stated and not equation:
        return None
    target, back = context.rewritten(goal, [equation] if equation else [])
    inside = set(subterms(target))
    relations = sorted(
        conjuncts(lemma.formula), key=lambda known: (not inside.issuperset(known.args), known.size)
    )
    if part.op == "binomial" and context.effort < Effort.EXHAUSTIVE:
        # There are many bounds to try, and Stirling's formula is still to come.
        context = routine
    for known in relations:
        with context.search.at_most(_STEPS_FOR_A_LINK if context is routine else context.search.steps):
            if stated in known.args and (
                proof := _with_other_side(context, target, stated, known, lemma.formula)
            ):
                return back(have([lemma], proof))
    return None


def _as_multiple(context: Context, part: Term, stated: Term) -> Fact | None:
    if part is stated:
        return None
    if part.op == stated.op and (equal := context.apply("congruence", part, stated)):
        return equal
    factor = context.simplified(part / stated, "factored")[0]
    return (
        None
        if calls(_SPECIAL, factor)
        else context.fact(eq(part, stated if factor.value == 1 else factor * stated))
    )


def _with_other_side(context: Context, goal: Term, part: Term, known: Term, lemma: Term) -> Proof | None:
    """Prove the goal with the other side of a known relation for a part of it."""
    other = known.args[known.args[0] is part]
    if known.op == "==":
        return context.assuming(*(f for f in conjuncts(lemma) if f is not known)).after(goal, [Fact(known)])
    if other.op == part.op and len(calls([part.op], goal)) == 1:
        return None
    relation = "<=" if ordered(known)[0] is part else ">="
    if relation not in helpful_relations(context, goal, part):
        return None

    def justify(chain: Chain) -> None:
        chain.add(Fact(known), *(context.at(Effort.ROUTINE).fact(gt(side, 0)) for side in known.args))

    return with_estimate(context, goal, part, relation, Estimate(other, justify, known.op == "<"))


def harmonic_sums(context: Context, goal: Term) -> Proof | None:
    """A harmonic number at an integer is written as its sum."""
    equations = []
    for node in calls(["harmonic"], goal):
        if node.args[0].sort is Sort.INTEGER and (sign := context.quickly(ge(node.args[0], 0))):
            law = Instance("axiom", ("harmonic.sum", node.args))
            equation = disjuncts(law.formula)[-1]
            whole = context.quickly(eq(call("floor", *node.args), *node.args))
            if whole and (proof := combine(context, equation, [sign, whole], (), law)):
                equations.append(Fact(equation, proof))
    return context.deeper().after(goal, equations)
