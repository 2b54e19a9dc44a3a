"""A claim from text, SymPy relations or a mix of both."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import sympy
from sympy.core.facts import InconsistentAssumptions

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.semantics.claim import Claim, read_claim, read_declarations
from symbolic_dkl.core.syntax.parser import CONSTANTS, KEYWORDS, Declarations, function_uses
from symbolic_dkl.core.syntax.printer import text
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.core.syntax.tokens import tokens
from symbolic_dkl.language.sympy_matrices import shape_of
from symbolic_dkl.language.sympy_names import claim_name
from symbolic_dkl.language.sympy_nodes import Node
from symbolic_dkl.language.sympy_reader import KINDS, Reader, assumptions, bare, kinds

# Strongest first.
_SIGNS = {
    "zero": "==",
    "positive": ">",
    "negative": "<",
    "nonnegative": ">=",
    "nonpositive": "<=",
    "nonzero": "!=",
}


def claim_from(
    claim: Any,
    given: Iterable[Any] = (),
    *,
    integers: Iterable[Any] = (),
    functions: Iterable[Any] = (),
    vectors: Iterable[Any] = (),
    random: Iterable[Any] = (),
    shapes: Any = None,
    **others: Iterable[Any],
) -> Claim:
    """The claim, with the assumptions on its symbols as hypotheses and declarations.

    >>> n = sympy.Symbol("n", integer=True, positive=True)
    >>> claim_from(n**2 >= n).record()
    {'claim': 'n**2 >= n', 'given': ['n > 0'], 'integers': ['n']}
    """
    parts = [claim, *_listed(given)]
    for place, part in enumerate(parts):
        if not (place and _is_evaluated(part)):
            _require_text_or_tree(part, f"hypothesis {place}" if place else "the claim")
    parts[1:] = [part for part in parts[1:] if not _is_evaluated(part)]
    listed = {"integers": integers, "functions": functions, "vectors": vectors, "random": random, **others}
    owners = {kind: [bare(item) for item in _listed(items)] for kind, items in listed.items()}
    names: dict[str, Any] = {kind: [_name(item, kind) for item in items] for kind, items in owners.items()}
    names["shapes"] = _named_shapes(shapes)

    survey, _ = _read(parts, read_declarations(names))
    for owner in (item for items in owners.values() for item in items if hasattr(item, "assumptions0")):
        survey.meet(owner.name, owner)
    laws = _laws(survey)
    hypotheses = _take_assumptions(survey, names)

    # Read again, now that every name has its sort.
    _, terms = _read(parts, read_declarations(names))
    texts = [part if term is None else text(term) for part, term in zip(parts, terms, strict=True)]
    # Certificates are replayed from the text, so the text is the claim.
    result = read_claim({"claim": texts[0], "given": [*texts[1:], *hypotheses, *map(text, laws)], **names})
    _, terms = _read(parts, result.declared, result.goal, *result.given)
    for term, read_back in zip(terms, (result.goal, *result.given), strict=False):
        if term is not None and term is not read_back:
            raise ClaimError(f"a name has two meanings in `{term}`: rename one of them")
    return result


def lost_hypothesis(claim: Any, given: Sequence[Any]) -> str | None:
    """A note, if a hypothesis that arrived as true may have said something.

    SymPy's `true` repeats the assumptions of symbols, which are read unless they stand only in text. Python's
    `True` may be any `a != b`.
    """
    has_text = any(isinstance(part, str) for part in (claim, *given))
    for place, part in enumerate(given, 1):
        if part is True or (part is sympy.true and has_text):
            return f"hypothesis {place} arrived as True, so it is lost: give it as text, or use Eq or Ne"
    return None


def _is_evaluated(hypothesis: Any) -> bool:
    """Whether it arrived as true, and so says nothing."""
    return hypothesis is True or hypothesis is sympy.true


def _listed(items: Any) -> list[Any]:
    return list(items) if isinstance(items, Iterable) and not isinstance(items, str) else [items]


def _require_text_or_tree(part: Any, place: str) -> None:
    if isinstance(part, bool | sympy.logic.boolalg.BooleanAtom):
        raise ClaimError(
            f"{place} arrived as {part}, since Python or SymPy had already evaluated it: "
            "write Eq(a, b) for a == b, and use text or symbolic_dkl.written to keep a relation as written"
        )
    if not isinstance(part, str | sympy.Basic):
        raise ClaimError(f"{place} must be text or a SymPy relation, not {type(part).__name__}")


def _name(item: Any, kind: str) -> str:
    name = item if isinstance(item, str) else getattr(item, "name", None)
    if not isinstance(name, str):
        raise ClaimError(f'{item} in "{kind}" is not a name')
    return claim_name(name)


def _named_shapes(shapes: Any) -> Any:
    """Symbols may stand for names and sizes. What is malformed is left for the core to name."""

    def named(item: Any) -> Any:
        if isinstance(item, list | tuple):
            return [*map(named, item)]
        return claim_name(str(getattr(bare(item), "name", item))) if type(item) not in (int, str) else item

    return {named(k): named(v) for k, v in shapes.items()} if isinstance(shapes, Mapping) else shapes or {}


def _read(parts: Sequence[Any], declared: Declarations, *known: Term) -> tuple[Reader, list[Term | None]]:
    """The term for each part that is a SymPy tree. The known formulas show what the functions take."""
    listed = (name for names in declared.record().values() for name in names)
    special = [name for name in listed if name in declared.random or declared.kind(name)[0] is not Sort.REAL]
    arguments = {name: use.args[-1] for name, use in function_uses(*known).items()}
    takes = {name: (Sort.REAL, ()) if x.is_number else x.kind for name, x in arguments.items()}
    reader = Reader({name: declared.named("var", name) for name in special}, takes)
    return reader, [None if isinstance(part, str) else reader.read(part) for part in parts]


def _laws(reader: Reader) -> list[Term]:
    if not reader.random:
        return []
    from symbolic_dkl.language.sympy_statistics import laws

    return laws(reader)


def _take_assumptions(reader: Reader, names: dict[str, Any]) -> list[str]:
    """Add to `names` what the symbols declare, and return their signs as hypotheses."""
    hypotheses = []
    for name, owner in reader.free.items():
        _require_readable(name)
        is_integer, sign = _expressible(name, owner)
        if sign and not isinstance(owner, sympy.Symbol):
            raise ClaimError(f"{name} is assumed {sign} everywhere: give that as a ForAll hypothesis instead")
        hypotheses += [f"{name} {_SIGNS[sign]} 0"] if sign else []
        names["integers"] += [name] if is_integer else []
        names["functions"] += [name] if isinstance(owner, type) else []
        for kind in kinds(owner):
            names[KINDS[kind]].append(name)
        _take_shape(name, owner, names)
    names["functions"] += reader.functions
    names["random"] += reader.random
    for symbol, binder in reader.binders:
        _require_readable(name := claim_name(symbol.name))
        if not isinstance(symbol, sympy.Dummy):
            reader.meet(name, symbol)
        is_integer, sign = _expressible(name, symbol)
        # Two ends say all that there is to say about their variable.
        if len(binder.args) < 3:
            if sign and binder.op != "Limit":
                raise ClaimError(f"{binder.op} cannot use that {symbol} is {sign}: write it as a condition")
            names["integers"] += [name] if is_integer else []
            names["vectors"] += [name] if "vector" in kinds(symbol) else []
            _take_shape(name, symbol, names)
    return hypotheses


def _take_shape(name: str, owner: Node, names: dict[str, Any]) -> None:
    if isinstance(owner, sympy.MatrixSymbol) and (shape := shape_of(owner)):
        names["shapes"] = {**dict(names["shapes"]), name: shape}


def _require_readable(name: str) -> None:
    if name in CONSTANTS or name == "π":
        raise ClaimError(
            f"a symbol named {name} would read as the constant: rename it, or use SymPy's constant"
        )
    try:
        reads_back = [(token.kind, token.text) for token in tokens(name)[:-1]] == [("name", name)]
    except ClaimError:
        reads_back = False
    if not reads_back or name in KEYWORDS:
        raise ClaimError(f"{name!r} cannot be a name in a claim: use letters, digits and underscores")


def _expressible(name: str, owner: Node) -> tuple[bool, str | None]:
    """Whether it is an integer, and its sign. Any other assumption is an error."""
    stated = assumptions(owner)
    if stated.get("real") is False or (stated.get("complex") and not stated.get("real")):
        raise ClaimError(f"{name} is not assumed real, and claims are about real numbers: use real=True")
    try:
        facts = assumptions(sympy.Symbol(name, **{**stated, "real": True}))
    except InconsistentAssumptions:
        raise ClaimError(f"the assumptions on {name} fit no real number") from None
    is_integer = facts.get("integer", False)
    sign = next((sign for sign in _SIGNS if facts.get(sign)), None)
    kept = sympy.Symbol(name, **dict.fromkeys(("integer" if is_integer else "real", sign or "real"), True))
    if lost := sorted(facts.items() - assumptions(kept).items(), key=lambda fact: (not fact[1], fact[0])):
        listed = ", ".join(f"{fact}={value}" for fact, value in lost)
        raise ClaimError(f"a claim cannot carry what is assumed of {name} ({listed}): use hypotheses instead")
    return is_integer, sign
