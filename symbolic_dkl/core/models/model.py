"""A finite model, read from a witness's text: values for names, entries of families, functions and sets."""

import re
from collections.abc import Mapping
from itertools import pairwise

from symbolic_dkl.core.errors import Refused, ShapeError
from symbolic_dkl.core.models.literals import Entry as Entry
from symbolic_dkl.core.models.literals import Function as Function
from symbolic_dkl.core.models.literals import Normal, Reader
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.semantics.meaning import meaning
from symbolic_dkl.core.semantics.theorem import require
from symbolic_dkl.core.syntax.logic import all_of, eq, gt
from symbolic_dkl.core.syntax.operators import has_form
from symbolic_dkl.core.syntax.parser import function_uses, parse
from symbolic_dkl.core.syntax.row import Form
from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES, QUANTITIES, UNSIZED, Sort, described
from symbolic_dkl.core.syntax.terms import NAMED, ONE, Term, add, resized, size_names, sizes_in, subterms, var

MAX_ENTRIES = 500
MAX_OUTCOMES = 64
MAX_DIMENSION = 16
WEIGHTS = "Probability"
# One spelling for each entry, so that none can be given twice.
_KEY = re.compile(r"[^\[]+(\[(0|-?[1-9][0-9]*)(, (0|-?[1-9][0-9]*))*\])?")


def needs_a_model(claim: Claim) -> bool:
    """Whether the claim speaks of more than plain numbers."""
    return not all(map(is_plain, (claim.goal, *claim.given)))


def is_plain(root: Term) -> bool:
    return not any(
        node.op in ("index", "apply", "size", "Exists", *OVER_OUTCOMES)
        or node.random
        or has_form(node.op, Form.FUNCTION)
        or not all(part.is_number or part.sort is Sort.FORMULA for part in (node, node.bound or node))
        for node in subterms(root)
    )


def uses(claim: Claim) -> dict[str, Term]:
    """One use of each free name, family and function, which shows what it takes and gives."""
    formulas = (claim.goal, *claim.given)
    nodes = [node for formula in formulas for node in subterms(formula)]
    # Convex(f) names f without saying what it takes, so any other use comes first.
    named_only = {node.args[0] for node in nodes if node.op == "Convex"}
    applied = sorted((n for n in nodes if n.op in NAMED and n.args), key=lambda n: n not in named_only)
    return {node.name: node for node in (*claim.variables, *applied)} | function_uses(*formulas)


class Model:
    """Each entry has one value for each outcome. `conditions` must hold for this to be a model at all."""

    def __init__(self, claim: Claim, witness: Mapping[str, str]) -> None:
        require(len(witness) <= MAX_ENTRIES, f"a model has at most {MAX_ENTRIES} entries")
        self.uses = uses(claim)
        wanted = (*(x.name for x in claim.variables), *claim.declared.functions)
        missing = [name for name in wanted if name not in witness]
        require(not missing, f"the witness gives no value to {', '.join(missing)}")
        for key in witness:
            require(
                key.partition("[")[0] in self.uses or key in (WEIGHTS, *wanted),
                f"the claim has no name {key}",
            )
            require("[" not in key or key.partition("[")[0] not in witness, f"{key} is given twice")
        self.weights = _weights(witness.get(WEIGHTS, "[1]"))
        # The digits that each size of the claim stands for.
        self.labels = {name: _size(name, witness[name]) for name in size_names(claim.goal, *claim.given)}
        self.entries = self.in_some_dimension(witness)
        self.dimension = int(self.labels[UNSIZED])
        self.require_filtrations()

    def in_some_dimension(self, witness: Mapping[str, str]) -> dict[str, tuple[Entry, ...]]:
        """The entries, with the least dimension that fits them for the vectors that have no size."""
        given = {
            key: (text, use) for key, text in witness.items() if (use := self.uses.get(key.partition("[")[0]))
        }
        for dimension in range(1, MAX_DIMENSION + 1):
            self.labels[UNSIZED] = str(dimension)
            try:
                return {key: self.read(key, *rest) for key, rest in given.items()}
            except ShapeError as error:
                if UNSIZED not in sizes_in(*self.uses.values()):
                    raise Refused(str(error)) from None
        raise Refused(f"the vectors of a model have one dimension, which is at most {MAX_DIMENSION}")

    @property
    def conditions(self) -> Term:
        positive = (meaning(gt(weight, 0)) for weight in self.weights)
        return all_of(*positive, meaning(eq(add(*self.weights), ONE)))

    def read(self, key: str, source: str, use: Term) -> tuple[Entry, ...]:
        require(_KEY.fullmatch(key), f"{key} is not spelled as `y[1, 2]` is")
        is_a_function = use.op in ("apply", "index") and "[" not in key
        fits = use.op == "index" if "[" in key else use.op != "index" or use.sort in QUANTITIES
        require(fits, f"{key} does not fit the claim's {use}")
        values, is_list = Reader(source, use, self.labels, is_a_function).entries()
        require(
            not is_list or use.random or use.sort is Sort.FIELD, f"{key} is not random, so it has one value"
        )
        require(not is_list or len(values) == len(self.weights), f"{key} needs one value for each outcome")
        wanted = resized(var(key, *use.kind), self.labels)
        for value in values:
            for part in _terms(value):
                _require_closed(part, value.parameters if isinstance(value, Function) else ())
                if use.sort is Sort.FIELD:
                    require(part.value is not None, f"{key} gives the number of each outcome's cell")
                elif use.sort is not Sort.SET:
                    require(part.sort.fits(use.sort), f"{key} must be a {use.sort}")
                    if part.shape != wanted.shape:
                        raise ShapeError(f"{key} is {described(wanted)}")
        return tuple(values) if is_list else (values[0],) * len(self.weights)

    def require_filtrations(self) -> None:
        """Each entry tells apart what an earlier one does. Those that are not given can then be filled in."""
        for name, use in self.uses.items():
            if use.op == "index" and use.sort is Sort.FIELD and len(use.args) == 1:
                keys = [key for key in self.entries if key.startswith(f"{name}[") and "," not in key]
                for early, late in pairwise(sorted(keys, key=lambda key: int(key[len(name) + 1 : -1]))):
                    coarse, fine = (
                        [_terms(cell)[0].value for cell in self.entries[k]] for k in (early, late)
                    )
                    refines = len(set(zip(coarse, fine, strict=True))) == len(set(fine))
                    require(refines, f"{late} must tell apart the outcomes that {early} does")


def _size(name: str, source: str) -> str:
    size = parse(source).value
    require(
        size in range(1, MAX_DIMENSION + 1), f"the size {name} is a whole number from 1 to {MAX_DIMENSION}"
    )
    return str(size)


def _terms(value: Entry) -> tuple[Term, ...]:
    if isinstance(value, Normal):
        return value.mean, value.variance
    return (value.body,) if isinstance(value, Function) else value if isinstance(value, tuple) else (value,)


def _require_closed(value: Term, parameters: tuple[Term, ...]) -> None:
    opaque = any((n.op in NAMED and n.args and n.name) or n.op in OVER_OUTCOMES for n in subterms(value))
    has_sizes = not all(size.isdigit() for size in sizes_in(value))
    require(
        value.free <= set(parameters) and not opaque and not has_sizes, f"the witness leaves {value} open"
    )
    require(value.sort is not Sort.FORMULA, f"{value} is not a value")


def _weights(source: str) -> tuple[Term, ...]:
    values, is_list = Reader(source, var(WEIGHTS), {}).entries()
    require(is_list and len(values) <= MAX_OUTCOMES, f"{WEIGHTS} lists at most {MAX_OUTCOMES} weights")
    weights = tuple(part for value in values for part in _terms(value))
    for weight in weights:
        _require_closed(weight, ())
        require(is_plain(weight), "a weight is a number")
    return weights
