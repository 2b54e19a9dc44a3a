"""Tokens to terms, with nothing evaluated. All the input is read, or none: an ambiguous form is refused."""

from collections.abc import Sequence

from symbolic_dkl.core.syntax.parser import comparable
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import FALSE, ONE, TRUE, ZERO, Term, infinity
from symbolic_dkl.language.latex.errors import Malformed, Unreadable
from symbolic_dkl.language.latex.formulas import binders, factors
from symbolic_dkl.language.latex.formulas.arithmetic import expression
from symbolic_dkl.language.latex.formulas.atoms import NAME, NUMBER, TEXT, Atom, kinds, sole, split
from symbolic_dkl.language.latex.formulas.grouping import grouped
from symbolic_dkl.language.latex.formulas.names import with_label
from symbolic_dkl.language.latex.formulas.reading import Cursor, Reader
from symbolic_dkl.language.latex.formulas.scope import Scope
from symbolic_dkl.language.latex.formulas.symbols import CONVEX, RELATION_SIGNS
from symbolic_dkl.language.latex.tokens import Token

__all__ = ["Scope", "read_expression", "read_formula", "read_name"]

_CONNECTIVES = {r"\lor": "or", r"\land": "and"}
_MOST_SUBJECTS = 20
_SIGNS = {*RELATION_SIGNS, r"\in"}


def read_expression(tokens: Sequence[Token], scope: Scope) -> Term:
    """A number or a vector."""
    term = _read(tokens, scope)
    if term.sort is Sort.FORMULA:
        raise Unreadable("a relation stands where a number should", tokens[0].offset)
    return term


def read_formula(tokens: Sequence[Token], scope: Scope) -> Term:
    r"""A relation, a chain, or several of them joined.

    >>> from symbolic_dkl.core.syntax.parser import Declarations
    >>> from symbolic_dkl.language.latex.tokens import tokenize
    >>> tokens = tokenize(r"\sum_{t=1}^T t = \frac12 T(T + 1)")
    >>> read_formula(tokens, Scope(Declarations(), tokens))
    Sum(t, (t, 1, T)) == 1/2*T*(T + 1)
    """
    term = _read(tokens, scope)
    if term.sort is not Sort.FORMULA:
        raise Unreadable(r"there is no relation: expected one of = \ne \le < \ge >", tokens[0].offset)
    return term


def read_name(tokens: Sequence[Token]) -> str:
    r"""The name that a declaration means: `\hat{R}` is `R_hat`, and `d_{max}` is `d_max`."""
    atoms = _atoms(tokens)
    if kinds(atoms) != [NAME] or (atom := with_label(atoms[0]) or atoms[0]).has_scripts:
        raise Unreadable("expected a name", tokens[0].offset if tokens else 0)
    return atom.text


def _atoms(tokens: Sequence[Token]) -> list[Atom]:
    atoms, faults = grouped(tokens)
    if faults:
        raise min(faults, key=lambda fault: not isinstance(fault, Malformed))
    return atoms


def _read(tokens: Sequence[Token], scope: Scope) -> Term:
    return _FormulaReader(scope).read(_atoms(tokens), Atom("", tokens[0].offset if tokens else 0))


class _FormulaReader(Reader):
    def factor(self, cursor: Cursor) -> Term:
        with self.nested(cursor.peek()):
            return factors.factor(self, cursor)

    def read(self, atoms: list[Atom], owner: Atom) -> Term:
        if not atoms:
            raise owner.refusal("a number or a name is missing")
        first, last, present = atoms[0], atoms[-1], set(kinds(atoms))
        if first.kind == r"\forall":
            return self.for_all(first, atoms[1:])
        if last.kind == r"\forall":
            return self.for_all(last, atoms[: -2 if atoms[-2].kind == "," else -1])
        if last.kind == TEXT and last.text == "are independent":
            return self.build(last, "Independent", *(self.read(x, last) for x in split(atoms[:-1], (",",))))
        if "," in present and present & _SIGNS:
            return self.listed(atoms)
        for sign, op in _CONNECTIVES.items():
            if sign in present:
                return self.connected(atoms, sign, op)
        if first.kind == r"\neg" and sole(atoms[1:], "(", "["):
            return self.build(first, "not", self.read(atoms[1:], first))
        if truth := sole(atoms, r"\top", r"\bot"):
            return TRUE if truth.kind == r"\top" else FALSE
        if kinds(atoms) == [NAME, TEXT] and last.text in CONVEX:
            return self.convex(first)
        if r"\in" in present:
            return self.in_interval(atoms)
        return self.chain(atoms) if present & _SIGNS else expression(self, atoms)

    def for_all(self, quantifier: Atom, body: list[Atom]) -> Term:
        if "," in kinds(body) and _SIGNS.intersection(kinds(body)):
            raise quantifier.refusal(r"it is not clear what `\forall` governs: put that in brackets")
        variable, ends = binders.domain(self, quantifier)
        return self.build(
            quantifier, "ForAll", self.read_under(variable, body, quantifier), *ends, bound=variable
        )

    def connected(self, atoms: list[Atom], sign: str, op: str) -> Term:
        at = atoms[kinds(atoms).index(sign)]
        parts = [self.read(part, at) for part in split(atoms, (sign,))]
        if any(part.sort is not Sort.FORMULA for part in parts):
            raise at.refusal(
                rf"`{at.text}` is read only between relations: for numbers write `\min` or `\max`"
            )
        return self.build(at, op, *parts)

    def convex(self, function: Atom) -> Term:
        atom = self.scope.named(function)
        if atom.has_scripts or atom.text in self.bound:
            raise atom.refusal("only a function with a plain name can be called convex")
        self.scope.note_spelling(atom)
        self.scope.functions.add(atom.text)
        return self.build(atom, "Convex", self.build(atom, "apply", ZERO, name=atom.text))

    def chain(self, atoms: list[Atom]) -> Term:
        signs = [atom for atom in atoms if atom.kind in RELATION_SIGNS]
        sides = [self.read(side, signs[0]) for side in split(atoms, RELATION_SIGNS)]
        links = []
        for sign, left, right in zip(signs, sides, sides[1:], strict=False):
            op = RELATION_SIGNS[sign.kind]
            if left.op in ("E", "pi") and (right.free if op == "==" else op == "<=" and right is ONE):
                letter = "e" if left.op == "E" else r"\pi"
                raise sign.ambiguity(letter, "the constant", "a variable", "rename it, or swap the sides")
            if (left.sort is Sort.VECTOR) == (right.sort is Sort.VECTOR) or 0 in (left.value, right.value):
                left, right = comparable(op, left, right)
            links.append(self.build(sign, op, left, right))
        return self.joined(signs[0], "and", links)

    def listed(self, atoms: list[Atom]) -> Term:
        """Relations between commas, where `a, b > 0` speaks of both."""
        items, parts = split(atoms, (",",)), []
        subjects: list[Atom] = []
        for before, item in zip([[], *items], items, strict=False):
            if kinds(item) == [NAME] and (subjects or not _ends_in_name(before)):
                subjects += item
                if len(subjects) > _MOST_SUBJECTS:
                    raise item[0].refusal(f"more names share a relation than the limit of {_MOST_SUBJECTS}")
                continue
            starts_with_name = len(item) > 1 and item[0].kind == NAME and item[1].kind in _SIGNS
            if kinds(item) == [NAME] or (starts_with_name and _could_continue(before, item)):
                raise item[0].ambiguity(
                    "0 < a, b < 1", "two relations", "bounds on both", "write each in full"
                )
            if subjects and not starts_with_name:
                raise subjects[0].refusal("a name stands alone in a list of relations")
            parts += [self.read([subject, *item[1:]], subject) for subject in subjects]
            parts.append(self.read(item, atoms[0]))
            subjects = []
        if subjects:
            raise subjects[0].refusal("a name stands alone in a list of relations")
        return self.joined(atoms[0], "and", parts)

    def in_numbers(self, member: Term, numbers: Atom) -> Term:
        if numbers.text == "Z_bb" and numbers.sup is None:
            return self.build(numbers, "==", self.build(numbers, "floor", member), member)
        is_space = sole(numbers.sup, NAME, NUMBER) and member.sort is Sort.VECTOR
        if numbers.text == "R_bb" and (is_space or (numbers.sup is None and member.sort.fits(Sort.REAL))):
            return self.build(numbers, "==", member, member)
        if numbers.text == "N_bb":
            advice = r"declare an integer, and write `n \ge 0` or `n \ge 1`"
            raise numbers.ambiguity(numbers.spelling, "0, 1, 2, ...", "1, 2, ...", advice)
        raise numbers.refusal(f"membership of `{numbers.spelling}` is outside the language")

    def in_interval(self, atoms: list[Atom]) -> Term:
        sign = atoms[kinds(atoms).index(r"\in")]
        sides = split(atoms, (r"\in",))
        if len(sides) == 2 and kinds(sides[1]) == [NAME] and sides[1][0].sub is None:
            return self.in_numbers(self.read(sides[0], sign), sides[1][0])
        interval = sole(sides[1], "(", "[")
        if len(sides) > 2 or interval is None or len(ends := split(interval.inside, (",",))) != 2:
            raise sign.refusal(r"`\in` is read only with an interval, as in `x \in (0, 1]`")
        member, low, high = (self.read(part, sign) for part in (sides[0], *ends))
        above = self.build(sign, "<" if interval.kind == "(" else "<=", low, member)
        below = self.build(sign, "<" if interval.text == ")" else "<=", member, high)
        links = [link for link, end in ((above, -infinity(low)), (below, infinity(high))) if end != 1]
        return self.joined(sign, "and", links or [above, below])


def _ends_in_name(item: list[Atom]) -> bool:
    return len(item) > 2 and item[-1].kind == NAME and item[-2].kind in RELATION_SIGNS


def _could_continue(before: list[Atom], item: list[Atom]) -> bool:
    """Whether `... < a` and `b < ...` could be one chain about both a and b."""
    if not _ends_in_name(before) or before[-1].text == item[0].text:
        return False
    signs = {before[-2].kind, item[1].kind}
    return signs <= {"<", r"\le"} or signs <= {">", r"\ge"}
