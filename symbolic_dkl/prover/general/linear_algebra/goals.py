"""Which goals are taken, and how each becomes an equation or a relation between numbers."""

from collections.abc import Iterator
from dataclasses import replace

from symbolic_dkl.core.algebra.regrouping import PLAIN
from symbolic_dkl.core.algebra.ring import rational
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import eq, for_all
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import NAMED, TRUE, Term, call, renamed
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.attempts import run
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.laws import at_values, words
from symbolic_dkl.prover.engine.proofs import Fact, by, have, proof_of
from symbolic_dkl.prover.engine.regrouping import recalled
from symbolic_dkl.prover.engine.relevance import near, subjects
from symbolic_dkl.prover.engine.shapes import compares_numbers, pointwise_parts, processes
from symbolic_dkl.prover.engine.subgoals import applied, shown
from symbolic_dkl.prover.engine.universals import new_instances, with_instances
from symbolic_dkl.prover.general.linear_algebra import spectra
from symbolic_dkl.prover.general.linear_algebra.knowledge import all_rules, definitions, free_parts, vanishing
from symbolic_dkl.prover.general.linear_algebra.pool import Pool, unknowns
from symbolic_dkl.prover.general.linear_algebra.rules import Rules, assumed
from symbolic_dkl.prover.general.linear_algebra.selection import Selection
from symbolic_dkl.prover.general.linear_algebra.spellings import joined

_PROPERTIES = frozenset(
    {"convex", "Concave", "StronglyConvex", "Smooth", "Lipschitz", "Differentiable", "Norm"}
)
_WORDS = _PROPERTIES - {"convex"} | {"MATRIX", "p_norm", "max_norm", "dual_norm", "grad", "entry", "Ones"}
_DEFINITIONS = {"Symmetric": "matrices.symmetric", "PSD": "matrices.semidefinite", "PD": "matrices.definite"}
_STEPS_FOR_A_CONDITION, _MAX_DEPTH = 600, 8


def linear_algebra(context: Context, goal: Term) -> Proof | None:
    """The way in, from the table of drivers."""
    about = (goal, *(fact for fact in context.facts if not subjects(fact).isdisjoint(subjects(goal))))
    if all(_WORDS.isdisjoint(words(formula)) for formula in about) or context.depth > _MAX_DEPTH:
        return None
    instances = new_instances(context, goal)
    facts = context.assuming(*(fact.formula for fact in instances)).facts
    few = context.only(_relevant(facts, goal, max(context.effort, 1)))
    proof = _remembered(few, goal)
    return proof and have(instances, proof)


def _relevant(facts: tuple[Term, ...], goal: Term, steps: int) -> list[Term]:
    """What a definition brings in is as near as the name that it defines."""
    defining = [fact for fact in facts if fact.op == "==" and fact.args[0].shape and fact.args[0].op in NAMED]
    about = [goal]
    for _ in range(3):
        names = frozenset().union(*map(subjects, about))
        about += [fact for fact in defining if fact not in about and subjects(fact.args[0]) <= names]
    return near(facts, call("and", TRUE, *about), steps)


def _remembered(context: Context, goal: Term) -> Proof | None:
    """A proof serves wherever its facts are known. No goal leans on itself."""
    memory, key = context.search.memory, PLAIN.form(goal)
    for known, proof in memory.setdefault(("linear algebra", goal), []):
        if known.canonical <= context.known.canonical:
            return proof  # type: ignore[no-any-return]
    if (running := ("running", key)) in memory or (
        tried := ("failed", key, context.known, context.effort)
    ) in memory:
        return None
    memory[running] = True
    try:
        proof = _by_kind(context, goal)
    finally:
        del memory[running]
    memory[tried] = True
    memory["linear algebra", goal] += [(context.known, proof)] if proof else []
    return proof


def condition(context: Context, goal: Term) -> Proof | None:
    """For the premises of rows and rules."""
    if proof := recalled(context, goal):
        return proof
    quick = context.at(Effort.QUICK)
    if compares_numbers(goal):
        simple, back = quick.rearranged(goal, "cleared") if goal.op == "==" else (goal, None)
        if simple is TRUE and back:
            return back(assumed())
        if _WORDS.isdisjoint(words(goal)):
            return with_instances(quick, goal, Context.prove)
    with context.search.at_most(_STEPS_FOR_A_CONDITION):
        return run(linear_algebra, quick, goal)
    return None


def _again(context: Context, goal: Term) -> Proof | None:
    """For what a goal comes down to."""
    return (
        context.subgoal(goal)
        if context.effort and processes(goal)
        else recalled(context, goal) or linear_algebra(context, goal)
    )


def _by_kind(context: Context, goal: Term) -> Proof | None:
    if goal.op in _DEFINITIONS:
        return _of_a_matrix(context, goal)
    if goal.op == "Converges" and goal.args[0].op == "grad":
        names = ("gradients.exists", "gradients.exists.smooth")
        return _by_hypothesis(context, goal.args[0], names)
    if goal.op == "==" and goal.args[0].shape:
        return _equation(context, goal)
    if not compares_numbers(goal):
        return None
    if goal.op == "!=" and goal.args[0].op == "Determinant" and (proof := _invertible(context, goal)):
        return proof
    return _in_a_basis(definitions(context, goal, condition), goal)


def function_of(binder: Term) -> tuple[Term, Term]:
    assert binder.bound is not None
    return binder.bound, binder.args[0]


def _by_hypothesis(context: Context, gradient: Term, names: tuple[str, str]) -> Proof | None:
    for fact in context.facts:
        if fact.op in ("Differentiable", "Smooth") and subjects(fact.args[0]) & subjects(gradient):
            values: dict[str, Term | tuple[Term, ...]] = {
                "f": function_of(gradient),
                "x": gradient.args[1],
                **dict(zip("L", fact.args[1:], strict=False)),
            }
            if found := at_values(context, names[fact.op == "Smooth"], recalled, **values):
                return found.proof
    return None


def _of_a_matrix(context: Context, goal: Term) -> Proof | None:
    (matrix,) = goal.args
    if goal.op == "PSD" and context.knows(call("PD", matrix)):
        return proof_of(at_values(context, "matrices.definite_is_semidefinite", A=matrix))
    return proof_of(at_values(context, _DEFINITIONS[goal.op], _again, A=matrix))


def _invertible(context: Context, goal: Term) -> Proof | None:
    (matrix,) = goal.args[0].args
    sign = at_values(context, "determinants.positive", _again, A=matrix) if goal.args[1].value == 0 else None
    return combine(context, goal, [sign], goal.args) if sign else None


def _equation(context: Context, goal: Term) -> Proof | None:
    named = definitions(context, goal, condition)
    if not named.coefficients(goal.args[0] - goal.args[1]):
        return named.restated(Fact(TRUE), goal)
    rules = all_rules(named, goal)
    if proof := _by_rules(rules, goal, 2 if context.effort else 1):
        return proof
    left, right = goal.args
    sides = eq(*map(named.laws.form, goal.args))
    if (
        context.effort
        and sides is not goal
        and processes(sides)
        and (proof := context.briefly(1000, Context.subgoal, sides))
    ):
        return named.restated(Fact(sides, proof), goal)
    if left.sort is Sort.MATRIX:
        has_process = any(
            part.op in ("Sum", "sum_over", "Expectation") for part in free_parts(rules.laws.form(goal))
        )
        is_worth_it = has_process or context.effort > Effort.ROUTINE
        return (
            proof_of(at_values(context, "matrices.equal_forms", _again, X=left, W=right))
            if is_worth_it
            else None
        )
    if processes(rules.laws.form(goal)):
        return proof_of(applied(context, "equal_inner_products", left, right, then=_again))
    if context.effort and (proof := _again(context, distance := eq(call("norm", left - right), 0))):
        equation, later = vanishing(Fact(distance, proof))
        return replace(rules, conditions={}).restated(Fact(equation, later()), goal)
    return None


def _by_rules(rules: Rules, goal: Term, depth: int) -> Proof | None:
    """Where an inverse stands first or last in a term, both sides are multiplied by its matrix."""
    if proof := rules.combination(goal):
        return proof
    left, right = goal.args
    found = [word for word in rules.coefficients(left - right) if word] if depth else []
    ends = [(word[0], "" if left.shape[1:] else ".vectors") for word in found]
    ends += [(word[-1], ".right") for word in found if left.shape[1:]]
    inverses = {
        rules.laws.form(part): part for part in free_parts(goal, *rules.context.facts) if part.op == "Inverse"
    }
    options = dict.fromkeys(
        (inverses[x.term], side) for x, side in ends if x.term in inverses and not x.transposed
    )
    for inverse, side in sorted(options, key=lambda option: -option[0].size)[:3]:

        def premise(context: Context, wanted: Term) -> Proof | None:
            return (
                _by_rules(rules, wanted, depth - 1)
                if wanted.op == "==" and wanted.args[0].shape
                else condition(context, wanted)
            )

        if fact := at_values(
            rules.context, "matrices.cancellation" + side, premise, A=inverse.args[0], Y=left, C=right
        ):
            return fact.proof
    if (
        processes(form := rules.laws.form(goal))
        and not rules.laws.products.opens_sums
        and "Inverse" not in words(form)
    ):
        proof = _again(rules.context.only(f for f in rules.context.facts if "Inverse" not in words(f)), form)
        return proof and rules.restated(Fact(form, proof), goal)
    return None


def _differences(rules: Rules, goal: Term) -> Iterator[Term]:
    """The vectors that are measured, and the differences between the points of a function."""
    nodes = [node for f in (goal, *rules.context.facts) if compares_numbers(f) for node in pointwise_parts(f)]
    for node in nodes:
        if node.op in ("inner", "norm", "matmul"):
            yield from (arg for arg in node.args if arg.sort is Sort.VECTOR)
    points = dict.fromkeys(
        n.args[-1] for n in nodes if n.op in ("grad", "apply") and n.args[-1].sort is Sort.VECTOR
    )
    yield from (a - b for a in points for b in points if a.kind == b.kind)


def _in_a_basis(rules: Rules, goal: Term) -> Proof | None:
    """With a name for `w - z`, where w is not measured alone: Z3 then has fewer inner products to weigh."""
    context = rules.context
    found = [rules.coefficients(vector) for vector in dict.fromkeys(_differences(rules, goal))]
    alone = {word for coefficients in found if len(coefficients) == 1 for word in coefficients}
    for coefficients in sorted(found, key=len):
        is_plain = all(
            not w[1:] and w[0].term.op in ("var", "index") and rational(c) for w, c in coefficients.items()
        )
        pivots = [
            word for word in coefficients if word not in alone and not word[0].term.name.startswith("delta")
        ]
        if len(coefficients) == 2 and is_plain and pivots and context.effort:
            vector = rules.laws.form(joined(coefficients, ""))
            name = context.fresh(renamed(vector, "delta"), goal)
            equation = eq(vector, name)
            inside = replace(rules, context=context.assuming(equation))
            changed = inside.solved(equation, assumed, pivots[0], inside.coefficients(vector - name))
            if changed and (proof := _in_a_basis(changed, goal)):
                general = for_all(name, equation, goal)
                universal = Fact(general, Proof("fix", (name,), (Proof("otherwise", (goal,), (proof,)),)))
                facts = [by("instance", general, vector), by("reflexivity", vector)]
                finish = combine(context, goal, facts, goal.args)
                return finish and have([universal], finish)
            return None
    return _numerical(all_rules(rules, goal), goal)


def _by_lemmas(rules: Rules, goal: Term) -> Proof | None:
    context = rules.context
    if (form := rules.laws.form(goal)) is TRUE:
        return rules.restated(Fact(TRUE), goal)
    pool = Pool(rules, goal)
    selection = Selection(pool)
    proof = None
    for remaining in reversed(range(2 + 2 * context.effort)):
        has_grown = pool.grow()
        proof = selection.proof()
        is_last = selection.is_stuck or not has_grown or not remaining
        if not proof and context.effort and (is_last or pool.round == 1):
            with context.search.at_most(context.search.steps // (2 if is_last else 3)):
                proof = selection.with_functions()
        if proof or is_last:
            break
    return proof and rules.restated(Fact(form, proof), goal)


def _numerical(rules: Rules, goal: Term) -> Proof | None:
    context, form = rules.context, rules.laws.form(goal)
    nodes = spectra.extremes(rules, form) if compares_numbers(form) else []
    with context.search.at_most(context.search.steps // (2 if nodes else 1)):
        if proof := _by_lemmas(rules, goal):
            return proof
    if nodes:

        def at_eigenvectors(inside: Context, _: Term) -> Proof | None:
            there = replace(rules, context=inside)
            return _by_lemmas(there, goal) or _by_drivers(there, goal)

        return spectra.with_eigenvectors(rules, context, goal, nodes, at_eigenvectors)
    return _by_drivers(rules, goal)


def _by_drivers(rules: Rules, goal: Term) -> Proof | None:
    """Sums and expectations are for the other drivers, once rules and eigenvectors have done their part."""
    context, form = rules.context, rules.laws.form(goal)
    taken = [
        f
        for f in context.facts
        if f.op == "==" and f.args[0].op in ("lambda_min", "lambda_max", "operator_norm")
    ]
    equations = [
        Fact(new, rules.restated(Fact(fact), new))
        for fact in taken
        if processes(fact) and (new := eq(*map(rules.laws.form, fact.args))).args[0] in unknowns(form)
    ]
    simpler, back = context.rewritten(form, equations)
    if not context.effort or not processes(simpler):
        return None
    if PLAIN.form(simpler) is PLAIN.form(goal) and not any(node.shape for node in processes(goal)):
        return None
    fact = shown(context.deeper(), simpler)
    return rules.restated(Fact(form, back(fact.proof)), goal) if fact else None
