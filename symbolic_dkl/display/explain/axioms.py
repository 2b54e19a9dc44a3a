"""What the facts that a calculation cites are called."""

from collections.abc import Sequence

from symbolic_dkl.core.semantics.meaning import instance
from symbolic_dkl.core.semantics.theorem import Argument
from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.display.explain.explanation import Words, say
from symbolic_dkl.display.explain.phrases import BOOKKEEPING, fits, summary
from symbolic_dkl.display.explain.tidy import tidy

# By an axiom's name, or by its key alone.
_NAMES = {
    "exp.above_tangent_at_0": "convexity of exp at 0",
    "exp.below_reciprocal": "convexity of exp at 0",
    "exp.above_tangent": "convexity of exp",
    "exp.sum": "the law of exponents",
    "exp.inverse": "the fact that log inverts exp",
    "log.below_tangent_at_1": "concavity of log at 1",
    "log.above_reciprocal": "concavity of log at 1",
    "log.below_tangent": "concavity of log",
    "log.product": "the rule for the logarithm of a product",
    "sin.circle": "the Pythagorean identity",
    "sin.below_angle": "the bound of a sine by its angle",
    "sin.zero_at_pi": "the zero of sin at pi",
    "cos.above_parabola": "the quadratic lower bound on cos",
    "cos.below_one": "the upper bound 1 on cos",
    "atan.below_identity": "the bound of atan by its argument",
    "atan.reciprocal": "the formula for atan of a reciprocal",
    "binomial.support": "the range in which a binomial coefficient is not 0",
    "binomial.factorials": "the factorial formula for a binomial coefficient",
    "binomial.pascal": "Pascal's rule",
    "harmonic.digamma": "the digamma formula for harmonic numbers",
    "harmonic.sum": "the definition of harmonic numbers",
    "LambertW.unique": "the definition of LambertW as an inverse",
    "LambertW.logarithm": "the definition of LambertW as an inverse",
    "bounds": "the logarithmic bounds on {}",
    "positive": "positivity of {}",
    "increasing": "monotonicity of {}",
    "decreasing": "monotonicity of {}",
    "lipschitz": "the Lipschitz bound on {}",
    "sign": "the sign of {}",
    "range": "the range of {}",
    "inverse": "the definition of {} as an inverse",
    "sum": "the addition formula for {}",
    "recurrence": "the recurrence for {}",
}
# Each follows from its axiom wherever its terms are defined.
INEQUALITIES = {
    "exp.above_tangent_at_0": "exp(u) >= 1 + u",
    "exp.below_reciprocal": "exp(-u) >= 1 - u",
    "log.below_tangent_at_1": "log(u) <= u - 1",
    "log.above_reciprocal": "log(u) >= 1 - 1/u",
    "cos.above_parabola": "cos(u) >= 1 - u**2/2",
    "sin.below_angle": "Abs(sin(u)) <= Abs(u)",
}
_MOST_SPELLED_OUT = 2


def axiom_name(name: str) -> str:
    function, _, key = name.partition(".")
    default = f"a standard property of {{}} ({key.replace('_', ' ')})"
    return (_NAMES.get(name) or _NAMES.get(key, default)).format(function)


def cited(lemmas: Sequence[tuple[Argument, ...]]) -> list[Words]:
    """Each lemma by name, once. A few instances of an inequality are spelled out."""
    instances: dict[str, list[Term | None]] = {}
    for lemma in dict.fromkeys(lemmas):
        match lemma:
            case ("axiom", str(name), tuple(args)):
                terms = [arg for arg in args if isinstance(arg, Term)]
                formula = tidy(instance(INEQUALITIES[name], *terms)) if name in INEQUALITIES else None
                instances.setdefault(axiom_name(name), []).append(formula)
            case ("monotone_function", Term() as left, _):
                instances[f"monotonicity of {left.op}"] = [None]
            case ("monotone_power", *_):
                instances["monotonicity of powers"] = [None]
            case (str(name), *_) if name not in BOOKKEEPING:
                instances[f'the theorem "{summary(name)}"'] = [None]
    return [_with_instances(name, formulas) for name, formulas in instances.items()]


def _with_instances(name: str, formulas: Sequence[Term | None]) -> Words:
    formulas = list(dict.fromkeys(formulas))
    shown = [formula for formula in formulas if formula and fits(formula)]
    if len(shown) < len(formulas) or len(shown) > _MOST_SPELLED_OUT:
        return (name,)
    listed = tuple(word for formula in shown for word in ("; ", formula))[1:]
    return say("{name} ({listed})", name=name, listed=listed)
