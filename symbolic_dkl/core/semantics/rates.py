"""`Lesssim(a, b)`: one factor C > 0, which depends on the claim's constants alone, gives a <= C*b."""

from dataclasses import replace

from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.semantics.theorem import require
from symbolic_dkl.core.syntax.logic import conjunction, eq, gt, le
from symbolic_dkl.core.syntax.operators import OPERATORS, has_form
from symbolic_dkl.core.syntax.row import Form
from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES
from symbolic_dkl.core.syntax.terms import NAMED, Term, call, infinity, subterms, var


def factors(claim: Claim) -> dict[Term, Term]:
    """A new variable for the factor of each `Lesssim` hypothesis, in whatever order they are given."""
    rates = sorted({given for given in claim.given if given.op == "Lesssim"}, key=str)
    if not rates:
        return {}
    taken = {node.name for formula in (claim.goal, *claim.given) for node in subterms(formula)}
    taken |= {name for names in claim.declared.record().values() for name in names}
    taken |= {variable.name for variable in claim.variables}
    names = (name for k in range(1, len(taken) + len(rates) + 1) if (name := f"C{k}") not in taken)
    return dict(zip(rates, map(var, names), strict=False))


def _bounded(rate: Term, factor: Term) -> Term:
    return conjunction(gt(factor, 0), le(rate.args[0], factor * rate.args[1]))


def with_given_factors(claim: Claim) -> Claim:
    """The claim with its hypotheses' factors as further constants."""
    if not (own := factors(claim)):
        return claim
    given = tuple(_bounded(given, own[given]) if given in own else given for given in claim.given)
    constants = (*claim.declared.constants, *(factor.name for factor in own.values()))
    return Claim(claim.goal, given, replace(claim.declared, constants=constants))


def at_one_point(claim: Claim) -> Claim:
    """An ordinary claim that this one implies: at each point, some factor will do."""
    claim = with_given_factors(claim)
    if claim.goal.op != "Lesssim":
        return claim
    a, b = claim.goal.args
    return replace(claim, goal=call("or", gt(call("Max", b, -a), 0), call("and", eq(a, 0), eq(0, b))))


def with_factor(claim: Claim, factor: Term) -> Claim:
    """An ordinary claim that implies this one, whose goal is a `Lesssim`."""
    require(claim.goal.op == "Lesssim", "only Lesssim has a factor")
    claim = with_given_factors(claim)
    require(factor.is_number and not infinity(factor), f"{factor} is not a number")
    names = {x.name for x in factor.free}
    for node in subterms(factor):
        # A process would be taken to converge, and a range of vectors could tell their dimension.
        is_plain = node.op in ("Sum", "Product") if node.bound else node.op not in OVER_OUTCOMES
        converges = node.op in OPERATORS and OPERATORS[node.op].converges
        require(is_plain and not converges and not node.random, f"a factor cannot hold {node}")
        if (node.op in NAMED and node.args) or has_form(node.op, Form.SIZES):
            names |= {name for name in node.name.split(",") if not name.isdigit()}
    others = ", ".join(sorted(names - set(claim.declared.constants)))
    require(not others, f"the factor depends on more than the constants: {others}")
    return replace(claim, goal=_bounded(claim.goal, factor))
