"""Sums, products, suprema, limits, integrals and derivatives: their variable, and how far they reach."""

from dataclasses import replace

from symbolic_dkl.core.syntax.parser import MAX_DEPTH
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import OO, Term, infinity, subterms, var
from symbolic_dkl.language.latex.formulas import symbols
from symbolic_dkl.language.latex.formulas.atoms import (
    NAME,
    NUMBER,
    SIGNS,
    Atom,
    bound_by,
    every,
    kinds,
    mentions,
    sole,
)
from symbolic_dkl.language.latex.formulas.phrases import is_d
from symbolic_dkl.language.latex.formulas.ranges import condition_of, integer_range
from symbolic_dkl.language.latex.formulas.reading import Cursor, Reader
from symbolic_dkl.language.latex.formulas.variables import new_variable

_HEADS = frozenset(symbols.OPERATOR_WORDS.values())
_SIDES = {r"\to": "", r"\downarrow": "+", r"\uparrow": "-"}


def domain(reader: Reader, head: Atom) -> tuple[Term, list[Term]]:
    """The variable of an operator or a quantifier, and its two ends, its set, or nothing."""
    condition, letter = condition_of(head), bound_by(head)
    if letter and (ends := integer_range(head)):
        return new_variable(reader, letter, Sort.INTEGER), [reader.read(end, head) for end in ends]
    if head.kind in (r"\sum", r"\prod"):
        raise head.refusal(f"`{head.kind}` needs both its ends, as in `{head.kind}_{{i=1}}^n`")
    if letter and head.sup is None:
        if kinds(condition) == [NAME, r"\in", NAME]:
            if any(part.text in reader.bound for part in every(condition[2:]) if part.kind == NAME):
                raise head.refusal("a set that depends on a bound variable is outside the language")
            return new_variable(reader, letter), [new_variable(reader, condition[2], Sort.SET)]
        if head.kind == r"\forall" and len(condition) == 1:
            return new_variable(reader, letter), []
    raise head.refusal(
        rf"`{head.kind}` needs a range of integers, as in `j \in \{{1, \dots, m\}}`, or a set `h \in H`"
    )


def big_operator(reader: Reader, head: Atom, cursor: Cursor) -> Term:
    op, side = symbols.BIG_OPERATORS[head.kind], ""
    if op == "Limit":
        variable, point, side = _approach(reader, head)
        ends = [point]
    else:
        variable, ends = domain(reader, head)
    letter = bound_by(head)
    assert letter is not None
    outer = reader.members
    reader.members |= {variable.name} if ends[0].sort is Sort.SET else set()
    body = reader.read_under(variable, _body(reader, head, letter, cursor), head)
    reader.members = outer
    has_open_end = op in ("Sum", "Product") and ends[1] is OO and head.sup is None
    if has_open_end and any(node.op in ("index", "apply") for node in subterms(body)):
        raise head.ambiguity(
            rf"{head.kind}_{{i \ge 1}} a_i", "all of finitely many", "a series", "give both ends"
        )
    if op not in ("Sum", "Product") and body.free and variable not in body.free:
        raise head.refusal(f"what follows `{head.kind}` must show how it depends on `{letter.spelling}`")
    return reader.build(head, op, body, *ends, name=side, bound=variable)


def _approach(reader: Reader, head: Atom) -> tuple[Term, Term, str]:
    condition = head.sub or []
    if len(condition) < 3 or condition[0].kind != NAME or condition[1].kind not in _SIDES or head.sup:
        raise head.refusal(r"`\lim` needs a variable and a point, as in `\lim_{x \to 0}`")
    if bound_by(head) is None:
        raise head.refusal(r"`\lim` takes one variable")
    side, target = _SIDES[condition[1].kind], condition[2:]
    if mark := sole(target[-1].sup, *SIGNS):
        side, target = mark.kind, [*target[:-1], replace(target[-1], sup=None)]
    variable, point = new_variable(reader, condition[0]), reader.read(target, head)
    if variable.sort is Sort.INTEGER and point is not OO:
        raise head.refusal(rf"the integer {variable.name} can only tend to `\infty`")
    return variable, point, "" if infinity(point) else side


def _term_end(atoms: list[Atom], start: int) -> int:
    at = start + 1
    while at < len(atoms) and (atoms[at].kind not in SIGNS or atoms[at - 1].kind in (r"\cdot", "/", *SIGNS)):
        at += 1
    return min(at, len(atoms))


def _body(reader: Reader, head: Atom, letter: Atom, cursor: Cursor) -> list[Atom]:
    """The product that follows, and later terms up to the last that holds the variable."""
    atoms, start, name = cursor.atoms, cursor.position, letter.text
    op = symbols.BIG_OPERATORS[head.kind]
    at = end = _term_end(atoms, start)
    last_start = start
    inner = [atom for atom in atoms[start:end] if atom.kind in symbols.BIG_OPERATORS and atom.sub]
    held = [name, *(variable.text for variable in map(bound_by, inner[:MAX_DEPTH]) if variable)]
    while at < len(atoms):
        term = atoms[at : _term_end(atoms, at)]
        if any(mentions(term, variable) for variable in held):
            last_start, end = at, at + len(term)
        elif _is_parallel(head, name, term):
            break
        at += len(term)
    body, shown = atoms[start:end], head.kind
    # sup (a + c) is (sup a) + c, and so for a limit.
    is_harmless = op not in ("Sum", "Product") and cursor.term_start == start - 1
    is_harmless = is_harmless and not inner and not _has_open_expectation(body)
    is_fenced = last_start == start and sole(body, *symbols.BRACKETS)
    if at > end and not is_harmless and not is_fenced:
        raise head.ambiguity(f"{shown} a + b", f"`{shown} (a + b)`", f"`({shown} a) + b`")
    for slash, after in zip(body, body[1:], strict=False):
        if slash.kind == "/" and after.kind in symbols.BIG_OPERATORS:
            raise head.ambiguity(f"{shown} a / b", f"`{shown} (a / b)`", f"`({shown} a) / b`")
    last = _last_factor(reader, body)
    # A constant factor can leave a sum, unless the sum is an argument or a divisor.
    is_linear = op in ("Sum", "Limit") and cursor.peek(-2).kind not in ("/", *symbols.ELEMENTARY)
    if not is_linear and len(last) < len(body) and not mentions(last, name):
        raise head.ambiguity(f"{shown} a b", f"`{shown} (a b)`", f"`({shown} a) b`")
    cursor.position = end
    return body


def _has_open_expectation(body: list[Atom]) -> bool:
    pairs = zip(body, body[1:], strict=False)
    return any(head.kind == symbols.EXPECTATION and not sole([after], "(", "[") for head, after in pairs)


def _is_parallel(head: Atom, name: str, term: list[Atom]) -> bool:
    """Whether a term is another operator of the kind, which nobody would put inside without brackets."""
    is_additive = head.kind in (r"\sum", r"\prod")
    if head.kind in kinds(term) or (not is_additive and symbols.BIG_OPERATORS.keys() & kinds(term)):
        return True
    return any(a.kind == head.kind and (other := bound_by(a)) and other.text == name for a in every(term))


def _last_factor(reader: Reader, body: list[Atom]) -> list[Atom]:
    for at, atom in enumerate(body):
        if atom.kind in symbols.BIG_OPERATORS and atom.sub is not None:
            return body[at:]
    if len(body) < 2:
        return body
    before = body[-2]
    is_function = False
    if before.kind == NAME and before.sup is None:
        name = reader.scope.name_of(before)
        is_function = reader.scope.is_function(name) or name not in reader.scope.bare
    is_call = body[-1].kind in symbols.BRACKETS and (is_function or before.kind in _HEADS)
    return body[-2:] if is_call or body[-1].kind == "!" else body[-1:]


def integral(reader: Reader, head: Atom) -> Term:
    if not head.parts or head.sub is None or head.sup is None:
        raise head.refusal(r"an integral needs both its ends and a differential, as in `\int_a^b f(t) \, dt`")
    variable = new_variable(reader, head.parts[1][0], Sort.REAL)
    body = reader.read_under(variable, head.inside or [Atom(NUMBER, head.offset, "1")], head)
    ends = reader.read(head.sub, head), reader.read(head.sup, head)
    return reader.build(head, "Integral", body, *ends, bound=variable)


def looks_like_derivative(fraction: Atom) -> bool:
    top, bottom = fraction.parts
    starts_with_d = bool(top) and (top[0].kind == symbols.DIFFERENTIAL or top[0].spelling == "d")
    return starts_with_d and kinds(bottom[1:]) == [NAME] and is_d(bottom[0])


def derivative(reader: Reader, head: Atom, cursor: Cursor) -> Term:
    top, (d, letter) = head.parts
    if len(top) > 1 or top[0].has_scripts or head.has_scripts or cursor.peek().kind in ("", *SIGNS):
        advice = r"write `\frac{\mathrm{d}}{\mathrm{d}x} (...)`, or `d \cdot x`"
        raise head.ambiguity(r"\frac{dy}{dx}", "a derivative", "a quotient", advice)
    variable = new_variable(reader, letter, Sort.REAL)
    start, cursor.position = cursor.position, _term_end(cursor.atoms, cursor.position)
    body = cursor.atoms[start : cursor.position]
    if not mentions(body, letter.text) and any(atom.kind == NAME for atom in every(body)):
        raise head.refusal(f"what is differentiated must show how it depends on `{letter.spelling}`")
    if not sole(body, *symbols.BRACKETS):
        is_one_factor = len(body) == 1 or (len(body) == 2 and body[0].kind in (NAME, *symbols.ELEMENTARY))
        is_product = kinds(body) == [NAME, NAME]
        if not is_one_factor or is_product or cursor.peek().kind or not mentions(body, letter.text):
            raise head.refusal("it is not clear what is differentiated: put it in brackets")
    point = reader.bound.get(variable.name) or reader.build(d, "var", name=variable.name)
    return reader.build(head, "Derivative", reader.read_under(variable, body, head), point, bound=variable)


def derivative_at(reader: Reader, bar: Atom) -> Term:
    r"""`\left. \frac{d}{dx} (...) \right|_{x = a}`."""
    condition = bar.sub or []
    if kinds(condition[:2]) == [NAME, "="] and bar.sup is None:
        variable = var(new_variable(reader, condition[0]).name)
        inner = reader.read_under(variable, bar.inside, bar)
        if inner.op == "Derivative" and inner.bound is variable and inner.args[1] is variable:
            return reader.build(
                bar, "Derivative", inner.args[0], reader.read(condition[2:], bar), bound=variable
            )
    raise bar.refusal(r"only a derivative can be evaluated with a bar, as in `\right|_{x = a}`")
