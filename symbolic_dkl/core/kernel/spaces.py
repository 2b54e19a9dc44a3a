"""What is proved of plain expectations from no other facts holds on every probability space.

So it holds on the points of a distribution, and on a cell of a sigma-algebra under the conditional law there.
A mean that does not exist is taken to be 0 on every space.
"""

from symbolic_dkl.core.semantics.theorem import Statement, require
from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES, Sort
from symbolic_dkl.core.syntax.terms import Term, bind, call, make, renamed, subterms
from symbolic_dkl.core.theorems.probabilities import indicator
from symbolic_dkl.core.theorems.sources import GIVEN_A_FIELD, OVER_POINTS


def on_another_space(statement: Statement, where: Term, names: tuple[Term, ...]) -> Statement:
    """`where` is a variable: a distribution, with the name of its random point; or a sigma-algebra, with the
    constants that it knows.
    """
    formulas = (*statement.premises, statement.conclusion)
    nodes = {node for formula in formulas for node in subterms(formula)}
    bound = {node.bound for node in nodes}
    require(all(name.op == "var" and name not in bound for name in (where, *names)), "these are not names")
    require(all(node.sort is not Sort.FIELD for node in nodes), "it speaks of another sigma-algebra")
    if where.sort is Sort.FIELD:
        known = (call("Known", _random(name), where) for name in names)
        premises = (_on_a_cell(premise, where, names, is_asserted=True) for premise in statement.premises)
        return Statement((*known, *premises), _on_a_cell(statement.conclusion, where, names))
    require(where.sort is Sort.DISTRIBUTION and not where.random, f"{where} gives no space")
    require(len(names) == 1 and names[0].random, "a distribution has one random point")
    x = renamed(names[0], names[0].name)
    require(x not in nodes and x not in bound and x is not where, f"{x} is not a new variable")
    require(not any(formula.varies for formula in formulas), "it speaks of one point")
    *moved, conclusion = (_over_points(formula, where, names[0], x) for formula in formulas)
    return Statement(tuple(moved), conclusion)


def _over_points(node: Term, law: Term, point: Term, x: Term) -> Term:
    if node is point:
        return x
    args = [_over_points(arg, law, point, x) for arg in node.args]
    if node.op in OVER_POINTS:
        return bind(OVER_POINTS[node.op], x, args[0], law)
    if node.op == "Surely":
        return bind("ForAll", x, args[0])
    require(not node.random and node.op not in OVER_OUTCOMES, f"{node} cannot be said of a distribution")
    return node.with_args(args)


def _random(name: Term) -> Term:
    return make("var", (), name.name, None, name.sort, True, name.shape)


def _on_a_cell(node: Term, field: Term, known: tuple[Term, ...], *, is_asserted: bool = False) -> Term:
    """What holds at every outcome holds throughout the cell, but not conversely: so it must be a premise."""
    if node in known:
        return _random(node)
    is_asserted &= node.op in ("and", "or", "ForAll", "Surely")
    args = [
        _on_a_cell(arg, field, known, is_asserted=is_asserted and arg.sort is Sort.FORMULA)
        for arg in node.args
    ]
    if node.op == "Probability":
        return call("conditional_mean", indicator(args[0]), field)
    if node.op in GIVEN_A_FIELD:
        return call(GIVEN_A_FIELD[node.op], args[0], field)
    require(is_asserted or node.op not in OVER_OUTCOMES, f"{node} cannot be said of a cell")
    return node.with_args(args)
