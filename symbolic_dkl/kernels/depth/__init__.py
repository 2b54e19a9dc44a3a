"""What depth does to a kernel, read from g(t), its value on unit vectors at inner product t."""

from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any, Literal

from flint import arb, fmpq

from symbolic_dkl.core.enclosures.balls import NoValue, Number, precision
from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.parser import parse
from symbolic_dkl.core.syntax.terms import OO, Term
from symbolic_dkl.kernels.decimals import decimal, decimal_or_zero
from symbolic_dkl.kernels.depth.blocks import has_symbolic_depth, repeated_block
from symbolic_dkl.kernels.depth.fixed_points import HALF, profile, slope_at, smallest_fixed_point
from symbolic_dkl.kernels.depth.jets import Jet, Jets, Undetermined
from symbolic_dkl.kernels.depth.monotonicity import rises_everywhere
from symbolic_dkl.kernels.spec import Ard, FromInput, Ntk, Repeat, Spec, Stack, contains, symbols, text
from symbolic_dkl.kernels.validity import validity
from symbolic_dkl.kernels.validity.facts import Given, follows, hypotheses
from symbolic_dkl.kernels.validity.proofs import Prover

__all__ = ["Analysis", "analyse"]

DIGITS = 25
PRECISIONS = (512, 4096)
# The size of the largest expression given for a number, and for a formula in parameters.
MAX_NUMBER, MAX_FORMULA = 16, 2000


@dataclass(frozen=True)
class Analysis:
    """Numbers are claim text: exact, or decimals within one unit of their last digit."""

    # Where g is proved not to decrease.
    monotone: Literal["on [-1, 1]", "on [0, 1]"] | None = None
    # g(1).
    diagonal: str | None = None
    lipschitz: str | None = None
    # The limit of iterating g from 1/2.
    fixed_point: str | None = None
    regime: Literal["ordered", "critical", "chaotic", "identity"] | None = None
    # g' at the fixed point: the factor by which each repeat shrinks the gap to it, in the limit.
    rate: str | None = None
    collapse: str | None = None
    # Why a field is None.
    notes: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {**asdict(self), "notes": list(self.notes)}

    def noting(self, note: str) -> "Analysis":
        return replace(self, notes=(*self.notes, note))


def analyse(spec: Spec, given: Given = ()) -> Analysis:
    """Monotonicity, the best Lipschitz constant on [-1, 1], and the limit of repeating the kernel.

    >>> from symbolic_dkl.kernels.parser import parse_spec
    >>> found = analyse(parse_spec("gaussian(1/4)"))
    >>> found.lipschitz, found.regime
    ('1/2', 'ordered')
    """
    known = hypotheses(given)
    if contains(spec, Ard):
        return Analysis().noting(
            "no Lipschitz constant or fixed point: with ard, the kernel is not a function of t"
        )
    valid = validity(spec, known)
    if valid.missing:
        return _conditional(spec, known, valid.missing)
    if valid.verdict != "proved":
        return Analysis().noting("no Lipschitz constant or fixed point: both rest on a proof of validity")
    accepts = partial(follows, given=known)
    by_closure = Prover(accepts, beyond_closure=False).proves(spec)
    rises = by_closure and rises_everywhere(spec, accepts)
    base = Analysis(monotone="on [-1, 1]" if rises else "on [0, 1]")
    for bits in PRECISIONS:
        with precision(bits):
            result, complete = _attempt(spec, base, Jets(accepts, by_closure))
        if complete or symbols(spec):
            break
    return _as_depth_grows(spec, result, known) if has_symbolic_depth(spec) else result


def _as_depth_grows(spec: Spec, result: Analysis, known: tuple[Term, ...]) -> Analysis:
    """A symbolic depth asks about the block that is repeated, and not about repeating the whole stack."""
    if (block := repeated_block(spec)) is None:
        return result.noting("no regime: derive the block that is repeated, by itself")
    own = analyse(block, known)
    return replace(
        own,
        monotone=result.monotone,
        diagonal=result.diagonal,
        lipschitz=result.lipschitz,
        notes=(
            *result.notes,
            f"the behaviour with depth is that of the repeated block, {text(block)}",
            *own.notes,
        ),
    )


def _conditional(spec: Spec, known: tuple[Term, ...], missing: tuple[str, ...]) -> Analysis:
    """No answer, and a note of what it would be under the conditions that were not given."""
    note, granted = f"the Lipschitz constant needs {' and '.join(missing)}", (*known, *map(parse, missing))
    # The conditions may contradict the hypotheses, or each other.
    with suppress(ClaimError):
        if validity(spec, granted).verdict == "proved" and (constant := analyse(spec, granted).lipschitz):
            note += f"; it is then {constant}"
    return Analysis(notes=(note,))


def _attempt(spec: Spec, result: Analysis, jets: Jets) -> tuple[Analysis, bool]:
    """As much as this precision gives, and whether that is all."""
    sought = "Lipschitz constant or fixed point"
    try:
        jet = jets.through(spec, jets.origin)
        result = replace(result, lipschitz=_written(jet.slope, jets))
        sought = "fixed point"
        result = replace(result, diagonal=_written(jet.value, jets))
        if has_symbolic_depth(spec):
            return result, True
        if contains(spec, FromInput, Ntk):
            return result.noting("no fixed point: repeating this kernel is not iterating g"), True
        if (moved := jets.sign(jets.tidy(jet.value - 1))) is None:
            raise Undetermined("g(1) is not known to be 1")
        if moved:
            return result.noting(
                "no fixed point: g(1) is not 1, so repeating it moves the diagonal (see the limit)"
            ), True
        if isinstance(spec, Stack) and contains(spec, Repeat):
            result = result.noting(
                "the regime is that of repeating the whole stack, not only its repeat(...)"
            )
        result = _with_depth(spec, result, jet, jets)
        if result.fixed_point and not result.rate:
            cause = "no gap shrinks" if result.regime == "identity" else "it could not be enclosed"
            result = result.noting(f"no rate: {cause}")
        return result, True
    except (Undetermined, ClaimError) as error:
        return result.noting(f"no {sought}: {error}"), False
    except NoValue:
        return result.noting(f"no {sought}: it could not be enclosed to {DIGITS} digits"), False


def _with_depth(spec: Spec, result: Analysis, jet: Jet, jets: Jets) -> Analysis:
    excess = 1 if jet.slope is OO else jets.sign(jets.tidy(jet.slope - 1))
    if excess is None:
        raise Undetermined("the regime depends on how the Lipschitz constant compares with 1")
    if excess < 0:
        collapse = "every correlation tends to 1, geometrically"
        return replace(result, fixed_point="1", regime="ordered", rate=result.lipschitz, collapse=collapse)
    if symbols(spec):
        found = replace(result, regime="chaotic") if excess else result
        return found.noting("no fixed point: it needs a number for each parameter")
    g = profile(spec)
    if excess:
        point = smallest_fixed_point(g)
        collapse = "every correlation in [0, 1) tends to the fixed point, at least geometrically"
        rate = _rate(slope_at(g, point))
        return replace(result, fixed_point=_decimal(point), regime="chaotic", rate=rate, collapse=collapse)
    # With g'(1) = 1, either g(0) = 0 and g is the identity, or g(t) > t on all of [0, 1).
    if g(fmpq(0)) == 0 or g(HALF) == HALF:
        return replace(result, fixed_point="1/2", regime="identity", collapse="every correlation is kept")
    if not g(HALF) > HALF:
        raise NoValue
    collapse = f"every correlation tends to 1, {_critical_law(jet, jets)}"
    return replace(result, fixed_point="1", regime="critical", rate="1", collapse=collapse)


def _critical_law(jet: Jet, jets: Jets) -> str:
    """The gap u obeys u -> u - cusp*u**(3/2), or else u -> u - bend*u**2."""
    try:
        if (cusp := jets.sign(jet.cusp)) == 1:
            return f"with 1 - t ~ ({_written(jets.tidy(4 / jet.cusp**2), jets)})/L**2 after L repeats"
        if cusp == 0 and jets.sign(jet.bend) == 1:
            return f"with 1 - t ~ ({_written(jets.tidy(1 / jet.bend), jets)})/L after L repeats"
    except (NoValue, RecursionError):
        pass
    return "more slowly than geometrically"


def _written(value: Term, jets: Jets) -> str:
    if value.size <= (MAX_FORMULA if value.free else MAX_NUMBER) and (value.value is None or value.size <= 3):
        return str(value)
    if value.free:
        raise Undetermined("its formula is too long to write")
    return _decimal(jets.numbers.value(value))


def _decimal(number: Number) -> str:
    if isinstance(number, fmpq) and number.height_bits() <= 64:
        return str(number)
    return decimal(number, DIGITS)


def _rate(slope: arb) -> str | None:
    with suppress(NoValue):
        return decimal_or_zero(slope, 12, 12)
    return None
