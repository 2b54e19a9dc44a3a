"""That an expectation exists, from those that are known to."""

from collections.abc import Iterator
from itertools import combinations

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.meaning import converges
from symbolic_dkl.core.semantics.theorem import Argument, state
from symbolic_dkl.core.syntax.logic import disjuncts, ne
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ONE, Term, add, call, subterms
from symbolic_dkl.core.theorems.expectations import size, square, times
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, by, have, proof_of
from symbolic_dkl.prover.general.chance.measurability import established
from symbolic_dkl.prover.general.majorants import majorant
from symbolic_dkl.prover.procedures.expectations.monomials import factors_of, parts_of, product
from symbolic_dkl.prover.procedures.expectations.outcomes import (
    MOMENTS,
    guessed,
    instances_about,
    leaves,
    moments,
    pointwise,
    sure_facts,
)

MAX_NESTING, MAX_FACTORS = 6, 5
# How far a term may exceed those that dominate it.
SLACK = 16
Use = tuple[Argument, ...]


def applied(context: Context, name: str, *args: Argument, steps: int | None = None) -> Fact | None:
    """`Context.apply`, with each premise sent straight to its method. `steps` limits a pointwise one."""
    statement, proofs = state(name, args), []
    for premise in statement.premises:
        if (proof := _premise(context, premise, steps)) is None:
            return None
        proofs.append(proof)
    return by(name, *args, premises=proofs)


def _premise(context: Context, premise: Term, steps: int | None) -> Proof | None:
    if context.knows(premise):
        return ASSUMPTION
    match premise.op:
        case "Converges":
            return exists(context, premise.args[0])
        case "Surely":
            return guessed(context, premise.args[0], steps) if steps else pointwise(context, premise.args[0])
        case "Independent":
            return proof_of(established(context, premise))
        case "or":
            found = ((case, _premise(context, case, steps)) for case in disjuncts(premise))
            return next((Proof("otherwise", (case,), (proof,)) for case, proof in found if proof), None)
    return context.deeper().prove(premise)


def exists(context: Context, moment: Term) -> Proof | None:
    """A proof that an expectation or a variance exists."""
    goal = converges(moment)
    if proof := ASSUMPTION if context.knows(goal) else context.known.proof_of(goal):
        return proof
    instances = instances_about(context, moment, ("Converges",))
    there = context.having(instances)
    proof = ASSUMPTION if there.knows(goal) else _search(there, moment)
    if proof:
        context.known.proofs[goal] = proof = have(instances, proof)
    return proof


def _search(context: Context, moment: Term) -> Proof | None:
    waiting: list[Term] = context.search.memory.setdefault("awaiting existence", [])
    if moment in waiting or len(waiting) > MAX_NESTING:
        return None
    # A failure may be due to those that are waiting, and so stands only while the first of them does.
    key = ("may not exist", context.known, context.effort, *waiting[:1], moment)
    if key in context.search.memory:
        return None
    waiting.append(moment)
    try:
        for name, *args in _reasons(context, moment):
            context.spend(3)
            steps = 300 * context.effort if name == "dominated_expectation" else None
            if fact := applied(context, str(name), *args, steps=steps):
                return fact.proof
    finally:
        waiting.pop()
    context.search.memory[key] = True
    return None


def _reasons(context: Context, moment: Term) -> Iterator[Use]:
    """Uses of theorems that conclude existence, the likelier first."""
    body = moment.args[0]
    if moment.op == "Variance":
        yield "variance_by_moments", body
        return
    known = [f.args[0] for f in context.facts if f.op == "Converges" and f.args[0].op in MOMENTS]
    spread = [other.args[0] for other in known if other.op == "Variance"]
    yield from (("variance_by_moments", other) for other in spread if body in (other, other**2))
    parts = parts_of(context, body) if body.varies else ((ONE, body),)
    is_monomial = body.varies and parts == ((ONE, body),)
    if not is_monomial:
        yield "linearity_of_expectation", body, parts
    bodies = [square(other.args[0]) if other.op == "Variance" else other.args[0] for other in known]
    bodies += [base for other in bodies for base in _root_of(other)]
    if body.op in ("Abs", "norm") and body.args[0] in bodies:
        yield "absolute_expectation", body.args[0]
    if is_monomial:
        if (majorant := _majorant(context, body)) is not None:
            yield "dominated_expectation", body, majorant
        yield from _solved_from(context, body, [other for other in bodies if other is not body])
    for other in bodies:
        if body in _root_of(other) and body is not other:
            yield "dominated_expectation", body, 1 + size(other)
    yield from _by_shape(context, body, is_monomial)
    names = _linked_names(context, body)
    related = [other for other in bodies[: len(known)] if names & _names(other) and other is not body]
    yield "dominated_expectation", body, SLACK * add(ONE, *map(size, dict.fromkeys(related)))


def _root_of(body: Term) -> list[Term]:
    """Terms that are at most 1 more than this one in size."""
    is_power = body.op == "pow" and body.args[1].value is not None and body.args[1].value > 1
    return [body.args[0], *_root_of(body.args[0])] if is_power or body.op in ("Abs", "norm") else []


def _solved_from(context: Context, monomial: Term, bodies: list[Term]) -> Iterator[Use]:
    """An integrable term in which the monomial occurs leaves it integrable, if the rest is."""
    for other in bodies:
        parts = parts_of(context, other)
        for c in (c for c, m in parts if m is monomial and context.quickly(ne(c, 0))):
            rest = ((-d / c, m) for d, m in parts if m is not monomial)
            yield "linearity_of_expectation", monomial, ((ONE if c is ONE else 1 / c, other), *rest)


def _by_shape(context: Context, body: Term, is_monomial: bool) -> Iterator[Use]:
    if body.op in ("Abs", "norm"):
        yield "absolute_expectation", body.args[0]
    if body.op == "Sum":
        yield "expectation_of_sum", body
    if body.op in ("Max", "Min", "Piecewise"):
        values = (arg for arg in body.args if arg.sort is not Sort.FORMULA)
        yield "dominated_expectation", body, add(*map(size, values))
    yield from squared_sum(context, body)
    if is_monomial and (halves := independent_halves(context, body)):
        if times(*halves) is body:
            yield "independent_product", *halves
        else:
            yield "linearity_of_expectation", body, ((ONE, times(*halves)),)
    if body.op == "inner" or (body.op == "mul" and len(body.args) == 2):
        if body.op == "mul" and established(context, call("Independent", *body.args)):
            yield "independent_product", *body.args
        if all(arg.varies for arg in body.args):
            yield "cauchy_schwarz_in_expectation", *body.args
        else:
            constant, random = sorted(body.args, key=lambda arg: arg.varies)
            yield "linearity_of_expectation", body, ((constant, random),)
    factors = factors_of(body)
    for i, factor in enumerate(factors if factors[1:] else ()):
        if (bound := _majorant(context, factor)) is not None:
            yield "dominated_expectation", body, bound * size(product(factors[:i] + factors[i + 1 :]))
            break


def independent_halves(context: Context, monomial: Term) -> tuple[Term, Term] | None:
    """Two independent terms whose product, or inner product, is the monomial."""
    factors = factors_of(monomial) if monomial.op != "mul" or len(monomial.args) > 2 else monomial.args
    distinct = list(dict.fromkeys(factors))[:MAX_FACTORS]
    groups = (group for count in range(1, len(distinct) // 2 + 1) for group in combinations(distinct, count))
    halves = [
        (
            product(tuple(f for f in factors if f in group)),
            product(tuple(f for f in factors if f not in group)),
        )
        for group in groups
    ]
    if monomial.op == "inner":
        halves.append((monomial.args[0], monomial.args[1]))
    return next((pair for pair in halves if established(context, call("Independent", *pair))), None)


def squared_sum(context: Context, body: Term) -> Iterator[Use]:
    """The laws for the square of a sum, or its squared norm, of which the facts give some hope."""
    base = body.args[0] if body.op == "pow" else body
    total = base.args[0] if base.op == "norm" else base
    if total.op != "Sum" or square(total) is not body:
        return
    nodes = [node for fact in context.facts if not fact.varies for node in subterms(fact)]
    equations = [node.args for node in nodes if node.op == "==" and moments(node)]
    products = [m for sides in equations for s in sides for m in moments(s) if leaves(m.args[0])[1:]]
    if products or any(node.op == "Independent" for node in nodes):
        has_zero_mean = any(side.value == 0 for sides in equations for side in sides)
        if has_zero_mean or any(node.op == "Probability" for node in nodes):
            yield "orthogonal_terms", total
        yield "uncorrelated_terms", total


def _names(node: Term) -> set[str]:
    return {leaf.name for leaf in leaves(node)}


def _linked_names(context: Context, body: Term) -> set[str]:
    names = _names(body)
    return names.union(*(_names(fact) for fact in sure_facts(context, body) if names & _names(fact)))


def _majorant(context: Context, node: Term) -> Term | None:
    return majorant(node, sure_facts(context, node))
