"""Calls of defined functions written out, which is how a proof can see into them under an integral."""

from collections.abc import Iterable, Mapping
from functools import cache

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.terms import Term, substitute, subterms
from symbolic_dkl.drafts.jobs import Origin
from symbolic_dkl.drafts.steps.facts import Rule

MAX_UNFOLDED = 2000
_SHORT = 12


def functions_in(rules: Iterable[Rule]) -> dict[str, Rule]:
    """Those that are defined outright at all arguments, and not by themselves."""
    found: dict[str, Rule] = {}
    for rule in rules:
        if (
            rule.candidate.origin is Origin.DEFINED
            and rule.formula.op == "=="
            and rule.met.issuperset(rule.guards)
        ):
            call, value = rule.formula.args
            is_plain = (
                call.op == "apply"
                and len(set(call.args)) == len(call.args)
                and set(call.args) <= set(rule.general)
            )
            if is_plain and all(node.name != call.name for node in subterms(value) if node.args):
                found.setdefault(call.name, rule)
    return found


def under_calculus(formula: Term) -> set[str]:
    """The functions that it takes at the variable of an integral, a limit or a derivative."""
    binders = (node for node in subterms(formula) if node.op in ("Integral", "Limit", "Derivative"))
    return {call.name for node in binders for call in subterms(node.args[0]) if node.bound in call.free}


def at_products(formula: Term, functions: Mapping[str, Rule]) -> set[str]:
    """The functions with a short definition that it takes at a product or a quotient, as in `f(q/p)`."""
    calls = (node for node in subterms(formula) if node.op == "apply" and node.name in functions)
    computed = {
        call.name for call in calls if any(arg.op in ("div", "mul") and arg.is_number for arg in call.args)
    }
    return {name for name in computed if functions[name].formula.size <= _SHORT}


def unfolded(formula: Term, functions: Mapping[str, Rule], used: set[str]) -> Term:
    """It adds the names of the functions that it writes out to `used`."""

    @cache
    def walk(node: Term, depth: int) -> Term:
        if node.size > MAX_UNFOLDED or depth > len(functions):
            raise ClaimError("it is too long once its definitions are written out")
        if not node.args or node.op in ("grad", "hessian"):
            return node
        args = [walk(arg, depth) for arg in node.args]
        if node.bound is not None and node.bound in args[0].free - node.args[0].free:
            raise ClaimError(f"{node.bound} is bound here, but free in the definition of a function")
        if node.op != "apply" or node.name not in functions:
            return node.with_args(args)
        call, body = functions[node.name].formula.args
        if len(call.args) != len(args):
            raise ClaimError(f"{node} does not match the definition of {call}")
        if not all(arg.fits(own) for arg, own in zip(args, call.args, strict=True)):
            return node.with_args(args)
        used.add(node.name)
        return walk(substitute(body, dict(zip(call.args, args, strict=True))), depth + 1)

    return walk(formula, 0) if functions else formula
