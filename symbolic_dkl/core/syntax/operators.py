"""The operator table: one row for each kind of term, but for names. `row` says how to read a row."""

from collections.abc import Mapping
from functools import partial

from symbolic_dkl.core.syntax.functions import FUNCTIONS
from symbolic_dkl.core.syntax.row import Chance, Form, Operator

RELATIONS = ("<", "<=", ">", ">=", "==", "!=")
_NOT_NEGATIVE, _CHANCE = "[0, oo)", "[0, 1]"
_SQUARE = "matrix[a,a]"


def _row(signature: str, latex: str | None = None, **fields: object) -> Operator:
    return Operator(signature=signature, latex=latex, **fields)  # type: ignore[arg-type]


_special = partial(_row, form=Form.SPECIAL)
_ranged = partial(_row, form=Form.RANGE)
_of_a_function = partial(_row, form=Form.FUNCTION)
_sized = partial(_row, form=Form.SIZES)
_overall = partial(_row, chance=Chance.OVERALL)
_norm = partial(_row, word="norm", values=_NOT_NEGATIVE)

_ARITHMETIC = {
    **dict.fromkeys(("num", "E", "pi"), _special("-> number")),
    "oo": _special("-> number", domain="False"),
    "add": _special("Q Q ... -> Q"),
    # The one factor that is not a number may stand anywhere.
    "mul": _special("Q number ... -> Q"),
    "neg": _special("Q -> Q"),
    "div": _special("Q number -> Q"),
    "pow": _special("number number -> number"),
    # Value, condition, value, condition, ..., value: each pair is checked as the first is.
    "Piecewise": _special("number formula number -> number"),
}
_LOGIC = {
    **dict.fromkeys(RELATIONS, _special("number number -> formula")),
    "==": _special(
        "Q Q -> formula | finite_set finite_set -> formula | distribution distribution -> formula"
    ),
    **dict.fromkeys(("True", "False"), _special("-> formula")),
    **dict.fromkeys(("and", "or"), _special("formula formula ... -> formula")),
    "not": _special("formula -> formula"),
    **dict.fromkeys(
        ("ForAll", "Exists"),
        _ranged(
            "integer: formula number number -> formula | integer: formula finite_set -> formula"
            " | quantity: formula set -> formula | value: formula region -> formula"
            " | value: formula -> formula"
        ),
    ),
    "such_that": _special("value: formula -> region", r"\{#v : #1\}"),
    "Lesssim": _row("number number -> formula", r"#1 \lesssim #2"),
    # `meaning` explains these four.
    "Converges": _special("quantity -> formula"),
    "Tends": _special("number number -> formula"),
    "Eventually": _special("number: formula number -> formula"),
    "Surely": _special("formula -> formula", chance=Chance.OVERALL),
}
_ANALYSIS = {
    "Sum": _ranged("integer: Q number number -> Q"),
    "Product": _ranged("integer: number number number -> number"),
    "Integral": _ranged("real: number number number -> number", converges=True),
    **dict.fromkeys(
        ("Sup", "Inf"),
        _ranged(
            "integer: number number number -> number | integer: number finite_set -> number"
            " | quantity: number set -> number | value: number region -> number"
        ),
    ),
    # The name of a Limit or an Eventually is its side: "+", "-" or "".
    "Limit": _special("number: number number -> number", converges=True),
    "Derivative": _special("real: number number -> number", converges=True),
}
_VECTORS = {
    "norm": _norm("vector[a] -> number"),
    "inner": _row("vector[a] vector[a] -> number"),
    "p_norm": _norm("vector[A] number -> number", r"\lVert #1 \rVert_{#2}", domain="v >= 1"),
    "max_norm": _norm("vector[A] -> number", r"\lVert #1 \rVert_{\infty}", closing=", oo"),
    "entry": _row("vector[A] number -> number | matrix[a,b] number number -> number"),
    "Ones": _sized("-> vector[A]", r"\mathbf{1}_{#*}"),
    "size": _sized("-> integer", "#*", values="[1, oo)"),
}
_MATRICES = {
    "matmul": _special("matrix[a,b] matrix[b,c] -> matrix[a,c] | matrix[a,b] vector[b] -> vector[a]"),
    "matrix_power": _special(f"{_SQUARE} number -> {_SQUARE}", domain="floor(v) == v and v >= 0"),
    "matrix_sqrt": _row(f"{_SQUARE} -> {_SQUARE}", "#1^{1/2}", word="sqrt", domain="PSD(u)"),
    "Transpose": _row("matrix[a,b] -> matrix[b,a]", r"#1^{\top}", sympy="Transpose"),
    "Inverse": _row(f"{_SQUARE} -> {_SQUARE}", "#1^{-1}", domain="Determinant(u) != 0", sympy="Inverse"),
    "Identity": _sized("-> matrix[A,A]", "I_{#*}"),
    "ZeroMatrix": _sized("-> matrix[A,B]", "0"),
    "outer": _row("vector[A] vector[B] -> matrix[A,B]", r"#1 #2^{\top}"),
    "diag": _row("vector[A] -> matrix[A,A]"),
    "Trace": _row(f"{_SQUARE} -> number", r"\operatorname{tr}(#1)", sympy="Trace"),
    "Determinant": _row(f"{_SQUARE} -> number", r"\det(#1)", sympy="Determinant"),
    "lambda_min": _row(f"{_SQUARE} -> number", r"\lambda_{\min}(#1)", domain="Symmetric(u)"),
    "lambda_max": _row(f"{_SQUARE} -> number", r"\lambda_{\max}(#1)", domain="Symmetric(u)"),
    "operator_norm": _norm("matrix[a,b] -> number", r"\lVert #1 \rVert_{\mathrm{op}}"),
    "frobenius_norm": _norm("matrix[a,b] -> number", r"\lVert #1 \rVert_{F}", closing=", 'fro'"),
    "Symmetric": _row(f"{_SQUARE} -> formula", r"#1 \text{ is symmetric}"),
    "PSD": _row(f"{_SQUARE} -> formula", r"#1 \succeq 0"),
    "PD": _row(f"{_SQUARE} -> formula", r"#1 \succ 0"),
}
_FUNCTIONS_AS_WHOLES = {
    # Convex(f) holds f(0), to name f whatever it takes.
    "Convex": _special("number -> formula"),
    "convex": _of_a_function("V: number -> formula", r"#1 \text{ is convex in } #v", word="Convex"),
    "Concave": _of_a_function("V: number -> formula", r"#1 \text{ is concave in } #v"),
    "Continuous": _of_a_function("V: quantity -> formula", r"#1 \text{ is continuous in } #v"),
    "Differentiable": _of_a_function("V: number -> formula", r"#1 \text{ is differentiable in } #v"),
    "Norm": _of_a_function("vector[a]: number -> formula", r"#1 \text{ is a norm of } #v"),
    "Lipschitz": _of_a_function(
        "V: number number -> formula | V: vector[b] number -> formula",
        r"#1 \text{ is } #2\text{-Lipschitz in } #v",
    ),
    "Smooth": _of_a_function("V: number number -> formula", r"#1 \text{ is } #2\text{-smooth in } #v"),
    "StronglyConvex": _of_a_function(
        "V: number number -> formula", r"#1 \text{ is } #2\text{-strongly convex in } #v"
    ),
    "grad": _of_a_function(
        "vector[a]: number vector[a] -> vector[a] | matrix[a,b]: number matrix[a,b] -> matrix[a,b]",
        r"\left. \nabla_{#v} #1 \right|_{#v = #2}",
        converges=True,
    ),
    "hessian": _of_a_function(
        "vector[A]: number vector[A] -> matrix[A,A]",
        r"\left. \nabla_{#v}^{2} #1 \right|_{#v = #2}",
        converges=True,
    ),
    "dual_norm": _of_a_function(
        "vector[a]: number vector[a] -> number",
        r"\lVert #2 \rVert_{(#v \mapsto #1)^{*}}",
        values=_NOT_NEGATIVE,
    ),
}
_SET_ALGEBRA = "finite_set finite_set -> finite_set"
_SETS = {
    "sum_over": _ranged("integer: Q finite_set -> Q", r"\sum_{#r} #1", word="Sum"),
    "product_over": _ranged("integer: number finite_set -> number", r"\prod_{#r} #1", word="Product"),
    "card": _row("finite_set -> integer", r"\lvert #1 \rvert", values=_NOT_NEGATIVE),
    "Union": _row(_SET_ALGEBRA, r"#1 \cup #2"),
    "Intersection": _row(_SET_ALGEBRA, r"#1 \cap #2"),
    "Complement": _row(_SET_ALGEBRA, r"#1 \setminus #2"),
    "FiniteSet": _row("-> finite_set | number ... -> finite_set", r"\{#*\}"),
    "Integers": _row("number number -> finite_set", r"\{#1, \dots, #2\}"),
    # The members in increasing order, from the first. Only proofs use it.
    "nth": _special("finite_set integer -> integer"),
    "Member": _row("number finite_set -> formula", r"#1 \in #2"),
    "In": _row("quantity set -> formula", r"#1 \in #2", word="Member"),
    "Subset": _row("finite_set finite_set -> formula", r"#1 \subseteq #2"),
}
_FAMILY = "integer: quantity number number -> {0} | integer: quantity finite_set -> {0}"
_of_a_family = partial(_overall, form=Form.RANGE, fixed=(1, 2))
_conditional = partial(_row, chance=Chance.CONDITIONAL, converges=True)
_RANDOMNESS = {
    "Expectation": _overall("Q -> Q", converges=True),
    "Variance": _overall("number -> number", converges=True),
    "Probability": _overall("formula -> number"),
    "Independent": _overall("quantity quantity ... -> formula"),
    "conditional_mean": _conditional("Q field -> Q", r"\mathbb{E}[#1 \mid #2]", word="Expectation"),
    "conditional_variance": _conditional(
        "number field -> number", r"\operatorname{Var}[#1 \mid #2]", word="Variance", values=_NOT_NEGATIVE
    ),
    "conditional_probability": _overall(
        "formula formula -> number", r"\mathbb{P}(#1 \mid #2)", word="Probability"
    ),
    "Generated": _overall("information ... -> field", r"\sigma(#*)"),
    "generated_by": _of_a_family(_FAMILY.format("field"), r"\sigma(#1 : #r)", word="Generated"),
    "coarser": _row("field field -> formula", r"#1 \subseteq #2", word="Subset"),
    "Known": _overall("value field -> formula", r"#1 \text{ is } #2\text{-measurable}"),
    "independent_of": _overall(
        "quantity field -> formula", r"#1 \text{ is independent of } #2", word="Independent"
    ),
    "independent_family": _of_a_family(
        _FAMILY.format("formula"), r"(#1)_{#r} \text{ are independent}", word="Independent"
    ),
    "IID": _of_a_family(_FAMILY.format("formula"), r"(#1)_{#r} \text{ are i.i.d.}"),
}
_DISTRIBUTIONS = {
    "mean_over": _ranged(
        "quantity: Q distribution -> Q", r"\mathbb{E}_{#r}[#1]", word="Expectation", converges=True
    ),
    "variance_over": _ranged(
        "quantity: number distribution -> number",
        r"\operatorname{Var}_{#r}[#1]",
        word="Variance",
        converges=True,
        values=_NOT_NEGATIVE,
    ),
    "probability_over": _ranged(
        "quantity: formula distribution -> number", r"\mathbb{P}_{#r}(#1)", word="Probability", values=_CHANCE
    ),
    "KL": _row(
        "distribution distribution -> number",
        r"\operatorname{KL}(#1 \,\|\, #2)",
        converges=True,
        values=_NOT_NEGATIVE,
    ),
    "TV": _row("distribution distribution -> number", values=_CHANCE),
    "Distributed": _overall("quantity distribution -> formula", r"#1 \sim #2", fixed=(1,)),
    "Normal": _overall(
        "number number number -> formula", r"#1 \sim \mathcal{N}(#2, #3)", domain="w >= 0", fixed=(1, 2)
    ),
    "SubGaussian": _overall("number number -> formula", r"#1 \text{ is } #2\text{-sub-Gaussian}", fixed=(1,)),
}

OPERATORS: Mapping[str, Operator] = {
    **_ARITHMETIC,
    **FUNCTIONS,
    **_LOGIC,
    **_ANALYSIS,
    **_VECTORS,
    **_MATRICES,
    **_FUNCTIONS_AS_WHOLES,
    **_SETS,
    **_RANDOMNESS,
    **_DISTRIBUTIONS,
}


def word_of(op: str) -> str:
    return OPERATORS[op].word or op


def has_form(op: str, form: Form) -> bool:
    return op in OPERATORS and OPERATORS[op].form is form
