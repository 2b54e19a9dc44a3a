"""True steps of each subject, for other terms and with up to three slips."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random

from symbolic_dkl import library
from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.semantics.claim import Claim, read_claim
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import NAMED, Term, call, make, renamed, substitute, subterms, term

_VOCABULARY = {
    "integers": ["i", "j", "k", "m", "n", "d", "s", "t", "T"],
    "functions": ["f", "g", "h", "N"],
    "random": ["X", "Y", "Z", "W", "U", "R"],
    "finite_sets": ["S", "I", "J"],
    "distributions": ["P", "Q", "O"],
    "filtrations": ["F"],
    "constants": ["K"],
}
_SHAPES = {
    **dict.fromkeys("ABCVR", ["d", "d"]),
    **dict.fromkeys("uvwU", ["d"]),
    **{"M": ["n", "d"], "z": ["n"]},
}
_KINDRED = [
    group.split()
    for group in (
        *("< <= == != > >=", "< <=", "> >=", "and or", "ForAll Exists", "Sup Inf", "Min Max", "add mul"),
        *("Sum Product Sup", "sum_over product_over", "Union Intersection Complement", "PSD PD Symmetric"),
        *(
            "lambda_min lambda_max operator_norm frobenius_norm Trace Determinant",
            "Inverse Transpose matrix_sqrt",
        ),
        *(
            "norm max_norm",
            "convex Concave Continuous Differentiable Norm",
            "Smooth Lipschitz StronglyConvex",
        ),
        *(
            "Expectation Variance",
            "conditional_mean conditional_variance",
            "mean_over variance_over",
            "KL TV",
        ),
        *("IID independent_family", "Known independent_of", "exp log sqrt Abs sign Heaviside"),
        "sinh asinh atanh sech tanh LambertW harmonic digamma",
    )
]
# Terms that may stand for a name of each sort, in that name `_` and others.
_INSTANCES = {
    Sort.REAL: (
        "-_",
        "_**2",
        "_ + y",
        "1/_",
        "log(_)",
        "sqrt(_)",
        "X",
        "X*_",
        "i",
        "t",
        "Expectation(_)",
        "0",
        "1",
    ),
    Sort.INTEGER: ("_ + 1", "_ - 1", "i", "t", "0", "1", "2", "card(S)"),
    Sort.VECTOR: ("-_", "_ - v", "A @ _", "c*_", "U", "_/c", "0*_"),
    Sort.MATRIX: (
        *("_ @ B", "_ + B", "Transpose(_)", "Inverse(_)", "c*_", "-_", "outer(u, v)", "outer(u, u)", "R"),
        *("Transpose(M) @ M", "Identity(d)", "ZeroMatrix(d, d)", "_ + c*Identity(d)"),
    ),
    Sort.FINITE_SET: (
        "Union(_, J)",
        "Complement(_, I)",
        "Intersection(_, S)",
        "FiniteSet()",
        "Integers(1, n)",
    ),
    Sort.DISTRIBUTION: ("P", "Q"),
}


@cache
def step_of(line: str) -> Claim:
    """`claim; hypothesis; ...` in the names of `steps.txt`."""
    goal, *given = line.split("; ")
    return read_claim({"claim": goal, "given": given, **_VOCABULARY, "shapes": _SHAPES})


@cache
def steps() -> dict[str, list[str]]:
    blocks = Path(__file__).with_name("steps.txt").read_text(encoding="utf-8").split("\n## ")[1:]
    return {subject: lines for subject, *lines in (block.strip().splitlines() for block in blocks)}


def claim_from(seed: int) -> tuple[str, Claim]:
    """The subject "rows" starts from the axioms, cited theorems and lemmas themselves."""
    random = Random(seed)
    subjects = [*steps(), "rows", "rows"]
    subject = subjects[seed % len(subjects)]
    claim = (
        random.choice(library.all_rows()).claim
        if subject == "rows"
        else step_of(random.choice(steps()[subject]))
    )
    changes = [_instantiated] * random.choice((0, 1, 1, 2)) + random.choices(
        _SLIPS, k=random.choice((0, 1, 1, 1, 2, 3))
    )
    for change in changes or [_instantiated]:
        claim = _changed(claim, change, random)
    return subject, read_claim(claim.record()) if subject == "rows" else claim


def _changed(claim: Claim, change: Callable[[Claim, Random], Claim], random: Random) -> Claim:
    for _ in range(6):
        with suppress(ClaimError, IndexError):
            if (changed := change(claim, random)) != claim:
                return read_claim(changed.record())
    return claim


def _instantiated(claim: Claim, random: Random) -> Claim:
    name = random.choice([x for x in claim.variables if x.sort in _INSTANCES and x.name not in "nd"])
    value = claim.read(random.choice(_INSTANCES[name.sort]).replace("_", name.name))
    goal, *given = (substitute(formula, {name: value}) for formula in (claim.goal, *claim.given))
    return replace(claim, goal=goal, given=tuple(given))


def _places(node: Term, path: tuple[int, ...] = ()) -> Iterator[tuple[Term, tuple[int, ...]]]:
    yield node, path
    for k, arg in enumerate(node.args):
        yield from _places(arg, (*path, k))


def _put(node: Term, path: tuple[int, ...], new: Term) -> Term:
    """Bound names are captured."""
    if not path:
        return new
    return node.with_args(
        _put(arg, path[1:], new) if k == path[0] else arg for k, arg in enumerate(node.args)
    )


def _somewhere(change: Callable[[Term, Claim, Random], list[Term]]) -> Callable[[Claim, Random], Claim]:
    def slip(claim: Claim, random: Random) -> Claim:
        formulas = [claim.goal, *claim.given]
        k = random.choice((0, random.randrange(len(formulas))))
        places = list(_places(formulas[k]))
        for part, path in random.sample(places, len(places)):
            with suppress(ClaimError, IndexError):
                formulas[k] = _put(formulas[k], path, random.choice(change(part, claim, random)))
                break
        return replace(claim, goal=formulas[0], given=tuple(formulas[1:]))

    return slip


def _kindred(node: Term, claim: Claim, random: Random) -> list[Term]:
    ops = [op for group in _KINDRED if node.op in group for op in group if op != node.op]
    return [make(random.choice(ops), node.args, node.name, node.bound)]


def _commuted(node: Term, claim: Claim, random: Random) -> list[Term]:
    return [node.with_args(node.args[::-1])] if node.args[1:] and node.op not in ("add", "mul", "==") else []


def _unwrapped(node: Term, claim: Claim, random: Random) -> list[Term]:
    return [arg for arg in node.args if arg.fits(node) and node.value is None]


def _shifted(node: Term, claim: Claim, random: Random) -> list[Term]:
    if node.value is not None:
        return [term(node.value + 1), term(node.value - 1), term(node.value / 2), term(-node.value - 1)]
    return [node + 1, node - 1] if node.sort is Sort.INTEGER else [-node, 2 * node]


def _confused(node: Term, claim: Claim, random: Random) -> list[Term]:
    parts = (part for formula in (claim.goal, *claim.given) for part in subterms(formula))
    return [
        part for part in parts if part.kind == node.kind and part is not node and part.size <= node.size + 1
    ]


def _rebound(node: Term, claim: Claim, random: Random) -> list[Term]:
    """A binder takes a name that is free elsewhere, and captures it or only shadows it."""
    if node.bound is None:
        return []
    name = renamed(node.bound, random.choice([x for x in claim.variables if x.kind == node.bound.kind]).name)
    return [make(node.op, (substitute(node.args[0], {node.bound: name}), *node.args[1:]), node.name, name)]


def _averaged(claim: Claim, random: Random) -> Claim:
    word = random.choice(
        (
            "Expectation({})",
            "Expectation({}, F[t])",
            "Sum({}, (i, 1, n))",
            "Sum({}, (i, S))",
            "Expectation({}, (x, P))",
        )
    )
    sides = [claim.read(word.format(side)) for side in claim.goal.args]
    return (
        replace(claim, goal=call(claim.goal.op, *sides))
        if claim.goal.op in ("<", "<=", "==", ">=", ">")
        else claim
    )


def _unguarded(claim: Claim, random: Random) -> Claim:
    dropped = random.choice(claim.given)
    return replace(claim, given=tuple(h for h in claim.given if h is not dropped))


def _randomised(claim: Claim, random: Random) -> Claim:
    names = sorted({n.name for f in (claim.goal, *claim.given) for n in subterms(f) if n.op in NAMED})
    return replace(
        claim, declared=replace(claim.declared, random=(*claim.declared.random, random.choice(names)))
    )


_SLIPS = [
    *map(
        _somewhere,
        (_kindred, _kindred, _kindred, _commuted, _unwrapped, _shifted, _shifted, _confused, _rebound),
    ),
    *(_unguarded, _unguarded, _unguarded, _randomised, _averaged),
]
