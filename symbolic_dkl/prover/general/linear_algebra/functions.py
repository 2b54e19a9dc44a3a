"""Gradients of sums, products and compositions, and what is claimed of a function as a whole."""

from fractions import Fraction

from symbolic_dkl.core.algebra.regrouping import PLAIN, written
from symbolic_dkl.core.algebra.ring import monomial_of
from symbolic_dkl.core.algebra.words import Letter, flipped, spelled
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.meaning import converges
from symbolic_dkl.core.syntax.logic import disjuncts, eq
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import (
    ONE,
    ZERO,
    Term,
    bind,
    body_at,
    fresh,
    replace,
    var,
)
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.context import Context, Tactic
from symbolic_dkl.prover.engine.laws import at_values
from symbolic_dkl.prover.engine.proofs import Fact, have, proof_of
from symbolic_dkl.prover.engine.regrouping import recalled, regrouped
from symbolic_dkl.prover.engine.relevance import subjects
from symbolic_dkl.prover.engine.subgoals import applied, shown
from symbolic_dkl.prover.engine.universals import new_instances
from symbolic_dkl.prover.general.linear_algebra.spellings import joined, word_of

Values = dict[str, Term | tuple[Term, ...]]
# The rows by which each is proved, and the names of its constants there.
_DEFINITIONS = {
    "StronglyConvex": ("strongly_convex", "mu"),
    "Concave": ("concave", ""),
    "Lipschitz": ("is_lipschitz", "L"),
    "Smooth": ("is_smooth", "L"),
    "Differentiable": ("differentiable", ""),
}
PROPERTIES = frozenset({*_DEFINITIONS, "convex", "Convex"})


def function_of(binder: Term) -> tuple[Term, Term]:
    assert binder.bound is not None
    return binder.bound, binder.args[0]


def by_definition(context: Context, goal: Term, then: Tactic) -> Proof | None:
    if goal.op == "Convex":
        return _by_its_binder(context, goal)
    x, body = function_of(goal)
    if goal.op == "convex":
        return (
            proof_of(at_values(context, "gradients.strong_is_convex", then, f=(x, body), mu=ZERO))
            if x.shape
            else None
        )
    name, constant = _DEFINITIONS[goal.op]
    name += ".maps" if body.shape else ".numbers" if x.is_number and goal.op == "Lipschitz" else ""
    if x.is_number and not name.endswith("numbers"):
        return None
    values: Values = {"f": (x, body), **({constant: goal.args[1]} if constant else {})}
    return proof_of(at_values(context, f"gradients.{name}", then, **values))


def _by_its_binder(context: Context, goal: Term) -> Proof | None:
    for fact in context.facts:
        *guards, last = disjuncts(fact) or (fact,)
        if (
            last is goal
            and len(guards) == 1
            and guards[0].op == "not"
            and (binder := shown(context, guards[0].args[0]))
        ):
            return combine(context, goal, [binder, Fact(fact)])
    return None


def exists(context: Context, goal: Term, then: Tactic) -> Proof | None:
    """That a gradient does."""
    (gradient,) = goal.args
    for fact in context.facts:
        if fact.op in ("Differentiable", "Smooth") and subjects(fact.args[0]) & subjects(gradient):
            values: Values = {
                "f": function_of(gradient),
                "x": gradient.args[1],
                **dict(zip("L", fact.args[1:], strict=False)),
            }
            name = "gradients.exists" + ".smooth" * (fact.op == "Smooth")
            if found := at_values(context, name, recalled, **values):
                return found.proof
    if (equation := differentiated(context, gradient, then)) is None:
        return None
    return proof_of(regrouped(context, Fact(converges(equation.formula.args[0]), equation.proof), goal))


def differentiated(context: Context, gradient: Term, then: Tactic) -> Fact | None:
    """The gradient by means of simpler ones. The proof shows that it exists, too."""
    x = context.fresh(function_of(gradient)[0], gradient)
    body = body_at(gradient, x)
    if x.sort is not Sort.VECTOR:
        return None
    if body.op == "apply" and body.args[-1] is x:
        return _by_its_definition(context, gradient, x, then)
    if (step := _step(x, body)) is None:
        return None
    return at_values(context, f"derivatives.{step[0]}", then, y=gradient.args[1], **step[1])


def _by_its_definition(context: Context, gradient: Term, x: Term, then: Tactic) -> Fact | None:
    use = body_at(gradient, x)
    for fact in new_instances(context, use):
        if fact.formula.op == "==" and use in fact.formula.args:
            other = bind("grad", x, fact.formula.args[fact.formula.args[0] is use], gradient.args[1])
            law = applied(context, "equal_bodies", gradient, other, then=_instance)
            if not law or not (finite := then(context, converges(other))):
                return None
            own = combine(context, converges(gradient), [Fact(law.formula), Fact(converges(other))])
            lemmas = [law, Fact(converges(other), finite)]
            return (
                Fact(
                    eq(gradient, other), have([*lemmas, Fact(converges(gradient), own)], Proof("assumption"))
                )
                if own
                else None
            )
    return None


def _instance(context: Context, goal: Term) -> Proof | None:
    instances = new_instances(context, goal)
    proof = recalled(context.having(instances), goal)
    return proof and have(instances, proof)


def _step(x: Term, body: Term) -> tuple[str, Values] | None:
    """A rule of differentiation, and the values at which its function regroups to the body."""
    if x not in (form := PLAIN.form(body)).free:
        return "constant", {"c": form}
    poly = PLAIN.poly(body)
    monomial = next(m for m in poly if any(x in base.free for base, _ in m))
    moving = tuple(power for power in monomial if x in power[0].free)
    c = written({tuple(power for power in monomial if power not in moving): poly[monomial]})
    if len(poly) > 1 or c is not ONE:
        rest = written({m: d for m, d in poly.items() if m is not monomial})
        return "combination", {"c": c, "f": (x, written({moving: Fraction(1)})), "g": (x, rest)}
    (base, n), *others = moving
    if others or n > 1 + (base.op == "norm"):
        own = 1 + (base.op == "norm" and n > 1)
        rest = written({monomial_of({**dict(moving), base: n - own}): Fraction(1)})
        return "product", {"f": (x, base**own), "g": (x, rest)}
    if base.op == "inner" or (base.op == "norm" and n == 2):
        return _of_a_form(x, base)
    if (
        base.op == "Sum"
        and base.bound is not None
        and x not in frozenset().union(*(end.free for end in base.args[1:]))
    ):
        k = fresh(base.bound, base, x)
        return "sum", {"f": (k, x, body_at(base, k)), "m": base.args[1], "n": base.args[2]}
    inside = [arg for arg in base.args if x in arg.free]
    if len(inside) != 1 or base.bound is not None:
        return None
    if inside[0].is_number:
        s = fresh(var("s"), base, x)
        return "chain", {"h": (s, replace(base, inside[0], s)), "f": (x, inside[0])}
    return (
        _of_an_affine_map(x, base, inside[0])
        if inside[0] is not x and inside[0].sort is Sort.VECTOR
        else None
    )


def _of_a_form(x: Term, form: Term) -> tuple[str, Values] | None:
    word = word_of(form)
    word = word if word[-1].term is x else flipped(word)
    if word[-1].term is not x or any(x in letter.term.free and letter.term is not x for letter in word):
        return None
    if word[0].term is not x:
        return "linear", {"u": spelled(flipped(word[:-1]))}
    return ("form", {"A": spelled(word[1:-1])}) if word[2:] else ("square", {})


def _of_an_affine_map(x: Term, use: Term, point: Term) -> tuple[str, Values] | None:
    found = PLAIN.products.coefficients(PLAIN.poly(point))
    linear = {word[:-1]: c for word, c in found.items() if word[-1] == Letter(x)}
    z = fresh(var("z", *point.kind), use, x)
    values: Values = {"f": (z, use.with_args(z if arg is point else arg for arg in use.args))}
    fixed = {word: c for word, c in found.items() if word[-1] != Letter(x)}
    values["u"] = joined(fixed, "") if fixed else ZERO * z
    if list(linear) == [()]:
        return "shift", {**values, "c": written(linear[()])}
    return ("affine", {**values, "X": joined(linear, x.shape[0])}) if linear else None
