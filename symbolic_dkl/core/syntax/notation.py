"""From a word and its arguments to a term. Several operators may share a word, as four do `norm`."""

from collections.abc import Sequence
from fractions import Fraction

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.operators import OPERATORS, RELATIONS, word_of
from symbolic_dkl.core.syntax.row import Form
from symbolic_dkl.core.syntax.sorts import Sort, described, takes
from symbolic_dkl.core.syntax.terms import OO, Term, bind, body_at, call, fresh, make, renamed, term

# The variable of `Smooth(f, L)`, which the text does not show.
ARGUMENT = "_"
# Words that stand for other terms, and have no operator of their own.
ABBREVIATIONS = ("Indicator",)
_WORDS: dict[tuple[str, Form], list[str]] = {}
for _op, _row in OPERATORS.items():
    _WORDS.setdefault((word_of(_op), _row.form), []).append(_op)


def words(form: Form) -> tuple[str, ...]:
    return tuple(word for word, other in _WORDS if other is form)


def _resolved(word: str, form: Form, args: tuple[Term, ...], bound: Term | None = None) -> Term:
    """The first operator that takes these sorts. If none does, the first one says so."""
    ops = _WORDS.get((word, form), [word])
    return make(next((op for op in ops if takes(op, args, bound)), ops[0]), args, "", bound)


def applied(word: str, *args: Term) -> Term:
    """A word of claim text at its arguments; or a sign: a relation, "pow", "matmul" and the like."""
    sorts = [arg.sort for arg in args]
    match word, args:
        case _, (left, right) if word in RELATIONS:
            return _compared(word, left, right)
        case "pow", (base, exponent) if base.sort is Sort.MATRIX:
            return _matrix_power(base, exponent)
        case "norm", (u, p) if u.shape and p.value == 2:
            return applied(word, u)
        case "norm", (u, p) if u.sort is Sort.VECTOR and p is OO:
            return call("max_norm", u)
        case "inner", (left, right) if sorts == [Sort.MATRIX] * 2:
            return call("Trace", call("matmul", call("Transpose", left), right))
        case "Indicator", (event,) if event.sort is Sort.FORMULA:
            return call("Piecewise", 1, event, 0)
        case "Probability", (event, *known) if known and Sort.FORMULA not in sorts[1:]:
            return applied("Expectation", applied("Indicator", event), *known)
        case "Expectation" | "Variance" | "Known", (value, *known) if known:
            if Sort.FORMULA in sorts[1:]:
                raise ClaimError(f"{word} is given random terms or F[t], and only Probability an event")
            args = value, known[0] if sorts[1:] == [Sort.FIELD] else call("Generated", *known)
    return _resolved(word, Form.CALL, args)


def _compared(relation: str, left: Term, right: Term) -> Term:
    if relation in ("==", "!=") and not (left.is_number and right.is_number):
        if {left.sort, right.sort} <= {Sort.VECTOR, Sort.INTEGER, Sort.REAL}:
            return call(relation, *comparable(relation, left, right))
        shape = left.shape or right.shape
        zero = make("ZeroMatrix", name=",".join(shape)) if shape[1:] else None
        equation = call("==", *(zero if zero and side.value == 0 else side for side in (left, right)))
        return equation if relation == "==" else call("not", equation)
    return call(relation, left, right)


def comparable(relation: str, left: Term, right: Term) -> tuple[Term, Term]:
    """The sides of a relation. For vectors `u == 0` is `norm(u) == 0`, and `u != v` is `norm(u - v) != 0`."""
    vectors = [side for side in (left, right) if side.sort is Sort.VECTOR]
    if relation in ("==", "!=") and vectors and 0 in (left.value, right.value):
        return make("norm", (vectors[0],)), term(0)
    if relation == "!=" and vectors[1:]:
        return make("norm", (left - right,)), term(0)
    return left, right


def _matrix_power(base: Term, exponent: Term) -> Term:
    if exponent.value is not None and exponent.value < 0:
        return call("Inverse", base if exponent.value == -1 else _matrix_power(base, term(-exponent.value)))
    if exponent.value == Fraction(1, 2):
        return call("matrix_sqrt", base)
    if exponent.sort is not Sort.INTEGER:
        raise ClaimError(f"a power of {described(base)} needs an integer exponent, 1/2 or -1/2")
    return call("matrix_power", base, exponent)


def ranged(word: str, variable: Term, body: Term, *over: Term) -> Term:
    """A binder over two ends, a set, a distribution, a condition on its variable, or all values."""
    if len(over) == 1 and over[0].sort is Sort.FORMULA:
        over = (bind("such_that", variable, over[0]),)
    return _resolved(word, Form.RANGE, (body, *over), variable)


def about(word: str, variable: Term, body: Term, *args: Term) -> Term:
    """What is said of the body as a function of the variable: its gradient, or that it is smooth."""
    if word == "grad" and variable.is_number and len(args) == 1:
        return bind("Derivative", variable, body, *args)
    node = _resolved(word, Form.FUNCTION, (body, *args), variable)
    if function_name(node) is None:
        return node
    hidden = fresh(renamed(variable, ARGUMENT), node)
    return bind(node.op, hidden, body_at(node, hidden), *args)


def function_name(binder: Term) -> tuple[str, Sequence[Term]] | None:
    """The `f` and the `t` of `f[t]`, if the body is a declared function at indices and the variable."""
    body = binder.args[0]
    if body.op != "apply" or body.args[-1] is not binder.bound:
        return None
    indices = body.args[:-1]
    if any(index.sort is not Sort.INTEGER or binder.bound in index.free for index in indices):
        return None
    # Convex(f) is another operator.
    return (body.name, indices) if indices or binder.op != "convex" else None
