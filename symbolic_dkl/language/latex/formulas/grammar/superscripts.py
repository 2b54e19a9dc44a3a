r"""Whether a superscript is an upper index, as in `x^{k+1}` and `V^\pi`, or a power.

What holds of an index holds of a power too, so only a power takes evidence.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from symbolic_dkl.language.latex.formulas.grammar.application import GROWTH
from symbolic_dkl.language.latex.formulas.grammar.parser import Parser
from symbolic_dkl.language.latex.formulas.grammar.usage import (
    holds_arguments,
    is_letter_t,
    is_step,
    is_transposed,
    labelled,
)
from symbolic_dkl.language.latex.formulas.traits import Traits
from symbolic_dkl.language.latex.formulas.typeset import names, symbols
from symbolic_dkl.language.latex.formulas.typeset.atoms import (
    NAME,
    NUMBER,
    SEPARATORS,
    SIGNS,
    Atom,
    Atoms,
    every,
    has_sign,
    holds,
    kinds,
    latex,
    sole,
)

INDEX, POWER, PLAIN = "index", "power", "plain"
# What is an exponent wherever it is raised, and what names a policy or a model there.
_EXPONENTS = ("p", "q", "alpha", "beta", "gamma", "eta", "nu", "lam", "rho")
_LABELS = ("pi", "mu", "theta", "e")
_MODELS = ("theta", "phi", "varphi", "psi")
# What is often raised to a number of steps, and what else is often the base of a power.
_RATES = (*"ecpq", "alpha", "beta", "gamma", "eta", "lam", "rho")
_BASES = (*_RATES, *"dkmnrtCKLNT", "delta", "epsilon", "varepsilon", "kappa", "mu", "sigma")
_EDGE = Atom(",", 0)


def is_iterate(name: Atom, traits: Traits) -> bool:
    return traits.get("above", name.text) == INDEX


def is_bracketed_index(name: Atom, inside: Atoms, traits: Traits) -> bool:
    r"""As in `x^{(i)}` and `\tau^{(i+1)}`, unlike `n^{(1 - \alpha)}`."""
    if not has_sign(inside) or "number" not in traits.uses(name.text) or traits.is_strict:
        return not has_sign(inside) or "number" not in traits.uses(name.text)
    is_counted = is_step(inside) and traits.get("above", name.text) != POWER and name.letter not in _RATES
    return is_counted or is_iterate(name, traits)


def is_index(parser: Parser, name: Atom, script: Atoms, is_called: bool) -> bool:
    traits, first = parser.traits, script[0]
    if literal := sole(script, NUMBER):
        return literal.text in ("0", "1") and parser.choose(name, "x^0", "a label", "a power", natural=False)
    if first.kind != NAME or (name.text in parser.bound and not is_iterate(name, traits)):
        return False
    form, is_single = f"{name.spelling}^{first.spelling}", len(script) == 1 or is_step(script)
    is_written_first = bool(name.sub) and first.offset < (name.sub or script)[0].offset
    is_marked = is_written_first or (name.text[0].isupper() and ("_" in name.text or first.text == "c"))
    if traits.is_strict:
        is_counted = is_step(script) and first.text in "kst" and "unstepped" not in traits.uses(name.text)
        is_single |= name.letter == "pi" and kinds(script) == [NAME, "("]
        return is_single and (is_counted or is_marked) and parser.choose(name, form, "a label", "a power")
    is_policy = first.letter in _LABELS and name.text[0].isupper()
    if not (is_single or is_policy or kinds(script) == [NAME, "("]):
        return is_iterate(name, traits) and _is_sum(script)
    is_rate = name.letter in _RATES and "number" in traits.uses(name.text, bool(name.sub))
    if is_iterate(name, traits) or name.has_font("bold", "cal", "bb") or (is_called and not is_rate):
        return True
    if _is_natural_power(name, first, is_marked, traits):
        is_open = is_marked or (bool(name.sub) and first.text not in _EXPONENTS)
        return is_open and parser.choose(name, form, "a label", "a power", prefer=False)
    parser.doubts[f"`{form}` is read with an upper index, and may be a power"] = None
    return True


def _is_natural_power(name: Atom, letter: Atom, is_marked: bool, traits: Traits) -> bool:
    """Whoever raises a name to a power uses it by itself too."""
    uses, is_base = traits.uses(name.text, bool(name.sub)), name.letter in _BASES
    is_small_number = is_base and "number" in uses and not (name.sub and name.text[0].isupper())
    # Even above a number, these name a model unless they are numbers themselves.
    is_small_number &= letter.letter not in _MODELS or "number" in traits.uses(letter.text)
    is_label = letter.letter in (*_LABELS, *_MODELS) or (
        bool(letter.sub) and not _is_an_exponent(letter, traits)
    )
    is_label |= letter.text[0].isupper() and (letter.text[1:] != "" or name.has_font("hat", "tilde", "bar"))
    if name.letter == "pi" or (is_label and not is_small_number and name.letter not in _RATES):
        return False
    if traits.get("above", name.text) == POWER:
        return True
    is_plain = bool(traits.get(PLAIN, name.text, "_" * bool(name.sub)))
    if traits.get("upper", letter.text):
        return is_plain and not name.sub and (is_small_number or name.letter in _RATES)
    if letter.text in _EXPONENTS or ((is_base or letter.text in "dmn") and not name.sub and not is_marked):
        return is_plain or "called" not in uses
    if is_marked:
        return is_plain and is_small_number
    is_round = letter.text == "t" or (name.text[0].isupper() and letter.text not in "kmn")
    return is_plain and not (name.sub and is_round and not is_base)


def _is_an_exponent(letter: Atom, traits: Traits) -> bool:
    r"""Of one with a subscript: `n_i` is, and `\rho_a` if it is a number."""
    return letter.letter in "hnmkdNT" or (
        letter.letter in _EXPONENTS and "number" in traits.uses(letter.text, True)
    )


def _is_sum(script: Atoms) -> bool:
    r"""As `k - \tau` and `t + 1/2` are."""
    return holds(script, SIGNS) and all(atom.kind in (NAME, NUMBER, *SIGNS, "/", r"\frac") for atom in script)


def _is_computed(script: Atoms) -> bool:
    """Whether it has a letter, and is negative, a multiple or a fraction, as no index is."""
    if not holds([*every(script)], (NAME,)) or names.is_word(script) or holds(script, (",",)):
        return False
    return script[0].kind in ("-", r"\frac") or kinds(script[:2]) in (
        [NUMBER, NAME],
        [NAME, "/"],
        [NUMBER, "/"],
    )


def survey(formulas: Iterable[Atoms], traits: Traits) -> None:
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    letters: defaultdict[str, set[str]] = defaultdict(set)
    for formula in formulas:
        for name, answer in {*_evidence(formula, "", traits), *_relatives(formula, traits)}:
            if answer in (INDEX, POWER):
                votes[name][answer] += 1
            else:
                traits.own[PLAIN, name, answer] = "yes"
        for atom, after in _names(formula):
            if atom.sup and is_step(atom.sup) and not is_letter_t(atom.sup):
                is_function = after.kind == "(" and holds_arguments(after) and atom.letter not in _BASES
                letters["" if is_function else labelled(atom, traits).text].add(atom.sup[0].text)
    for name, found in votes.items():
        traits.own["above", name, ""] = INDEX if found[INDEX] > found[POWER] else POWER
    for name, used in letters.items():
        if not name or traits.get("above", name) == INDEX:
            traits.own.update({("upper", letter, ""): "yes" for letter in used})


def _names(formula: Atoms) -> Iterator[tuple[Atom, Atom]]:
    """Each with what follows it."""
    for atoms in (formula, *(part for atom in every(formula) for part in atom.parts)):
        yield from ((a, b) for a, b in zip(atoms, [*atoms[1:], _EDGE], strict=False) if a.kind == NAME)


def _counts(atom: Atom) -> bool:
    return atom.kind == NAME and is_step(atom.sup) and not is_letter_t(atom.sup)


def _relatives(formula: Atoms, traits: Traits) -> Iterator[tuple[str, str]]:
    r"""What a formula as a whole shows: an update `x^{k+1} = x^k - g`, or a gap `f^k - f^*`."""
    raised = [labelled(atom, traits) for atom in every(formula) if _counts(atom)]
    starred = {atom.text.removesuffix("_star") for atom in every(formula) if atom.text.endswith("_star")}
    yield from ((one.text, INDEX) for one in raised if one.text in starred and one.letter not in _BASES)
    if kinds(formula[:1]) != [NAME] or not _counts(formula[0]) or (first := raised[0]).text == "e":
        return
    rest = [atom for atom in every(formula[2:]) if atom.text == formula[0].text]
    if kinds(formula[1:2]) in (["="], [":="], [r"\gets"]) and all(map(_counts, rest)):
        is_recursive = bool(rest) and has_sign(formula[2:])
        is_defined = first.letter not in _BASES and not holds([*every(formula[2:])], (r"\prod",))
        yield from [(first.text, INDEX)] * (is_recursive or is_defined or formula[1].kind != "=")


def _evidence(atoms: Atoms, owner: str, traits: Traits) -> Iterator[tuple[str, str]]:
    """A name, and what stands above it, or else its shape where it is plain."""
    for at, atom in enumerate(atoms):
        before = atoms[at - 1] if at else _EDGE
        if atom.kind == NAME:
            name = labelled(atom, traits)
            if (answer := _shown(name, before, atoms[at + 1 : at + 3], owner)) is not None:
                yield name.text, answer
        for part in atom.parts:
            is_call = atom.kind == "(" and before.kind == NAME and before.letter not in GROWTH
            is_squared = (
                atom.kind == "(" and len(part) == 1 and (sole(atom.sup, NUMBER) or is_transposed(atom))
            )
            inner = "argument" if is_call else "squared" if is_squared else atom.kind
            yield from _evidence(part, owner if inner == "(" and owner == r"\|" else inner, traits)
        if atom.sup and (atom.kind != NAME or atom.text == "e"):
            yield from _evidence(atom.sup, "^", traits)


def _shown(name: Atom, before: Atom, following: Atoms, owner: str) -> str | None:
    after = following[0] if following else _EDGE
    is_alone = before.kind in SEPARATORS and after.kind in SEPARATORS
    if name.sup and _is_computed(name.sup):
        return None if is_transposed(Atom("", 0, sup=name.sup[1:])) else POWER
    if latex(name.sup) in ("0", "1"):
        return INDEX if name.letter not in _BASES or (is_alone and not owner) else None
    if _counts(name):
        is_vector = owner in (r"\|", r"\langle") and name.text[0].islower() and name.letter not in _RATES
        is_passed = owner == "argument" and (name.sup or [])[0].text not in "mn" and name.text != "e"
        is_member = after.kind in (r"\in", r"\sim") or owner in ("squared", r"\{")
        is_member &= name.letter not in _BASES and before.kind not in (r"\in", r"\notin")
        return INDEX if is_vector or (is_alone and (is_passed or is_member)) else None
    if name.sup and holds(name.sup, (NAME,)) and not is_transposed(name):
        return "_" * bool(name.sub) if _is_sum(name.sup) and not is_step(name.sup) else None
    if after.kind in ("(", "[") and holds_arguments(after) or before.kind in (r"\nabla", r"\partial"):
        return None
    is_placed = after.kind == r"\in" and (
        holds(following[1:], ("(", "[")) or any(one.text == "R_bb" for one in following[1:])
    )
    is_compared = not {before.kind, after.kind}.isdisjoint(symbols.COMPARISONS)
    is_plain = not is_alone or is_placed or is_compared or owner not in ("", "argument", r"\{", "(")
    return "_" * bool(name.sub) if is_plain else None
