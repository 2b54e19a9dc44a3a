"""The closed form of a kernel, and what follows from it."""

import math
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

import sympy

from symbolic_dkl.core.errors import ClaimError, Refused
from symbolic_dkl.core.semantics.derivatives import derivative
from symbolic_dkl.core.semantics.meaning import defined
from symbolic_dkl.core.syntax.terms import ONE, ZERO, Term, add, call, subterms, var, variables
from symbolic_dkl.kernels.confirmation import confirmed
from symbolic_dkl.kernels.folding import folded
from symbolic_dkl.kernels.ntk import tangent_notes
from symbolic_dkl.kernels.spec import (
    A,
    Ard,
    B,
    Custom,
    Layer,
    Repeat,
    S,
    Spec,
    Stack,
    T,
    contains,
    nodes,
    symbols,
)
from symbolic_dkl.kernels.steps import Derivation, Step, Triple, as_sympy, inlined, needed
from symbolic_dkl.kernels.typesetting import aligned
from symbolic_dkl.language.sympy_terms import from_sympy, to_sympy

# The most nodes in a formula that is offered as one expression.
_SHORT = 70
# The same for SymPy, and the deepest repeat that LaTeX writes out.
_LONG, _UNROLLED = 5000, 2
_HIGHEST_DEGREE = 64


@dataclass(frozen=True)
class ClosedForm:
    """Each step is over the inputs and earlier names; the last is the result."""

    steps: tuple[Step, ...]
    notes: tuple[str, ...] = ()
    # If the last layer is a Gaussian on a constant diagonal, the result is kappa*exp(2*gamma*K).
    kappa: Term | None = None
    source: tuple[Spec, Triple] | None = field(default=None, repr=False, compare=False)

    @property
    def is_recurrence(self) -> bool:
        return any(step.symbol.op == "index" for step in self.steps)

    @cached_property
    def expression(self) -> Term | None:
        """One simplified formula, if that is short. It has the value of the steps wherever they have one."""
        whole = inlined(self.steps, _SHORT)
        return whole and _simplified(whole)

    @property
    def why_no_expression(self) -> str | None:
        if self.expression:
            return None
        cause = "the steps are a recurrence" if self.is_recurrence else "it would be long"
        return f"no single expression: {cause}"

    @property
    def sympy(self) -> Any:
        """The kernel as one SymPy expression. If there is none, a warning says why, and it is None."""
        whole = self.expression or inlined(self.steps, _LONG)
        if whole is None:
            warnings.warn(f"{self.why_no_expression}; each of `steps` has its own `sympy`", stacklevel=2)
        return whole and as_sympy(whole)

    @cached_property
    def latex(self) -> str:
        """An `aligned` block, in which a deep repeat is a recursion."""
        return aligned(
            self.steps if self.source is None else needed(Derivation(*self.source, _UNROLLED).steps)
        )

    def derivative(self, parameter: Term) -> "ClosedForm":
        """By the chain rule, with `dk1` for the derivative of `k1`. It holds where the steps are smooth."""
        if self.is_recurrence:
            raise ClaimError("a derivative needs a number for the depth")
        changes: dict[Term, Term] = {parameter: ONE}
        steps: list[Step] = []
        for step in self.steps:
            moving = [name for name in variables(step.term) if name in changes]
            try:
                change = folded(add(*(derivative(step.term, name) * changes[name] for name in moving)))
            except Refused as error:
                raise ClaimError(str(error)) from None
            steps += [step, Step(var(f"d{step.name}"), change)]
            if change is not ZERO:
                changes[step.symbol] = steps[-1].symbol
        return ClosedForm(needed(steps))

    def __str__(self) -> str:
        return "\n".join(map(repr, self.steps))

    def _repr_latex_(self) -> str:
        return f"$${self.latex}$$"


def closed_form(spec: Spec) -> ClosedForm:
    """k(x, y) in s = <x, y>, a = <x, x> and b = <y, y>.

    It is the kernel wherever it is defined, provided no normalize or arccos layer receives k(x, x) < 0.

    >>> from symbolic_dkl.kernels.parser import parse_spec
    >>> print(closed_form(parse_spec("gaussian(1) >> polynomial(2, c)")))
    k1 = exp(-(a + b - 2*s))
    k2 = (k1 + c)**2
    """
    return _derived(spec, (S, A, B))


def on_sphere(spec: Spec) -> ClosedForm:
    """g(t): the kernel of two unit vectors with inner product t."""
    return _derived(spec, (T, ONE, ONE))


@lru_cache(maxsize=32)
def _derived(spec: Spec, origin: Triple) -> ClosedForm:
    derivation = Derivation(spec, origin)
    notes = (*derivation.notes, *tangent_notes(spec), *_doubtful_names(spec))
    form = ClosedForm(needed(derivation.steps), tuple(notes), source=(spec, origin))
    last = _last_layer(spec)
    if not (last and last.name == "gaussian" and last in derivation.received):
        return form
    inner, a, b = derivation.received[last]
    gamma, result = last.parameters[0], form.steps[-1]
    if a is not b or not a.free <= {*symbols(spec)} or contains(spec, Ard):
        return form
    kappa, growth = folded(call("exp", -2 * gamma * a)), folded(call("exp", 2 * gamma * inner))
    if not _agrees(result.term, kappa * growth):
        return form
    return replace(form, notes=(*notes, f"{result.name} = kappa*{growth}, with kappa = {kappa}"), kappa=kappa)


def _doubtful_names(spec: Spec) -> Iterator[str]:
    """Textbooks use these for the inputs, their distance and their angle."""
    inside = {name.name for node in nodes(spec) if isinstance(node, Custom) for name in node.formula.free}
    for name in sorted(inside & {"x", "y", "d", "r", "theta"}):
        yield f"{name} is read as a parameter: custom sees the inputs only as s, a and b"


def _last_layer(spec: Spec) -> Layer | None:
    match spec:
        case Stack(parts):
            return _last_layer(parts[-1])
        case Repeat(inner, depth) if depth.value:
            return _last_layer(inner)
    return spec if isinstance(spec, Layer) else None


def _agrees(original: Term, proposal: Term) -> bool:
    return confirmed(proposal, original, [str(defined(original))])


def _simplified(whole: Term) -> Term:
    """SymPy proposes, and the checker decides."""
    exponents = (math.ceil(part.args[1].value or 1) for part in subterms(whole) if part.op == "pow")
    if whole.binders or math.prod(max(1, abs(exponent)) for exponent in exponents) > _HIGHEST_DEGREE:
        return whole
    written = to_sympy(whole, evaluate=True)
    forms = [written, sympy.powsimp(written), sympy.factor_terms(sympy.expand_mul(written))]
    if written.is_polynomial() and whole.size <= _SHORT // 3:
        forms.append(sympy.expand(written))
    try:
        proposals = [from_sympy(form) for form in forms]
    except ClaimError:
        return whole
    shortest = min(proposals, key=lambda proposal: len(str(proposal)))
    return shortest if len(str(shortest)) < len(str(whole)) and _agrees(whole, shortest) else whole
