"""Limits, and what holds near a point."""

from collections.abc import Callable

from symbolic_dkl.core.asymptotics.expansion import approaching, sides
from symbolic_dkl.core.asymptotics.series import Arithmetic
from symbolic_dkl.core.semantics.derivatives import smooth
from symbolic_dkl.core.semantics.meaning import converges, eventually, tends
from symbolic_dkl.core.semantics.theorem import Statement, require, theorem
from symbolic_dkl.core.syntax.functions import FUNCTIONS
from symbolic_dkl.core.syntax.logic import all_of, eq, for_all, gt, le, lt, ne
from symbolic_dkl.core.syntax.terms import FALSE, TRUE, Term, body_at, infinity, make, substitute, var

_MOST_TERMS, _MOST_STEPS = 16, 200_000


def variable_of(binder: Term, op: str) -> Term:
    """The bound variable, if the binder is of this kind and its variable can approach its point."""
    require(binder.op == op, f"{binder} is not a {op}")
    if op == "Derivative":
        require(not infinity(binder.args[1]), "there is no derivative at infinity")
    else:
        sides(binder)
    assert binder.bound is not None
    return binder.bound


def with_body(binder: Term, body: Term) -> Term:
    return binder.with_args((body, binder.args[1]))


def outcomes(
    binder: Term, order: int, ask: Callable[[Term], bool], spend: Callable[[int], None]
) -> tuple[Term, ...]:
    """The distinct limits from each side, or what an Eventually's formula ends up as: True or False."""
    require(1 <= order <= _MOST_TERMS, "this is not a number of terms")
    arithmetic, body = Arithmetic(order, ask, spend), binder.args[0]
    expansions = [approaching(arithmetic, binder, side) for side in sides(binder)]
    if binder.op == "Eventually":
        return (TRUE if all(each.holds(body) for each in expansions) else FALSE,)
    return tuple(dict.fromkeys(each.limit(body) for each in expansions))


@theorem
def asymptotic_expansion(goal: Term, order: int, conditions: tuple[Term, ...]) -> Statement:
    """Asymptotic expansion, with a bound on the remainder."""
    spent = 0

    def spend(steps: int) -> None:
        nonlocal spent
        spent += steps
        require(spent <= _MOST_STEPS, "the expansion is too long")

    binder, claimed = goal.args if goal.op == "Tends" else (goal, TRUE)
    variable_of(binder, "Limit" if goal.op == "Tends" else "Eventually")
    others = [
        value for value in outcomes(binder, order, conditions.__contains__, spend) if value is not claimed
    ]
    require(
        not others or (binder is not goal and not any(map(infinity, (*others, claimed)))),
        "the limit is another",
    )
    return Statement((*conditions, *(eq(value, claimed) for value in others)), goal)


@theorem
def limit_value(limit: Term, value: Term) -> Statement:
    """The limit is what the expression tends to."""
    variable_of(limit, "Limit")
    require(not infinity(value), "the limit is infinite")
    return Statement((tends(limit, value),), all_of(converges(limit), eq(limit, value)))


@theorem
def limit_is_unique(limit: Term, first: Term, second: Term) -> Statement:
    """An expression has at most one limit."""
    variable_of(limit, "Limit")
    require(not infinity(first) or infinity(first) != infinity(second), "these are the same limit")
    conclusion = FALSE if infinity(first) or infinity(second) else eq(first, second)
    return Statement((tends(limit, first), tends(limit, second)), conclusion)


def one_sided(limit: Term) -> list[Term]:
    return [make("Limit", limit.args, side, limit.bound) for side in "+-"]


@theorem
def two_sided_limit(limit: Term, value: Term) -> Statement:
    """A limit from both sides is a limit."""
    variable_of(limit, "Limit")
    return Statement(tuple(tends(side, value) for side in one_sided(limit)), tends(limit, value))


@theorem
def limit_laws(limit: Term, values: tuple[Term, ...]) -> Statement:
    """A continuous function of convergent arguments tends to its value at their limits."""
    variable_of(limit, "Limit")
    body = limit.args[0]
    require(body.op in ("add", "neg", "mul", "div", "pow", *FUNCTIONS), "this is not a known function")
    require(
        len(values) == len(body.args) and not any(map(infinity, values)), "each argument needs a finite limit"
    )
    moving = {var(f"u{place}"): value for place, value in enumerate(values)}
    # An argument that is a literal stays one: x**2 is continuous where x**y is not.
    shape = body.with_args(u if arg.value is None else arg for u, arg in zip(moving, body.args, strict=True))
    regular = all_of(*(smooth(shape, u) for u in moving if body.op not in ("Abs", "Min", "Max")))
    parts = (tends(with_body(limit, arg), value) for arg, value in zip(body.args, values, strict=True))
    return Statement((*parts, substitute(regular, moving)), tends(limit, body.with_args(values)))


@theorem
def squeeze(limit: Term, low: Term, high: Term, value: Term) -> Statement:
    """The squeeze theorem. An infinite limit needs the bound on one side only."""
    variable_of(limit, "Limit")
    body, end = limit.args[0], infinity(value)
    bounds = [(low, le(low, body))] * (end >= 0) + [(high, le(body, high))] * (end <= 0)
    near = eventually(limit, all_of(*(order for _, order in bounds)))
    return Statement(
        (near, *(tends(with_body(limit, bound), value) for bound, _ in bounds)), tends(limit, value)
    )


@theorem
def limit_of_equal(limit: Term, body: Term, value: Term) -> Statement:
    """Expressions that agree near the point have the same limit."""
    variable_of(limit, "Limit")
    premises = (eventually(limit, eq(limit.args[0], body)), tends(with_body(limit, body), value))
    return Statement(premises, tends(limit, value))


@theorem
def change_of_variable(fact: Term, path: Term) -> Statement:
    """What happens near a point happens along any path that approaches it."""
    binder = fact.args[0] if fact.op == "Tends" else fact
    variable_of(binder, "Limit" if fact.op == "Tends" else "Eventually")
    t = variable_of(path, "Limit")
    require(t not in binder.free, f"{t} occurs where it must not")
    position, point = path.args[0], binder.args[1]
    premises = [fact, tends(path, point)]
    if not infinity(point):
        premises.append(eventually(path, {"+": gt, "-": lt, "": ne}[binder.name](position, point)))
    moved = make(binder.op, (body_at(binder, position), path.args[1]), path.name, t)
    return Statement(tuple(premises), moved if binder is fact else tends(moved, fact.args[1]))


@theorem
def consequence_nearby(goal: Term, known: tuple[Term, ...]) -> Statement:
    """What follows from facts that hold near a point holds near it."""
    x = variable_of(goal, "Eventually")
    premises = (*(eventually(goal, formula) for formula in known), for_all(x, all_of(*known), goal.args[0]))
    return Statement(premises, goal)


@theorem
def somewhere_nearby(fact: Term) -> Statement:
    """Every neighbourhood has a point in it."""
    require(variable_of(fact, "Eventually") not in fact.args[0].free, "the formula depends on the point")
    return Statement((fact,), fact.args[0])


@theorem
def near_the_limit(limit: Term, value: Term, bound: Term, relation: str) -> Statement:
    """A strict inequality between a limit and a constant holds near the point."""
    require(variable_of(limit, "Limit") not in bound.free and not infinity(bound), "this is not a constant")
    require(relation in ("<", ">", "!="), "this is not a strict inequality")
    end = infinity(value)
    strictly = make(relation, (bound + end if end else value, bound))
    return Statement(
        (tends(limit, value), strictly), eventually(limit, make(relation, (limit.args[0], bound)))
    )
