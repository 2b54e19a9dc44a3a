"""What stands under a big operator or after a quantifier: its variables, their ranges, and conditions."""

import re
from dataclasses import dataclass, field, replace

from symbolic_dkl.language.latex.formulas.grammar.parser import Parser, spelling_key
from symbolic_dkl.language.latex.formulas.grammar.tree import (
    ALL,
    INTEGERS,
    LAW,
    MEMBERS,
    Node,
    as_law,
    joined,
    number,
    opaque,
)
from symbolic_dkl.language.latex.formulas.typeset import names, symbols
from symbolic_dkl.language.latex.formulas.typeset.atoms import (
    NAME,
    NUMBER,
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
from symbolic_dkl.language.latex.formulas.typeset.grouping import grouped
from symbolic_dkl.language.latex.tokens import tokenize

# Under `max`, `0 \le x \le 1` is an interval, unless the letter is one that counts.
_COUNTING_LETTERS = frozenset("ijklmn")
_COUNTS = _COUNTING_LETTERS | frozenset("dHKLMNT")
_ADDITIVE = (r"\sum", r"\prod", r"\bigcup", r"\bigcap")
_BELOW = ("<", r"\le")
_BREAKS = ("\\\\", "&", ";", "and", TEXT)


@dataclass
class Ranges:
    letters: Atoms = field(default_factory=list)
    # Each variable, the kind of its range, and the range.
    variables: list[tuple[Node, str, tuple[Node, ...]]] = field(default_factory=list)
    conditions: list[Node] = field(default_factory=list)
    # Whether an upper end is not written, and so taken to be infinite.
    is_open: bool = False

    def around(self, op: str, body: Node, source: Atoms) -> Node:
        if self.conditions:
            body = Node("where", (body, joined("and", self.conditions)))
        for variable, kind, ends in reversed(self.variables):
            body = Node("binder", (body, *ends), op, kind, variable, source)
        return body


def read(parser: Parser, head: Atom, script: Atoms | None, top: Atoms | None = None) -> Ranges:
    """The variables stay bound in the parser's present scope."""
    return _RangeReader(parser, head, top).read(script or [])


def variable(parser: Parser, letter: Atom, *, counts: bool = False) -> Node:
    scripts = [
        names.label(script) or re.sub(r"\W+", "", latex(script))
        for script in (letter.sub, letter.sup)
        if script
    ]
    node = Node("bound", text="_".join([letter.text, *scripts]), shape="")
    key = spelling_key(letter)
    parser.bound[key] = node
    parser.counters = parser.counters | {key} if counts else parser.counters - {key}
    return node


def collection(parser: Parser, atoms: Atoms, owner: Atom) -> Node:
    """A set, spelled out if it is an interval, a run of integers, a list or a space of numbers."""
    first = atoms[0] if atoms else owner
    if kinds(atoms) == [NAME] and first.text in ("R_bb", "N_bb", "Z_bb", "R_bold", "N_bold", "Z_bold", "Re"):
        sign = latex(first.sub).replace(" ", "") or ("+" if latex(first.sup) in ("+", "+ +") else "")
        sizes = [] if not first.sup or latex(first.sup)[0] == "+" else split(first.sup, (r"\cdot",))
        return Node(
            "numbers", tuple(parser.inner(size, first) for size in sizes), first.text[0], sign, source=atoms
        )
    if ends := dotted(atoms):
        return Node("integers", tuple(parser.inner(end, owner) for end in ends), source=atoms)
    if len(atoms) == 1 and first.kind in symbols.BRACKETS and not first.has_scripts and first.inside:
        items = split(first.inside, (",", ";"))
        is_list = all(items) and not holds(first.inside, (r"\dots", ":", symbols.GIVEN, r"\pm"))
        if is_list and (first.kind == r"\{" or len(items) == 2):
            parts = tuple(parser.inner(item, first) for item in items)
            op = "listed" if first.kind == r"\{" else "interval"
            return Node(op, parts, first.kind + first.text, source=atoms)
        if first.kind == r"\{" and kinds(first.inside) == [r"\pm", NUMBER]:
            value = number(first.inside[1].text)
            return Node("listed", (Node("neg", (value,)), value), source=atoms)
    return parser.inner(atoms, owner)


def dotted(atoms: Atoms) -> tuple[Atoms, Atoms] | None:
    r"""The ends in `[n]`, `\{1, \dots, n\}` or `1, 2, \dots, n`."""
    if (
        (bracket := sole(atoms, "["))
        and bracket.text == "]"
        and bracket.inside
        and not holds(bracket.inside, (",", r"\dots", ":", ";"))
    ):
        return [Atom(NUMBER, bracket.offset, "1")], bracket.inside
    if bracket := sole(atoms, r"\{", "[", r"\llbracket"):
        atoms = bracket.inside
        if bracket.kind == r"\llbracket" and len(ends := split(atoms, (",", ";"))) == 2 and all(ends):
            return ends[0], ends[1]
    if len(sides := split(atoms, (r"\dots",))) != 2:
        return None
    before, after = ([item for item in split(side, (",",)) if item] for side in sides)
    starts = [literal.text if (literal := sole(item, NUMBER)) else "" for item in before]
    is_run = len(before) == 1 or starts in (
        ["0", "1"],
        ["1", "2"],
        ["2", "3"],
        ["0", "1", "2"],
        ["1", "2", "3"],
    )
    if (
        not is_run
        or len(after) > 1
        or any(atom.sub for atom in before[0] if atom.kind == NAME and len(before[0]) == 1)
    ):
        return None
    return before[0], after[0] if after else [Atom(r"\infty", atoms[0].offset)]


def items_of(atoms: Atoms) -> list[Atoms]:
    r"""What commas separate, other than those of `1, \dots, n`."""
    items: list[Atoms] = []
    pieces = split(atoms, (",",))
    for at, piece in enumerate(pieces):
        near = [atom for other in pieces[max(at - 1, 0) : at + 3] for atom in other]
        if (
            (
                items
                and holds(near, (r"\dots",))
                and not holds(piece, symbols.RELATIONS)
                and (holds(items[-1], symbols.RELATIONS) or holds(items[-1] + piece, (r"\dots",)))
            )
            or items
            and holds(items[-1][-2:], (r"\dots",))
            and not holds(items[-1], symbols.RELATIONS)
        ):
            items[-1] += [Atom(",", items[-1][-1].offset), *piece]
        elif piece:
            items.append(list(piece))
    return items


class _RangeReader:
    def __init__(self, parser: Parser, head: Atom, top: Atoms | None) -> None:
        self.parser, self.head, self.top = parser, head, top
        self.found = Ranges()
        self.is_additive = head.kind in _ADDITIVE

    def read(self, script: Atoms) -> Ranges:
        ranged, *later = split(script, (":", symbols.GIVEN))
        for row in split(ranged, _BREAKS):
            self.row(items_of(row))
        for part in later:
            for row in filter(None, split(part, _BREAKS)):
                self.found.conditions.append(self.parser.inner(row, self.head))
        if not self.found.variables:
            raise self.head.refusal(f"`{self.head.kind}` shows no variable")
        return self.found

    def row(self, items: list[Atoms]) -> None:
        waiting: Atoms = []
        if len(items) == 1 and (bracket := sole(items[0], "(")):
            items = items_of(bracket.inside)
        for at, item in enumerate(items):
            following = items[at + 1] if at + 1 < len(items) else []
            is_index = kinds(item) == [NAME] and item[0].letter.lower() in _COUNTING_LETTERS
            if is_index and at and not following and kinds(items[at - 1][1:2]) == [r"\ne"]:
                # j \ne i, k
                self.found.conditions.append(self.parser.inner([*items[at - 1][:2], *item], self.head))
            elif kinds(item) == [NAME]:
                waiting += item
            elif (
                kinds(item[-2:])[1:] == [NAME]
                and kinds(item)[1:2] != []
                and len(item) == 3
                and item[0].kind == NUMBER
                and item[1].kind in _BELOW
                and kinds(following[:1]) == [NAME]
                and kinds(following[1:2]) in (["<"], [r"\le"])
            ):
                # 1 \le i, j \le n
                self.item([*item, *following[1:]])
                items[at + 1] = [*item[:2], *following]
            else:
                is_shared = item[0].kind == NAME and holds(item[1:2], symbols.RELATIONS)
                for letter in waiting:
                    self.item([letter, *item[1:]] if is_shared else [letter])
                self.item(item)
                waiting = []
        for letter in waiting:
            self.item([letter])

    def is_new(self, atoms: Atoms) -> bool:
        return kinds(atoms) == [NAME] and all(
            spelling_key(a) != spelling_key(atoms[0]) for a in self.found.letters
        )

    def add(self, letter: Atom, kind: str, *ends: Node) -> None:
        counts = kind == INTEGERS or (self.is_additive and letter.letter in _COUNTING_LETTERS)
        self.found.letters.append(letter)
        self.found.variables.append((variable(self.parser, letter, counts=counts), kind, ends))

    def end(self, atoms: Atoms, sign: str = r"\le", step: str = "+") -> Node:
        node = self.parser.inner(atoms, self.head)
        if sign in (r"\le", r"\ge"):
            return node
        one = number("1") if step == "+" else Node("neg", (number("1"),))
        return Node("add", (*(node.args if node.op == "add" else (node,)), one))

    def item(self, item: Atoms) -> None:
        sides = split(item, symbols.RELATIONS)
        signs = [atom.kind for atom in item if atom.kind in symbols.RELATIONS]
        if kinds(item) == [NAME] and (space := self.usual_space(item[0])):
            sides, signs = [item, space], [r"\in"]
        if not all(sides):
            raise self.head.refusal(f"the range of `{self.head.kind}` is not complete")
        if signs[1:] == [r"\in"] and self.is_new(sides[0]) and self.is_new(sides[1]):
            # i \ne j \in S
            for side in sides[:2]:
                self.item([*side, item[len(sides[0]) + len(sides[1]) + 1], *sides[2]])
            self.found.conditions.append(self.parser.inner(item[:3], self.head))
        elif not (self.drawn(sides, signs) or self.counted(sides, signs)):
            self.conditioned(item, sides, signs)

    def drawn(self, sides: list[Atoms], signs: list[str]) -> bool:
        if signs not in ([r"\in"], [r"\sim"], [r"\gets"]):
            return False
        bracket = sole(sides[0], "(", r"\{")
        parts = [] if bracket is None else split(bracket.inside, (",",))
        is_tuple = len(parts) > 1 and all(kinds(part) == [NAME] for part in parts)
        if not is_tuple and not self.is_new(sides[0]):
            return False
        is_law = self.head.kind in symbols.OVER_OUTCOMES
        members = (
            as_law(self.parser.inner(sides[1], self.head))
            if is_law
            else collection(self.parser, sides[1], self.head)
        )
        if members.op == "integers" and not is_tuple:
            self.add(sides[0][0], INTEGERS, *members.args)
        elif not is_tuple:
            self.add(sides[0][0], LAW if is_law else MEMBERS, members)
        else:
            whole = Node("bound", text="_".join(part[0].text for part in parts))
            self.found.variables.append((whole, LAW if is_law else MEMBERS, (members,)))
            for position, (letter,) in enumerate(parts, 1):
                self.found.letters.append(letter)
                self.parser.bound[spelling_key(letter)] = opaque(
                    f"part{position}", letter.letter, [whole], [letter]
                )
        return True

    def counted(self, sides: list[Atoms], signs: list[str]) -> bool:
        first = sides[0]
        if signs != ["="] and self.has_an_earlier_index(sides):
            return False
        if self.is_new(first) and signs == ["="]:
            if ends := (sides[1], self.top) if self.top else dotted(sides[1]):
                self.add(first[0], INTEGERS, self.end(ends[0]), self.end(ends[1]))
            return bool(ends)
        low, high = self.usual_ends(first[0]) if self.is_new(first) and not signs else ([], [])
        if high or (self.is_new(first) and not signs and self.top):
            self.add(first[0], INTEGERS, self.end(low) if low else self.first(), self.end(self.top or high))
            return True
        middle = sides[1:-1]
        if (
            middle
            and set(signs) <= set(_BELOW)
            and all(map(self.is_new, middle))
            and self.counts(middle[0][0], sides)
        ):
            low = sides[0]
            for letter, sign in zip(middle, signs, strict=False):
                self.add(letter[0], INTEGERS, self.end(low, sign), self.end(sides[-1], signs[-1], "-"))
                low = letter
            return True
        is_finite = (
            self.head.kind in (r"\exists", *[r"\max", r"\min"] * (not self.parser.traits.is_strict))
            and signs[:1] in (["<"], [r"\le"])
            and (self.parser.traits.is_integer((first[0].text, "")) or first[0].text in self.parser.ranges)
        )
        if (
            (self.is_additive or is_finite)
            and len(signs) == 1
            and signs[0] in symbols.ORDERS
            and self.is_new(first)
        ):
            if signs[0] in _BELOW and not self.is_pair(sides):
                low, _ = self.usual_ends(first[0])
                start = self.end(low) if sole(low, NUMBER) else self.first()
                self.add(first[0], INTEGERS, start, self.end(sides[1], signs[0], "-"))
                return True
            if signs[0] not in _BELOW and (self.top or not self.is_pair(sides)):
                self.found.is_open = not self.top
                self.add(
                    first[0],
                    INTEGERS,
                    self.end(sides[1], signs[0]),
                    self.end(self.top or [Atom(r"\infty", 0)]),
                )
                return True
        return False

    def has_an_earlier_index(self, sides: list[Atoms]) -> bool:
        r"""After `i \in A`, `\Delta_i > b` is a condition on i."""
        indices = (index for side in sides for atom in side[:1] for index in atom.sub or ())
        return any(index.text == letter.text for index in indices for letter in self.found.letters)

    def usual_ends(self, letter: Atom) -> tuple[Atoms, Atoms]:
        """Those that the formula gives to the letter elsewhere, or else the region."""
        if self.head.kind not in (*_ADDITIVE, r"\exists", r"\max", r"\min", r"\argmax", r"\argmin"):
            return [], []
        if letter.text in self.parser.ranges:
            return self.parser.ranges[letter.text]
        usual = self.parser.traits.get("ends", letter.text)
        if usual is None:
            # With no range of its own, i' runs where i does, and so does j in `\max_j a_j - a_i`.
            plain = self.parser.traits.get("alike", letter.text) or letter.text.replace("_prime", "")
            if plain in self.parser.ranges:
                return self.parser.ranges[plain]
            usual = self.parser.traits.get("ends", plain)
        ends = [grouped(tokenize(end)) for end in (usual or "").split()]
        if len(ends) != 2 or letter.has_scripts or ends[1][0].text in self.parser.bound:
            return [], []
        self.parser.doubts[f"`{letter.spelling}` is taken to run as it does elsewhere"] = None
        return ends[0], ends[1]

    def usual_space(self, letter: Atom) -> Atoms:
        is_open = self.head.kind in (*_ADDITIVE, r"\max", r"\min") and not self.top
        space = self.parser.traits.get("space", letter.letter) if is_open else None
        return grouped(tokenize(space)) if space and not self.usual_ends(letter)[1] else []

    def first(self) -> Node:
        """The lower end that is not written."""
        return opaque("first", "", [], [self.head])

    def counts(self, letter: Atom, sides: list[Atoms]) -> bool:
        last = sole(sides[-1], NAME)
        from_one = (
            latex(sides[0]) == "1" and letter.text in "st" and last is not None and last.text in _COUNTS
        )
        is_known = not self.parser.traits.is_strict and self.parser.traits.is_integer((letter.text, ""))
        return (
            self.is_additive
            or letter.text in _COUNTING_LETTERS
            or from_one
            or (is_known and latex(sides[0]) == "1")
        )

    def is_pair(self, sides: list[Atoms]) -> bool:
        r"""Whether `i \ne j` binds both."""
        other = sole(sides[1], NAME)
        if other is None or other.text in self.parser.bound or not self.is_new([other]):
            return False
        if not {sides[0][0].letter, other.letter} <= set("ijkl") and other.letter != sides[0][0].letter:
            return False
        prefer = sides[0][0].text < other.text
        return self.parser.choose(self.head, latex([self.head]), "all such pairs", "one index", prefer=prefer)

    def conditioned(self, item: Atoms, sides: list[Atoms], signs: list[str]) -> None:
        is_about_earlier = any(
            atom.text == letter.text for atom in every(item) for letter in self.found.letters
        )
        is_index = self.is_additive and self.is_new(sides[0]) and sides[0][0].text in _COUNTING_LETTERS
        is_index = is_index and sides[0][0].sub is None
        if is_about_earlier and signs:
            letters = sides[0] if is_index and sides[0][0].text not in self.parser.bound else []
        elif len(sides) == 2 and self.is_new(sides[0]) and self.is_pair(sides):
            letters = sides[0] + sides[1]
        elif len(sides) > 2 and self.is_new(sides[1]):
            letters = sides[1]
        elif self.is_new(sides[0]):
            letters = sides[0]
        elif len(sides) == 2 and self.is_new(sides[1]) and not holds([*every(sides[0])], (NAME,)):
            letters = sides[1]
        else:
            letters = _constrained(sides[0], self.parser)
            if len(letters) != 1 or not signs:
                raise self.head.refusal(f"it is not clear which variable `{self.head.kind}` binds")
        usual = [self.usual_ends(letter) for letter in letters if self.is_additive and signs == [r"\ne"]]
        low, high = max(usual, key=lambda ends: bool(ends[1]), default=([], []))
        for letter in letters:
            self.add(letter, *((INTEGERS, self.end(low), self.end(high)) if high else (ALL,)))
        if signs:
            self.found.conditions.append(self.parser.inner(item, self.head))


def _constrained(side: Atoms, parser: Parser) -> Atoms:
    r"""The w of `\|w\|_p \le 1` and of `d(w, w^*) \le r`: no function, script or marked name."""
    found: dict[str, Atom] = {}
    for atom, after in zip(side, [*side[1:], None], strict=False):
        if atom.kind == NAME and not (after and after.kind == "("):
            found[spelling_key(replace(atom, sup=None))] = replace(atom, sup=None)
        found |= {spelling_key(one): one for part in atom.parts for one in _constrained(part, parser)}
    if len(found) > 1 and not parser.traits.is_strict:
        return [
            one
            for key, one in found.items()
            if key not in parser.bound and not one.sub and not one.has_font("star", "hat", "bar", "tilde")
        ]
    return [*found.values()]


def _builder_parts(bracket: Atom) -> tuple[Atoms, Atoms]:
    at = next(at for at, atom in enumerate(bracket.inside) if atom.kind in (":", symbols.GIVEN, ";"))
    return bracket.inside[:at], bracket.inside[at + 1 :]


def over_set_builder(parser: Parser, op: str, bracket: Atom) -> Node | None:
    r"""The operator over `\{x \in S : p\}` or `\{f(x) : x \in S\}`, if the variables are plain."""
    left, right = _builder_parts(bracket)
    is_subject = kinds(left[:2]) in ([NAME], [NAME, r"\in"]) or (
        kinds(left[:1]) == [NAME] and holds(left[1:2], symbols.ORDERS)
    )
    if not left or not right or not (is_subject or kinds(right[:2]) == [NAME, r"\in"]):
        return None
    with parser.scope():
        found = read(parser, bracket, [*left, Atom(":", bracket.offset), *right] if is_subject else right)
        return found.around(op, parser.inner(left[:1] if is_subject else left, bracket), [bracket])


def set_builder(parser: Parser, bracket: Atom) -> Node:
    whole = replace(bracket, sub=None, sup=None)
    return over_set_builder(parser, "set", whole) or parser.frozen("set", [whole])
