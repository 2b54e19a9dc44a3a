"""A formula's structure, before the sorts of its names are known. The operators:

num constant                  `text` has the digits, or E, pi, oo, True, False
name                          a name or an opaque piece, with its indices and arguments
bound                         a variable of a binder around it
add neg mul div pow           `mul` has "." or " " in `text` for each joint
transpose call inner cases    `call` is the built-in function in `text`
norm gradient                 `text` says which
derivative                    of a call, as often as `text` says, in the argument that `shape` numbers
infix                         `text` is an operator such as \\cup or \\land
mean                          `text` is Expectation, Variance or Probability: body, conditions
binder                        `text` is the operator and `shape` the kind of range: body, range
where                         a binder's body, and a condition on its variables
relation and or not           `text` is the sign
list                          events that all occur where an event is expected, and else a tuple
property                      `text` is what a function is said to be
interval integers listed numbers     sets that a membership or a range can spell out
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from symbolic_dkl.language.latex.formulas.typeset.atoms import Atoms

# The kinds of a binder's range.
INTEGERS, MEMBERS, ALL, LAW, ENDS, POINT = "integers", "members", "all", "law", "ends", "point"
# The usual letters of priors and posteriors.
LAWS = frozenset({"P", "Q", "mu", "nu", "pi", "rho"})
# The letters of points that range over a space of their own letter, unlike the i of a subset I.
POINTS = frozenset("ahsxyz")
OPTIMA = {"argmin": "Inf", "arginf": "Inf", "argmax": "Sup", "argsup": "Sup"}
# A name, and how it takes its indices and arguments: `x_t(a, b)` is ("x", "_(,)").
Symbol = tuple[str, str]


@dataclass(eq=False, slots=True)
class Node:
    op: str
    args: tuple[Node, ...] = ()
    text: str = ""
    shape: str = ""
    variable: Node | None = None
    # What it was read from, if it is or may become an opaque piece.
    source: Atoms = field(default_factory=list)

    @property
    def symbol(self) -> Symbol:
        return self.text, self.shape

    @property
    def is_named(self) -> bool:
        return self.op in ("name", "bound")

    @property
    def is_opaque(self) -> bool:
        return self.op == "name" and bool(self.source)

    @property
    def letter(self) -> str:
        return self.text.partition("_")[0]

    @property
    def is_called(self) -> bool:
        return self.op == "name" and self.shape.endswith(")") and not self.source

    @property
    def is_relation(self) -> bool:
        is_quantified = self.op == "binder" and self.text in ("ForAll", "Exists")
        return is_quantified or self.op in ("relation", "and", "or", "not", "property")


def nodes(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        yield (node := pending.pop())
        pending += node.args[::-1]


def outside_means(node: Node, *, with_means: bool = False) -> Iterator[Node]:
    if node.op != "mean":
        yield node
        for arg in node.args:
            yield from outside_means(arg, with_means=with_means)
    elif with_means:
        yield node


def spelled(root: Node) -> str:
    """The same text for two nodes exactly if they are typed alike."""
    return " ".join(f"{node.op * (not node.is_named)}{node.text}{node.shape}" for node in nodes(root))


def wholes(name: str, shape: str) -> Iterator[tuple[Symbol, int, int]]:
    r"""Each array that a name may be an entry of, where the indices start among its arguments, and how many.

    `x_{t,i}`, `x_t(i)` and `x_t[i]` may be entries of `x_t`, and `Q(s, a)` one of `Q(s, \cdot)`.
    """
    scripts, _, called = shape.partition("(")
    lower, joints = scripts.count("_"), called.removesuffix(")")
    forms = [(shape[count:], lower - count, count) for count in (1, 2) if count <= lower]
    if called in (")", "[])"):
        forms.append((scripts, len(scripts), 1))
    if called and set(joints) <= {",", "|"}:
        places = range(len(joints) + 1)
        forms += [(f"{scripts}({joints[:at]}·{joints[at:]})", len(scripts) + at, 1) for at in places]
    letter, mark, rest = name.partition("_")
    for kept, at, count in forms:
        yield from (((whole, kept), at, count) for whole in (name, f"{letter}_bold{mark}{rest}"))


def number(digits: str) -> Node:
    return Node("num", text=digits)


def call(function: str, *args: Node) -> Node:
    return Node("call", args, function)


def as_law(node: Node) -> Node:
    r"""The `p(x)` of `x \sim p(x)` is not the value of a density."""
    return replace(node, shape=f"{node.shape}~") if node.is_called else node


def joined(op: str, parts: list[Node]) -> Node:
    return Node(op, tuple(parts), " " * (len(parts) - 1) if op == "mul" else "") if parts[1:] else parts[0]


def opaque(stem: str, skeleton: str, args: list[Node], source: Atoms) -> Node:
    """An unknown function of `args`. Pieces with one stem and one skeleton are one function."""
    return Node("name", tuple(args), stem, skeleton, source=source)
