"""Relations, and the lists, connectives and quantifiers that join them."""

import re

from symbolic_dkl.language.latex.formulas.grammar import factors, ranges, reach
from symbolic_dkl.language.latex.formulas.grammar.arithmetic import expression
from symbolic_dkl.language.latex.formulas.grammar.parser import Cursor, Parser
from symbolic_dkl.language.latex.formulas.grammar.tree import OPTIMA, Node, as_law, joined
from symbolic_dkl.language.latex.formulas.grammar.usage import counted
from symbolic_dkl.language.latex.formulas.typeset import symbols
from symbolic_dkl.language.latex.formulas.typeset.atoms import (
    NAME,
    NUMBER,
    TEXT,
    Atom,
    Atoms,
    every,
    holds,
    kinds,
    latex,
    sole,
    split,
)
from symbolic_dkl.language.latex.formulas.typeset.symbols import QUANTIFIERS, RELATIONS

_MOST_SUBJECTS = 20
_STOPS = (",", ".", ";", "&", "\\\\")
_STRUCTURE = frozenset({*RELATIONS, *QUANTIFIERS, *symbols.ARROWS, *_STOPS, "and", "or", TEXT, r"\neg"})
_PROPERTIES = {
    **{"convex": "Convex", "concave": "Concave", "differentiable": "Differentiable"},
    **{"continuous": "Continuous", "independent": "Independent", "symmetric": "Symmetric"},
    **{"smooth": "Smooth", "lipschitz": "Lipschitz", "strongly convex": "StronglyConvex"},
}
_PROPERTY = re.compile(rf"(?:is |are |-)?\s*({'|'.join(_PROPERTIES)})")


class FormulaParser(Parser):
    def whole(self, atoms: Atoms, owner: Atom) -> Node:
        for letter, low, high in counted(every(atoms)):
            self.ranges.setdefault(letter, (low, high))
        integrals = (atom for atom in every(atoms) if atom.kind in symbols.INTEGRALS)
        self.integrated += [letter for atom in integrals for letter in reach.bound_by(atom)]
        self.has_vectors |= any(
            atom.kind in (r"\langle", r"\top") or (atom.kind == r"\|" and latex(atom.sub) in ("1", "2"))
            for atom in every(atoms)
        )
        # Some put a centred dot for the full stop after a fraction.
        return self.read(atoms[:-1] if kinds(atoms[1:][-1:]) == [r"\cdot"] else atoms, owner)

    def factor(self, cursor: Cursor) -> Node:
        with self.nested(cursor.peek()):
            return factors.factor(self, cursor)

    def read(self, atoms: Atoms, owner: Atom) -> Node:
        while atoms and atoms[-1].kind in _STOPS:
            atoms = atoms[:-1]
        if not atoms:
            raise owner.refusal("a number or a name is missing")
        present = set(kinds(atoms))
        if (truth := sole(atoms, r"\top", r"\bot")) and self.traits.is_strict:
            return Node("constant", text=str(truth.kind == r"\top"))
        if present.isdisjoint(_STRUCTURE):
            return expression(self, atoms)
        with self.nested(owner):
            return self.statement(atoms, present)

    def statement(self, atoms: Atoms, present: set[str]) -> Node:
        first = atoms[0]
        if first.kind in QUANTIFIERS and first.parts:
            return self.quantified(first, atoms[1:])
        if atoms[-1].kind in QUANTIFIERS and atoms[-1].parts:
            return self.quantified(atoms[-1], atoms[:-1], is_trailing=True)
        if present & symbols.ARROWS:
            return self.implication(atoms)
        if found := self.property(atoms):
            return found
        if "," in present and present & RELATIONS and len(items := ranges.items_of(atoms)) > 1:
            return self.listed(items)
        for signs in (("or",), (r"\lor",), ("and",), (r"\land",), (";",)):
            sides = split(atoms, signs)
            if len(sides) > 1 and (signs[0].isalpha() or all(map(_is_statement, sides))):
                return joined("or" if "or" in signs[0] else "and", [self.read(side, first) for side in sides])
        if first.kind == r"\neg" and (len(atoms) == 2 or not present & RELATIONS):
            return Node("not", (self.read(atoms[1:], first),))
        if (
            ":" in present
            and present & {r"\to", r"\mapsto", r"\ni"}
            and len(sides := split(atoms, (":",))) == 2
        ):
            both = self.inner(sides[0], first), self.frozen("map", sides[1])
            return Node("property", both, "maps", source=atoms)
        if "," in present and not present & RELATIONS and self.depth > 1 and not self.traits.is_strict:
            if r"\dots" in present:
                return self.frozen("listed", atoms)
            parts = [self.read(item, first) for item in ranges.items_of(atoms)]
            return Node("list", tuple(parts), source=atoms) if parts[1:] else parts[0]
        return self.chain(atoms) if present & RELATIONS else expression(self, atoms)

    def quantified(self, quantifier: Atom, body: Atoms, *, is_trailing: bool = False) -> Node:
        if is_trailing and len([item for item in ranges.items_of(body) if holds(item, RELATIONS)]) > 1:
            self.choose(quantifier, r"p, q \forall x", "both for all x", "q alone", natural=False)
        with self.scope():
            found = ranges.read(self, quantifier, quantifier.inside)
            op = "ForAll" if quantifier.kind == r"\forall" else "Exists"
            return found.around(op, self.read(body, quantifier), [quantifier, *body])

    def implication(self, atoms: Atoms) -> Node:
        arrows = [atom for atom in atoms if atom.kind in symbols.ARROWS]
        sides = [self.read(side, arrows[0]) for side in split(atoms, symbols.ARROWS)]
        links = []
        for arrow, left, right in zip(arrows, sides, sides[1:], strict=False):
            pairs = [(left, right)] * (arrow.kind != r"\impliedby") + [(right, left)] * (
                arrow.kind != r"\implies"
            )
            links += [Node("or", (Node("not", (premise,)), conclusion)) for premise, conclusion in pairs]
        return joined("and", links)

    def property(self, atoms: Atoms) -> Node | None:
        r"""`f \text{ is convex}`, `f \text{ is } L\text{-smooth}` or `X, Y \text{ are independent}`."""
        said = _PROPERTY.fullmatch(atoms[-1].text.lower()) if atoms[-1].kind == TEXT else None
        if said is None or len(atoms) < 2 or holds(atoms, RELATIONS):
            return None
        parts = [part for part in split(atoms[:-1], (",", TEXT, "-")) if part]
        return Node(
            "property", tuple(self.read(part, atoms[0]) for part in parts), _PROPERTIES[said[1]], source=atoms
        )

    def chain(self, atoms: Atoms) -> Node:
        signs = [atom for atom in atoms if atom.kind in RELATIONS]
        sides = split(atoms, RELATIONS)
        if [sign.kind for sign in signs] == ["="] and holds(sides[1], (",",)) and ranges.dotted(sides[1]):
            signs = [Atom(r"\in", signs[0].offset)]
        if [sign.kind for sign in signs] == [r"\in"] and kinds(sides[1]) == [NAME, "("]:
            signs = [Atom("=", signs[0].offset)] if sides[1][0].text in ("O", "O_cal") else signs
        nodes = [self.side(side, sign, signs[0]) for side, sign in zip(sides, [None, *signs], strict=True)]
        links = []
        for at, sign in enumerate(signs):
            source = [*sides[at], sign, *sides[at + 1]]
            link = Node("relation", (nodes[at], nodes[at + 1]), sign.kind, source=source)
            if sign.kind == "=" and all(side.op == "binder" and side.text in OPTIMA for side in link.args):
                meanings = "that f - g is constant", "that f and g order points alike"
                link.shape = "shift" if self.choose(sign, "argmin f = argmin g", *meanings) else "order"
            if sign.has_scripts or sign.parts:
                link.args = (*link.args, self.frozen("mark", [sign]))
            links.append(Node("not", (link,)) if sign.font == r"\not" else link)
        return Node("and", tuple(links), "chain") if links[1:] else links[0]

    def side(self, atoms: Atoms, after: Atom | None, owner: Atom) -> Node:
        if after and after.kind in (r"\in", r"\notin"):
            return ranges.collection(self, atoms, after)
        if holds(atoms, (",",)) and holds(atoms, (r"\dots",)) and not self.traits.is_strict:
            first = split(atoms, (",",))[0]
            return Node(
                "listed", (self.inner(first, owner), self.frozen("listed", atoms)), "dots", source=atoms
            )
        if not atoms:
            raise owner.refusal("a number or a name is missing")
        found = expression(self, atoms)
        return as_law(found) if after and after.kind == r"\sim" else found

    def listed(self, items: list[Atoms]) -> Node:
        """Relations between commas, where `a, b > 0` speaks of both."""
        parts: list[Node] = []
        subjects: list[Atoms] = []
        for before, item in zip([[], *items], items, strict=False):
            if not _is_statement(item) and (subjects or not _ends_in_name(before)):
                subjects.append(item)
                if len(subjects) > _MOST_SUBJECTS:
                    raise item[0].refusal(f"more names share a relation than the limit of {_MOST_SUBJECTS}")
                continue
            if subjects and before[-1].kind == item[0].kind == NUMBER:
                raise item[0].refusal("a comma stands between two numbers: write 0.5 or 10{,}000")
            left = split(item, RELATIONS)[0]
            if kinds(left) == [NAME]:
                # In `e_i, i \in [n]` only the index has the range.
                scripts = [[*(one[0].sub or ()), *(one[0].sup or ()), *one[1:]] for one in subjects]
                subjects = [
                    one
                    for one, script in zip(subjects, scripts, strict=True)
                    if not reach.mentions(script, left[0])
                ]
            if (
                not _is_statement(item) or (kinds(left) == [NAME] and _could_continue(before, item))
            ) and self.choose(
                item[0], "0 < a, b < 1", "bounds on both", "two relations", prefer=before[0].kind != NAME
            ):
                parts.append(self.read([*before[:-1], *item], item[0]))
                parts += [self.read([*before[-1:], *item[1:]], item[0])] if _is_statement(item) else []
                continue
            if (
                subjects
                and self.depth > 2
                and kinds(subjects[0]) == [NAME]
                and subjects[0][0].letter != left[0].letter
                and subjects[0][0].text[0].isupper()
            ):
                # Events, as in P(A, X > 0).
                parts += [self.read(subject, item[0]) for subject in subjects]
            else:
                parts += [self.read([*subject, *item[len(left) :]], subject[0]) for subject in subjects]
            parts.append(self.read(item, item[0]))
            subjects = []
        if subjects and self.depth < 3:
            raise subjects[0][0].refusal("a name stands alone in a list of relations")
        return joined("and", [*parts, *(self.read(subject, subject[0]) for subject in subjects)])


def _is_statement(atoms: Atoms) -> bool:
    bracket = sole(atoms, *symbols.BRACKETS)
    if bracket:
        return _is_statement(bracket.inside) and not holds(bracket.inside, (":", symbols.GIVEN))
    return holds(atoms, (*RELATIONS, TEXT, *QUANTIFIERS, r"\neg")) or bool(sole(atoms, r"\top", r"\bot"))


def _ends_in_name(item: Atoms) -> bool:
    return (
        len(item) > 2
        and item[-1].kind == NAME
        and item[-2].kind in symbols.ORDERS
        and len(split(item, RELATIONS)) == 2
    )


def _could_continue(before: Atoms, item: Atoms) -> bool:
    """Whether `... < a` and `b < ...` could be one chain about both a and b."""
    if not _ends_in_name(before) or latex(before[-1:]) == latex(item[:1]):
        return False
    signs = {before[-2].kind, item[1].kind}
    return signs <= {"<", r"\le"} or signs <= {">", r"\ge"}
