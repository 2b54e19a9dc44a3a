"""The axioms of the function table, as theorems."""

from symbolic_dkl.core.functions import FUNCTIONS
from symbolic_dkl.core.logic import all_of, any_of, eq, gt, lt
from symbolic_dkl.core.meaning import instance, own_domain
from symbolic_dkl.core.terms import Term
from symbolic_dkl.core.theorem import Statement, require, theorem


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
