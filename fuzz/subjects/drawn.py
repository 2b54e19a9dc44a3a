"""Random finite models that meet a claim's hypotheses. A name gets its value when it is first needed."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from random import Random

import numpy as np

from fuzz.subjects.chance import NODE_WEIGHTS, NODES, law_of
from fuzz.subjects.numbers import Array, Unclear, constant, snapped, widened
from fuzz.subjects.world import Scope, Value, World
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.syntax.logic import conjuncts
from symbolic_dkl.core.syntax.sorts import QUANTITIES, Sort
from symbolic_dkl.core.syntax.terms import NAMED, Term, size_names, subterms

_REALS = (0, 0, 1, 1, 1, -1, 2, -2, 0.5, 0.5, -0.5, 0.25, 3, 0.125, 6)
_INTEGERS = (-1, 0, 1, 1, 2, 2, 2, 3, 3)
_EXTREMES = (1e-9, 1e-4, 0.01, 30, 1e3, 1e6, 1e12, 1 - 1e-4)
_LAWS = (
    (1,),
    (0.5, 0.5),
    (0.25, 0.75),
    (0.75, 0.25),
    (1 / 64, 63 / 64),
    (0.25, 0.25, 0.5),
    (0.75, 0.125, 0.125),
)
_TRIES = 8
_FORMS = ("affine", "quadratic", "bowl", "bowl", "norm", "rounded", "bounded", "step", "constant")
# The kinds of value that are likely to meet a hypothesis with this operator in it.
_STYLES = {
    **dict.fromkeys(("PSD", "PD", "matrix_sqrt"), ("gram", "gram", "definite")),
    **dict.fromkeys(("Symmetric", "lambda_min", "lambda_max"), ("symmetric",)),
    **dict.fromkeys(
        ("Independent", "independent_of", "independent_family"), ("coin", "coin", "alike", "parity")
    ),
    **dict.fromkeys(("Known", "conditional_mean"), ("adapted",)),
    **dict.fromkeys(("Normal", "SubGaussian"), ("sign",)),
    **dict.fromkeys(("Norm", "dual_norm"), ("norm",)),
    **dict.fromkeys(("StronglyConvex", "Smooth", "Convex"), ("bowl",)),
    "IID": ("alike",),
    "Lipschitz": ("rounded", "affine"),
}
_ANY_STYLE = ("any", "any", "any", "positive", "positive", "sign", "adapted", "coin", "gram", "symmetric")


class Drawn(World):
    def __init__(self, claim: Claim, random: Random) -> None:
        self.random, self.coins = random, random.choice((1, 2, 2, 3)) if claim.declared.random else 0
        self.outcomes, bias = np.arange(2**self.coins), random.choice((0.5, 0.5, 0.25, 1 / 16))
        heads = sum(self.outcomes >> coin & 1 for coin in range(self.coins))
        super().__init__(
            claim,
            bias**heads * (1 - bias) ** (self.coins - heads + 0 * self.outcomes),
            random.choice((1, 2, 2, 3)),
        )
        ops = {node.op for formula in (claim.goal, *claim.given) for node in subterms(formula)}
        if random.random() < (0.9 if "Normal" in ops else 0.15 * bool(self.coins and "Probability" in ops)):
            self.noise, self.weights, self.outcomes = NODES, NODE_WEIGHTS, np.zeros(len(NODES), dtype=int)
        self.is_a_rate, self.sizes = claim.goal.op == "Lesssim", size_names(claim.goal, *claim.given)
        self.values: dict[str, Value] = {}
        self.start, self.support = random.choice((-1, 0, 0, 1)), random.choice(((0, 1, 2), (-1, 0.5, 1)))
        # What the draws for one hypothesis have in common.
        self.style, self.twin, self.turn = "", 0.0, 0

    def known_values(self) -> list[Value]:
        return list(self.values.values())

    def named(self, key: str, use: Term) -> Value:
        if key not in self.values:
            self.values[key] = self.draw(key, use)
        return self.values[key]

    def members(self, name: str, like: Term) -> list[Array]:
        if name not in self.values:
            self.values[name] = np.array(
                [self.quantity(like, "any", self.random) for _ in range(self.random.randint(1, 3))]
            )
        return [member[None] for member in self.values[name]]

    def draw(self, key: str, use: Term) -> Value:
        random, style = self.random, self.style or self.random.choice(_ANY_STYLE)
        if key in self.sizes:
            return constant(random.choice((1, 2, 2, 2, 3)))
        if use.sort is Sort.FIELD:
            time = (
                int(key[len(use.name) + 1 : -1]) - self.start if len(use.args) == 1 else random.randint(0, 3)
            )
            return self.outcomes % 2 ** min(max(time, 0), 3)
        if use.sort not in QUANTITIES:
            if use.random:
                raise Unclear
            return (
                self.law()
                if use.sort is Sort.DISTRIBUTION
                else frozenset(random.sample(range(4), random.randint(0, 3)))
            )
        if not use.random:
            return constant(self.quantity(use, style, random))
        if self.noise is not None:
            level, slope = (constant(self.quantity(use, "any", random)) for _ in range(2))
            return level + slope * widened(self.noise, slope) * (use.sort is not Sort.INTEGER)
        return self.column(use, style)

    def law(self) -> dict[tuple[float, ...], float]:
        weights = self.random.choice(_LAWS)
        return {(float(x),): p for x, p in zip(self.support, weights, strict=False)}

    def quantity(self, like: Term, style: str, random: Random) -> Array:
        shape, pool = self.shape(like), _INTEGERS if like.sort is Sort.INTEGER else _REALS
        if self.is_a_rate and not shape and random.random() < 0.6:
            return np.array(random.choice([x for x in _EXTREMES if x >= 30 or pool is _REALS]))
        value = np.reshape(random.choices(pool, k=math.prod(shape)), shape).astype(float)
        if shape[1:] and shape[0] == shape[1] and style in ("gram", "definite", "symmetric"):
            factor = value[:, : random.randint(1, shape[0])]
            return (
                value + value.T
                if style == "symmetric"
                else factor @ factor.T + (style == "definite") * np.eye(shape[0])
            )
        return np.abs(value) if style == "positive" else value

    def column(self, use: Term, style: str) -> Array:
        self.turn += 1
        states = self.outcomes
        if style in ("coin", "alike", "sign"):
            states = states >> (self.coins - self.turn) % self.coins & 1
        elif style == "parity":
            states = np.array([(w & self.turn).bit_count() % 2 for w in states.tolist()])
        elif style == "adapted":
            states = states % 2 ** self.random.randint(0, self.coins)
        random = Random(self.twin) if style == "alike" else self.random
        values = np.array([self.quantity(use, style, random) for _ in range(states.max() + 1)])
        if style == "sign":
            values = (
                np.array([values[0], -values[0]])
                if values[0].ndim or random.random() < 0.4
                else np.array([1.0, -1.0])
            )
        return values[states]

    def function(self, use: Term) -> Callable[..., Array]:
        if use.sort not in QUANTITIES:
            raise Unclear
        if use.name not in self.values:
            shape, count = self.shape(use), sum(math.prod(self.shape(arg)) for arg in use.args)
            parts = [self.scalar_function(count) for _ in range(math.prod(shape))]
            shift = (
                self.column(use, "any") if use.random and self.noise is None else constant(np.zeros(shape))
            )

            def function(*args: Array) -> Array:
                rows = max(map(len, args))
                x = np.hstack(
                    [np.broadcast_to(arg.reshape(len(arg), -1), (rows, arg[0].size)) for arg in args]
                )
                value = np.stack([part(x) for part in parts], axis=1).reshape(rows, *shape)
                value = value * (1 + shift) - shift * widened(x[:, 0] > 0, value)
                return np.floor(value) if use.sort is Sort.INTEGER else value

            self.values[use.name] = function
        found: Callable[..., Array] = self.values[use.name]
        return found

    def scalar_function(self, count: int) -> Callable[[Array], Array]:
        random = self.random
        form = self.style if self.style in _FORMS else random.choice(_FORMS)
        level, scale = random.choice(_REALS), random.choice((1, 1, 0.5, 2, -1))
        slope = np.array(random.choices(_REALS[:-1], k=count)) * (random.random() < 0.7)
        square = np.reshape(random.choices(_REALS[:-3], k=count**2), (count, count))
        square = square @ square.T / 2 + random.choice((0, 0.5)) * np.eye(count) if form == "bowl" else square
        p = random.choice((1, 2, np.inf))
        forms: dict[str, Callable[[Array], Array]] = {
            "affine": lambda x: level + x @ slope,
            "constant": lambda x: level + 0 * x[:, 0],
            "norm": lambda x: scale * np.linalg.norm(x, p, axis=1),
            "rounded": lambda x: scale * np.sqrt(1 + (x * x).sum(axis=1)),
            "bounded": lambda x: abs(level) + scale / (1 + (x * x).sum(axis=1)),
            "step": lambda x: abs(level) + scale * (x.sum(axis=1) > 0),
        }
        chosen = forms.get(form, lambda x: level + x @ slope + ((x @ square) * x).sum(axis=1))
        return lambda x: snapped(chosen(x), abs(level))

    def meets(self) -> bool:
        """Bounds on plain numbers come first, and then what defines a name."""
        parts = [part for hypothesis in self.claim.given for part in conjuncts(hypothesis)]

        def rank(part: Term) -> tuple[int, int]:
            nodes = list(subterms(part))
            defines = any(node.op == "==" and node.args[0].op in ("var", "index") for node in nodes)
            is_plain = all(x.op == "var" and x.is_number and not x.random for x in nodes if x.op in NAMED)
            return 1 if defines else 0 if is_plain else 2, part.size

        with np.errstate(all="ignore"):
            return all(
                self.made_true(*case) for part in sorted(parts, key=rank) for case in self.cases(part, {})
            )

    def cases(self, formula: Term, scope: Scope) -> Iterator[tuple[Term, Scope]]:
        points = self.points(formula, scope) if formula.op == "ForAll" else None
        if points is None or formula.bound is None:
            yield formula, scope
            return
        for point in points:
            for part in conjuncts(formula.args[0]):
                yield from self.cases(part, {**scope, formula.bound: point})

    def made_true(self, formula: Term, scope: Scope) -> bool:
        before = dict(self.values)
        suited = [style for node in subterms(formula) for style in _STYLES.get(node.op, ())]
        try:
            for _ in range(_TRIES):
                self.style = self.random.choice(suited) if suited and self.random.random() < 0.85 else ""
                self.twin, self.turn = self.random.random(), 0
                with suppress(Unclear):
                    self.solve(formula, scope)
                    if self.outcome(formula, scope):
                        return True
                if len(self.values) == len(before):
                    return False
                self.values = dict(before)
            return False
        finally:
            self.style = ""

    def solve(self, formula: Term, scope: Scope) -> None:
        """Give a name that has no value yet the one that an equation asks of it, or of its mean."""
        if formula.op == "Normal" and self.noise is not None:
            mean, variance = (self.value(arg, scope) for arg in formula.args[1:])
            self.assign(formula.args[0], scope, lambda _: mean + np.sqrt(variance) * self.noise)
        if formula.op == "Distributed" and formula.args[0].is_number and formula.args[1].op == "var":
            self.values.setdefault(formula.args[1].name, law_of(self, formula.args[0], scope))
        if formula.op == "ForAll" and (equation := formula.args[0]).op == "==" and not formula.args[1:]:
            use, body, x = *equation.args, formula.bound
            if (
                use.op == "apply"
                and use.args == (x,)
                and not equation.varies
                and all(n.name != use.name for n in subterms(body))
                and x
            ):
                self.values.setdefault(
                    use.name,
                    lambda point: (
                        self.value(body, {**scope, x: point})
                        + 0 * point.reshape(len(point), -1)[:, 0].reshape(-1, *[1] * len(use.shape))
                    ),
                )
        if formula.op != "==" or formula.args[0].sort not in QUANTITIES:
            return
        side, other = formula.args
        wanted = self.value(other, scope)
        if side.op in ("Expectation", "conditional_mean"):
            self.assign(side.args[0], scope, lambda old: snapped(old - self.value(side, scope) + wanted, 1))
        else:
            self.assign(side, scope, lambda _: wanted)

    def assign(self, name: Term, scope: Scope, change: Callable[[Array], Array]) -> None:
        if name.op not in NAMED - {"apply"} or name in scope:
            return
        known, old = set(self.values), self.value(name, scope)
        keys = [key for key, value in self.values.items() if value is old and key not in known]
        if keys and keys[0] not in self.sizes and np.isfinite(new := change(old)).all():
            fits = (name.random or len(new) == 1) and (
                name.sort is not Sort.INTEGER or (new == new.round()).all()
            )
            self.values[keys[0]] = new if fits else old
