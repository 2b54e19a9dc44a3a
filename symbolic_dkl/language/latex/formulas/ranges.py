"""The ways of writing a range of integers under a big operator or after a quantifier."""

from symbolic_dkl.language.latex.formulas.atoms import (
    NAME,
    NUMBER,
    SEPARATORS,
    Atom,
    kinds,
    sole,
    split,
    variable_of,
)
from symbolic_dkl.language.latex.formulas.symbols import BIG_OPERATORS

_Ends = tuple[list[Atom], list[Atom]]
# Under `max`, `0 \le x \le 1` is an interval, unless the letter is one that counts.
_COUNTING_LETTERS = frozenset("ijklmn")
_COUNTS = _COUNTING_LETTERS | frozenset("dKMNT")


def condition_of(operator: Atom) -> list[Atom]:
    return operator.inside if operator.kind == r"\forall" and operator.parts else operator.sub or []


def integer_range(operator: Atom) -> _Ends | None:
    r"""The ends in `_{i=1}^n`, `1 \le i \le n`, `i \in [n]`, `i \in \{1, \dots, n\}` or `i = 1, \dots, n`."""
    if operator.kind not in (*BIG_OPERATORS, r"\forall") or operator.kind == r"\lim":
        return None
    condition = condition_of(operator)
    if (variable := variable_of(condition)) is None:
        return None
    rest, sign = condition[2:], kinds(condition[1:2])
    if operator.sup is not None:
        return (rest, operator.sup) if sign == ["="] and variable is condition[0] else None
    if variable is not condition[0]:
        return _between(operator, variable, condition)
    if sign == [r"\ge"] and sole(rest, NUMBER) and operator.kind in (r"\sum", r"\prod"):
        return rest, [Atom(r"\infty", operator.offset)]
    if sign == [r"\in"] and (first_n := sole(rest, "[")) and "," not in kinds(first_n.inside):
        return [Atom(NUMBER, first_n.offset, "1")], first_n.inside
    if sign == [r"\in"] and (listed := sole(rest, r"\{")):
        return _dotted(listed.inside)
    return _dotted(rest) if sign == ["="] else None


def _dotted(atoms: list[Atom]) -> _Ends | None:
    items = split(atoms, (",",))
    if len(items) == 4:
        first, second = (sole(item, NUMBER) for item in items[:2])
        if not (first and second and (first.text, second.text) in (("0", "1"), ("1", "2"))):
            return None
    return (items[0], items[-1]) if len(items) in (3, 4) and sole(items[-2], r"\dots") else None


def _between(operator: Atom, variable: Atom, condition: list[Atom]) -> _Ends | None:
    low, _, high = split(condition, SEPARATORS)
    signs = [atom for atom in condition if atom.kind in SEPARATORS]
    if not set(kinds(signs)) <= {"<", r"\le"}:
        return None
    from_one = (first := sole(low, NUMBER)) and first.text == "1"
    counts = variable.text in _COUNTING_LETTERS or (
        from_one and variable.text in ("s", "t") and (last := sole(high, NAME)) and last.text in _COUNTS
    )
    if operator.kind not in (r"\sum", r"\prod") and not counts:
        return None

    def stepped(end: list[Atom], sign: Atom, step: str) -> list[Atom]:
        return end if sign.kind == r"\le" else [*end, Atom(step, sign.offset), Atom(NUMBER, sign.offset, "1")]

    return stepped(low, signs[0], "+"), stepped(high, signs[1], "-")
