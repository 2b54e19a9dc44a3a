"""From the terms of readings to a claim."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from symbolic_dkl.core.errors import ShapeError
from symbolic_dkl.core.semantics.claim import Claim, read_claim
from symbolic_dkl.core.syntax.printer import text
from symbolic_dkl.core.syntax.terms import NAMED, Term, make, subterms
from symbolic_dkl.language.latex.formulas.densities import about_densities
from symbolic_dkl.language.latex.formulas.entries import with_entries
from symbolic_dkl.language.latex.formulas.kernels import with_reproducing_kernel
from symbolic_dkl.language.latex.formulas.lowering.context import SIZE, SIZED, stem
from symbolic_dkl.language.latex.formulas.naming import Naming
from symbolic_dkl.language.latex.formulas.readings import Reading
from symbolic_dkl.language.latex.formulas.simplification import rewritten, simplified


@dataclass(frozen=True)
class Assembled:
    # Its hypotheses are those that were passed, in order, and then those that the notation implies.
    claim: Claim
    # The LaTeX of each opaque piece, and the name in the terms, by the name in the claim.
    opaque: Mapping[str, str]
    names: Mapping[str, str]
    # Why the claim may fail though the formulas hold, apart from the doubts of the readings.
    doubts: tuple[str, ...]


def _names(formulas: Sequence[Term]) -> set[str]:
    parts = (node for formula in formulas for node in subterms(formula) if node.args or node in formula.free)
    return {node.name for node in parts if node.op in NAMED}


def _of_any_size(node: Term) -> Term:
    return make(stem(node.name), name=SIZE) if node.name in SIZED else node


class Written:
    """Formulas in claim syntax. `texts` has one for each, and `implied` what their notation adds."""

    def __init__(
        self,
        formulas: Sequence[Term],
        readings: Sequence[Reading],
        *,
        is_sized: bool = True,
        has_entries: bool = True,
    ) -> None:
        """`is_sized` keeps the sizes that the document gives to matrices, and else they are all inferred."""
        stated = {name: shape for reading in readings for name, shape in reading.sizes.items()}
        if not is_sized:
            formulas = [rewritten(formula, _of_any_size) for formula in formulas]
        count, names = len(formulas), _names(formulas)
        granted = dict.fromkeys(one for reading in readings for one in reading.implied)
        formulas = [*formulas, *(one for one in granted if _names([one]) <= names)]
        formulas = with_reproducing_kernel(formulas)
        formulas, bounds, sizes = with_entries(formulas, stated) if has_entries else (formulas, [], {})
        # The names that stand for sizes of arrays.
        self.dimensions = {size for shape in sizes.values() for size in shape}
        simple, implied = simplified([*formulas, *bounds, *about_densities(formulas)])
        plain, implied = simple[:count], [*simple[count:], *implied]
        naming = Naming([*plain, *implied])
        # The terms under their final names.
        self.formulas = naming.formulas
        texts = [text(formula) for formula in self.formulas]
        self.texts, self.implied, self.origins = texts[: len(plain)], texts[len(plain) :], naming.origins
        shown = {name: latex for reading in readings for name, latex in reading.opaque.items()}
        self.opaque = {
            name: shown.get(old, stem(old))
            for name, old in self.origins.items()
            if (old in shown or old.endswith("#")) and old not in SIZED
        }
        self.doubts = [
            f"{one} and {other} are read as unrelated" for one, other in naming.unrelated(self.opaque)
        ]
        lists = naming.declarations({name for reading in readings for name in reading.integers})
        self.declarations: dict[str, Any] = dict(lists)
        if any(formula.op == "Lesssim" for formula in plain):
            constants = {name for reading in readings for name in reading.constants}
            others = {name for field in ("random", "functions") for name in lists.get(field, ())}
            self.declarations["constants"] = [
                n for n, old in self.origins.items() if old in constants and n not in others
            ]
        # A dual norm is known to be finite only in a space with a size.
        needs_sizes = any(node.op in ("entry", "dual_norm") for one in plain for node in subterms(one))
        if is_sized and (
            "matrices" in lists or needs_sizes or set(SIZED).intersection(self.origins.values())
        ):
            self._add_shapes(sizes)

    def _add_shapes(self, sizes: Mapping[str, tuple[str, ...]]) -> None:
        taken = {name for field, names in self.declarations.items() if field != "integers" for name in names}
        taken |= {name for name, old in self.origins.items() if old != name}
        shapes = {}
        for field, axes in (("vectors", 1), ("matrices", 2)):
            for name in self.declarations.get(field, ()):
                if len(shape := sizes.get(self.origins[name], ())) == axes and taken.isdisjoint(shape):
                    shapes[name] = list(shape)
            self.declarations[field] = [
                name for name in self.declarations.get(field, ()) if name not in shapes
            ]
        self.declarations["shapes"] = shapes


def assemble(goal: Term, given: Sequence[Term] = (), readings: Iterable[Reading] = ()) -> Assembled:
    """The claim is read back from its text, so that it is the very one that `replay` will see."""
    readings = list(readings)

    def assembled(*, is_sized: bool) -> Assembled:
        written = Written([goal, *given], readings, is_sized=is_sized, has_entries=is_sized)
        record = {"claim": written.texts[0], "given": [*written.texts[1:], *written.implied]}
        claim = read_claim({**record, **written.declarations})
        return Assembled(claim, written.opaque, written.origins, tuple(written.doubts))

    with suppress(ShapeError):
        return assembled(is_sized=True)
    return assembled(is_sized=False)
