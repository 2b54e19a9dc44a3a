"""What stands between fences: brackets, sets, norms, inner products and cases."""

from dataclasses import replace

from symbolic_dkl.language.latex.formulas.grammar import ranges
from symbolic_dkl.language.latex.formulas.grammar.parser import Cursor, Parser
from symbolic_dkl.language.latex.formulas.grammar.tree import ALL, Node, call, joined, opaque
from symbolic_dkl.language.latex.formulas.grammar.usage import is_a_positive_part
from symbolic_dkl.language.latex.formulas.typeset import names, symbols
from symbolic_dkl.language.latex.formulas.typeset.atoms import (
    NAME,
    NUMBER,
    TEXT,
    Atom,
    Atoms,
    has_sign,
    holds,
    kinds,
    latex,
    sole,
    split,
)

_FUNCTIONS = {"|": "Abs", r"\lfloor": "floor", r"\lceil": "ceiling"}
KINDS = {*symbols.BRACKETS, *_FUNCTIONS, "{", r"\llbracket", symbols.CASES, symbols.MATRIX}
_OTHERWISE = ("otherwise", "else", "o.w", "o/w", "ow", "elsewhere")
_NORMS = {"2": "2", r"\infty": "oo", "F": "fro", "Fro": "fro", "fro": "fro", "op": "op", "OP": "op"}
_NORMS |= {"HS": "fro", r"2\to2": "op"}


def group(parser: Parser, atom: Atom, cursor: Cursor) -> Node:
    kind, inside, whole = atom.kind, atom.inside, [replace(atom, sub=None, sup=None)]
    if kind in _FUNCTIONS:
        return Node("call", (parser.inner(inside, atom),), _FUNCTIONS[kind], source=whole)
    if kind == symbols.CASES:
        return _cases(parser, atom) or parser.frozen("cases", whole)
    if kind in (symbols.MATRIX, r"\llbracket") or sole(inside, symbols.MATRIX):
        return parser.frozen("matrix" if kind != r"\llbracket" else "piece", whole)
    if kind == "{":
        hides_a_sum = (has_sign(inside) and len(cursor.atoms) > 1) or (atom.sup and len(inside) > 1)
        if hides_a_sum and atom.sub is None:
            # Braces are not typeset, though whoever typed them meant a group.
            parser.choose(atom, "{a + b} c", "`(a + b) c`", "`a + b c`, as typeset", natural=False)
            parser.doubts["braces are read as brackets, though they are not typeset"] = None
        return parser.inner(inside, atom)
    if kind == r"\{" and holds(inside, (":", symbols.GIVEN, ";")):
        return ranges.set_builder(parser, atom)
    if holds(inside, (",", ";")) and not holds(inside, symbols.RELATIONS) and inside[-1].kind != TEXT:
        if holds(inside, (r"\dots",)):
            return parser.frozen("listed", whole)
        items = [parser.inner(item, atom) for item in split(inside, (",", ";"))]
        return opaque("listed" if kind == r"\{" else "pair", f"{kind}{atom.text}{len(items)}", items, whole)
    if kind + atom.text in ("(]", "[)"):
        raise atom.refusal(f"`{kind}` is closed by `{atom.text}`")
    if kind != "(" and not is_a_positive_part(atom) and kinds(inside) in ([NAME], [NUMBER]):
        if kind == r"\{" and atom.sub:
            return parser.frozen("family", whole)
        return opaque("listed" if kind == r"\{" else "up_to", kind, [parser.inner(inside, atom)], whole)
    return parser.inner(inside, atom) if inside else opaque("empty", "", [], whole)


def norm(parser: Parser, atom: Atom) -> Node:
    r"""`text` is "", "2", "oo", "fro" or "op", or "by" with a second argument: a p, a matrix or a space."""
    body, script, source = parser.inner(atom.inside, atom), atom.sub, [replace(atom, sup=None)]
    if not script:
        return Node("norm", (body,), source=source)
    mark = script[0].text or script[0].kind if len(script) == 1 and not script[0].has_scripts else ""
    if (word := latex(script).replace(" ", "")) in _NORMS:
        mark = word
    if kinds(script) == [NAME] and script[0].text == "ell" and script[0].sub:
        return norm(parser, replace(atom, sub=script[0].sub))
    if mark == r"\infty" and (largest := _largest_value(parser, atom, body)):
        return largest
    if mark in _NORMS:
        return Node("norm", (body,), _NORMS[mark], source=source)
    if names.is_word(script):
        return Node("norm", (body, opaque("space", latex(script), [], script)), "by", source=source)
    return Node("norm", (body, parser.inner(script, atom)), "by", source=source)


def _largest_value(parser: Parser, bars: Atom, body: Node) -> Node | None:
    r"""`\|f - g\|_\infty` as a supremum, if all its names are functions of as many arguments."""
    terms = body.args if body.op == "add" else (body,)
    functions = [term.args[0] if term.op == "neg" else term for term in terms]
    if parser.traits.is_strict or any(
        one.op != "name" or one.is_opaque or ")" in one.shape for one in functions
    ):
        return None
    uses = [parser.traits.uses(one.text, "_" in one.shape) for one in functions]
    counts = [count for count in (1, 2) if any(f"takes{count}" in use for use in uses)]
    if len(counts) != 1 or not parser.choose(
        bars, r"\|f\|_\infty", "a function's supremum", "a vector's norm", prefer=not parser.has_vectors
    ):
        return None
    points = [Node("bound", text=f"point{at + 1}") for at in range(counts[0])]
    shape = f"({',' * (len(points) - 1)})"
    values = [replace(one, args=(*one.args, *points), shape=one.shape + shape) for one in functions]
    signed = [
        Node("neg", (value,)) if term.op == "neg" else value
        for term, value in zip(terms, values, strict=True)
    ]
    found = ranges.Ranges(variables=[(point, ALL, ()) for point in points])
    return found.around("Sup", call("Abs", joined("add", signed)), [bars])


def inner_product(parser: Parser, atom: Atom) -> Node:
    sides = [parser.inner(side, atom) for side in split(atom.inside, (",", symbols.GIVEN, ";"))]
    source = [replace(atom, sup=None)]
    if len(sides) != 2:
        return opaque("angled", latex(atom.sub), [*sides, parser.frozen("space", atom.sub or source)], source)
    if atom.sub and latex(atom.sub) not in ("2", "F", r"\mathrm{F}"):
        sides.append(parser.inner(atom.sub, atom))
    return Node("inner", tuple(sides), source=source)


def _cases(parser: Parser, cases: Atom) -> Node | None:
    """Values and conditions in turn. Where no row applies, the value is unknown."""
    parts: list[Node] = []
    for row in filter(None, split(cases.inside, ("\\\\",))):
        cells = [cell for cell in map(_without_stop, split(row, ("&",))) if cell]
        if len(cells) == 1 and TEXT in kinds(row)[1:]:
            at = kinds(row).index(TEXT, 1)
            cells = [_without_stop(row[:at]), _without_stop(row[at:])]
        if len(cells) < 2:
            return None
        value, condition = parser.inner(cells[0], row[0]), [atom for cell in cells[1:] for atom in cell]
        words = condition[0].text.lower().strip(",. ") if condition[0].font else ""
        if len(condition) == 1 and words in _OTHERWISE:
            return Node("cases", (*parts, value)) if parts else None
        parts += [value, parser.inner(condition[words in ("if", "for", "when") :] or condition, row[0])]
    if not parts:
        return None
    return Node("cases", (*parts, parser.frozen("otherwise", [replace(cases, sub=None, sup=None)])), "open")


def _without_stop(cell: Atoms) -> Atoms:
    return cell[:-1] if cell and cell[-1].kind in (",", ".", ";") else cell
