"""A claim: a formula, its hypotheses, and what its names stand for."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.semantics.declared import DECLARATION_FIELDS as DECLARATION_FIELDS
from symbolic_dkl.core.semantics.declared import read_declarations as read_declarations
from symbolic_dkl.core.semantics.declared import texts as texts
from symbolic_dkl.core.semantics.infinite import arithmetic_with_infinity
from symbolic_dkl.core.syntax.declarations import NOTHING_DECLARED, Declarations
from symbolic_dkl.core.syntax.inference import parse_together, require_one_signature
from symbolic_dkl.core.syntax.notation import function_name
from symbolic_dkl.core.syntax.operators import OPERATORS, has_form, word_of
from symbolic_dkl.core.syntax.parser import function_uses, parse
from symbolic_dkl.core.syntax.printer import text
from symbolic_dkl.core.syntax.row import Form
from symbolic_dkl.core.syntax.sorts import Sort, described
from symbolic_dkl.core.syntax.terms import NAMED, Term, size_names, subterms, var, variables


@dataclass(frozen=True)
class Claim:
    goal: Term
    given: tuple[Term, ...] = ()
    declared: Declarations = NOTHING_DECLARED

    def __post_init__(self) -> None:
        for formula in (self.goal, *self.given):
            if formula.sort is not Sort.FORMULA:
                raise ClaimError(f"`{formula}` has no relation: expected one of == != <= < >= >")
        nodes = [node for formula in (self.goal, *self.given) for node in subterms(formula)]
        _require_one_meaning_for_each_name(self, nodes)
        _require_no_hidden_word(self, nodes)
        _require_fixed_sets_of_one_sort(self, nodes)
        _require_one_space_for_distributions(nodes)
        _require_whole_rates_and_infinities(self, nodes)

    @property
    def variables(self) -> list[Term]:
        """The free ones, and the sizes."""
        formulas = (self.goal, *self.given)
        return variables(*formulas, *(var(name, Sort.INTEGER) for name in size_names(*formulas)))

    def read(self, source: str) -> Term:
        """Further text, whose names mean what they do here."""
        return parse(source, self.declared, function_uses(self.goal, *self.given))

    def record(self) -> dict[str, Any]:
        """The JSON form, which `read_claim` reads back."""
        given = [text(hypothesis) for hypothesis in self.given]
        return {"claim": text(self.goal), "given": given, "integers": [], **self.declared.record()}


def read_claim(record: Mapping[str, Any]) -> Claim:
    """Read the fields `claim`, `given`, `shapes` and the `DECLARATION_FIELDS`."""
    declared = read_declarations(record)
    if not isinstance(record.get("claim"), str):
        raise ClaimError('"claim" must be there, as text')
    (goal, *given), declared = parse_together([record["claim"], *texts(record, "given")], declared)
    return Claim(goal, tuple(given), declared)


def _spelled_out(name: str) -> str:
    def letter(character: str) -> str:
        kind, _, spelling = unicodedata.name(character, "").rpartition(" LETTER ")
        spelling = spelling.replace("LAMDA", "LAMBDA")
        return {"GREEK SMALL": spelling.lower(), "GREEK CAPITAL": spelling.title()}.get(kind, character)

    return name if name.isascii() else "".join(map(letter, name))


def _require_one_meaning_for_each_name(claim: Claim, nodes: Sequence[Term]) -> None:
    # Convex(f) names f without saying what it takes, but its f(0) may be written elsewhere too.
    used = {arg for node in nodes if node.op != "Convex" for arg in node.args}
    uses = [*claim.variables, *(node for node in nodes if node.op in NAMED and node.args and node in used)]
    first: dict[str, Term] = {}
    for use in uses:
        if (other := first.setdefault(_spelled_out(use.name), use)).name != use.name:
            raise ClaimError(f"{other.name} and {use.name} are two spellings of one name: use one of them")
    require_one_signature(uses)
    sizes = size_names(claim.goal, *claim.given)
    for name in claim.declared.random:
        if name in sizes or name in claim.declared.constants:
            raise ClaimError(f"{name} is a {'size' if name in sizes else 'constant'}, so it cannot be random")


def _require_no_hidden_word(claim: Claim, nodes: Sequence[Term]) -> None:
    """A declared function takes over its name, so the claim could not be written with the built-in one."""
    for node in nodes if claim.declared.functions else ():
        words = (
            [word_of(node.op)]
            if node.op in OPERATORS and text(node).startswith(word_of(node.op) + "(")
            else []
        )
        words += ["Lambda"] if has_form(node.op, Form.FUNCTION) and function_name(node) is None else []
        words += ["Subs"] if node.op == "Derivative" and node.args[1] is not node.bound else []
        if hidden := [word for word in words if word in claim.declared.functions]:
            raise ClaimError(
                f"{hidden[0]} is declared a function, but `{node}` needs the built-in one: rename it"
            )


def _require_fixed_sets_of_one_sort(claim: Claim, nodes: Sequence[Term]) -> None:
    """A declaration that a binder would silently drop could make another claim than the one meant."""
    first: dict[Term, Term] = {}
    for node in nodes:
        if node.op not in ("Sup", "Inf", "ForAll", "Exists", "In") or len(node.args) == 3:
            continue
        sets = [members for members in node.args[1:] if members.sort is Sort.SET]
        is_counted = node.args[-1].sort is Sort.FINITE_SET
        for name in (*([node.bound.name] if node.bound and not is_counted else []), *(s.name for s in sets)):
            if name in claim.declared.random:
                raise ClaimError(
                    f"{name} is declared random, but in {node} the range and its members are fixed: "
                    "write a class of random terms as a random function, such as Z(h)"
                )
        if sets and node.bound and (other := first.setdefault(sets[0], node.bound)).kind != node.bound.kind:
            raise ClaimError(
                f"the set {sets[0]} holds both {described(other)} and {described(node.bound)}: "
                "declare them alike"
            )
    for node in (node for node in nodes if node.op == "In"):
        point, members = node.args
        if (other := first.setdefault(members, point)).shape != point.shape:
            raise ClaimError(f"the set {members} holds both {described(other)} and {described(point)}")


def _require_one_space_for_distributions(nodes: Sequence[Term]) -> None:
    """The points of a distribution are of one sort, and so are those of two that are compared."""
    spaces: dict[str, set[str]] = {}
    points: list[tuple[str, Term]] = []
    for node in nodes:
        names = [arg.name for arg in node.args if arg.sort is Sort.DISTRIBUTION]
        if names and node.op in ("KL", "TV", "=="):
            joined = set().union(*(spaces.get(name, {name}) for name in names))
            spaces |= dict.fromkeys(joined, joined)
        elif names and (node.op == "Distributed" or node.bound):
            points.append((names[0], node.bound or node.args[0]))
    first: dict[str, Term] = {}
    for name, point in points:
        if (other := first.setdefault(min(spaces.get(name, {name})), point)).kind != point.kind:
            raise ClaimError(
                f"the points of {name} are both {described(other)} and {described(point)}: declare them alike"
            )


def _require_whole_rates_and_infinities(claim: Claim, nodes: Sequence[Term]) -> None:
    if inner := [arg for node in nodes for arg in node.args if arg.op == "Lesssim"]:
        raise ClaimError(f"{inner[0]} can only be a whole claim or a whole hypothesis")
    if side := next(filter(None, map(arithmetic_with_infinity, (claim.goal, *claim.given))), None):
        raise ClaimError(
            f"{side} has no infinite value: compare one sum, limit, integral, mean or supremum with oo"
        )
