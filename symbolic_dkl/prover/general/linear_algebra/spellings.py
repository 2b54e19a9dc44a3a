"""Other ways to write a vector or a matrix: as a sum of two, a product of two, or a multiple of one."""

from collections.abc import Iterator, Sequence
from functools import reduce

from symbolic_dkl.core.algebra.regrouping import content, is_finite_sum, written
from symbolic_dkl.core.algebra.ring import Poly, scaled
from symbolic_dkl.core.algebra.words import Word, flipped, identity, letters, spelled
from symbolic_dkl.core.syntax.terms import ONE, Term, add, call, mul
from symbolic_dkl.prover.engine.shapes import multiplicands, summands, times, without
from symbolic_dkl.prover.general.linear_algebra.rules import Rules

Coefficients = dict[Word, Poly]
_MOST_SUMMANDS = 5


def direction(rules: Rules, node: Term) -> Term:
    """What its rational multiples have in common."""
    poly = rules.laws.poly(node)
    return written(scaled(poly, 1 / content(poly)))


def weighted(node: Term) -> tuple[Term, Term]:
    """Its numerical factors, and the other."""
    factors = multiplicands(node)
    (rest,) = (factor for factor in factors if not factor.is_number)
    return mul(*without(factors, [rest])), rest


def _sum(a: Term, u: Term, b: Term, v: Term) -> Term:
    return call("add", call("mul", a, u), call("mul", b, v))


def joined(found: Coefficients, label: str) -> Term:
    return add(*(times(written(c), spelled(word, label)) for word, c in found.items()))


def written_sums(node: Term, *, every_way: bool) -> Iterator[Term]:
    """`a*u + b*v`, with one of its terms for u."""
    parts = summands(node)
    for part in parts[: _MOST_SUMMANDS if every_way and parts[2:] else len(parts) > 1]:
        rest = without(parts, [part])
        yield _sum(*weighted(part), *((ONE, add(*rest)) if rest[1:] else weighted(rest[0])))


def _ratios(rules: Rules, whole: Coefficients, part: Coefficients) -> list[Term]:
    shared = (word for word in part if word in whole and len(part[word]) == 1)
    ratios = (rules.laws.product(whole[word], rules.laws.inverted(part[word])) for word in shared)
    return list(dict.fromkeys(map(written, ratios)))[:2]


def by_means_of(rules: Rules, node: Term, others: Sequence[Term]) -> Iterator[Term]:
    """`c*u` or `a*u + b*v`, where u is one of the others, and v is one too, or is shorter than the term."""
    own, known = rules.coefficients(node), {other: rules.coefficients(other) for other in others}
    for other, found in known.items():
        for a in _ratios(rules, own, found):
            if not (rest := rules.coefficients(node - a * other)):
                yield call("mul", a, other)
                continue
            alike = (third for third in others if known[third].keys() == rest.keys())
            multiples = ((b, third) for third in alike for b in _ratios(rules, rest, known[third]))
            exact = [
                (b, third) for b, third in multiples if not rules.coefficients(node - a * other - b * third)
            ]
            if exact or len(rest) < len(own):
                yield _sum(a, other, *(exact[0] if exact else (ONE, joined(rest, node.shape[0]))))


def multiples(rules: Rules, node: Term) -> Iterator[Term]:
    """`c*u`, where u is a plain product, or has the identity itself as a term."""
    found = rules.coefficients(node)
    if (c := found.get(()) or (next(iter(found.values())) if len(found) == 1 else None)) and written(
        c
    ) is not ONE:
        rest = (
            spelled(next(iter(found)), node.shape[0])
            if len(found) == 1
            else rules.laws.form(node / written(c))
        )
        yield call("mul", written(c), rest)


def _factors(node: Term) -> list[Term]:
    return [factor for arg in node.args for factor in _factors(arg)] if node.op == "matmul" else [node]


def written_products(node: Term) -> Iterator[Term]:
    factors = _factors(weighted(node)[1])
    for cut in range(1, len(factors)):
        sides = (reduce(lambda a, b: call("matmul", a, b), side) for side in (factors[:cut], factors[cut:]))
        yield call("matmul", *sides)


def cuts(word: Word) -> Iterator[tuple[Word, Word]]:
    """Those that leave a matrix on the left."""
    return ((word[:i], word[i:]) for i in range(1, len(word)) if len(spelled(word[:i]).shape) == 2)


def factored(rules: Rules, node: Term) -> Iterator[Term]:
    """`A @ B`, where one of the two is a factor of each term."""
    found, label = rules.coefficients(node), node.shape[0]
    longest = max(found, key=len, default=())
    for left, right in (*cuts(longest), *([((), longest), (longest, ())] if len(found) > 1 else ())):
        if left and all(word[: len(left)] == left for word in found):
            first = spelled(left)
            yield call("matmul", first, joined({w[len(left) :]: c for w, c in found.items()}, first.shape[1]))
        elif right and all(word[-len(right) :] == right for word in found):
            yield call(
                "matmul", joined({w[: -len(right)]: c for w, c in found.items()}, label), spelled(right)
            )


def updates(rules: Rules, node: Term) -> Iterator[Term]:
    """`A + outer(u, v)` and `Identity(n) + X @ Y`."""
    found, label = rules.coefficients(node), node.shape[0]
    for word, c in found.items():
        if not word or not (rest := {other: d for other, d in found.items() if other != word}):
            continue
        if (own := spelled(word)).op == "outer":
            yield call("add", joined(rest, label), call("outer", times(written(c), own.args[0]), own.args[1]))
        if joined(rest, label) is identity(label):
            for left, right in cuts(word):
                yield call(
                    "add", identity(label), call("matmul", times(written(c), spelled(left)), spelled(right))
                )


def averages(node: Term) -> Iterator[Term]:
    """`Sum(a[k]*u[k])`, with the weights that stand in front of a sum or in it."""
    c, total = weighted(node)
    if total.op == "Sum" and is_finite_sum(total):
        a, u = weighted(total.args[0])
        yield total.with_args((call("mul", times(c, a), u), *total.args[1:]))


def word_of(product: Term) -> Word:
    """Of an inner product, or the square of a norm."""
    u, v = (product.args * 2)[:2]
    return flipped(letters(u)) + letters(v)


def tails(product: Term) -> Iterator[Term]:
    """The vectors of which it is an inner product, wherever it is cut."""
    word = word_of(product)
    for length in range(1, len(word)):
        yield from (spelled(side[-length:]) for side in (word, flipped(word)))
