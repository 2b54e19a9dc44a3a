"""How letters are used, as far as that can be seen before a formula is parsed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from symbolic_dkl.language.latex.formulas.grammar.tree import LAWS, POINTS
from symbolic_dkl.language.latex.formulas.traits import Traits
from symbolic_dkl.language.latex.formulas.typeset import names, symbols
from symbolic_dkl.language.latex.formulas.typeset.atoms import (
    NAME,
    NUMBER,
    PUNCTUATION,
    SEPARATORS,
    TEXT,
    Atom,
    Atoms,
    every,
    holds,
    kinds,
    latex,
    sole,
    split,
)

_NOTHING = Atom(",", 0)


def is_a_positive_part(bracket: Atom) -> bool:
    return bracket.kind == "[" and any(sole(script, "+") for script in (bracket.sub, bracket.sup))


def is_transposed(atom: Atom) -> bool:
    """Whether it has a sign that can only mean transposition, as an italic T need not."""
    mark = sole(atom.sup, r"\top", NAME)
    return mark is not None and (mark.kind == r"\top" or (mark.text == "T" and mark.is_upright))


def is_letter_t(superscript: Atoms | None) -> bool:
    return (letter := sole(superscript, NAME)) is not None and letter.spelling == "T"


def is_step(script: Atoms | None) -> bool:
    """Whether it is `t`, `k + 1` or the like, with which iterates are numbered."""
    if not script or kinds(script[1:]) not in ([], ["+", NUMBER], ["-", NUMBER]):
        return False
    return script[0].is_plain_name and script[0].text in ("i", "j", "k", "m", "n", "r", "s", "t", "ell", "T")


def is_increment(atom: Atom, after: Atom) -> bool:
    """Whether it is the d of `dt` or `dx`."""
    is_tight = after.is_plain_name and after.text in ("t", "x") and after.offset == atom.offset + 1
    return is_tight and atom.is_plain_name and atom.spelling == "d"


def holds_arguments(bracket: Atom) -> bool:
    """Whether nobody would bracket this as a factor: a list, a lone name or number, or a call."""
    inside = bracket.inside
    if holds(inside, PUNCTUATION) or kinds(inside) == [r"\cdot"]:
        return True
    if kinds(inside) == [NAME, "("]:
        return holds_arguments(inside[1]) and not bracket.sup and not inside[1].sup
    if kinds(inside) not in ([NAME], [NUMBER]):
        return False
    is_power = inside[0].sup and not sole(inside[0].sup, "(", NAME) and not is_step(inside[0].sup)
    return not (is_power or (bracket.sup and inside[0].sub and not is_transposed(bracket)))


def labelled(atom: Atom, traits: Traits) -> Atom:
    """The name with a subscript that is no index: a word, or a number where no letter ever stands."""
    if not atom.sub:
        return atom
    is_numeral = set(kinds(atom.sub)) <= {NUMBER, ","} and not traits.get("family", atom.text)
    if (is_numeral and names.label(atom.sub)) or names.is_word(atom.sub):
        return replace(names.with_label(atom, atom.sub), sub=None)
    return atom


def _is_dual(norm: Atom) -> bool:
    """Of a capital, it would be the nuclear norm."""
    is_starred = sole(norm.sub, "*", r"\star") is not None
    return is_starred and (
        holds(norm.inside, (r"\nabla",)) or not any(a.text[:1].isupper() for a in norm.inside)
    )


def counted(atoms: Iterable[Atom]) -> Iterator[tuple[str, Atoms, Atoms]]:
    """The letter and the ends of each sum and product that shows them."""
    for atom in atoms:
        if atom.kind in (r"\sum", r"\prod") and atom.sub and atom.sup and kinds(atom.sub[:2]) == [NAME, "="]:
            yield atom.sub[0].text, atom.sub[2:], atom.sup


def _spaces(atoms: Atoms) -> Iterator[tuple[str, str]]:
    r"""The letter of each `\sum_{a \in \mathcal{A}}`, and its set if that has the same letter."""
    for script in (atom.sub or [] for atom in atoms if atom.kind == r"\sum"):
        if kinds(script) == [NAME, r"\in", NAME] and script[2].letter == script[0].letter.upper():
            yield from [(script[0].letter, script[2].spelling)] * (
                script[0].letter in POINTS and not script[2].has_scripts
            )


def _drawn(lists: Iterable[Atoms]) -> Iterator[tuple[str, str]]:
    r"""The prior or posterior of each `h \sim Q`, and the hypothesis."""
    for atoms in lists:
        if kinds(atoms) == [NAME, r"\sim", NAME] and atoms[2].letter in LAWS and not atoms[0].has_scripts:
            laws = ("rho", "pi") if atoms[2].text in ("rho", "pi") else (atoms[2].text,)
            yield from ((law, atoms[0].spelling) for law in laws if atoms[0].text in ("h", "theta", "w"))


def _alike(atoms: Atoms) -> Iterator[tuple[str, str]]:
    r"""The letter of a maximum, and another in the same place of a family: j and i in `\max_j a_j - a_i`."""
    extreme = (sole(atom.sub, NAME) for atom in atoms if atom.kind in (r"\max", r"\min"))
    for letter in filter(None, extreme):
        uses = [(atom.text, index.text) for atom in atoms if (index := sole(atom.sub, NAME))]
        families = {name for name, index in uses if index == letter.text and name.isidentifier()}
        yield from ((letter.text, index) for name, index in uses if name in families and index != letter.text)


def survey(formulas: Iterable[Atoms], traits: Traits, *, is_strict: bool) -> None:
    formulas = list(formulas)
    flattened = [[*every(formula)] for formula in formulas]
    atoms = [atom for some in flattened for atom in some]
    for atom in (atom for atom in atoms if atom.kind == NAME and atom.sub):
        if atom.sub and set(kinds(atom.sub)) - {NUMBER, ","} and not names.is_word(atom.sub):
            traits.own["family", atom.text, ""] = "yes"
        if kinds(atom.sub) == [NAME, NAME]:
            traits.own["paired", atom.text, ""] = "yes"
    for letter, low, high in counted(atoms):
        ends = f"{latex(low)} {latex(high)}" if sole(low, NUMBER) and sole(high, NAME) else ""
        if traits.own.setdefault(("ends", letter, ""), ends) != ends:
            traits.own["ends", letter, ""] = ""
    for letter, space in _spaces(atoms):
        if traits.own.setdefault(("space", letter, ""), space) != space:
            traits.own["space", letter, ""] = ""
    scripts = ([atom.sub for atom in some if atom.sub] for some in flattened)
    lists = (one for formula, below in zip(formulas, scripts, strict=True) for one in (formula, *below))
    for law, letter in () if is_strict else _drawn(lists):
        traits.own["drawn", law, ""] = letter
    for letter, other in (pair for some in flattened for pair in _alike(some)):
        traits.own.setdefault(("alike", letter, ""), other)
    norms = [atom for atom in atoms if atom.kind == r"\|" and atom.parts]
    if norms:
        traits.own["dual", "", ""] = "yes" * any(map(_is_dual, norms))
    found = _Survey(traits, is_strict)
    for formula in formulas:
        found.level(formula, "")
    for (name, shape), uses in found.uses.items():
        traits.own["use", name, shape] = " ".join(sorted(uses))


class _Survey:
    def __init__(self, traits: Traits, is_strict: bool) -> None:
        self.traits, self.is_strict = traits, is_strict
        self.uses: defaultdict[tuple[str, str], set[str]] = defaultdict(set)

    def flag(self, question: str, name: str) -> None:
        self.traits.own[question, name, ""] = "yes"

    def level(self, atoms: Atoms, owner: str) -> None:
        """`owner` is the kind of the atom around these, or "script" or "argument"."""
        for at, atom in enumerate(atoms):
            before = atoms[at - 1] if at else _NOTHING
            after = atoms[at + 1] if at + 1 < len(atoms) else _NOTHING
            if atom.kind == NAME:
                self.name(labelled(atom, self.traits), before, after, owner)
                if after.kind == ":" and holds(atoms[at:], (r"\to", r"\mapsto")) and not at:
                    self.uses[labelled(atom, self.traits).text, "_" * bool(atom.sub)].add("called")
            stars = [one for one, other in ((atom, after), (after, atom)) if one.text == f"{other.text}_star"]
            if stars and stars[0].text[0].isupper() and latex(atom.sub) == latex(after.sub):
                self.flag("adjoint", stars[0].text)
            is_call = atom.kind == "(" and before.kind == NAME
            for position, part in enumerate(atom.parts):
                is_divisor = atom.kind == r"\frac" and position == 1
                inherited = owner if atom.kind == "(" and owner == r"\|" else atom.kind
                self.level(part, "argument" if is_call else "divisor" if is_divisor else inherited)
            if atom.sub:
                self.level(atom.sub, "script")
            if atom.sup and not is_letter_t(atom.sup):
                self.level(atom.sup, "script" if atom.kind == NAME else "^")

    def name(self, atom: Atom, before: Atom, after: Atom, owner: str) -> None:
        name, is_alone = atom.text, before.kind in SEPARATORS and after.kind in SEPARATORS
        if not is_step(atom.sup):
            self.flag("unstepped", name)
        is_label = name == "e" and owner == "script" and not self.is_strict
        if atom.letter in ("e", "pi") and not is_label and self.is_variable(atom, before, after, owner):
            self.flag("variable", atom.letter)
        is_member = after.kind in (r"\in", r"\sim") or (owner == "script" and after.kind != "(")
        if is_member and name.endswith("_prime"):
            self.flag("variable", name)
        uses: set[str] = set()
        if after.kind in ("(", "[") and not is_a_positive_part(after):
            is_marked = atom.sup and not sole(atom.sup, "(")
            is_factor = is_transposed(after) and name[0].isupper() and not holds(after.inside, PUNCTUATION)
            uses = {"called"} if holds_arguments(after) and not is_marked and not is_factor else uses
            if after.kind == "(" and holds_arguments(after) and not sole(atom.sup, NUMBER) and not is_factor:
                uses.add(f"takes{len(split(after.inside, PUNCTUATION))}")
        elif name == "Delta" and after.kind == NAME and not atom.has_scripts:
            uses = {"prefix"}
        elif is_increment(atom, after):
            pass
        elif after.kind == TEXT and "convex" in after.text:
            uses = {"called"}
        elif is_alone:
            if {before.kind, after.kind} & symbols.ORDERS.keys() or owner in ("divisor", r"\sqrt"):
                uses = {"bare", "operand", "number"}
            elif owner in (r"\frac", "^", r"\binom"):
                uses = {"bare", "operand"}
            elif not owner and "=" in (before.kind, after.kind):
                uses = {"bare"}
        elif (
            not atom.letters
            and before.kind not in (r"\nabla", r"\partial", r"\circ")
            and after.kind != r"\circ"
        ):
            uses = {"bare", "operand", *["number"] * (owner == "divisor" or before.kind == "/")}
        if uses:
            self.uses[name, "_" * bool(atom.sub)] |= uses

    def is_variable(self, atom: Atom, before: Atom, after: Atom, owner: str) -> bool:
        if atom.sub or atom.text != atom.letter:
            return atom.letter == "pi" or self.is_strict
        if after.kind in ("(", "[") and not atom.sup:
            return holds_arguments(after) and before.kind != NUMBER
        is_subject = before is _NOTHING and (
            after.kind in (r"\in", ":=", ":") or (after.kind == "=" and not owner)
        )
        is_enclosed = (
            owner in (r"\|", r"\langle", "script") and before.kind in SEPARATORS and after.kind in SEPARATORS
        )
        is_power = atom.sup is not None and atom.text == "e"
        is_passed = owner == "argument" and before.kind in SEPARATORS and after.kind in SEPARATORS
        is_listed = is_passed and not atom.sup and not (before is after is _NOTHING or self.is_strict)
        if is_listed or (atom.text == "pi" and symbols.AGAINST in (before.kind, after.kind)):
            return True
        return is_transposed(atom) or ((is_subject or is_enclosed or before.kind == r"\sim") and not is_power)
