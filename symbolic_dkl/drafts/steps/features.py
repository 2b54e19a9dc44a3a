"""What a formula is about, in a form that does not depend on the names of its bound variables."""

from collections import Counter
from collections.abc import Hashable
from functools import lru_cache

from symbolic_dkl.core.syntax.sorts import QUANTITIES, RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import NAMED, Term, subterms
from symbolic_dkl.language.latex.formulas import SIZED
from symbolic_dkl.prover.engine.shapes import summands

Features = frozenset[Hashable]
_ARITHMETIC = ("add", "mul", "neg", "div", "num", "E", "pi")
_PLAIN = frozenset({*RELATIONS, *NAMED, *_ARITHMETIC, "and", "or", "not", "ForAll"})
_OF_ONE_SIGN = ("Abs", "norm", "exp", "sqrt", "Probability")


@lru_cache(maxsize=20_000)
def unknowns(node: Term) -> Features:
    """Its free variables, families and functions, in whose arguments all bound variables look alike."""
    named = (shape for part, shape in _shapes(node).items() if part.op in NAMED and part.name not in SIZED)
    return frozenset(shape for shape in named if shape is not None)


@lru_cache(maxsize=20_000)
def quantities(node: Term) -> Features:
    """Without the indices, which link any two formulas."""
    return frozenset(one for one in unknowns(node) if not (is_an_integer(one) and _is_an_index(one, node)))


@lru_cache(maxsize=20_000)
def features(node: Term) -> Features:
    """With its norms, sums, means and the like. A fact that shares one with a step is seldom idle."""
    pieces = (shape for part, shape in _shapes(node).items() if part.op not in _PLAIN and part.value is None)
    return quantities(node).union(pieces)


@lru_cache(maxsize=20_000)
def shifts(node: Term) -> Features:
    """The indices such as `t - 1` in it, which its features do not tell from `t`."""
    indexed = (part for part in subterms(node) if part.op in NAMED)
    sums = ((part.name, arg) for part in indexed for arg in part.args if arg.op == "add")
    return frozenset((name, arg.args[1:]) for name, arg in sums if arg.is_number and arg.args[-1].value)


def name_of(quantity: Hashable) -> str:
    return quantity.name if isinstance(quantity, Term) else family(quantity) or ""


def family(quantity: Hashable) -> str | None:
    """The name of one that has a bound variable."""
    return quantity[1] if isinstance(quantity, tuple) else None


@lru_cache(maxsize=20_000)
def slack(formula: Term) -> Features:
    """The quantities that could take up any slack in it. Those in an unknown function cannot.

    Nor can a law, or those in a square, for an equation with one still shows a sign.
    """
    if formula.op == "and":
        counts = Counter(name for part in formula.args for name in slack(part))
        return frozenset(name for name, count in counts.items() if count == 1)
    shapes, found, is_equation = _shapes(formula), set[Hashable](), body(formula).op == "=="
    pending = [formula]
    while pending:
        node = pending.pop()
        if node.op in NAMED:
            found.update([shapes[node]] if node.sort in QUANTITIES else ())
        elif not (is_equation and (node.op in _OF_ONE_SIGN or _is_a_square(node))):
            pending += node.args[:1] if node.op == "ForAll" else node.args
    gaps = _in_a_gap(body(formula)) if is_equation else set()
    return frozenset(one for one in quantities(formula) & found if name_of(one) not in gaps)


def _in_a_gap(equation: Term) -> set[str]:
    """The names both under a maximum and beside it, as in `max_j a_j - a_i`, which has a sign."""
    terms = summands(equation.args[1])
    extreme = [one for one in terms if (one.args[0] if one.op == "neg" else one).op in ("Sup", "Inf")]
    if len(terms) != 2 or len(extreme) != 1:
        return set()
    return names(terms[0]) & names(terms[1])


def names(node: Term) -> set[str]:
    return {part.name for part in subterms(node) if part.op in ("index", "apply") or part in node.free}


def body(formula: Term) -> Term:
    return body(formula.args[0]) if formula.op == "ForAll" else formula


def is_bound(formula: Term) -> bool:
    """Whether it says only where a name lies, or what kind of function it is."""
    formula = body(formula)
    if formula.op not in RELATIONS:
        return formula.op not in ("and", "or", "Lesssim")
    if formula.op == "==" and all(side.value is None for side in formula.args):
        return False
    return all(side.op in NAMED or side.size <= 4 for side in formula.args)


def is_an_integer(name: Hashable) -> bool:
    return isinstance(name, Term) and name.op == "var" and name.sort is Sort.INTEGER


@lru_cache(maxsize=20_000)
def _shapes(node: Term) -> dict[Term, Hashable]:
    """A subterm without a bound variable is its own shape. A binder's leaves out its range."""
    bound = {part.bound for part in subterms(node)} - node.free
    shapes: dict[Term, Hashable] = {}
    for part in subterms(node):
        if part.free.isdisjoint(bound) and not part.binders:
            shapes[part] = part
        elif part in bound or (part.sort is Sort.INTEGER and part.op in _ARITHMETIC):
            shapes[part] = None
        else:
            shapes[part] = (part.op, part.name, *map(shapes.get, part.args[:1] if part.bound else part.args))
    return shapes


def _is_an_index(name: Hashable, root: Term) -> bool:
    return root is not name and (
        root.op in ("index", "apply") or all(_is_an_index(name, arg) for arg in root.args if name in arg.free)
    )


def _is_a_square(node: Term) -> bool:
    return node.op == "pow" and node.args[1].value == 2
