"""Whether a name before a bracket is a function or a factor."""

from symbolic_dkl.language.latex.formulas.grammar.parser import Parser
from symbolic_dkl.language.latex.formulas.grammar.usage import (
    holds_arguments,
    is_a_positive_part,
    is_letter_t,
    is_step,
    is_transposed,
)
from symbolic_dkl.language.latex.formulas.typeset import symbols
from symbolic_dkl.language.latex.formulas.typeset.atoms import (
    NAME,
    NUMBER,
    PUNCTUATION,
    SIGNS,
    Atom,
    every,
    has_sign,
    holds,
    kinds,
    latex,
    sole,
)

GROWTH = {"O": "O", "O_cal": "O", "Omega": "Omega", "Theta": "Theta", "o": "o", "omega": "omega"}
FUNCTION_LETTERS = (*"fghFGH", "phi", "varphi", "Phi", "psi", "Psi", "sigma", "ell", "chi", "Pi")
OF_ARRAYS = {"lam_min": "lambda_min", "lam_max": "lambda_max", "sigma_max": "norm", "diag": "diag"}
# Reading one of these as any function at all may lose its meaning.
SPECIAL = {"psi": "the digamma function", "Phi": "the normal distribution function", "P": "a probability"}
SPECIAL |= {"zeta": "Riemann's function"}
_NEVER_FACTORS = ("f", "F", "phi", "varphi", "psi", "Gamma", "Phi")
_COEFFICIENTS = (*"cdklmn", "gamma", "epsilon", "varepsilon", "eta", "kappa", "lam")


def may_be_special(name: str) -> str:
    return f"{name} may be {SPECIAL[name]}: declare it if it is any function"


def is_call(parser: Parser, typed: Atom, atom: Atom, bracket: Atom) -> bool:
    uses, inside, is_strict = (
        parser.traits.uses(atom.text, bool(atom.sub)),
        bracket.inside,
        parser.traits.is_strict,
    )
    if (
        "function" in uses
        or atom.text.endswith("_inverse")
        or atom.text.startswith(("E_bb", "P_bb"))
        or (atom.text in OF_ARRAYS and any(one.text[:1].isupper() for one in every(inside)))
        or (atom.text in ("O", "O_cal") and bracket.kind == "(" and not (atom.has_scripts or is_strict))
        or (atom.font and ("bare" not in uses or holds_arguments(bracket)))
    ):
        return True
    if typed.text in parser.counters or (atom.sup and (is_transposed(atom) or is_letter_t(atom.sup))):
        return False
    if is_a_positive_part(bracket):
        return False
    if bracket.kind == r"\{":
        return holds(inside, (*PUNCTUATION, *symbols.RELATIONS))
    if atom.letter in ("O", "o") and "bare" not in uses or (atom.letter in GROWTH and "bare" not in uses):
        return True
    is_number = "bare" in uses or (is_strict and parser.traits.is_integer((atom.text, "")))
    form = f"{atom.spelling}{bracket.kind}...{bracket.text}"
    if latex(atom.sup).startswith("-") and not holds(inside, PUNCTUATION):
        return False
    if holds_arguments(bracket) and not (
        is_transposed(bracket) and atom.text[0].isupper() and "called" not in uses
    ):
        if is_number and is_strict:
            parser.choose(atom, form, "a function's value", "a product")
        return True
    is_called, is_customary = "called" in uses, atom.letter in FUNCTION_LETTERS
    if (atom.sup and not sole(atom.sup, NUMBER)) or (is_transposed(bracket) and not is_called):
        return False
    if typed.sup and not atom.sup and is_step(inside) and "takes1" in uses:
        return True
    if is_called and is_step(inside) and "takes1" in uses and atom.sub:
        return True
    if is_number and not is_called and atom.text != "f":
        is_needless = not holds(inside, (*SIGNS, "/", r"\frac", *symbols.ELEMENTARY, *symbols.BIG_OPERATORS))
        is_doubtful = is_customary and is_needless and bracket.sup is None and not is_strict
        return is_doubtful and parser.choose(atom, form, "a function's value", "a product")
    if not is_called and (
        _is_coefficient(atom, bracket) or (atom.sup and not is_customary and has_sign(inside))
    ):
        return False
    is_complement = _is_complement(bracket)
    if (
        not is_number
        and bracket.kind == "("
        and (is_called or (atom.letter in _NEVER_FACTORS and not is_complement))
    ):
        return True
    is_shift = is_step(inside) or not holds(inside, (*SIGNS, *symbols.BIG_OPERATORS))
    prefer = is_shift or (is_customary and not is_complement and bracket.kind == "(")
    # As in `\sigma^2 (a + b)`.
    prefer &= not (is_number and atom.sup is not None and has_sign(inside))
    return parser.choose(atom, form, "a function's value", "a product", prefer=prefer)


def _is_complement(bracket: Atom) -> bool:
    return kinds(bracket.inside[:2]) in ([NUMBER, "+"], [NUMBER, "-"]) and bracket.inside[0].text == "1"


def _is_coefficient(atom: Atom, bracket: Atom) -> bool:
    r"""Whether both the letter and the bracket are typical of a product, as in `\gamma(1 - K)`."""
    inside = bracket.inside
    if atom.has_scripts:
        return False
    if bracket.kind == "[":
        is_no_index = any(a.kind in (r"\log", r"\sqrt") or "." in a.text for a in every(inside))
        return atom.text in (*_COEFFICIENTS, *"ABCKL") and has_sign(inside) and is_no_index
    is_square = has_sign(inside) and sole(bracket.sup, NUMBER) is not None
    is_logarithm = kinds(inside) == [r"\log", NAME]
    return atom.text in _COEFFICIENTS and (_is_complement(bracket) or is_square or is_logarithm)
