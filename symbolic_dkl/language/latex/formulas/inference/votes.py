"""The kind of each name in a region, by the weight of what its formulas show."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence

from symbolic_dkl.language.latex.formulas.grammar.tree import Node, Symbol, nodes
from symbolic_dkl.language.latex.formulas.inference.constraints import Inference
from symbolic_dkl.language.latex.formulas.inference.looks import VALUE_LETTERS
from symbolic_dkl.language.latex.formulas.traits import ARRAYS, Kind, Traits

# By the strength of the reason.
_WEIGHTS = (1, 3, 12, 100)
_ALGEBRA = ("add", "neg", "mul", "div", "pow")
_REFINEMENTS = {Kind.ARRAY: (Kind.VECTOR, Kind.MATRIX), Kind.SET: (Kind.FINITE_SET,)}


def survey(trees: Sequence[Node], traits: Traits) -> None:
    """At first each formula speaks for itself, so that a region can differ from the one around it."""
    declared = {key[1:]: Kind(answer) for key, answer in traits.own.items() if key[0] == "kind"}
    shown = _votes(trees, lambda symbol: traits.stated_kind(symbol) or declared.get(symbol), False)
    for symbol, votes in shown.items():
        kind, outer = _winner(votes), traits.kind(symbol)
        is_weak = outer in ARRAYS and kind is Kind.NUMBER and votes[kind] < 2 * _WEIGHTS[1]
        is_vaguer = outer is not None and outer in _REFINEMENTS.get(kind, ())
        if (
            (symbol not in declared or kind in _REFINEMENTS.get(declared[symbol], ()))
            and not is_weak
            and not is_vaguer
        ):
            traits.own["kind", *symbol] = kind
    for name, shape in shown:
        # A value function, unlike a design matrix, is also called.
        is_called = any(use.startswith("takes") for use in traits.uses(name, "_" in shape))
        if name[0] in VALUE_LETTERS and is_called and traits.kind((name, shape)) is Kind.ARRAY:
            traits.own["kind", name, shape] = Kind.VECTOR
    unsettled = trees
    for guesses in (False, False, True):
        unsettled = [
            tree
            for tree in unsettled
            if any(
                node.is_named and traits.kind(node.symbol) in (None, *_REFINEMENTS) for node in nodes(tree)
            )
        ]
        for symbol, votes in _votes(unsettled, traits.kind, guesses).items():
            kind, known = _winner(votes), traits.kind(symbol)
            if known is None or kind in _REFINEMENTS.get(known, ()):
                traits.own["kind", *symbol] = kind
    operands = {
        arg.symbol for tree in trees for node in nodes(tree) if node.op in _ALGEBRA for arg in node.args
    }
    _unify_points(trees, traits, {*shown, *declared, *operands})


def _unify_points(trees: Sequence[Node], traits: Traits, shown: Collection[Symbol]) -> None:
    """A name that is only ever passed to functions here has the kind of what else they take."""
    places: defaultdict[Symbol, list[Symbol]] = defaultdict(list)
    for node in (node for tree in trees for node in nodes(tree) if node.op == "name" and not node.is_opaque):
        for at, argument in enumerate(node.args):
            if argument.is_named and not traits.is_integer(argument.symbol):
                places[node.text, f"{node.shape}{at}"].append(argument.symbol)
    settled = {
        symbol
        for symbols in places.values()
        for symbol in symbols
        if symbol in shown or traits.stated_kind(symbol)
    }
    for place, symbols in [*places.items()] * 2:
        if len({traits.kind(symbol) or Kind.NUMBER for symbol in symbols}) > 1:
            known = Counter(
                traits.kind(one) or Kind.NUMBER for one in settled.intersection(symbols) or symbols
            )
            kind = max(known, key=lambda kind: (known[kind], kind is Kind.VECTOR, kind))
            traits.own.update({("kind", *one): kind for one in (place, *symbols) if one not in settled})
            settled.update(symbols)


def _votes(
    trees: Sequence[Node], prior: Callable[[Symbol], Kind | None], guesses: bool
) -> dict[Symbol, Counter[Kind]]:
    votes: defaultdict[Symbol, Counter[Kind]] = defaultdict(Counter)
    for tree in trees:
        for symbol, (kind, strength) in Inference(prior, guesses=guesses).run(tree).found.items():
            votes[symbol][kind] += _WEIGHTS[strength]
    return votes


def _winner(votes: Counter[Kind]) -> Kind:
    """A vague vote counts for each kind that refines it."""
    totals = Counter(votes)
    for vague, kinds in _REFINEMENTS.items():
        for kind in kinds:
            totals[kind] += votes[vague] * bool(votes[kind])
    return max(totals, key=lambda kind: (totals[kind], kind is not Kind.NUMBER))
