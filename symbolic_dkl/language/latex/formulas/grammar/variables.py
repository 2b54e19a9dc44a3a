"""A name in a formula: a number, a member of a family, or a function with its arguments."""

from dataclasses import replace

from symbolic_dkl.language.latex.formulas.grammar.application import (
    FUNCTION_LETTERS,
    GROWTH,
    OF_ARRAYS,
    SPECIAL,
    is_call,
    may_be_special,
)
from symbolic_dkl.language.latex.formulas.grammar.arithmetic import ENDS_A_PRODUCT
from symbolic_dkl.language.latex.formulas.grammar.parser import Cursor, Parser, spelling_key
from symbolic_dkl.language.latex.formulas.grammar.superscripts import is_bracketed_index, is_index, is_iterate
from symbolic_dkl.language.latex.formulas.grammar.tree import LAWS, Node, call, joined, number, opaque
from symbolic_dkl.language.latex.formulas.grammar.usage import (
    holds_arguments,
    is_increment,
    is_letter_t,
    is_step,
    is_transposed,
    labelled,
)
from symbolic_dkl.language.latex.formulas.traits import Kind
from symbolic_dkl.language.latex.formulas.typeset import names, symbols
from symbolic_dkl.language.latex.formulas.typeset.atoms import (
    COMMAND,
    NAME,
    NUMBER,
    PUNCTUATION,
    UNKNOWN,
    Atom,
    Atoms,
    holds,
    kinds,
    latex,
    sole,
    split,
)

# With a prime, these are a second value function, reward or distribution.
_COME_IN_PAIRS = ("P", "Q", "V", "pi", "r")
_COUNTS = ("n", "K", "N", "T")
_OPERANDS = (NAME, r"\frac", r"\sqrt", r"\{", "|", r"\|", *symbols.ELEMENTARY, r"\langle")


def named(parser: Parser, typed: Atom, cursor: Cursor) -> tuple[Node, Atom]:
    """The node, and an atom with the scripts that still apply to it."""
    start, after, traits = cursor.position - 1, cursor.peek(), parser.traits
    if typed.font == UNKNOWN and traits.is_strict:
        raise typed.refusal(f"`{typed.spelling}` is unknown or out of place")
    if typed.letters and _is_product(parser, typed, after):
        cursor.atoms = [*cursor.atoms[:start], *typed.letters, *cursor.atoms[start + 1 :]]
        return named(parser, typed.letters[0], cursor)
    if typed.text == "Delta" and sole(typed.sup, "(") and not typed.sub and after.kind == NAME:
        parser.factor(cursor)
        return parser.frozen("difference", cursor.since(start)), Atom("", 0)
    if _is_difference(parser, typed, after):
        spelling = f"{typed.spelling} {after.spelling}"
        change = replace(after, text=f"{after.text}_change", spelling=spelling, offset=typed.offset)
        cursor.atoms = [*cursor.atoms[:start], change, *cursor.atoms[start + 2 :]]
        return named(parser, change, cursor)
    if constant := _constant(parser, typed, cursor):
        return constant, typed
    key = parser.variable_key(typed)
    variable = parser.bound.get(key)
    if variable and key != typed.text:
        typed = replace(typed, sub=None, sup=None if key == spelling_key(typed) else typed.sup)
    is_indexed = sum(letter.text in parser.bound for letter in typed.sub or () if not letter.font) > 1
    atom = typed if is_indexed else labelled(typed, traits)
    if is_increment(typed, after) and "bare" not in traits.uses("d") and not traits.is_integer(("d", "")):
        parser.choose(typed, "dx", "a differential", r"`d \cdot x`", natural=False)
        parser.doubts["`dx` is read as a product"] = None
    if (digits := sole(atom.sub, NUMBER)) and len(digits.text) == 2 and traits.get("paired", atom.text):
        first, second = (replace(digits, text=digit) for digit in digits.text)
        atom = replace(atom, sub=[first, Atom(",", digits.offset), second])
    places = indices(parser, atom.sub, atom) if atom.sub else []
    shape = "_" * len(places)
    may_be_raised = not variable or (key == typed.text and is_iterate(atom, traits))
    if atom.sup and may_be_raised and (raised := _raised_name(parser, atom, after)):
        atom, upper = raised
        places, shape = places + upper, shape + "^" * len(upper)
    carrier = atom.with_scripts(None, atom.sup)
    if _acts_on(atom, after):
        operand = parser.inner([cursor.take()], atom)
        places, shape, carrier = [*places, operand], f"{shape}()", Atom("", 0)
        if atom.sup:
            places, shape = [*places, parser.inner(atom.sup, atom)], f"{shape}^"
        return opaque(atom.text, shape, places, cursor.since(start)), carrier
    if after.kind in symbols.BRACKETS and is_call(parser, typed, atom, after):
        bracket = cursor.take()
        separators, passed = arguments(parser, replace(bracket, kind="(") if atom.font else bracket)
        if (
            atom.text in GROWTH
            and not shape
            and not separators[1:-1]
            and "function" not in traits.uses(atom.text)
        ) and (
            atom.text[0] in "Oo"
            and atom.text not in ("Omega", "omega")
            or not sole(bracket.inside, NAME, NUMBER)
            or latex(bracket.inside) in "1ndT"
        ):
            return Node("call", tuple(passed), GROWTH[atom.text], source=cursor.since(start)), bracket
        places, shape = places + passed, shape + separators
        if atom.sup:
            parser.choose(atom, "f^2(x)", "the power `(f(x))^2`", "another function", natural=False)
            bracket = replace(bracket, sup=atom.sup) if bracket.sup is None else bracket
        carrier = bracket
    elif _is_operator(atom, places) and after.kind in _OPERANDS:
        parser.choose(atom, f"{atom.spelling} x", "an operator", "a product", natural=False)
        places, shape = [*places, _operand(parser, cursor)], f"{shape}()"
    if variable and not shape and atom.text == typed.text:
        return variable, carrier
    if variable and _is_another_point(parser, atom, shape):
        return Node("name", tuple(places), atom.text, shape), carrier
    return _value(parser, typed, atom, shape, places, variable, cursor.since(start)), carrier


def _is_another_point(parser: Parser, atom: Atom, shape: str) -> bool:
    r"""Whether it is the `w_t` of `\min_w \|w - w_t\|`, rather than an entry of the variable."""
    own, other = (parser.traits.kind((atom.text, one)) for one in ("", shape))
    is_coordinate = any(one.text in ("i", "j", "k", "l") for one in atom.sub or ())
    is_alike = own is other and own in (Kind.VECTOR, Kind.MATRIX) and not is_coordinate
    is_past = is_step(atom.sub) and (atom.sub or [])[0].text == "t" and "t" not in parser.bound
    return not parser.traits.is_strict and "(" not in shape and (is_alike or is_past or "^" in shape)


def _value(
    parser: Parser,
    typed: Atom,
    atom: Atom,
    shape: str,
    places: list[Node],
    variable: Node | None,
    source: Atoms,
) -> Node:
    is_stated = "function" in parser.traits.uses(atom.text)
    if variable and atom.text == typed.text and typed.text not in parser.counters:
        return opaque("value" if shape.endswith(")") else "component", shape, [variable, *places], source)
    if atom.text == "Gamma" and shape == "()" and not (is_stated or parser.traits.get("variable", "Gamma")):
        return call("gamma", *places)
    if (
        (atom.text == "D_KL" or atom.text in ("KL", "TV", "d_TV", "D_TV"))
        and shape in ("(‖)", "(,)", "(|)")
        and not is_stated
    ):
        return Node("call", tuple(places), atom.text[-2:], source=source)
    if atom.text == "K_cal" and shape == "(,)" and not is_stated and {*(p.letter for p in places)} <= LAWS:
        return Node("call", tuple(places), "KL", source=source)
    if atom.text.lower() == "relu" and shape == "()" and not is_stated:
        return Node("call", (*places, number("0")), "Max", source=source)
    if atom.text in OF_ARRAYS and shape == "()" and not is_stated:
        return Node("call", tuple(places), OF_ARRAYS[atom.text], source=source)
    if atom.text in SPECIAL and parser.traits.is_strict and shape == "()" and not is_stated:
        parser.doubts[may_be_special(atom.text)] = None
    if order := _order_of_derivative(parser, atom, shape):
        called = Node("name", tuple(places), atom.text.removesuffix("_prime" * order), shape)
        return Node("derivative", (called,), str(order), str(len(places) - 1), source=source)
    # An accent or a label may depend on its letter, and a word on each of its own.
    letters = {typed.root, *(letter.text for letter in typed.letters)} - {atom.text} - parser.counters
    parser.hidden.update(letters)
    hidden = [parser.bound[letter] for letter in sorted(letters) if letter in parser.bound]
    is_unknown = atom.font == UNKNOWN or (atom.font and shape.endswith(")") and not is_stated)
    is_unknown = is_unknown or atom.has_font("bb") or atom.letter in ("O", "o") and shape.endswith(")")
    if hidden or is_unknown:
        return opaque(atom.text, f"{shape}{len(hidden) or ''}", [*hidden, *places], source)
    return Node("name", tuple(places), atom.text, shape)


def _order_of_derivative(parser: Parser, atom: Atom, shape: str) -> int:
    """0 unless it is `f'(x)` or `f''(x)`, where f' is nowhere a second member of a class."""
    function = atom.text.removesuffix("_prime").removesuffix("_prime")
    uses, own = parser.traits.uses(function, "_" in shape), parser.traits.uses(atom.text, "_" in shape)
    is_plain = shape.lstrip("_") == "()" and "called" in uses and function not in parser.bound
    is_plain &= atom.letter not in _COME_IN_PAIRS
    if parser.traits.is_strict or not is_plain or own & {"variable", "operand"}:
        return 0
    return atom.text[len(function) :].count("_prime")


def _is_difference(parser: Parser, atom: Atom, after: Atom) -> bool:
    if atom.text != "Delta" or atom.has_scripts or after.kind != NAME or after.letters:
        return False
    is_alone = "bare" in parser.traits.uses("Delta")
    if is_alone and after.text in _COUNTS and not parser.traits.is_strict:
        return False
    is_typical = after.letter in ("theta", "w", "W", "x")
    prefer = not is_alone and after.text not in _COUNTS or is_typical
    return parser.choose(atom, r"\Delta x", "a difference", r"`\Delta \cdot x`", prefer=prefer)


def _is_product(parser: Parser, word: Atom, after: Atom) -> bool:
    """Whether the letters of what looks like a word all stand for something."""
    if after.kind in ("(", "[") and (holds_arguments(after) or word.text[1:].islower()):
        return False
    known = [a.text in parser.bound or "bare" in parser.traits.uses(a.text) for a in word.letters]
    if all(known) and (len(known) < 5 or parser.traits.is_strict):
        return True
    product = " ".join(word.spelling)
    return not parser.choose(
        word, word.spelling, rf"`\mathrm{{{word.spelling}}}`", f"`{product}`", natural=False
    )


def _constant(parser: Parser, atom: Atom, cursor: Cursor) -> Node | None:
    if atom.text not in ("e", "pi") or atom.sub is not None or atom.text in parser.bound:
        return None
    constant = Node("constant", text="E" if atom.text == "e" else "pi")
    if atom.text == "e":
        is_surely = atom.sup is not None and not is_transposed(atom) and not sole(atom.sup, NUMBER, "(")
    else:
        is_surely = cursor.peek(-2).kind == NUMBER and cursor.peek().kind != "("
    if is_surely or "variable" not in parser.traits.uses(atom.text):
        return constant
    parser.choose(atom, atom.spelling, "a variable", "the constant", natural=False)
    if cursor.peek().kind not in ("(", "[") and "number" in parser.traits.uses(atom.text):
        parser.doubts[f"`{atom.spelling}` is read as a variable"] = None
    return None


def indices(parser: Parser, script: Atoms, owner: Atom) -> list[Node]:
    """`i, j` and `ij` are both two indices, and `1:t` is opaque. So is `(i)`, as of the i-th smallest."""
    bracket = sole(script, "(", "[") if script is owner.sub else None
    if bracket and bracket.inside and not (bracket.has_scripts or holds(bracket.inside, PUNCTUATION)):
        name = "ranked" if bracket.kind == "(" else "up_to"
        return [opaque(name, bracket.kind, [_argument(parser, bracket.inside, bracket)], script)]
    if all(atom.kind == NAME and not atom.sup for atom in script):
        pieces = [[letter] for atom in script for letter in atom.letters or [atom]]
    elif set(kinds(script)) == {NAME, NUMBER} and script[0].kind == NAME:
        pieces = [[atom] for atom in script]
    else:
        pieces = split(script, (",", ";"))
    return [_argument(parser, piece, owner) for piece in pieces]


def _argument(parser: Parser, atoms: Atoms, owner: Atom) -> Node:
    if atoms and names.is_word(atoms) and atoms[0].kind != NAME:
        return opaque("label", latex(atoms), [], atoms)
    if len(ends := split(atoms, (":", symbols.GIVEN))) == 2 and all(ends):
        return opaque("span", kinds(atoms)[len(ends[0])], [parser.inner(end, owner) for end in ends], atoms)
    if (
        kinds(atoms) == [NAME]
        and atoms[0].text in ("e", "pi")
        and not atoms[0].has_scripts
        and owner.kind == NAME
    ):
        return parser.bound.get(atoms[0].text) or Node("name", text=atoms[0].text)
    return parser.inner(atoms, owner)


def arguments(parser: Parser, bracket: Atom) -> tuple[str, list[Node]]:
    """The separators and blanks of a call, which are part of its function's identity, and its arguments."""
    marks = {symbols.GIVEN: "|", symbols.AGAINST: "‖", ";": ",", ",": ","}
    if holds(bracket.inside, (r"\dots", ":")) or not bracket.inside:
        return "(…)", [parser.frozen("listed", bracket.inside or [bracket])]
    pieces, joints = split(bracket.inside, marks), [marks[a.kind] for a in bracket.inside if a.kind in marks]
    blanks = [bool(sole(piece, r"\cdot", r"\bullet", ".")) for piece in pieces]
    shape = "".join("·" * is_blank + joint for is_blank, joint in zip(blanks, [*joints, ""], strict=True))
    passed = [
        parser.inner(piece, bracket) for piece, is_blank in zip(pieces, blanks, strict=True) if not is_blank
    ]
    return f"({shape})" if bracket.kind != "[" or "‖" in shape else f"([{shape}])", passed


def _raised_name(parser: Parser, atom: Atom, after: Atom) -> tuple[Atom, list[Node]] | None:
    """The name without a superscript that is no power, and the indices that it holds."""
    script, lowered = atom.sup or [], replace(atom, sup=None)
    is_last = after.kind in (*ENDS_A_PRODUCT, "/", r"\cdot")
    is_final_iterate = is_last and is_iterate(atom, parser.traits)
    if is_transposed(atom) or (is_letter_t(script) and not is_final_iterate):
        return None
    if (unknown := sole(script, COMMAND)) and unknown.font == UNKNOWN and not parser.traits.is_strict:
        return lowered, indices(parser, script, atom)
    if (names.is_word(script) or sole(script, r"\infty", r"\prime")) and names.label(script):
        parser.choose(atom, "x^a", "a label", "a power", natural=False)
        return names.with_label(lowered, script, "^"), []
    if script[0].has_font("bold", "cal") and not script[1:]:
        parser.choose(atom, "x^a", "a label", "a power", natural=False)
        return lowered, indices(parser, script, atom)
    is_called = after.kind in ("(", "[") and holds_arguments(after)
    if bracket := sole(script, "(", "["):
        is_counted = is_bracketed_index(atom, bracket.inside, parser.traits)
        return (lowered, indices(parser, bracket.inside, bracket)) if is_counted else None
    is_function = "called" in parser.traits.uses(atom.text, bool(atom.sub)) or atom.letter in FUNCTION_LETTERS
    if (
        after.kind == "("
        and latex(script) == "- 1"
        and (is_function or (is_called and atom.text[0].islower()))
    ):
        return replace(lowered, text=f"{atom.text}_inverse", font=r"\operatorname"), []
    if holds(script, (*PUNCTUATION, *symbols.RELATIONS)) or is_index(parser, atom, script, is_called):
        return lowered, indices(parser, script, atom)
    return None


def _acts_on(atom: Atom, after: Atom) -> bool:
    r"""Whether it is an operator such as Bellman's in `\mathcal{T} V`, which need not be linear."""
    operand = (
        after.inside[0] if after.kind == "(" and after.inside and not holds(after.inside, (",",)) else after
    )
    is_function = operand.kind == NAME and operand.letter in ("J", "Q", "U", "V", "W", "f", "q", "v")
    return atom.letter in ("B", "T") and atom.has_font("cal") and is_function


def _is_operator(atom: Atom, places: list[Node]) -> bool:
    is_word = atom.is_upright and atom.text[0].islower() and not places
    is_a_projection = atom.letter == "Pi" and latex(atom.sub).removeprefix(r"\mathcal{")[:1] in (*"BCKSVWX",)
    return (
        is_word
        or is_a_projection
        or atom.font == r"\operatorname"
        or (atom.font == UNKNOWN and not atom.has_scripts)
    )


def _operand(parser: Parser, cursor: Cursor) -> Node:
    factors = [parser.factor(cursor)]
    while cursor.peek().kind not in (*ENDS_A_PRODUCT, "/", r"\cdot"):
        factors.append(parser.factor(cursor))
    return joined("mul", factors)
