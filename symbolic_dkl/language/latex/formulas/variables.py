"""A name in a formula: a number, a member of a family, or a function with its arguments."""

from symbolic_dkl.core.syntax.parser import BUILT_IN, CONSTANTS, KEYWORDS
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term, var
from symbolic_dkl.language.latex.formulas import names
from symbolic_dkl.language.latex.formulas.atoms import (
    NAME,
    NUMBER,
    SEPARATORS,
    Atom,
    every,
    has_sign,
    kinds,
    sole,
    split,
)
from symbolic_dkl.language.latex.formulas.reading import Cursor, Reader
from symbolic_dkl.language.latex.formulas.scope import indices, is_increment

_ORDERS_OF_GROWTH = ("O", "o", "Omega", "omega", "Theta")
# Reading one of these as an arbitrary function would lose its meaning.
_KNOWN_OPERATORS = (
    *("sign", "sgn", "tr", "trace", "diag", "det", "rank", "cov", "argmin", "argmax"),
    *("poly", "polylog", "relu", "abs", "mod", "span", "dim", "vol", "kl"),
    *("sec", "csc", "cot", "coth", "sech", "arcsinh", "arccosh", "arctanh", "logit", "sigmoid", "softmax"),
)
_COEFFICIENTS = (*"cdklmn", "gamma", "epsilon", "varepsilon", "eta", "kappa", "lam")
_NEVER_FACTORS = ("F", "phi", "varphi", "psi")
_FUNCTION_LETTERS = (*"fghFGH", "phi", "varphi", "Phi", "psi", "Psi", "sigma", "ell", "chi")


def named(reader: Reader, typed: Atom, cursor: Cursor) -> tuple[Term, Atom]:
    """The term, and the atom whose superscript applies to it: the name, or the bracket of a call."""
    scope, bracket = reader.scope, cursor.peek()
    atom = _checked(reader, typed)
    name = atom.text
    places = [_index(reader, atom, index) for index in indices(atom.sub)] if atom.sub else []
    if bracket.kind in ("(", "[") and _is_call(reader, atom, bracket):
        if name in scope.matrices and name not in scope.stated.functions:
            advice = r"matrices are outside the language: for a number, write `\cdot` after it"
            raise atom.ambiguity(f"{atom.spelling}(...)", "a matrix", "a number", advice)
        arguments = [reader.read(part, bracket) for part in split(cursor.take().inside, (",",))]
        if name == "Gamma" and name not in scope.functions:
            return reader.build(atom, "gamma", *places, *arguments), bracket
        at_a_vector = any(argument.sort is Sort.VECTOR for argument in arguments)
        if name.startswith("nabla_") and at_a_vector != (name in scope.vectors):
            raise atom.refusal(f"declare both `{atom.spelling}` and its argument vectors, or neither")
        scope.functions.add(name)
        return reader.build(atom, "apply", *places, *arguments, name=name), bracket
    if name in scope.stated.functions and places:
        return reader.build(atom, "apply", *places, name=name), atom
    if name in reader.bound and not places:
        return reader.bound[name], atom
    if scope.is_function(name) or (atom.font == r"\operatorname" and not places):
        raise atom.refusal(f"`{atom.spelling}` is a function here, and needs its arguments in brackets")
    if name in scope.sets:
        raise atom.refusal(f"`{atom.spelling}` is a set here, and no number")
    if atom.is_upright and bracket.kind in (NAME, r"\frac", r"\sqrt", r"\{", "|", r"\|"):
        raise atom.ambiguity(f"{atom.spelling} x", "an operator", "a product", r"use brackets or `\cdot`")
    if "bold" in name.split("_")[1:] and r"\mathrm" not in atom.spelling and name not in scope.vectors:
        raise atom.ambiguity(atom.spelling, "a vector", "a matrix", "declare it if it is a vector")
    _require_a_free_value(reader, typed, name, cursor)
    if name in ("e", "pi") and not places:
        if atom.sup is None and any(other.startswith(f"{name}_") for other in scope.bare):
            raise atom.ambiguity(atom.spelling, "the constant", "a variable", "rename the variables")
        return CONSTANTS[name], atom
    return reader.build(atom, "index" if places else "var", *places, name=name), atom


def _require_a_free_value(reader: Reader, typed: Atom, name: str, cursor: Cursor) -> None:
    """Refuse a name that may be a matrix, a differential, or a part of another name's value."""
    scope, shown = reader.scope, typed.spelling
    if name in scope.matrices:
        advice = rf"matrices are outside the language: for a number, write `\cdot` or give `{shown} > 0`"
        raise typed.ambiguity(shown, "a matrix", "a number", advice)
    if is_increment(typed, cursor.peek()) and "d" not in scope.bare | scope.integers:
        raise typed.ambiguity("dx", "a differential", r"`d \cdot x`", "write that for a product")
    if not typed.sub or names.is_word(typed.sub) or names.label(typed.sub) == "0":
        return
    is_whole = typed.text in scope.vectors and typed.text in scope.bare and name not in scope.vectors
    if is_whole or typed.text in reader.members:
        raise typed.ambiguity(f"{shown}_i", f"a component of `{shown}`", "another value", "rename one")


def new_variable(reader: Reader, typed: Atom, sort: Sort | None = None) -> Term:
    """The variable of a binder, or the name of a set."""
    atom = _checked(reader, names.with_label(typed) or typed)
    if atom.has_scripts or atom.text in CONSTANTS or atom.text in reader.scope.random:
        raise atom.refusal(f"`{atom.spelling}` cannot be a bound variable or a set here")
    return var(atom.text, sort or reader.sort_of(atom.text))


def _checked(reader: Reader, typed: Atom) -> Atom:
    scope = reader.scope
    if typed.word and not all(c in scope.bare or c in scope.integers for c in typed.word):
        product = " ".join(typed.word)
        raise typed.ambiguity(typed.word, rf"the name `\mathrm{{{typed.word}}}`", f"the product `{product}`")
    atom = scope.named(typed)
    if typed.sub is not None and atom.sub is None and atom.text not in reader.bound:
        hidden = [
            p for p in every(typed.sub) if p.kind == NAME and not p.is_upright and p.text in reader.bound
        ]
        if hidden and not names.is_word(typed.sub):
            if typed.text not in scope.stated.functions:
                raise typed.refusal(
                    f"`{atom.spelling}` depends on the bound variable `{hidden[0].spelling}`: declare"
                    f" `{typed.spelling}` a function, or the variable an integer, or set a label upright"
                )
            atom = typed
        elif typed.text in scope.stated.functions and not names.is_word(typed.sub):
            atom = typed if atom.text not in scope.functions | scope.called else atom
        elif typed.text in scope.stated.random:
            scope.random.add(atom.text)
    if atom.sub == []:
        raise atom.refusal("the subscript is empty")
    is_constant = atom.spelling in ("e", r"\pi") and atom.sub is None
    if (atom.text in CONSTANTS or atom.text in KEYWORDS) and not is_constant:
        advice = r"write `\mathbb{E}` for an expectation, or rename it" if atom.text == "E" else "rename it"
        raise atom.refusal(f"`{atom.spelling}` is the name of a constant: {advice}")
    if atom.text.endswith("_bb"):
        raise atom.refusal(f"`{atom.spelling}` is outside the language")
    scope.note_spelling(atom)
    return atom


def _index(reader: Reader, family: Atom, atoms: list[Atom]) -> Term:
    if sole(atoms, "(", "[") or SEPARATORS.intersection(kinds(atoms)):
        raise family.refusal(f"the subscript of `{family.spelling}` is neither a label nor an index")
    index = reader.read(atoms, family)
    if index.sort is not Sort.INTEGER and family.text not in reader.scope.stated.functions:
        raise family.refusal(
            f"the subscript of `{family.spelling}` is not known to be an integer:"
            f" declare its names integers, or `{family.spelling}` a function"
        )
    return index


def _is_complement(bracket: Atom) -> bool:
    return kinds(bracket.inside[:2]) in ([NUMBER, "+"], [NUMBER, "-"]) and bracket.inside[0].text == "1"


def _is_coefficient(atom: Atom, bracket: Atom) -> bool:
    r"""Whether both the letter and the bracket are typical of a product, as in `\gamma(1 - K)`."""
    inside = bracket.inside
    if atom.has_scripts or "," in kinds(inside):
        return False
    if bracket.kind == "[":
        is_no_index = any(a.kind in (r"\log", r"\sqrt") or "." in a.text for a in inside)
        return atom.text in (*_COEFFICIENTS, *"ABCKL") and has_sign(inside) and is_no_index
    is_square = has_sign(inside) and sole(bracket.sup, NUMBER) is not None
    is_logarithm = kinds(inside) == [r"\log", NAME]
    return atom.text in _COEFFICIENTS and (_is_complement(bracket) or is_square or is_logarithm)


def _is_call(reader: Reader, atom: Atom, bracket: Atom) -> bool:
    """Whether a name before a bracket is a function rather than a factor. Where that is open, refuse."""
    scope, name, shown = reader.scope, atom.text, atom.spelling
    letter = name.split("_")[0]
    is_stated = name in scope.stated.functions
    # A member of a set may well be a function.
    is_counter = name in reader.bound and reader.bound[name].sort is Sort.INTEGER
    is_number = is_counter or name in ("e", "pi") or name in scope.bare
    is_number = not is_stated and (is_number or name in scope.stated.integers)
    if not is_stated and (letter in _ORDERS_OF_GROWTH[:2] or (letter in _ORDERS_OF_GROWTH and not is_number)):
        raise atom.refusal(f"`{shown}(...)`, as an order of growth, is outside the language")
    is_number = is_number or (not scope.is_function(name) and _is_coefficient(atom, bracket))
    is_special = name in BUILT_IN or name in ("Phi", "zeta")
    if name == "P" and not (is_stated or is_number or atom.sub):
        raise atom.ambiguity("P(...)", "a probability", "any function", r"write `\Pr`, or declare `P` one")
    if not is_stated and (name.lower() in _KNOWN_OPERATORS or (is_special and not is_number)):
        raise atom.refusal(f"`{shown}(...)` is outside the language, unless you declare it a function")
    if name in reader.bound and not is_number:
        raise atom.refusal(
            rf"a bound variable cannot be a function: write `{shown} \cdot (...)` for a product"
        )
    is_customary = name in ("f", "Gamma") or (letter in _NEVER_FACTORS and not _is_complement(bracket))
    if not is_number and (scope.is_function(name) or atom.is_upright or is_customary):
        if atom.sup is not None:
            raise atom.ambiguity(
                f"{shown}^k(x)", f"the power `({shown}(x))^k`", "another function", "rewrite it"
            )
        if bracket.kind == "(" and bracket.text == ")":
            if not is_stated and SEPARATORS.intersection(kinds(bracket.inside)) - {","}:
                raise atom.refusal(rf"`{shown}` cannot take a relation: write `\Pr` for a probability")
            return True
    if not scope.is_function(name) and name != "f" and not atom.is_upright:
        is_raised = sole(atom.sup, NUMBER) and letter not in _FUNCTION_LETTERS and has_sign(bracket.inside)
        if is_number or is_raised:
            return False
    advice = rf"write `{shown} \cdot (...)`, or declare `{shown}` a function"
    raise atom.ambiguity(f"{shown}{bracket.kind}...{bracket.text}", "a product", "a function's value", advice)
