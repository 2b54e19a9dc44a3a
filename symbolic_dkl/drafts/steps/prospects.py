"""Which questions are not worth a search."""

from collections import Counter
from collections.abc import Iterable, Iterator

from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import NAMED, Term, subterms
from symbolic_dkl.drafts.steps.features import body, is_bound
from symbolic_dkl.language.latex.formulas import stem
from symbolic_dkl.prover.engine.shapes import ORDERS

# Through these a quantity can take a side anywhere.
_LINEAR = (
    "add",
    "mul",
    "neg",
    "Sum",
    "sum_over",
    "Expectation",
    "mean_over",
    "conditional_mean",
    "inner",
    "matmul",
)
_MAX_SIZE = 2000


def is_hopeless(goal: Term, hypotheses: Iterable[Term]) -> bool:
    """Whether it names a quantity just once, where nothing can cancel it, and no hypothesis speaks of it."""
    is_equation = goal.op == "=="
    telling = (
        one for one in hypotheses if not (is_equation and is_bound(one) and body(one).op in (*ORDERS, "!="))
    )
    spoken = {_family(node) for one in telling for node in subterms(one) if node.op in NAMED}
    return any(_family(node) not in spoken for node in lone_uses(goal))


def lone_uses(goal: Term) -> Iterator[Term]:
    """The quantities that it names just once, where they can take a side anywhere."""
    if goal.op in ("==", *ORDERS) and goal.size <= _MAX_SIZE:
        counts = Counter(map(_family, _uses(goal)))
        exposed = (node for side in goal.args for node in _exposed(side, goal.op == "==", frozenset()))
        yield from (node for node in exposed if counts[_family(node)] == 1)


def _family(use: Term) -> str:
    """A vector and its entries are one."""
    return stem(use.name).partition("_")[0]


def _uses(node: Term) -> Iterator[Term]:
    yield from [node] * (node.op in NAMED)
    for arg in node.args:
        yield from _uses(arg)


def _exposed(node: Term, is_equation: bool, bound: frozenset[Term]) -> Iterator[Term]:
    if node.op in NAMED:
        yield from [node] * (node not in bound and node.sort in (Sort.REAL, Sort.VECTOR, Sort.MATRIX))
    elif (
        node.op in _LINEAR
        or node.op == "div"
        or (is_equation and node.op in ("norm", "Abs", "pow", "sqrt", "log", "exp"))
    ):
        factors = node.op in ("mul", "inner", "matmul")
        # Another factor may be 0, as in a cross term that vanishes.
        if (
            factors
            and sum(
                not arg.is_number or arg.binders or bool(arg.args and arg.value is None) for arg in node.args
            )
            > 1
        ):
            return
        for arg in node.args if factors or node.op == "add" else node.args[:1]:
            yield from _exposed(arg, is_equation, bound | {node.bound} if node.bound else bound)
