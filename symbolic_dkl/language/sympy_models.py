"""A finite model as SymPy objects."""

from typing import Any

import sympy

from symbolic_dkl.core.models.literals import Entry, Function, Normal, is_literal
from symbolic_dkl.core.models.model import WEIGHTS, Model
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.syntax.parser import parse
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term, subterms
from symbolic_dkl.language.sympy_terms import to_sympy


def sympy_model(claim: Claim, model: Model) -> dict[Any, Any]:
    """Vectors are `Tuple`s. A random name has a list, in the order of the weights under "Probability"."""
    found: dict[Any, Any] = {}
    for key, values in model.entries.items():
        use = model.uses[key.partition("[")[0]]
        name = to_sympy(parse(key, claim.declared) if "[" in key else use)
        is_whole = use.op == "index" and "[" not in key
        found[name.func if use.op == "apply" else name.base if is_whole else name] = (
            [*map(_entry, values)]
            if use.random and not isinstance(values[0], Normal) or use.sort is Sort.FIELD
            else _entry(values[0])
        )
    if any(use.random for use in model.uses.values()):
        found[WEIGHTS] = [*map(_value, model.weights)]
    return found


def _entry(entry: Entry) -> Any:
    if isinstance(entry, Function):
        return sympy.Lambda(tuple(map(to_sympy, entry.parameters)), _value(entry.body))
    if isinstance(entry, Normal):
        source = [sympy.Symbol(entry.source)] if entry.source else []
        return sympy.Function("Normal")(_value(entry.mean), _value(entry.variance), *source)
    return sympy.FiniteSet(*map(_value, entry)) if isinstance(entry, tuple) else _value(entry)


def _value(value: Term) -> Any:
    if value.op == "FiniteSet":
        return sympy.FiniteSet(*map(_value, value.args))
    if is_literal(value):
        parts = [*map(_value, value.args)]
        if value.sort is Sort.DISTRIBUTION:
            return sympy.Dict(*zip(parts[::2], parts[1::2], strict=True))
        return sympy.ImmutableMatrix(parts) if value.sort is Sort.MATRIX else sympy.Tuple(*parts)
    vectors = {to_sympy(node): _value(node) for node in subterms(value) if is_literal(node)}
    return to_sympy(value).xreplace(vectors) if vectors else to_sympy(value, evaluate=value.value is not None)
