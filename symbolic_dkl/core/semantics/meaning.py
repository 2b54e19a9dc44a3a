"""What a claim says, as one formula of ordinary two-valued logic.

Inside the core every term has some real value, even `1/0`, and no rule may depend on which. `defined`
gives the exact condition under which a term has its honest value, and a claim is that condition together
with the relation. Four formulas exist only for this purpose:

    Converges(b)         the integral (gauge, so improper ones count), infinite sum, infinite product,
                         derivative, supremum or expectation b exists and is finite; at each infinite end
                         separately
    Tends(limit, v)      the limit's body tends to v, which may be `oo` or `-oo`; of any other process it says
                         that it diverges to v
    Eventually(p, x, a)  p holds on a punctured neighbourhood of a, on the limit's side
    Surely(p)            p holds at every outcome

A formula is read at one outcome. Hypotheses that hold almost surely hold at every outcome once a null set is
left out, which changes no expectation. Only `almost_surely` leads from a probability of 1 to `Surely`.

A sigma-algebra parts the outcomes into cells, on each of which all that it knows is constant. A conditional
mean at an outcome is the mean over that outcome's cell, under a regular conditional distribution, and
`Converges` says that it exists there.

A sum or product runs over the integers between its ends.
"""

from collections.abc import Mapping
from functools import lru_cache

from symbolic_dkl.core.semantics.infinite import as_limit as as_limit
from symbolic_dkl.core.semantics.infinite import (
    compares_with_infinity,
    may_be_infinite,
    must_converge,
    with_open_tests,
)
from symbolic_dkl.core.syntax.functions import FUNCTIONS
from symbolic_dkl.core.syntax.logic import (
    SIGNS,
    all_of,
    any_of,
    between,
    conjunction,
    conjuncts,
    eq,
    for_all,
    ge,
    gt,
    implies,
    in_range,
    is_chain,
    is_integer,
    ne,
    negation,
    precedes,
    surely,
)
from symbolic_dkl.core.syntax.operators import OPERATORS, has_form, word_of
from symbolic_dkl.core.syntax.parser import template
from symbolic_dkl.core.syntax.row import Form
from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES, RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import (
    FALSE,
    ONE,
    OO,
    TRUE,
    Term,
    bind,
    body_at,
    call,
    fresh,
    infinity,
    make,
    renamed,
    size,
    substitute,
    var,
)

_ARGUMENTS = (var("u"), var("v"), var("w"))


def instance(source: str, *args: Term) -> Term:
    """A table formula at the given arguments."""
    pairs = list(zip(_ARGUMENTS, args, strict=False))
    values = {x if arg.is_number else renamed(arg, x.name): arg for x, arg in pairs}
    return substitute(template(source, *(x for x in values if not x.is_number)), values)


def specialised(root: Term, values: Mapping[Term, Term]) -> Term:
    """A claim's term at these values, defined exactly where the term is defined at them."""

    def unchained(node: Term) -> Term:
        if node.free.isdisjoint(values):
            return node
        args = [*map(unchained, node.args)]
        # `x > 0 and y > log(x)` would become a chain at y = 0, and a chain needs all of its terms.
        if node.op == "and" and not is_chain(node) and is_chain(substitute(node, values)):
            args.append(TRUE)
        return node.with_args(args)

    return substitute(unchained(root), values)


def settled(formula: Term) -> Term:
    """The formula without comparisons that rational arithmetic or sorts decide."""
    if formula.op in ("and", "or"):
        return (all_of if formula.op == "and" else any_of)(*map(settled, formula.args))
    if formula.op in RELATIONS:
        left, right = formula.args
        if left.op == "floor" and left.args[0] is right and (right.sort is Sort.INTEGER or right.value):
            return TRUE if (0 if right.sort is Sort.INTEGER else -1) in SIGNS[formula.op] else FALSE
        if left.value is not None and right.value is not None:
            sign = (left.value > right.value) - (left.value < right.value)
            return TRUE if sign in SIGNS[formula.op] else FALSE
    return formula


def tends(limit: Term, value: Term) -> Term:
    return call("Tends", limit, value)


def converges(binder: Term) -> Term:
    # A limit that does not exist has some value too, but does not tend to it.
    return tends(binder, binder) if binder.op == "Limit" else call("Converges", binder)


def eventually(limit: Term, formula: Term) -> Term:
    """That a formula in the limit's variable holds wherever the limit looks."""
    return TRUE if formula is TRUE else make("Eventually", (formula, limit.args[1]), limit.name, limit.bound)


def throughout(binder: Term, formula: Term) -> Term:
    """That a formula in the binder's variable holds on the binder's whole range."""
    assert binder.bound is not None
    # The ends lie outside the binder, and may use its variable's name for something else.
    point = fresh(binder.bound, binder, *(v for v in formula.free if v is not binder.bound))
    return for_all(point, settled(in_range(binder, point)), substitute(formula, {binder.bound: point}))


def power_domain(base: Term, exponent: Term) -> Term:
    if exponent.value is not None and exponent.value.denominator == 1:
        return TRUE if exponent.value >= 0 else settled(ne(base, 0))
    if exponent.value is not None:
        return settled(ge(base, 0) if exponent.value > 0 else gt(base, 0))
    integer_power = all_of(is_integer(exponent), any_of(ne(base, 0), ge(exponent, 0)))
    return settled(any_of(gt(base, 0), all_of(eq(base, 0), gt(exponent, 0)), integer_power))


def own_domain(node: Term) -> Term:
    """What a node that binds nothing needs, beyond defined arguments."""
    match node.op:
        case "div":
            return settled(ne(node.args[1], 0))
        case "pow":
            return power_domain(*node.args)
        case "index" | "FiniteSet" | "Integers":
            return settled(all_of(*map(is_integer, node.args)))
        case "entry":
            places = list(zip(node.args[1:], node.args[0].shape, strict=True))
            inside = (between(ONE, k, size(label), strictly=False) for k, label in places)
            return settled(all_of(*map(is_integer, node.args[1:]), *inside))
        case op if op in FUNCTIONS or (op in OPERATORS and OPERATORS[op].domain != "True"):
            if any(map(infinity, node.args)):
                return FALSE
            return settled(instance(OPERATORS[op].domain, *node.args))
    return TRUE


@lru_cache(maxsize=20_000)
def defined(node: Term) -> Term:
    """The formula that holds exactly where a term or formula is defined. Inner conditions come first."""
    # Its conditions quote parts of the term, and a comparison with `oo` must be spelled out there too.
    return truth(_conditions(node))


def _conditions(node: Term) -> Term:
    if node.value is not None or node.op == "Convex":
        return TRUE
    node = with_open_tests(node)
    if node.op == "conditional_probability":
        return _conditions(_as_a_quotient(node))
    if node.bound is not None:
        return _binder_defined(node)
    if node.op == "Piecewise":
        result = defined(node.args[-1])
        for value, condition in reversed(list(zip(node.args[::2], node.args[1::2], strict=False))):
            chosen = truth(condition)
            result = all_of(defined(condition), implies(chosen, defined(value)), any_of(chosen, result))
        return result
    if node.op in ("and", "or") and not is_chain(node):
        # Read from the left, as far as is needed: `x > 0 and log(x) > 1` is defined everywhere.
        result = TRUE
        for part in reversed(node.args):
            decided = negation(truth(part)) if node.op == "and" else truth(part)
            result = all_of(defined(part), any_of(decided, result))
        return result
    if compares_with_infinity(node):
        return all_of(*(_defined_or_infinite(side, node) for side in node.args if not infinity(side)))
    return all_of(_parts_defined(node), _convergence(node))


def _parts_defined(node: Term) -> Term:
    parts = all_of(*map(defined, node.args))
    return all_of(surely(parts) if node.op in OVER_OUTCOMES else parts, own_domain(node))


def _convergence(node: Term) -> Term:
    if node.op in ("conditional_mean", "conditional_variance"):
        return all_of(converges(call(word_of(node.op), node.args[0])), converges(node))
    return converges(node) if must_converge(node) else TRUE


def _as_a_quotient(chance: Term) -> Term:
    relation, event = chance.args
    return call("Probability", conjunction(event, relation)) / call("Probability", event)


def _end_defined(end: Term) -> Term:
    return TRUE if infinity(end) else defined(end)


def _binder_defined(node: Term) -> Term:
    body, ends = node.args[0], node.args[1:]
    if node.op == "Limit":
        return all_of(_end_defined(ends[0]), eventually(node, defined(body)), converges(node))
    return all_of(_range_and_body_defined(node), _convergence(node))


def _range_and_body_defined(node: Term) -> Term:
    body, ends, x = node.args[0], node.args[1:], node.bound
    assert x is not None
    if node.op == "Derivative":
        at_point = FALSE if infinity(ends[0]) else defined(specialised(body, {x: ends[0]}))
        return all_of(defined(ends[0]), at_point, eventually(node, defined(body)))
    if has_form(node.op, Form.FUNCTION):
        is_a_norm = bind("Norm", x, body) if node.op == "dual_norm" else TRUE
        return all_of(*map(defined, ends), for_all(x, TRUE, defined(body)), is_a_norm)
    conditions = [*map(_end_defined, ends)]
    if node.op != "Integral" and len(ends) == 2:
        if infinity(ends[0]) > 0 or infinity(ends[1]) < 0:
            return FALSE
        conditions += [settled(is_integer(end)) for end in ends if not infinity(end)]
        if node.op in ("Sup", "Inf"):
            conditions.append(settled(precedes(*ends, strictly=False)))
    elif node.op in ("Sup", "Inf") and ends[0].sort is Sort.FINITE_SET:
        conditions.append(ge(call("card", ends[0]), 1))
    each = throughout(node, defined(body))
    if ends and ends[0].sort is Sort.DISTRIBUTION:
        # The second case implies the first, and is the easier to show.
        each = all_of(
            *(
                any_of(eq(bind("probability_over", x, part, *ends), 1), throughout(node, part))
                if x in part.free
                else part
                for part in conjuncts(defined(body))
            )
        )
    return all_of(*conditions, surely(each) if node.op in OVER_OUTCOMES else each)


def _defined_or_infinite(side: Term, relation: Term) -> Term:
    if (limit := as_limit(side)) is not None:
        exists = any_of(tends(limit, OO), tends(limit, -OO), converges(limit))
        return all_of(_end_defined(limit.args[1]), eventually(limit, defined(limit.args[0])), exists)
    if not may_be_infinite(side, relation):
        return defined(side)
    parts = _range_and_body_defined(side) if side.bound else _parts_defined(side)
    return all_of(parts, any_of(tends(side, OO), tends(side, -OO), converges(side)))


@lru_cache(maxsize=20_000)
def truth(node: Term) -> Term:
    """The term with notation and comparisons against `oo` spelled out. It is right where it is defined."""
    if not compares_with_infinity(node):
        return (
            _without_notation(node.with_args(map(truth, with_open_tests(node).args))) if node.args else node
        )
    left, right = node.args
    allowed = SIGNS[node.op]
    if infinity(left) and infinity(right):
        return TRUE if (infinity(left) - infinity(right)) // 2 in allowed else FALSE
    side, end = (truth(left), right) if infinity(right) else (truth(right), left)
    reached = FALSE if (limit := as_limit(side)) is None else tends(limit, end)
    if may_be_infinite(side, node):
        reached = all_of(negation(converges(side)), tends(side, end))
    sign_if_not = infinity(left) - infinity(right)
    return any_of(reached if 0 in allowed else FALSE, negation(reached) if sign_if_not in allowed else FALSE)


def _without_notation(node: Term) -> Term:
    """What is short for something else, which is all that theorems need to know."""
    match node.op, node.args:
        case "Exists", (body, *over):
            return negation(_without_notation(make("ForAll", (negation(body), *over), "", node.bound)))
        case "ForAll", (_, region) if region.sort is Sort.REGION and node.bound is not None:
            x = fresh(node.bound, node)
            return for_all(x, body_at(region, x), body_at(node, x))
        case "conditional_probability", _:
            return _as_a_quotient(node)
        case op, args if op in FUNCTIONS and (definition := FUNCTIONS[op].definition):
            return instance(definition, *args)
    return node


def meaning(formula: Term) -> Term:
    """That the formula is defined and true."""
    return all_of(defined(formula), truth(formula))
