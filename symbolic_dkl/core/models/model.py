"""A finite model, read from a witness's text: values for names, entries of families, functions and sets."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.semantics.meaning import meaning
from symbolic_dkl.core.semantics.theorem import require
from symbolic_dkl.core.syntax.logic import all_of, eq, gt
from symbolic_dkl.core.syntax.operators import has_form
from symbolic_dkl.core.syntax.parser import NOTHING_DECLARED, Parser
from symbolic_dkl.core.syntax.row import Form
from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES, Sort
from symbolic_dkl.core.syntax.terms import NAMED, ONE, Term, add, make, subterms, var

MAX_ENTRIES = 500
MAX_OUTCOMES = 64
MAX_DIMENSION = 16
WEIGHTS = "Probability"
# One spelling for each entry, so that none can be given twice.
_KEY = re.compile(r"[^\[]+(\[(0|-?[1-9][0-9]*)(, (0|-?[1-9][0-9]*))*\])?")


@dataclass(frozen=True)
class Function:
    parameters: tuple[Term, ...]
    body: Term


# A number or a vector, the members of a set, or a function.
Entry = Term | tuple[Term, ...] | Function


def vector(*coordinates: Term) -> Term:
    """Coordinates in an orthonormal basis, as the one function whose name no claim can spell."""
    require(all(c.sort.fits(Sort.REAL) for c in coordinates), "a vector's coordinates are numbers")
    return make("apply", coordinates, sort=Sort.VECTOR)


def is_literal_vector(node: Term) -> bool:
    return node.op == "apply" and not node.name


def entry_name(family: str, indices: list[int]) -> str:
    return f"{family}[{', '.join(map(str, indices))}]"


def needs_a_model(claim: Claim) -> bool:
    """Whether the claim speaks of more than plain numbers."""
    return any(
        node.op in ("index", "apply", "size", *OVER_OUTCOMES)
        or node.random
        or has_form(node.op, Form.FUNCTION)
        or node.op == "Exists"
        or not all(part.is_number or part.sort is Sort.FORMULA for part in (node, node.bound or node))
        for formula in (claim.goal, *claim.given)
        for node in subterms(formula)
    )


def uses(claim: Claim) -> dict[str, Term]:
    """One use of each free name, family and function, which shows what it takes and gives."""
    nodes = [node for formula in (claim.goal, *claim.given) for node in subterms(formula)]
    # Convex(f) names f without saying what it takes, so any other use comes first.
    named_only = {node.args[0] for node in nodes if node.op == "Convex"}
    applied = sorted((n for n in nodes if n.op in NAMED and n.args), key=lambda n: n not in named_only)
    return {node.name: node for node in (*claim.variables, *applied)}


class Model:
    """Each entry has one value for each outcome. `conditions` must hold for this to be a model at all."""

    def __init__(self, claim: Claim, witness: Mapping[str, str]) -> None:
        require(len(witness) <= MAX_ENTRIES, f"a model has at most {MAX_ENTRIES} entries")
        self.uses = uses(claim)
        wanted = (*(x.name for x in claim.variables), *claim.declared.functions)
        missing = [name for name in wanted if name not in witness]
        require(not missing, f"the witness gives no value to {', '.join(missing)}")
        self.weights = _weights(witness.get(WEIGHTS, "[1]"))
        self.entries: dict[str, tuple[Entry, ...]] = {}
        for key, source in witness.items():
            if use := self.uses.get(key.partition("[")[0]):
                self.entries[key] = self.read(key, source, use)
            else:
                require(key in (WEIGHTS, *wanted), f"the claim has no name {key}")
        parts = [part for values in self.entries.values() for value in values for part in _terms(value)]
        lengths = {len(node.args) for part in parts for node in subterms(part) if is_literal_vector(node)}
        require(len(lengths) <= 1, "the vectors of a model have one dimension")
        self.dimension = max(lengths, default=1)
        require(self.dimension <= MAX_DIMENSION, f"a model has at most {MAX_DIMENSION} dimensions")

    @property
    def conditions(self) -> Term:
        positive = (meaning(gt(weight, 0)) for weight in self.weights)
        return all_of(*positive, meaning(eq(add(*self.weights), ONE)))

    def read(self, key: str, source: str, use: Term) -> tuple[Entry, ...]:
        require(_KEY.fullmatch(key), f"{key} is not spelled as `y[1, 2]` is")
        require((use.op == "index") == ("[" in key), f"{key} does not fit the claim's {use}")
        values, is_list = _Reader(source, use).entries()
        require(not is_list or use.random, f"{key} is not random, so it has one value")
        require(not is_list or len(values) == len(self.weights), f"{key} needs one value for each outcome")
        for value in values:
            for part in _terms(value):
                _require_closed(part, value.parameters if isinstance(value, Function) else ())
                require(use.sort is Sort.SET or part.sort.fits(use.sort), f"{key} must be a {use.sort}")
        return tuple(values) if is_list else (values[0],) * len(self.weights)


def _terms(value: Entry) -> tuple[Term, ...]:
    return (value.body,) if isinstance(value, Function) else value if isinstance(value, tuple) else (value,)


def _require_closed(value: Term, parameters: tuple[Term, ...]) -> None:
    opaque = any((n.op in NAMED and n.args and n.name) or n.op in OVER_OUTCOMES for n in subterms(value))
    require(value.free <= set(parameters) and not opaque, f"the witness leaves {value} open")
    require(value.sort is not Sort.FORMULA, f"{value} is not a value")


def _weights(source: str) -> tuple[Term, ...]:
    values, is_list = _Reader(source, var(WEIGHTS)).entries()
    require(is_list and len(values) <= MAX_OUTCOMES, f"{WEIGHTS} lists at most {MAX_OUTCOMES} weights")
    weights = tuple(part for value in values for part in _terms(value))
    for weight in weights:
        _require_closed(weight, ())
        require(not any(node.sort is Sort.VECTOR for node in subterms(weight)), "a weight is a number")
    return weights


class _Reader(Parser):
    """The claims' grammar, with vectors `(1, 0)`, sets `{0, 1}`, `Lambda(z, -z)` and lists of those."""

    def __init__(self, source: str, use: Term) -> None:
        super().__init__(source, NOTHING_DECLARED)
        self.use = use

    def entries(self) -> tuple[list[Entry], bool]:
        is_list = bool(self.accept("["))
        values = [self.entry()]
        while is_list and self.accept(","):
            values.append(self.entry())
        if is_list:
            self.expect("]")
        if self.next.kind != "end":
            raise self.unexpected()
        return values, is_list

    def entry(self) -> Entry:
        if self.use.op == "apply":
            return self.function()
        if self.use.sort is not Sort.SET:
            return self.formula()
        self.expect("{")
        members = tuple(self.arguments())
        self.expect("}")
        return members

    def function(self) -> Function:
        self.expect("Lambda")
        self.expect("(")
        several = self.accept("(")
        names = [self.new_name(self.take())]
        while several and self.accept(",") and self.next.text != ")":
            names.append(self.new_name(self.take()))
        if several:
            self.expect(")")
        self.expect(",")
        count = len(self.use.args)
        require(len(names) == len(set(names)) == count, f"{self.use.name} needs {count} distinct parameters")
        # A function is given on all real numbers, even if the claim applies it to integers alone.
        sorts = (Sort.REAL if arg.sort is Sort.INTEGER else arg.sort for arg in self.use.args)
        self.scope = {name: var(name, sort) for name, sort in zip(names, sorts, strict=True)}
        function = Function(tuple(self.scope.values()), self.formula())
        self.expect(")")
        return function

    def atom(self) -> Term:
        if not self.accept("("):
            return super().atom()
        parts, has_comma = [self.formula()], self.next.text == ","
        while self.accept(",") and self.next.text != ")":
            parts.append(self.formula())
        self.expect(")")
        return vector(*parts) if has_comma else parts[0]
