"""A spec as a list of layers that does not depend on how weights, identities and repeats are spelt."""

from collections.abc import Iterable
from itertools import takewhile

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.terms import ONE, ZERO, Term, term
from symbolic_dkl.kernels.catalogue import MAX_REPEATS
from symbolic_dkl.kernels.folding import folded
from symbolic_dkl.kernels.spec import (
    LINEAR,
    UNIT,
    A,
    B,
    Custom,
    FromInput,
    Layer,
    Product,
    Repeat,
    S,
    Scaled,
    Spec,
    Stack,
    Sum,
    joined,
    text,
)

Chain = tuple[Spec, ...]
# The weight of each chain in a sum. The empty chain is the identity.
_Weights = dict[Chain, Term]
_CONSTANT: Chain = (UNIT,)


def layering(spec: Spec) -> Chain:
    """Identities go, a weight or a bias joins the layer before it, and branches share their common start.

    >>> from symbolic_dkl.kernels.parser import parse_spec
    >>> [text(layer) for layer in layering(parse_spec("2*repeat(erf(), 2) + 0*gaussian(1) >> linear()"))]
    ['erf()', '2*erf()']
    """
    match spec:
        case Stack(parts):
            return _stacked(layer for part in parts for layer in layering(part))
        case Repeat(inner, depth) if depth.value is not None:
            block = layering(inner)
            if len(block) * depth.value > MAX_REPEATS:
                raise ClaimError(f"{text(spec)} has more than {MAX_REPEATS} layers")
            return _stacked(block * int(depth.value))
    return _mixed(_weights(spec))


def is_affine(layer: Spec, varying: bool = False) -> bool:
    """Whether it only scales the kernel and adds a constant; if `varying`, it is not just the constant."""
    chains = _weights(layer).keys()
    return chains <= {(), _CONSTANT} and (() in chains or not varying)


def _stacked(layers: Iterable[Spec]) -> Chain:
    found: list[Spec] = []
    for layer in layers:
        if found and is_affine(layer):
            found[-1:] = _mixed(_weights(layer, _weights(found[-1])))
        else:
            found.append(layer)
    return tuple(found)


def _weights(spec: Spec, identity: _Weights | None = None) -> _Weights:
    """`identity` stands for the empty chain."""
    match spec:
        case Layer("linear" | "skip"):
            return {(): ONE} if identity is None else identity
        case Custom(formula) if formula is S:
            return {(): ONE}
        case Custom(formula) if formula.free.isdisjoint({S, A, B}):
            return {_CONSTANT: formula}
        case Layer("polynomial", (degree, offset)) if degree.value in (0, 1):
            return _added([((), ONE), (_CONSTANT, offset)]) if degree.value else {_CONSTANT: ONE}
        case Layer(name, parameters):
            return {(Layer(name, tuple(map(folded, parameters))),): ONE}
        case Scaled(weight, inner):
            return _added((chain, weight * own) for chain, own in _weights(inner, identity).items())
        case Sum(parts):
            return _added(item for part in parts for item in _weights(part, identity).items())
        case Product(parts):
            return _multiplied(parts)
        case Repeat(inner, depth) if depth.value is None:
            return {(Repeat(_as_spec(layering(inner)), depth),): ONE}
        case Stack() | Repeat():
            *below, last = layering(spec) or (LINEAR,)
            return {c if c == _CONSTANT else (*below, *c): weight for c, weight in _weights(last).items()}
        case FromInput(inner):
            return {(FromInput(_as_spec(layering(inner))),): ONE}
    return {(spec,): ONE}


def _added(items: Iterable[tuple[Chain, Term]]) -> _Weights:
    total: _Weights = {}
    for chain, weight in items:
        total[chain] = folded(total.get(chain, ZERO) + weight)
    return {chain: weight for chain, weight in total.items() if weight is not ZERO}


def _multiplied(parts: Iterable[Spec]) -> _Weights:
    weight, factors = ONE, []
    for part in parts:
        weights = _weights(part)
        chain, own = weights.popitem() if len(weights) == 1 else (_mixed(weights), ONE)
        weight *= own
        factors += [chain] * (chain != _CONSTANT)
    if not factors[1:]:
        return _added((c, weight * own) for c, own in _weights(_as_spec((*factors, _CONSTANT)[0])).items())
    start, rests = _parted(factors)
    last: Spec = joined(Product, *rests)
    if set(rests) == {LINEAR}:
        last = Layer("polynomial", (term(len(rests)), ZERO))
    return _added([((*start, last), weight)])


def _mixed(weights: _Weights) -> Chain:
    chains = [chain for chain in weights if chain != _CONSTANT]
    start, rests = _parted(chains)
    if start and not rests[1:]:
        start, rests = start[:-1], [start[-1]]
    terms = [*zip(map(weights.get, chains), rests, strict=True), (weights.get(_CONSTANT), UNIT)]
    parts = [rest if weight is ONE else Scaled(weight, rest) for weight, rest in terms if weight]
    last = joined(Sum, *parts or [Scaled(ZERO, UNIT)])
    return start if last == LINEAR else (*start, last)


def _parted(chains: list[Chain]) -> tuple[Chain, list[Spec]]:
    """The layers with which all the chains start, and the rest of each."""
    shared = takewhile(lambda layers: len(set(layers)) == 1, zip(*chains, strict=False))
    start = tuple(layers[0] for layers in shared)
    return start, [_as_spec(chain[len(start) :]) for chain in chains]


def _as_spec(chain: Chain) -> Spec:
    return joined(Stack, *chain or (LINEAR,))
