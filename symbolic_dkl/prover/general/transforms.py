"""Apply one increasing function to both sides: a logarithm, an exponential or a square."""

from collections.abc import Callable

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import MIRRORED, ge, gt, negation
from symbolic_dkl.core.syntax.sorts import RELATIONS
from symbolic_dkl.core.syntax.terms import ONE, Term, call, mul
from symbolic_dkl.prover.engine.arithmetic import Instance, atoms, combine
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import Fact, cases
from symbolic_dkl.prover.engine.shapes import grouped, outer_subterms


def _two_sides(
    context: Context, simple: Term, is_key: Callable[[Term], bool]
) -> tuple[Term, Term, str] | None:
    """The relation as `keyed op other`, where the first side is mostly positive."""
    groups = sorted(grouped(simple.args[0], is_key).items(), key=lambda group: group[0] is ONE)
    if len(groups) != 2:
        return None
    first, second = (mul(coefficient, key) for key, coefficient in groups)
    if context.samples.signs(first) <= {-1, 0} and context.samples.signs(second) != {-1}:
        return -first, second, MIRRORED[simple.op]
    return first, -second, simple.op


def _through(context: Context, simple: Term, left: Term, right: Term, op: str, function: str) -> Proof | None:
    """The relation between function(left) and function(right), splitting off where it has no meaning."""
    positive = gt if function == "log" else ge
    conditions = []
    for side in (left, right):
        condition = positive(side, 0)
        if fact := context.at(Effort.ROUTINE).fact(condition):
            conditions.append(fact)
        elif context.effort > Effort.ROUTINE and not context.knows(negation(condition)):
            trivial = context.at(Effort.ROUTINE).assuming(negation(condition)).deeper().prove(simple)
            proof = trivial and _through(context.assuming(condition), simple, left, right, op, function)
            return trivial and proof and cases(condition, proof, trivial)
        else:
            return None
    images = [call("log", side) if function == "log" else side**2 for side in (left, right)]
    inner = context.having(conditions)
    transformed, back = inner.rearranged(call(op, *images), "cleared")
    if transformed is simple or (proof := inner.deeper().prove(transformed)) is None:
        return None
    facts = [*conditions, Fact(call(op, *images), back(proof))]
    lemmas = [Instance("monotone_function", tuple(images))] if function == "log" else []
    direct = combine(context, call(op, left, right), facts, (left, right), *lemmas)
    return direct and _restated(context, simple, Fact(call(op, left, right), direct))


def _restated(context: Context, goal: Term, fact: Fact) -> Proof | None:
    return combine(context, goal, [fact]) or context.at(Effort.ROUTINE).deeper().using([fact], goal)


def logarithms(context: Context, goal: Term) -> Proof | None:
    """When the goal compares two products with exponentials in them."""
    simple, back = context.rearranged(goal, "cleared")
    if simple.op not in RELATIONS:
        return None
    product = simple.args[0]
    if product.op == "mul" or not any(atom.op == "exp" and atom.free for atom in atoms(product)):
        return None
    sides = _two_sides(context, simple, lambda factor: factor.op == "exp" and bool(factor.free))
    proof = sides and _through(context, simple, *sides, "log")
    return back(proof) if proof else None


def monomials(context: Context, goal: Term) -> Proof | None:
    """Between two plain products, logarithms are the whole story."""
    simple = context.rearranged(goal, "cleared")[0]
    is_binomial = simple.op in RELATIONS and simple.args[0].op == "add" and len(simple.args[0].args) == 2
    has_root = any(node.op == "sqrt" and atoms(node) for node in outer_subterms(simple))
    return logarithms(context, goal) if is_binomial and not has_root else None


def squares(context: Context, goal: Term) -> Proof | None:
    """Isolate the largest square root and square."""
    if any(side.op == "sqrt" for side in goal.args) and all(context.plausible(ge(s, 0)) for s in goal.args):
        return _through(context, goal, goal.args[0], goal.args[1], goal.op, "square")
    simple, back = context.rearranged(goal, "cleared")
    roots = [node for node in outer_subterms(simple) if node.op == "sqrt" and node.free]
    if not roots or simple.args[0].op != "add":
        return None
    largest = max(roots, key=lambda root: root.size)
    sides = _two_sides(context, simple, lambda factor: factor is largest)
    proof = sides and _through(context, simple, *sides, "square")
    return back(proof) if proof else None


def exponentials(context: Context, goal: Term) -> Proof | None:
    """A combination of logarithms with rational weights is the logarithm of a product."""
    simple, back = context.rearranged(goal, "factored")
    if simple.op not in RELATIONS or simple.args[0].op != "add":
        return None
    groups = grouped(simple.args[0], lambda factor: factor.op == "log")
    weights = [weight.value for weight in groups.values()]
    if any(key.op != "log" and key is not ONE for key in groups) or not any(key.free for key in groups):
        return None
    if any(weight is None for weight in weights) or max(filter(None, weights), key=abs) ** 2 > 10**4:
        return None
    power, one = call("exp", simple.args[0]), call("exp", 0)
    fact = context.deeper().fact(call(simple.op, power, one))
    proof = fact and combine(
        context, simple, [fact], [simple.args[0]], Instance("monotone_function", (power, one))
    )
    return back(proof) if proof else None
