"""How far a sum, a supremum or an expectation without brackets reaches."""

from symbolic_dkl.language.latex.formulas.grammar.parser import Cursor, Parser
from symbolic_dkl.language.latex.formulas.typeset import symbols
from symbolic_dkl.language.latex.formulas.typeset.atoms import (
    NAME,
    NUMBER,
    SEPARATORS,
    SIGNS,
    Atom,
    Atoms,
    every,
    holds,
    kinds,
    latex,
    sole,
    split,
)

_OPERATORS = frozenset({*symbols.BIG_OPERATORS, *symbols.OVER_OUTCOMES, *symbols.INTEGRALS})
_TAKE_A_SIGN = frozenset({r"\cdot", "/", *SIGNS, *symbols.BIG_OPERATORS, *symbols.OVER_OUTCOMES})
_INDICES = frozenset("dijklmnt")
_SET_OPERATORS = (r"\cup", r"\cap", r"\setminus")


def term_end(atoms: Atoms, start: int) -> int:
    at = start + 1
    while at < len(atoms) and (atoms[at].kind not in SIGNS or atoms[at - 1].kind in _TAKE_A_SIGN):
        at += 1
    return min(at, len(atoms))


def bound_by(atom: Atom) -> Atoms:
    """The letters that an operator plainly binds."""
    if atom.kind in symbols.INTEGRALS and atom.parts:
        return [letter for letter in every(atom.parts[1]) if letter.kind == NAME][-1:]
    if atom.kind not in _OPERATORS or not atom.sub:
        return []
    if atom.kind in symbols.OVER_OUTCOMES and not holds(atom.sub, (r"\sim",)):
        return []
    pieces = split(atom.sub, SEPARATORS - {","})
    piece = (
        pieces[1]
        if len(pieces) == 3
        and holds(atom.sub, ("<", r"\le"))
        and pieces[0][:1]
        and kinds(pieces[1])[:1] == [NAME]
        and not holds(atom.sub, (":", "\\\\", r"\in"))
        else pieces[0]
    )
    piece = piece[0].inside if kinds(piece) == ["("] else piece
    return [letter for letter in piece if letter.kind == NAME]


def _is_same(atom: Atom, letter: Atom) -> bool:
    if atom.kind != NAME or letter.text not in (atom.text, atom.root):
        return any(one.text == letter.text for one in atom.letters)
    if letter.sub is None:
        # `x_1` is a part of x, but `t_0` is no part of the index t.
        return atom.sub is None or letter.text not in _INDICES
    return latex(atom.sub) == latex(letter.sub)


def mentions(atoms: Atoms | None, letter: Atom) -> bool:
    """Whether the variable occurs, other than under an operator that binds it anew."""
    for atom in atoms or ():
        if any(_is_same(other, letter) for other in bound_by(atom)):
            if atom.kind not in symbols.INTEGRALS:
                return mentions(atom.sup, letter)
        elif _is_same(atom, letter) or any(
            mentions(inner, letter) for inner in (*atom.parts, atom.sub, atom.sup)
        ):
            return True
    return False


def _extent(head: Atom, letters: Atoms, cursor: Cursor) -> tuple[int, Atoms]:
    """The end of the last term that holds a variable, and a term after it that might be inside too."""
    atoms, start = cursor.atoms, cursor.position
    at = end = term_end(atoms, start)
    held = [*letters, *(letter for atom in atoms[start:end] for letter in bound_by(atom))][:20]
    while at < len(atoms):
        term = atoms[at : term_end(atoms, at)]
        if any(mentions(term, letter) for letter in held):
            end = at + len(term)
        elif _is_parallel(head, letters, term):
            break
        at += len(term)
    return end, atoms[end : term_end(atoms, end)] if at > end else []


def _is_parallel(head: Atom, letters: Atoms, term: Atoms) -> bool:
    """Whether a term is another operator of the kind, which nobody would put inside without brackets."""
    is_additive = head.kind in (r"\sum", r"\prod")
    if head.kind in kinds(term) or (not is_additive and holds(term, _OPERATORS)):
        return True
    others = (other for atom in every(term) if atom.kind == head.kind for other in bound_by(atom))
    return any(_is_same(other, letter) for other in others for letter in letters)


def body(parser: Parser, head: Atom, letters: Atoms, cursor: Cursor) -> Atoms:
    """The product that follows, and later terms up to the last that holds a variable."""
    atoms, start, shown, op = cursor.atoms, cursor.position, head.kind, symbols.BIG_OPERATORS[head.kind]
    if cursor.peek().kind in ("", "+"):
        raise head.refusal(f"nothing follows `{shown}`")
    if op.startswith("arg"):
        return cursor.until(len(atoms))
    end, following = _extent(head, letters, cursor)
    inside = atoms[start:end]
    # sup (a + c) is (sup a) + c, and so for a limit.
    is_harmless = (
        op in ("Sup", "Inf", "Limit") and cursor.term_start == start - 1 and not holds(inside, _OPERATORS)
    )
    is_fenced = len(inside) == 1 and inside[0].kind in symbols.BRACKETS and not inside[0].has_scripts
    # As in `\sum_{i=1}^n x_i^2 - n m^2`.
    is_total = len(following) > 2 and head.sup is not None and latex(following[1:2]) == latex(head.sup)
    if following and not (is_harmless or is_fenced or is_total):
        # As in the regret `\sum_t f(x_t) - f(x^*)`.
        is_difference = following[0].kind == "-" and op != "Product"
        is_twin = is_difference and following[1:2] != [] and following[1].letter == inside[0].letter != ""
        meanings = f"`{shown} (a + b)`", f"`({shown} a) + b`"
        if parser.choose(head, f"{shown} a + b", *meanings, prefer=is_twin, natural=is_difference):
            return cursor.until(end + len(following))
    if end > term_end(atoms, start):
        return cursor.until(end)
    is_linear = op in ("Sum", "Limit") and cursor.peek(-2).kind not in ("/", *symbols.ELEMENTARY)
    return cursor.until(start + _product_size(parser, head, letters, inside, is_linear=is_linear))


def _product_size(parser: Parser, head: Atom, letters: Atoms, product: Atoms, *, is_linear: bool) -> int:
    """A constant factor can leave a sum, so there it does not matter whether it is inside."""
    shown = head.kind

    def varies(atoms: Atoms) -> bool:
        return any(mentions(atoms, letter) for letter in letters)

    for at, (slash, after) in enumerate(zip(product, product[1:], strict=False)):
        is_cut = slash.kind in _SET_OPERATORS or (slash.kind == "/" and after.kind in _OPERATORS)
        if is_cut and at and not varies(product[at:]):
            parser.choose(head, f"{shown} a / b", f"`({shown} a) / b`", f"`{shown} (a / b)`", natural=False)
            return at
    if is_linear or holds(product, _OPERATORS) and not holds(product[1:], (head.kind,)):
        return len(product)
    size = max((at + 1 for at, atom in enumerate(product) if varies([atom])), default=len(product))
    is_head = not sole(product[size - 1].sup, NUMBER) and product[size - 1].kind in (
        NAME,
        r"\nabla",
        *_OPERATORS,
        *symbols.ELEMENTARY,
    )
    while size < len(product) and (
        (is_head and product[size].kind in symbols.BRACKETS) or product[size].kind == "!"
    ):
        size, is_head = size + 1, False
    for at, atom in enumerate(product[1:], 1):
        if atom.kind == head.kind and not varies(product[at:]) and not holds(product[:at], _OPERATORS):
            return at - (product[at - 1].kind == r"\cdot")
    if size == len(product) or holds(product, _OPERATORS):
        return len(product)
    prefer = head.kind != r"\prod"
    return (
        len(product)
        if parser.choose(head, f"{shown} a b", f"`{shown} (a b)`", f"`({shown} a) b`", prefer=prefer)
        else size
    )


def body_of_mean(parser: Parser, head: Atom, letters: Atoms, cursor: Cursor) -> Atoms:
    """The product that follows, up to another mean that does not need the variables of this one."""
    atoms, start, shown = cursor.atoms, cursor.position, head.kind
    end, following = _extent(head, letters, cursor)
    if end > term_end(atoms, start):
        return cursor.until(end)
    for at in range(start + 1, end):
        is_nested = holds(atoms[start:at], _OPERATORS) or atoms[at - 1].kind in symbols.ELEMENTARY
        if (
            atoms[at].kind in symbols.OVER_OUTCOMES
            and not is_nested
            and not any(mentions(atoms[at:end], letter) for letter in letters)
        ):
            return cursor.until(at - (atoms[at - 1].kind in ("/", r"\cdot")))
    stated = parser.traits.stated_random()
    if (
        following
        and any(atom.text in stated for atom in every(following))
        and parser.choose(head, f"{shown} X + Y", f"`{shown}[X + Y]`", f"`{shown}[X] + Y`")
    ):
        end += len(following)
    return cursor.until(end)
