"""What a claim's text tells about the models worth trying, and what one sketch leaves to the next."""

from collections.abc import Iterator

from symbolic_dkl.core.models.model import uses
from symbolic_dkl.core.models.unfolding import over_all_values
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.syntax.operators import has_form
from symbolic_dkl.core.syntax.row import Form
from symbolic_dkl.core.syntax.sorts import QUANTITIES, Sort
from symbolic_dkl.core.syntax.terms import NAMED, Term, infinity, size_names, subterms, var
from symbolic_dkl.counterexamples.finite.definitions import definitions, formulas, is_endless

# The forms of a function that is a multiple of a norm, with their p.
NORMS = {"1-norm": 1, "2-norm": 2, "oo-norm": None}
# These are written out only for small or diagonal matrices.
_SPECTRAL = ("lambda_min", "lambda_max", "operator_norm", "matrix_sqrt")


def asserted(formula: Term) -> Iterator[Term]:
    """The formula, and the parts of it that must hold if it does."""
    yield formula
    for part in formula.args if formula.op == "and" else formula.args[: formula.op == "ForAll"]:
        yield from asserted(part)


class Lessons:
    def __init__(self, claim: Claim) -> None:
        self.uses = uses(claim)
        self.nodes = [node for formula in (claim.goal, *claim.given) for node in subterms(formula)]
        self.extents = {var(name, Sort.INTEGER) for name in size_names(claim.goal, *claim.given)}
        # Unknowns that decide an index, a range or a size, and so are a part of the shape.
        self.sizes = set(self.extents)
        over = [n for n in self.nodes if len(n.args) == 2 and (n.bound or n.op in ("In", "Distributed"))]
        over.sort(key=lambda node: node.bound is not None)
        # A term of the sort of each set's members, and of each distribution's points.
        self.members = {
            n.args[1].name: n.bound or n.args[0]
            for n in over
            if n.args[1].sort in (Sort.SET, Sort.DISTRIBUTION)
        }
        stated = [part for hypothesis in claim.given for part in asserted(hypothesis)]
        self.defined = {side.name for part in stated if part.op == "==" for side in part.args}
        self.stated = {
            (part.op, part.args[0].name) for part in stated if part.args and part.args[0].op in NAMED
        }
        self.normal = self.names_in("Normal", within=stated) | self.names_in("SubGaussian", within=stated)
        universals = (part for part in asserted(claim.goal) if part.op == "ForAll")
        self.asked = {over_all_values(p) if p.args[-1].sort is Sort.REGION else p for p in universals}
        # Functions of which something is said as a whole.
        self.described = self.names_in("Convex", *(n.op for n in self.nodes if has_form(n.op, Form.FUNCTION)))
        self.analytic = self.described | self.names_in("Integral", "Limit", "Derivative", "such_that")
        regions = [n for n in self.nodes if n.bound and n.args[-1].sort is Sort.REGION]
        everywhere = [n for n in self.nodes if n.bound and len(n.args) == 1]
        # Functions that are constrained at infinitely many points, so that a table will seldom do.
        self.untabulated = self.analytic | {p.name for n in (*regions, *everywhere) for p in subterms(n)}
        self.definitions = definitions(claim)
        self.formulas = formulas(self.definitions)
        endless = [n for n in self.nodes if n.bound and (is_endless(n) or any(map(infinity, n.args)))]
        entries = ((n.bound, part) for n in endless for part in subterms(n.args[0]) if part.op == "index")
        # Families with infinitely many entries that matter, which are given as functions.
        self.sequences = {part.name for k, part in entries if k in part.free and part.sort in QUANTITIES}
        self.untabulated |= self.sequences
        self.labels = self.only_arguments(claim)
        self.has_spectra = any(node.op in _SPECTRAL for node in self.nodes)
        self.norms = self.names_in("Norm", "dual_norm")
        self.smooth = self.names_in("Smooth", "Differentiable", "grad", "hessian")
        self.curved = self.names_in("StronglyConvex", "Smooth", "hessian")

    def only_arguments(self, claim: Claim) -> dict[Term, int]:
        """The numbers that are only fed to arbitrary functions or bounded, each with a value of its own."""
        fed, others = set[Term](), set[Term]()
        for node in self.nodes:
            is_arbitrary = (
                node.op == "apply" or node.name in self.sequences
            ) and node.name not in self.analytic
            if not (node in claim.given and node.op == ">=" and node.args[1].value in (0, 1)):
                (fed if is_arbitrary else others).update(node.args)
        labels = (x for x in claim.variables if x in fed - others and x.is_number and not x.random)
        return {x: k for k, x in enumerate(labels, 1)}

    def names_in(self, *ops: str, within: list[Term] | None = None) -> set[str]:
        """Those in the first argument of any of these operators."""
        firsts = (node.args[0] for node in (self.nodes if within is None else within) if node.op in ops)
        return {part.name for first in firsts for part in subterms(first) if part.op in NAMED}

    def is_gram(self, matrix: str) -> bool:
        """Whether it is to be built as L L^T."""
        is_definite = not self.stated.isdisjoint({("PSD", matrix), ("PD", matrix)})
        return is_definite and matrix not in self.defined and self.uses[matrix].op == "var"

    def forms(self, use: Term) -> tuple[str, ...]:
        """Those that a function may take, in the order to try them."""
        if not all(part.sort in QUANTITIES for part in (use, *use.args)):
            return ("affine",)
        if use.name in self.formulas:
            return ("defined",)
        if use.sort is Sort.INTEGER:
            return ("table",)
        if use.name in self.norms and use.is_number and use.args[-1].sort is Sort.VECTOR:
            return tuple(NORMS)
        if use.name in self.curved | self.smooth:
            return ("quadratic", "wavy") if use.name in self.smooth else ("quadratic", "kinked", "wavy")
        if use.name in self.analytic:
            return ("affine", "quadratic", "bump", "kinked")
        if use.name in self.untabulated or any(part.sort is Sort.DISTRIBUTION for part in self.uses.values()):
            return ("table", "affine", "quadratic", "bump", "kinked")
        return ("affine", "table")
