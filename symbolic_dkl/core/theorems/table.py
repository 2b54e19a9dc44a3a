"""The axioms of the function table, as theorems."""

from symbolic_dkl.core.semantics.meaning import instance, own_domain
from symbolic_dkl.core.semantics.theorem import Statement, require, theorem
from symbolic_dkl.core.syntax.functions import FUNCTIONS
from symbolic_dkl.core.syntax.logic import all_of, any_of, eq, ge, gt, lt
from symbolic_dkl.core.syntax.terms import Term


@theorem
def axiom(name: str, args: tuple[Term, ...]) -> Statement:
    """A standard fact about one function."""
    function, _, key = name.partition(".")
    require(function in FUNCTIONS and key in FUNCTIONS[function].axioms, f"there is no axiom {name}")
    return Statement((), instance(FUNCTIONS[function].axioms[key], *args))


@theorem
def monotone_function(left: Term, right: Term) -> Statement:
    """A strictly monotone function keeps, or reverses, the order of its arguments."""
    require(left.op == right.op and left.op in FUNCTIONS, "these are different functions")
    require(FUNCTIONS[left.op].direction, f"{left.op} is not monotone")
    u, v = left.args + right.args if FUNCTIONS[left.op].direction > 0 else right.args + left.args
    alike = any_of(*(all_of(relation(u, v), relation(left, right)) for relation in (lt, eq, gt)))
    return Statement((own_domain(left), own_domain(right)), alike)


@theorem
def monotone_power(left: Term, right: Term) -> Statement:
    """A positive power grows with its base, and a power of a base above 1 grows with its exponent."""
    require(left.op == right.op == "pow", "these are not powers")
    (x, a), (y, b) = left.args, right.args
    require(x is y or a is b, "the powers differ in both base and exponent")
    if a is b:
        change, premises = (y - x) * a, (ge(x, 0), ge(y, 0), own_domain(left), own_domain(right))
        return Statement(premises, _same_sign(change, right - left))
    return Statement((gt(x, 0),), _same_sign((x - 1) * (b - a), right - left))


def _same_sign(first: Term, second: Term) -> Term:
    return any_of(*(all_of(relation(first, 0), relation(second, 0)) for relation in (lt, eq, gt)))
