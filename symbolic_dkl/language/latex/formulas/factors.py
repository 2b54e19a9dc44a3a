"""One factor of a product: a number, a name, a group or a command, with its power."""

from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ONE, OO, TRUE, ZERO, E, Term, var
from symbolic_dkl.language.latex.errors import Unreadable
from symbolic_dkl.language.latex.formulas import binders, calls, symbols, variables
from symbolic_dkl.language.latex.formulas.atoms import (
    NAME,
    NUMBER,
    SIGNS,
    TEXT,
    Atom,
    has_sign,
    kinds,
    sole,
    split,
)
from symbolic_dkl.language.latex.formulas.reading import Cursor, Reader
from symbolic_dkl.language.latex.formulas.scope import is_letter_t, is_step
from symbolic_dkl.language.latex.formulas.vectors import is_transposed

SIZE = "size_"
_FENCED = {"|": "Abs", r"\lfloor": "floor", r"\lceil": "ceiling"}
# An odd root holds its radicand three times, so nested ones would grow exponentially.
_LARGEST_RADICAND = 300
_OTHERWISE = ("otherwise", "else", "o.w.", "o/w")
_ADVICE = {
    r"\mid": "conditioning is outside the language",
    r"\dots": r"write the terms with `\sum` or `\prod`",
    r"\lg": r"write `\log_2` or `\log_{10}`",
    r"\nabla": r"only `\nabla f(x)` is read",
    "*": r"write `\cdot` for a product",
    ",": "a list cannot stand here",
}


def factor(reader: Reader, cursor: Cursor) -> Term:
    atom = cursor.take()
    kind = atom.kind
    if kind in SIGNS:
        operand = reader.factor(cursor)
        return reader.build(atom, "neg", operand) if kind == "-" else operand
    if kind in symbols.ELEMENTARY:
        return calls.elementary(reader, atom, cursor)
    if kind in calls.OVER_OUTCOMES:
        return calls.over_outcomes(reader, atom, cursor)
    if kind == symbols.INDICATOR:
        return calls.indicator(reader, atom, cursor)
    if kind in symbols.BIG_OPERATORS:
        is_list = atom.sub is None and symbols.BIG_OPERATORS[kind] in ("Sup", "Inf")
        return (calls.extreme if is_list else binders.big_operator)(reader, atom, cursor)
    if kind == r"\int":
        return binders.integral(reader, atom)
    if kind == symbols.EVALUATED:
        return binders.derivative_at(reader, atom)
    if kind == r"\frac" and binders.looks_like_derivative(atom):
        return binders.derivative(reader, atom, cursor)
    if kind == NAME:
        base, carrier = variables.named(reader, atom, cursor)
        if carrier.kind != NAME:
            calls.inside(carrier)
    else:
        base, carrier = _primary(reader, atom, cursor), atom
    return _with_factorial(reader, _raised(reader, base, atom, carrier, cursor), carrier, cursor)


def unexpected(atom: Atom) -> Unreadable:
    if not atom.kind:
        return atom.refusal("the formula ends where a number or a name should follow")
    shown = rf"\text{{{atom.text[:40]}}}" if atom.kind == TEXT else atom.text or atom.kind
    advice = f": {_ADVICE[atom.kind]}" if atom.kind in _ADVICE else ""
    return atom.refusal(f"`{shown}` is unknown or out of place{advice}")


def _primary(reader: Reader, atom: Atom, cursor: Cursor) -> Term:
    kind = atom.kind
    if kind in symbols.BRACKETS:
        if kind != "(" and atom.sub is None and sole(atom.inside, NAME, NUMBER):
            raise atom.ambiguity(f"{kind}x{atom.text}", "a set", "a part of a number", "use round brackets")
        return reader.read(calls.inside(atom), atom)
    if kind == r"\|":
        if atom.sub is not None and not ((p := sole(atom.sub, NUMBER)) and p.text == "2"):
            raise atom.refusal(r"only the Euclidean norm, `\|x\|` or `\|x\|_2`, is in the language")
        return reader.build(atom, "norm", reader.read(atom.inside, atom))
    if atom.sub is not None and (atom.parts or kind in (NUMBER, r"\infty")):
        raise atom.refusal("only a name can have a subscript here")
    if kind == "|" and kinds(atom.inside) == [NAME] and _is_set(reader, atom.inside[0]):
        members = variables.new_variable(reader, atom.inside[0], Sort.SET)
        if any(part.text in reader.bound for part in (*atom.inside, *(atom.inside[0].sub or ()))):
            raise atom.refusal("a set that depends on a bound variable is outside the language")
        reader.scope.integers.add(size := f"{SIZE}{members.name}")
        return reader.build(atom, "var", name=size)
    if kind == "|" and (letter := sole(atom.inside, NAME)) and _may_be_a_set(reader, letter):
        advice = r"write a set in `\mathcal`, or give a hypothesis on the number"
        raise atom.ambiguity(f"|{letter.spelling}|", "an absolute value", "the size of a set", advice)
    if kind in _FENCED:
        return reader.build(atom, _FENCED[kind], reader.read(atom.inside, atom))
    parts = atom.parts
    match kind:
        case "number":
            whole, point, decimals = atom.text.partition(".")
            if len(whole) > 1 and whole[0] == "0":
                raise atom.refusal("a number starts with 0: write thousands without a separator")
            return reader.build(atom, "num", name=(whole or "0") + point + decimals)
        case r"\infty":
            return OO
        case "{":
            if (has_sign(atom.inside) and len(cursor.atoms) > 1) or (atom.sup and len(atom.inside) > 1):
                raise atom.refusal("braces are not typeset, so the reader sees another formula: use brackets")
            return reader.read(atom.inside, atom)
        case r"\langle":
            return reader.build(atom, "inner", *(reader.read(s, atom) for s in split(atom.inside, (",",))))
        case r"\frac" | r"\binom":
            return reader.build(
                atom, "div" if kind == r"\frac" else "binomial", *(reader.read(p, atom) for p in parts)
            )
        case r"\sqrt" if len(parts) == 1:
            return reader.build(atom, "sqrt", reader.read(atom.inside, atom))
        case r"\sqrt":
            return _root(reader, atom, *(reader.read(part, atom) for part in parts))
        case symbols.CASES:
            return _cases(reader, atom)
    raise unexpected(atom)


def _root(reader: Reader, sign: Atom, radicand: Term, degree: Term) -> Term:
    """A negative number has an odd root, though it has no power 1/3."""
    exponent = reader.build(sign, "div", ONE, degree)
    root = reader.build(sign, "pow", radicand, exponent)
    if degree.value is None or degree.value % 2 != 1 or (radicand.value is not None and radicand.value >= 0):
        return root
    if radicand.size > _LARGEST_RADICAND:
        raise sign.refusal("this root is too long: write it as a power")
    mirrored = reader.build(sign, "neg", reader.build(sign, "pow", -radicand, exponent))
    return reader.build(sign, "Piecewise", root, reader.build(sign, ">=", radicand, ZERO), mirrored)


def _may_be_a_set(reader: Reader, letter: Atom) -> bool:
    scope = reader.scope
    known_numbers = scope.unbarred | scope.integers | scope.random
    return letter.text[0].isupper() and not letter.sup and scope.name_of(letter) not in known_numbers


def _is_set(reader: Reader, atom: Atom) -> bool:
    return reader.scope.name_of(atom) in reader.scope.sets or bool(
        {"cal", "scr"} & set(atom.text.split("_")[1:])
    )


def _raised(reader: Reader, base: Term, first: Atom, carrier: Atom, cursor: Cursor) -> Term:
    exponent = carrier.sup
    if exponent is None:
        return base
    if is_transposed(carrier) or (is_letter_t(exponent) and base.sort is Sort.VECTOR):
        return _inner_product(reader, base, carrier, cursor)
    is_named = first.kind == NAME and base is not E
    if is_letter_t(exponent) and base.value is None and base is not E:
        is_known = "T" in reader.scope.bare or "T" in reader.scope.integers
        has_number = first.kind == "(" and any(sole(term, NUMBER) for term in split(first.inside, SIGNS))
        if not has_number and not (is_known and cursor.peek().kind in ("", r"\cdot", "/", *SIGNS)):
            advice = r"write `x^\top`, or declare T an integer and write `x^T \cdot y`"
            raise carrier.ambiguity("x^T", "a transpose", "a power", advice)
    if is_named and sole(exponent, "(", "["):
        raise carrier.ambiguity("x^{(t)}", "the power `x^t`", "the member `x_t` of a sequence")
    may_be_iterate = is_named and base.op in ("var", "index") and base.sort is not Sort.INTEGER
    is_number = base.name in reader.scope.unstepped or base.name in reader.bound
    if may_be_iterate and is_step(exponent) and not is_number:
        advice = "write `x_t` for an iterate, or a hypothesis about x for a power"
        raise carrier.ambiguity("x^t", "a power", "an iterate", advice)
    if is_named and _may_be_label(first, exponent):
        raise carrier.ambiguity("x^a", "a power", "a label", "write `(x)^a`, or put a label in the subscript")
    if sign := sole(exponent, *SIGNS):
        raise carrier.ambiguity(f"x^{sign.kind}", "a part of x", "a new name", r"use `\max` or a subscript")
    mark = exponent[0] if len(exponent) == 1 else None
    if mark and (mark.is_upright or mark.kind == TEXT or mark.text.endswith(("_bold", "_cal"))):
        raise carrier.ambiguity(
            f"x^{{{mark.spelling or mark.text}}}", "a power", "a label", "put a label in the subscript"
        )
    if first.kind == r"\frac":
        raise first.ambiguity(r"\frac{a}{b}^p", r"`(\frac{a}{b})^p`", r"`\frac{a^p}{b}`")
    power = reader.read(exponent, carrier)
    if base is E and var("i") in power.free and "i" not in reader.bound:
        raise carrier.ambiguity("e^{ix}", "a complex number", "a real power", "rename i if it is real")
    return reader.build(carrier, "pow", base, power)


def _may_be_label(name: Atom, exponent: list[Atom]) -> bool:
    r"""As in `\theta^0`, `K^\infty`, `R^{emp}`, `A^c`, `\hat{P}^m` and `p^\gamma_i`."""
    if number := sole(exponent, NUMBER, r"\infty"):
        return number.kind != NUMBER or number.text in ("0", "1")
    if letter := sole(exponent, NAME):
        if name.sub and letter.offset < name.sub[0].offset:
            return True
        return name.text[0].isupper() and ("_" in name.text or letter.text == "c")
    word = "".join(atom.spelling if atom.is_plain_name else " " for atom in exponent)
    is_tight = bool(exponent) and exponent[-1].offset - exponent[0].offset == len(word) - 1
    return is_tight and word.isalpha() and (len(word) > 2 or "e" in word)


def _inner_product(reader: Reader, left: Term, carrier: Atom, cursor: Cursor) -> Term:
    if cursor.peek().kind in ("", *SIGNS):
        raise carrier.refusal(r"a transpose is read only in `u^\top v`")
    right = reader.factor(cursor)
    if right.sort is not Sort.VECTOR:
        raise carrier.refusal(r"a transpose is read only in `u^\top v`, for vectors: there are no matrices")
    return reader.build(carrier, "inner", left, right)


def _with_factorial(reader: Reader, base: Term, carrier: Atom, cursor: Cursor) -> Term:
    if cursor.peek().kind != "!":
        return base
    mark = cursor.take()
    if cursor.peek().kind == "!":
        raise mark.ambiguity("n!!", "the double factorial", "`(n!)!`", "write it out")
    if mark.sub is not None:
        raise unexpected(mark)
    return _raised(reader, reader.build(mark, "factorial", base), mark, mark, cursor)


def _cases(reader: Reader, cases: Atom) -> Term:
    parts: list[Term] = []
    for row in filter(None, split(cases.inside, ("\\\\",))):
        cells = [_without_stop(cell) for cell in split(row, ("&",))]
        if len(cells) != 2 or not cells[1]:
            raise row[0].refusal("each row of `cases` needs a value, `&` and a condition")
        value, condition = cells
        words = condition[0].text.lower().rstrip(",") if condition[0].font else ""
        if len(condition) == 1 and (words in _OTHERWISE or words[:-1] in _OTHERWISE):
            parts += [reader.read(value, row[0]), TRUE]
        else:
            parts += [
                reader.read(value, row[0]),
                reader.read(condition[words in ("if", "for", "when") :], row[0]),
            ]
    if len(parts) < 4:
        raise cases.refusal("`cases` needs two rows or more")
    if parts[-1] is TRUE:
        return reader.build(cases, "Piecewise", *parts[:-1])
    if len(parts) == 4 and _are_opposite(parts[1], parts[3]):
        return reader.build(cases, "Piecewise", *parts[:-1])
    raise cases.refusal(r"the last row of `cases` must be `\text{otherwise}`, or the opposite of the first")


def _without_stop(cell: list[Atom]) -> list[Atom]:
    return cell[:-1] if cell and cell[-1].kind in (",", ".", ";") else cell


def _are_opposite(one: Term, other: Term) -> bool:
    return one.args == other.args and {one.op, other.op} in ({"<", ">="}, {">", "<="}, {"==", "!="})
