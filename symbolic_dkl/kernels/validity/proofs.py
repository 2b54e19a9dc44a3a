"""Proofs of validity: the closure rules first, and cancellation where they fail."""

from collections.abc import Callable
from dataclasses import dataclass, field

import sympy

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.logic import conjuncts
from symbolic_dkl.core.syntax.terms import ONE, Term, add, mul, substitute
from symbolic_dkl.kernels import catalogue
from symbolic_dkl.kernels.spec import (
    A,
    Ard,
    Custom,
    Dual,
    FromInput,
    Layer,
    Ntk,
    Product,
    Repeat,
    Scaled,
    Spec,
    Stack,
    Sum,
    joined,
    text,
)
from symbolic_dkl.kernels.validity import theorems
from symbolic_dkl.kernels.validity.cancellation import Cancellation
from symbolic_dkl.kernels.validity.facts import compared
from symbolic_dkl.kernels.validity.forms import Expr, Forms, TooLarge
from symbolic_dkl.kernels.validity.formulas import Calculus
from symbolic_dkl.language.sympy_terms import from_sympy

# How many neighbours in a stack may be read as one, and the size of a diagonal worth carrying.
MAX_SEGMENT = 4
MAX_DIAGONAL = 60


@dataclass
class Prover:
    """Shows that specs keep a kernel valid, and records what it used."""

    accepts: Callable[[Term], bool]
    beyond_closure: bool = True
    used: list[tuple[str, str]] = field(default_factory=list)

    def record(self, kind: str) -> tuple[str, ...]:
        """The "theorem", "condition" or "reason" entries of the proof."""
        return tuple(dict.fromkeys(entry for label, entry in self.used if label == kind))

    def cite(self, *sources: str) -> bool:
        self.used += [("theorem", source) for source in sources]
        return True

    def meets(self, condition: Term) -> bool:
        parts = list(conjuncts(condition))
        if not all(map(self.accepts, parts)):
            return False
        self.used += [("condition", str(part)) for part in parts if part.free]
        return True

    def proves(self, spec: Spec, diagonal: Term | None = None) -> bool:
        """`diagonal` is that of the incoming kernel, if it is the same at every point."""
        return self.attempt(lambda: self.by_closure(spec, diagonal)) or (
            not isinstance(spec, Stack) and self.attempt(lambda: self.by_cancellation(spec, diagonal))
        )

    def attempt(self, proof: Callable[[], bool]) -> bool:
        mark = len(self.used)
        if proof():
            return True
        del self.used[mark:]
        return False

    def by_closure(self, spec: Spec, diagonal: Term | None) -> bool:
        match spec:
            case Layer(name):
                source = f"{name}: {catalogue.LAYERS[name].source}"
                return self.meets(catalogue.valid_when(spec)) and self.cite(source)
            case Sum(parts) | Product(parts):
                return self.cite(theorems.CLOSURE) and all(self.proves(part, diagonal) for part in parts)
            case Scaled(weight, inner):
                signed = weight.value == 0 or (
                    self.meets(compared(weight, ">=")) and self.proves(inner, diagonal)
                )
                return signed and self.cite(theorems.CLOSURE)
            case Stack(parts):
                return self.cite(theorems.FEATURES) and self.by_segments(parts, diagonal)
            case Repeat(inner, depth):
                return depth.value == 0 or (self.cite(theorems.FEATURES) and self.proves(inner))
            case Custom(formula) if self.beyond_closure and Calculus(self.holds).proves(formula):
                self.used.append(
                    ("reason", f"{text(spec)}: it is built from kernels and negative definite functions")
                )
                return self.cite(theorems.CLOSURE, theorems.TAYLOR, theorems.RESCALING, theorems.NEGATIVE)
            case Ard():
                return self.cite(theorems.FEATURES)
            case FromInput(inner):
                return self.proves(inner)
            case Dual(activation):
                return _is_square_integrable(activation) and self.cite(theorems.DUAL)
            case Ntk(inner):
                # The closure rules also hold for each layer's derivative in s.
                return Prover(self.accepts, False, self.used).proves(inner) and self.cite(theorems.TANGENT)
        return False

    def by_segments(self, parts: tuple[Spec, ...], diagonal: Term | None) -> bool:
        """Cut the stack into runs that are each valid, given the diagonal that they receive."""
        diagonals = [diagonal]
        for part in parts:
            diagonals.append(constant_diagonal(part, diagonals[-1]))
        valid_prefixes = {0}
        for end in range(1, len(parts) + 1):
            for start in range(end - 1, max(end - MAX_SEGMENT, 0) - 1, -1):
                if start in valid_prefixes and self.segment(parts[start:end], diagonals[start]):
                    valid_prefixes.add(end)
                    break
        return len(parts) in valid_prefixes

    def segment(self, run: tuple[Spec, ...], diagonal: Term | None) -> bool:
        if len(run) == 1:
            return self.proves(run[0], diagonal)
        return self.attempt(lambda: self.by_cancellation(joined(Stack, *run), diagonal)) or self.attempt(
            lambda: self.by_distance(run, diagonal)
        )

    def by_distance(self, run: tuple[Spec, ...], diagonal: Term | None) -> bool:
        """A constant added to a kernel does not change the distance that the last layer reads."""
        *inner, last = run
        radial = isinstance(last, Layer) and catalogue.LAYERS[last.name].reads == "distance"
        return (
            radial
            and self.by_closure(last, None)
            and self.by_cancellation(joined(Stack, *inner), diagonal, up_to_constant=True)
        )

    def by_cancellation(self, spec: Spec, diagonal: Term | None, up_to_constant: bool = False) -> bool:
        if not self.beyond_closure:
            return False
        forms = Forms(diagonal)
        try:
            form = forms.of(spec)
        except (TooLarge, ClaimError):
            return False
        if up_to_constant:
            form.pop(sympy.S.One, None)
        rules = Cancellation(forms, self.holds, lambda atom: self.by_closure(atom, diagonal))
        argument = None if spec in forms.atoms.values() else rules.argument(form)
        if argument is None:
            return False
        self.used.append(
            ("reason", f"{text(spec)}{', up to a constant' * up_to_constant}: {argument.reason}")
        )
        return self.cite(*argument.rests_on)

    def holds(self, value: Expr, relation: str) -> bool:
        value = sympy.S(value)
        if value.has(sympy.Dummy) or any(
            symbol.name in ("s", "a", "b", "_d") for symbol in value.free_symbols
        ):
            return False
        try:
            return self.meets(compared(from_sympy(value), relation))
        except ClaimError:
            return False


def _is_square_integrable(activation: Term) -> bool:
    from symbolic_dkl.kernels.hermite import envelope

    return envelope(activation) is not None


def constant_diagonal(spec: Spec, incoming: Term | None) -> Term | None:
    """k(x, x), where it is known to be the same at every point."""
    found = None
    match spec:
        case Layer("polynomial", (degree, _)) if degree.value == 0:
            found = ONE
        case Layer():
            found = catalogue.diagonal(spec)
            if A in found.free:
                found = None if incoming is None else substitute(found, {A: incoming})
        case Scaled(weight, inner):
            found = (own := constant_diagonal(inner, incoming)) and weight * own
        case Sum(parts) | Product(parts):
            known = [own for part in parts if (own := constant_diagonal(part, incoming))]
            found = (add if isinstance(spec, Sum) else mul)(*known) if len(known) == len(parts) else None
        case Stack(parts):
            found = incoming
            for part in parts:
                found = constant_diagonal(part, found)
    return found if found is not None and found.size <= MAX_DIAGONAL else None
