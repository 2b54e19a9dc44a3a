"""Congruence closure: a declared function has equal values at arguments that the facts make equal."""

from collections.abc import Iterable, Iterator

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES, Sort
from symbolic_dkl.core.syntax.terms import NAMED, Term
from symbolic_dkl.prover.engine.arithmetic import Instance, combine
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.proofs import Fact

# Z3 sees by itself that these keep equality.
_LINEAR = ("add", "neg")


def by_equal_arguments(context: Context, goal: Term) -> Proof | None:
    facts = [fact for fact in context.facts if fact.bound is None and fact.op not in ("Surely", "Converges")]
    equations = [fact for fact in facts if fact.op == "=="]
    pairs = list(_congruent(equations, _uses((goal, *facts)))) if equations else []
    if not any(one.op in NAMED for one, _ in pairs):
        return None
    instances = (Instance("congruence", pair) for pair in pairs if pair[0].op not in _LINEAR)
    return combine(context, goal, [*map(Fact, facts)], (), *instances)


def _uses(formulas: Iterable[Term]) -> list[Term]:
    """The terms with arguments that stand under no binder and no mean, parts before the whole."""
    found: dict[Term, None] = {}

    def walk(node: Term) -> None:
        if node.args and node not in found and node.bound is None and node.op not in OVER_OUTCOMES:
            for arg in node.args:
                walk(arg)
            found[node] = None

    for formula in formulas:
        walk(formula)
    return [
        node
        for node in found
        if node.value is None and node.sort is not Sort.FORMULA and node.op != "Piecewise"
    ]


def _congruent(equations: list[Term], uses: list[Term]) -> Iterator[tuple[Term, Term]]:
    """Each pair of uses that joins two classes of equal terms."""
    parents: dict[Term, Term] = {}

    def root(node: Term) -> Term:
        while node in parents:
            node = parents[node]
        return node

    def joins(one: Term, other: Term) -> bool:
        if is_new := (root(one) is not root(other)):
            parents[root(one)] = root(other)
        return is_new

    for equation in equations:
        joins(*equation.args)
    has_changed = True
    while has_changed:
        has_changed = False
        first: dict[tuple[object, ...], Term] = {}
        for use in uses:
            other = first.setdefault((use.op, use.name, *map(root, use.args)), use)
            if joins(other, use):
                has_changed = True
                yield other, use
