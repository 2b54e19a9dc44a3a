"""Kernels and their risk bounds, for people."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from symbolic_dkl.display.terminal import BLANK, block
from symbolic_dkl.kernels.spec import Ard, contains

if TYPE_CHECKING:
    from rich.console import RenderableType

    from symbolic_dkl.core.syntax.terms import Term
    from symbolic_dkl.kernels.bounds import Bound, Bounds
    from symbolic_dkl.kernels.depth import Analysis
    from symbolic_dkl.kernels.kernel import Kernel
    from symbolic_dkl.kernels.spectrum import Spectrum
    from symbolic_dkl.kernels.study import Study
    from symbolic_dkl.kernels.validity import Validity

_Details = Iterator[tuple[str, str]]
VALIDITY = {
    "proved": "it is a valid kernel: positive semidefinite in every dimension",
    "refuted": "it is not a valid kernel",
    "unknown": "whether it is a valid kernel is not decided",
}


def kernel_views(k: Kernel, found: Study, value: str | None) -> Iterator[RenderableType]:
    validity = found.validity
    yield from (block("kernel", str(k), _formulas(k)), BLANK)
    yield from (block(validity.verdict, VALIDITY[validity.verdict], _evidence(validity)), BLANK)
    yield block(
        "depth", "g(t) is the kernel of two unit vectors with inner product t", _behaviour(k, found.analysis)
    )
    yield from (BLANK, block("limit", "of repeating it on unit vectors", _limit(found)))
    if found.spectrum:
        yield from (BLANK, block("spectrum", "of g, by degree", _spectrum(found.spectrum)))
    if value is not None:
        yield from (BLANK, block("value", f"k(x, y) = {value}", ()))


def sphere_formula(k: Kernel) -> Term | None:
    """g(t), if the kernel is a short function of t."""
    return None if contains(k.spec, Ard) else k.on_sphere().expression


def _labelled(label: str, lines: Iterable[object]) -> _Details:
    return ((label if i == 0 else "", str(line)) for i, line in enumerate(lines))


def _formulas(k: Kernel) -> _Details:
    form = k.closed_form()
    yield "inputs", "s = <x, y>, a = <x, x>, b = <y, y>"
    yield from _labelled("steps", form.steps)
    if form.expression and form.expression is not form.steps[-1].term:
        yield "in all", f"k(x, y) = {form.expression}"
    yield from (("note", note) for note in form.notes)


def _evidence(validity: Validity) -> _Details:
    yield "reason", validity.reason
    yield from _labelled("if", validity.conditions)
    yield from _labelled("needs", (f"--given '{condition}'" for condition in validity.missing))
    yield from _labelled("rests on", validity.rests_on)
    yield from _labelled("points", (f"({', '.join(point)})" for point in validity.points or ()))


def _behaviour(k: Kernel, analysis: Analysis) -> _Details:
    facts = {
        "g(t)": sphere_formula(k),
        "g(1)": analysis.diagonal,
        "monotone": analysis.monotone,
        "Lipschitz": analysis.lipschitz,
        "fixed at": analysis.fixed_point,
        "regime": analysis.regime,
        "rate": analysis.rate,
        "repeated": analysis.collapse,
    }
    yield from ((label, str(fact)) for label, fact in facts.items() if fact is not None)
    yield from (("note", note) for note in analysis.notes)


def _limit(found: Study) -> _Details:
    if found.limit:
        yield from (
            ("k(x, x)", found.limit.diagonal),
            ("chi", found.limit.chi),
            ("regime", found.limit.regime),
        )
    if found.critical:
        yield "chi = 1", f"at {found.solved_for} = {found.critical}"
    yield from (("note", note) for note in found.notes)


def _spectrum(spectrum: Spectrum) -> _Details:
    for label, values in (("Taylor", spectrum.taylor), ("Mercer", spectrum.mercer)):
        yield from _labelled(label, (f"{degree}: {value}" for degree, value in enumerate(values or ())))
    if spectrum.decay:
        yield "decay", f"the largest eigenvalues fall as k**(-{spectrum.decay})"
    yield from (("note", note) for note in spectrum.notes)


def bound_views(found: Bounds) -> Iterator[RenderableType]:
    settings = ", ".join(f"{name} = {value}" for name, value in found.settings.items())
    yield block("kernel", found.spec, [("with", settings), *(("note", note) for note in found.notes)])
    for bound in found.bounds:
        yield from (BLANK, block(bound.status, f"{bound.id}, {bound.version}", _bound_details(bound)))


def _bound_details(bound: Bound) -> _Details:
    broken = any(hypothesis.state == "broken" for hypothesis in bound.hypotheses)
    yield "formula", f"risk <= empirical risk + {bound.formula}"
    yield "where", ", ".join(f"{name} = {value or 'none'}" for name, value in bound.constants.items())
    if bound.expression:
        yield "adds", bound.expression
    elif bound.value is None:
        yield "adds", "no value: the formula is undefined here"
    else:
        yield "adds", bound.value + (", which exceeds 1 and so says nothing" if bound.exceeds_one else "")
    if bound.least_n is not None:
        yield "at most 1", f"from n = {bound.least_n}"
    elif bound.value is not None:
        yield "at most 1", "only beyond n = 1e100"
    if broken or bound.status in ("refuted", "gap"):
        cause = "a hypothesis is broken" if broken else "the statement is not established"
        yield "caution", f"{cause}, so this is no guarantee"
    for state in ("broken", "unchecked"):
        for hypothesis in bound.hypotheses:
            if hypothesis.state == state:
                yield state, hypothesis.claim + (f"  ({hypothesis.reason})" if hypothesis.reason else "")
