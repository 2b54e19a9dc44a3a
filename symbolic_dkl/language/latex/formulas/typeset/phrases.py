"""Runs of atoms that belong together: an integral up to its differential, a quantifier, a word in italics."""

import re
from dataclasses import replace
from itertools import groupby

from symbolic_dkl.language.latex.formulas.typeset import names, symbols
from symbolic_dkl.language.latex.formulas.typeset.atoms import (
    NAME,
    NUMBER,
    SEPARATORS,
    SIGNS,
    TEXT,
    Atom,
    Atoms,
    holds,
    kinds,
)
from symbolic_dkl.language.latex.formulas.typeset.symbols import DIFFERENTIAL, INTEGRALS
from symbolic_dkl.language.latex.tokens import Token

_WORD = re.compile(
    r"""(?=.*[aeiouy]).*[A-Za-z][a-z]{3}.* | [A-Z](?:[aeiou][a-z]|[a-z][aeiou]) | [A-Z]{4,}
      | .*(?:log|exp|max|min|sin|cos|tan|sup|inf) | ln | sqrt | VC.* | .*dim
      | KL|TV|JS|MSE|MMD|ERM|OPT|ALG|UCB|LCB|SGD|AUC|[CDGR]NN|MLP|nnz
      |Pr|Tr|tr|Err|err|var|cov|sgn|det|opt|reg|gap|new|old
      | avg|val|est|std|abs|lim|arg|erf|eps | or|and|not|if|iff|for|all|any|the""",
    re.VERBOSE,
)
# With a range below it the small sign is a big operator, and without one the big sign joins its neighbours.
_BIG = {r"\cup": r"\bigcup", r"\cap": r"\bigcap"}
_SMALL = {big: small for small, big in _BIG.items()}
_QUANTIFIER_WORDS = {
    **dict.fromkeys(("for all", "for every", "for each", "for any"), r"\forall"),
    **dict.fromkeys(("for some", "there exists", "there is"), r"\exists"),
}
SUCH_THAT = ("s.t.", "s.t", "st", "such that", "subject to", "with")
_EVENTS = (NAME, *symbols.BRACKETS)
_ENDS_A_TERM = {*SIGNS, *SEPARATORS, DIFFERENTIAL, *INTEGRALS, r"\cdot", "/", ".", r"\dots"}
_PAIRS = {(":", "="): ":=", ("=", ":"): "=:", ("<", "="): r"\le", (">", "="): r"\ge", ("=", "="): "="}
_PAIRS |= {("<", "<"): r"\ll", (">", ">"): r"\gg", (r"\not", "="): r"\ne", (r"\not", r"\in"): r"\notin"}


def with_phrases(atoms: Atoms) -> Atoms:
    if len(atoms) < 2:
        return atoms
    atoms = _with_pairs(_with_words(atoms))
    return _with_quantifiers(_with_integrals(atoms) if holds(atoms, INTEGRALS) else atoms)


def _with_words(atoms: Atoms) -> Atoms:
    """Letters that touch have the same distance between offset and position."""

    def run_of(placed: tuple[int, Atom]) -> int | None:
        position, atom = placed
        return atom.offset - position if atom.kind == NAME and len(atom.spelling.rstrip("'")) == 1 else None

    found: Atoms = []
    for key, placed in groupby(enumerate(atoms), run_of):
        run = [atom for _, atom in placed]
        text = "".join(atom.spelling for atom in run)
        if key is not None and run[1:] and (len(text) > 30 or _WORD.fullmatch(text)):
            word = names.spelled_word(text, Token(r"\mathit", run[0].offset))
            run = [replace(word, spelling=text, letters=run, sub=run[-1].sub, sup=run[-1].sup)]
        found += run
    return found


def _with_pairs(atoms: Atoms) -> Atoms:
    r"""One atom for `:=`, `\not\in`, `...` and `\arg\min`."""
    found: Atoms = []
    for atom in atoms:
        last = found[-1] if found and not found[-1].has_scripts else Atom("", 0)
        joined = f"\\{last.text}{atom.kind[1:]}" if last.kind == NAME and last.font else ""
        if pair := _PAIRS.get((last.kind, atom.kind)):
            found[-1] = Atom(pair, last.offset, pair)
        elif joined in symbols.BIG_OPERATORS or (last.kind == r"\lim" and atom.kind in (r"\sup", r"\inf")):
            found[-1] = replace(atom, kind=joined or last.kind + atom.kind[1:], offset=last.offset)
        elif atom.kind == "." and last.kind in (".", r"\dots"):
            last.kind = r"\dots"
        elif atom.kind in _BIG and atom.sub and (not found or found[-1].kind in SEPARATORS):
            found.append(replace(atom, kind=_BIG[atom.kind]))
        elif atom.kind in _SMALL and not atom.has_scripts and found and found[-1].kind in _EVENTS:
            found.append(replace(atom, kind=_SMALL[atom.kind]))
        elif last.kind == r"\not" and atom.kind in symbols.RELATIONS:
            found[-1] = replace(atom, font=r"\not")
        else:
            found.append(atom)
    return found


def is_d(atom: Atom) -> bool:
    return not atom.has_scripts and (atom.kind == DIFFERENTIAL or atom.spelling == "d")


def _differential(atoms: Atoms, at: int, is_upright: bool) -> Atoms | None:
    r"""What follows the d of `dx`, `d\mu(x)` or `d(x, y)`."""
    if not is_d(atoms[at]) or (is_upright and atoms[at].kind != DIFFERENTIAL):
        return None
    rest = atoms[at + 1 : at + 4]
    size = 2 if kinds(rest[:2]) == [NAME, "("] else 1
    if not rest or (rest[0].kind not in (NAME, symbols.PROBABILITY) and not is_upright):
        return None
    ends = not rest[size:] or rest[size].kind in _ENDS_A_TERM or is_d(rest[size])
    return rest[:size] if ends or is_upright else None


def _with_integrals(atoms: Atoms) -> Atoms:
    """Each integral sign takes its integrand and what it integrates over as parts."""
    is_upright = DIFFERENTIAL in kinds(atoms)
    found: Atoms = []
    starts: list[int] = []
    at = 0
    while at < len(atoms):
        atom, over = atoms[at], None
        if starts and (over := _differential(atoms, at, is_upright)):
            at += len(over)
        elif starts and atom.kind == NAME and kinds(atoms[at + 1 : at + 2]) == ["("]:
            # \mu(dx)
            if len(inside := atoms[at + 1].inside) == 2 and _differential(inside, 0, False):
                at += 1
                over = [atom, replace(atoms[at], parts=[inside[1:]])]
        elif starts and atom.kind == r"\frac" and len(top := atom.inside) > 1:
            # \frac{dx}{x}, where no other differential follows.
            ends_here = at + 1 == len(atoms) or atoms[at + 1].kind in (*SIGNS, *SEPARATORS, ".")
            if ends_here and (over := _differential(top, len(top) - 2, is_upright)):
                atom.parts[0] = top[:-2] or [Atom(NUMBER, atom.offset, "1")]
                found.append(atom)
        if over:
            start = starts.pop()
            found[start].parts = [found[start + 1 :], over]
            del found[start + 1 :]
        else:
            if atom.kind in INTEGRALS:
                times = atom.kind.count("i") if atom.kind != r"\oint" else 1
                starts += range(len(found), len(found) + times)
                found += [replace(atom, kind=r"\int") for _ in range(times - 1)]
                atom.kind = r"\int" if times > 1 else atom.kind
            elif atom.kind in symbols.RELATIONS:
                starts = []
            found.append(atom)
        at += 1
    return found


def _with_quantifiers(atoms: Atoms) -> Atoms:
    r"""Each quantifier takes its range as a part: up to a colon, or to a comma that ends a condition."""
    found: Atoms = []
    condition: Atoms | None = None
    for at, atom in enumerate(atoms):
        kind = _QUANTIFIER_WORDS.get(atom.text.lower(), TEXT) if atom.kind == TEXT else atom.kind
        if kind in symbols.QUANTIFIERS:
            condition = list(atom.sub or [])
            found.append(Atom(kind, atom.offset, parts=[condition]))
            condition = None if condition else condition
        elif condition is None:
            found.append(atom)
        elif (
            kind in (":", "\\\\", ".")
            or (kind == TEXT and atom.text in SUCH_THAT)
            or kind == ","
            and not _range_goes_on(condition, atoms[at + 1 : at + 12])
        ):
            condition = None
        else:
            condition.append(atom)
    return found


def _range_goes_on(condition: Atoms, rest: Atoms) -> bool:
    r"""As in `x, y \in X` and `i = 1, \dots, n`, and unlike in `\forall x, x \le 1`."""
    if r"\dots" in kinds([*condition[-1:], *rest[:3]]):
        return True
    if not set(kinds(condition)) <= {NAME, ","} or kinds(rest[:1]) != [NAME]:
        return False
    if any(atom.text == rest[0].text and not rest[0].sub for atom in condition):
        return False
    after = kinds(rest[1:4])
    if not after or after[0] in (",", ":", r"\in"):
        return True
    return after[0] in symbols.ORDERS and after[1:2] == [NUMBER] and after[2:] in ([], [","], [":"])
