"""The gradient of a function that a draft defines as a weighted sum of others."""

from collections.abc import Iterator
from dataclasses import replace

from symbolic_dkl.core.syntax.notation import about
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term, add, fresh, mul, renamed, substitute, subterms
from symbolic_dkl.drafts.jobs import Origin
from symbolic_dkl.drafts.steps.facts import Rule
from symbolic_dkl.drafts.steps.features import names


class _NotLinear(Exception):
    pass


def for_gradients(rules: list[Rule], goal: Term) -> Iterator[Rule]:
    """The rules. A definition whose function the step only differentiates gives way to its derivative."""
    gradients = {node.args[0] for node in subterms(goal) if node.op == "grad"}
    called = {node.name for node in subterms(goal) if node.op == "apply" and node not in gradients}
    for rule in rules:
        is_wanted = rule.formula.op == "==" and any(rule.formula.args[0].name == f.name for f in gradients)
        if is_wanted and (derived := _differentiated(rule, rules)):
            yield derived
            yield from [rule] * (rule.formula.args[0].name in called)
        else:
            yield rule


def _differentiated(rule: Rule, rules: list[Rule]) -> Rule | None:
    """Only of a function of one point, with coefficients that no definition ties to that point."""
    points = [one for one in rule.formula.args[0].args if one.sort is not Sort.INTEGER]
    if len(points) != 1 or points[0] not in rule.general or points[0].sort is not Sort.VECTOR:
        return None
    equations = (one.formula.args for one in rules if one is not rule and one.formula.op == "==")
    is_tied = any(name in rule.formula.free and points[0].name in names(value) for name, value in equations)
    if is_tied or rule.candidate.origin is Origin.COMMENT:
        return None
    try:
        sides = [_gradient(side, points[0]) for side in rule.formula.args]
    except _NotLinear:
        return None
    return replace(rule, formula=rule.formula.with_args(sides))


def _gradient(value: Term, x: Term) -> Term:
    moving = [arg for arg in value.args if x in arg.free]
    fixed = [arg for arg in value.args if x not in arg.free]
    match value.op, moving:
        case "apply", [point] if point is x:
            v = fresh(renamed(x, "v"), value)
            return about("grad", v, substitute(value, {x: v}), x)
        case "add", [_, *_]:
            return add(*(_gradient(term, x) for term in moving))
        case "mul", [factor]:
            return mul(*fixed, _gradient(factor, x))
        case "neg" | "div" | "Sum" | "sum_over", [first] if first is value.args[0]:
            return value.with_args((_gradient(first, x), *fixed))
        case "inner", [side] if side is x:
            return fixed[0]
        case "pow", [base] if base.op == "norm" and value.args[1].value == 2 and _is_a_shift(base.args, x):
            return 2 * base.args[0]
    raise _NotLinear


def _is_a_shift(args: tuple[Term, ...], x: Term) -> bool:
    """Whether they are just `x` or `x - c`."""
    terms = args[0].args if args[0].op == "add" else args[:1]
    return len(args) == 1 and [term for term in terms if x in term.free] == [x]
