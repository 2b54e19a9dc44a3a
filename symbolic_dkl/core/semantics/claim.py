"""A claim: a formula, its hypotheses, and what its names stand for."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from typing import Any

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.parser import CONSTANTS, KEYWORDS, NOTHING_DECLARED, Declarations, parse
from symbolic_dkl.core.syntax.printer import text
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import NAMED, Term, subterms, variables
from symbolic_dkl.core.syntax.tokens import standard_name

DECLARATION_FIELDS = tuple(field.name for field in fields(Declarations))


@dataclass(frozen=True)
class Claim:
    goal: Term
    given: tuple[Term, ...] = ()
    declared: Declarations = NOTHING_DECLARED

    def __post_init__(self) -> None:
        for formula in (self.goal, *self.given):
            if formula.sort is not Sort.FORMULA:
                raise ClaimError(f"`{formula}` has no relation: expected one of == != <= < >= >")
        _require_one_meaning_for_each_name(self)
        _require_fixed_sets_of_one_sort(self)

    @property
    def variables(self) -> list[Term]:
        return variables(self.goal, *self.given)

    def record(self) -> dict[str, Any]:
        """The JSON form, which `read_claim` reads back."""
        lists = {
            kind: list(names) for kind, names in asdict(self.declared).items() if names or kind == "integers"
        }
        return {"claim": text(self.goal), "given": [text(hypothesis) for hypothesis in self.given], **lists}


def read_claim(record: Mapping[str, Any]) -> Claim:
    """Read the fields `claim`, `given`, `integers`, `functions`, `vectors` and `random`."""
    declared = read_declarations(record)
    if not isinstance(record.get("claim"), str):
        raise ClaimError('"claim" must be there, as text')
    goal = parse(record["claim"], declared)
    return Claim(goal, tuple(parse(source, declared) for source in texts(record, "given")), declared)


def texts(record: Mapping[str, Any], field: str) -> Sequence[str]:
    """A field that is a list of texts; one text alone is a list of one."""
    value = record.get(field)
    items = [] if value is None else [value] if isinstance(value, str) else value
    if not isinstance(items, list | tuple) or not all(isinstance(item, str) for item in items):
        raise ClaimError(f'"{field}" must be a list of texts')
    return items


def read_declarations(record: Mapping[str, Any]) -> Declarations:
    lists = {
        kind: tuple(dict.fromkeys(standard_name(name.strip()) for name in texts(record, kind)))
        for kind in DECLARATION_FIELDS
    }
    for kind, names in lists.items():
        for name in names:
            if name in CONSTANTS or name == "π":
                raise ClaimError(f'{name} is a constant, so it cannot be listed in "{kind}"')
            if not name.isidentifier() or name in KEYWORDS:
                raise ClaimError(f'{name!r} in "{kind}" is not a name')
    if both := [name for name in lists["integers"] if name in lists["vectors"]]:
        raise ClaimError(f"{both[0]} is declared both an integer and a vector")
    return Declarations(**lists)


def _spelled_out(name: str) -> str:
    def letter(character: str) -> str:
        kind, _, spelling = unicodedata.name(character, "").rpartition(" LETTER ")
        spelling = spelling.replace("LAMDA", "LAMBDA")
        return {"GREEK SMALL": spelling.lower(), "GREEK CAPITAL": spelling.title()}.get(kind, character)

    return name if name.isascii() else "".join(map(letter, name))


def _require_one_meaning_for_each_name(claim: Claim) -> None:
    formulas = (claim.goal, *claim.given)
    # Convex(f) names f without saying what it takes.
    named_only = {node.args[0] for formula in formulas for node in subterms(formula) if node.op == "Convex"}
    uses = [node for formula in formulas for node in subterms(formula) if node.op in NAMED and node.args]
    first: dict[str, Term] = {}
    for use in (*claim.variables, *(use for use in uses if use not in named_only)):
        other = first.setdefault(_spelled_out(use.name), use)
        if other.name != use.name:
            raise ClaimError(f"{other.name} and {use.name} are two spellings of one name: use one of them")
        if _signature(other) != _signature(use):
            raise ClaimError(
                f"{use.name} is used in two ways: as the {other.sort} {other} and the {use.sort} {use}"
            )


def _require_fixed_sets_of_one_sort(claim: Claim) -> None:
    """A declaration that a binder would silently drop could make another claim than the one meant."""
    first: dict[Term, Term] = {}
    for node in (node for formula in (claim.goal, *claim.given) for node in subterms(formula)):
        if node.op not in ("Sup", "Inf", "ForAll") or node.bound is None or len(node.args) == 3:
            continue
        for name in (node.bound.name, *(members.name for members in node.args[1:])):
            if name in claim.declared.random:
                raise ClaimError(
                    f"{name} is declared random, but in {node} the range and its members are fixed: "
                    "write a class of random terms as a random function, such as Z(h)"
                )
        if (
            node.args[1:]
            and (other := first.setdefault(node.args[1], node.bound)).sort is not node.bound.sort
        ):
            raise ClaimError(
                f"the set {node.args[1]} holds both the {other.sort} {other} and the {node.bound.sort} "
                f"{node.bound}: declare them alike"
            )


def _signature(use: Term) -> tuple[object, ...]:
    return use.op, use.sort, *(Sort.REAL if arg.sort is Sort.INTEGER else arg.sort for arg in use.args)
