"""A claim from text, SymPy relations or a mix of both."""

from collections.abc import Iterable, Sequence
from typing import Any

import sympy
from sympy.core.facts import InconsistentAssumptions

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.semantics.claim import Claim, read_claim, read_declarations
from symbolic_dkl.core.syntax.parser import CONSTANTS, KEYWORDS, Declarations
from symbolic_dkl.core.syntax.printer import text
from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.core.syntax.tokens import tokens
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
        _require_text_or_tree(part, f"hypothesis {place}" if place else "the claim")
    listed = {"integers": integers, "functions": functions, "vectors": vectors, "random": random, **others}
    owners = {kind: [bare(item) for item in _listed(items)] for kind, items in listed.items()}
    names = {kind: [_declared_name(item, kind) for item in items] for kind, items in owners.items()}

    survey, _ = _read(parts, read_declarations({**names, "shapes": shapes}))
    for owner in (item for items in owners.values() for item in items if hasattr(item, "assumptions0")):
        survey.meet(owner.name, owner)
    hypotheses = _take_assumptions(survey, names)

    # Read again, now that every name has its sort.
    _, terms = _read(parts, read_declarations({**names, "shapes": shapes}))
    texts = [part if term is None else text(term) for part, term in zip(parts, terms, strict=True)]
    # Certificates are replayed from the text, so the text is the claim.
    result = read_claim({"claim": texts[0], "given": [*texts[1:], *hypotheses], **names, "shapes": shapes})
    for term, read_back in zip(terms, (result.goal, *result.given), strict=False):
        if term is not None and term is not read_back:
            raise ClaimError(f"a name has two meanings in `{term}`: rename one of them")
    return result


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


def _declared_name(item: Any, kind: str) -> str:
    name = item if isinstance(item, str) else getattr(item, "name", None)
    if not isinstance(name, str):
        raise ClaimError(f'{item} in "{kind}" is not a name')
    return name


def _read(parts: Sequence[Any], declared: Declarations) -> tuple[Reader, list[Term | None]]:
    """The term for each part that is a SymPy tree."""
    special = (*declared.integers, *declared.vectors, *declared.random)
    reader = Reader({name: declared.named("var", name) for name in special})
    return reader, [None if isinstance(part, str) else reader.read(part) for part in parts]


def _take_assumptions(reader: Reader, names: dict[str, list[str]]) -> list[str]:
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
    names["functions"] += reader.convex
    for symbol, binder in reader.binders:
        _require_readable(symbol.name)
        if not isinstance(symbol, sympy.Dummy):
            reader.meet(symbol.name, symbol)
        is_integer, sign = _expressible(symbol.name, symbol)
        # Two ends say all that there is to say about their variable.
        if len(binder.args) < 3:
            if sign and binder.op != "Limit":
                raise ClaimError(f"{binder.op} cannot use that {symbol} is {sign}: write it as a condition")
            names["integers"] += [symbol.name] if is_integer else []
            names["vectors"] += [symbol.name] if "vector" in kinds(symbol) else []
    return hypotheses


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
