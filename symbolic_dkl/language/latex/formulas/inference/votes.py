"""The kind of each name in a region, by the weight of what its formulas show."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from symbolic_dkl.language.latex.formulas.grammar.tree import Node, Symbol, nodes
from symbolic_dkl.language.latex.formulas.inference.kinds import Inference
from symbolic_dkl.language.latex.formulas.traits import ARRAYS, Kind, Traits

# By the strength of the reason.
_WEIGHTS = (1, 3, 12, 100)
_REFINEMENTS = {Kind.ARRAY: (Kind.VECTOR, Kind.MATRIX), Kind.SET: (Kind.FINITE_SET,)}


def survey(trees: Sequence[Node], traits: Traits) -> None:
    """At first each formula speaks for itself, so that a region can differ from the one around it."""
    declared = {key[1:]: Kind(answer) for key, answer in traits.own.items() if key[0] == "kind"}
    for symbol, votes in _votes(
        trees, lambda symbol: traits.stated_kind(symbol) or declared.get(symbol), False
    ).items():
        kind, outer = _winner(votes), traits.kind(symbol)
        is_weak = outer in ARRAYS and kind is Kind.NUMBER and votes[kind] < 2 * _WEIGHTS[1]
        is_vaguer = outer is not None and outer in _REFINEMENTS.get(kind, ())
        if (
            (symbol not in declared or kind in _REFINEMENTS.get(declared[symbol], ()))
            and not is_weak
            and not is_vaguer
        ):
            traits.own["kind", *symbol] = kind
    for guesses in (False, False, True):
        trees = [
            tree
            for tree in trees
            if any(
                node.is_named and traits.kind(node.symbol) in (None, *_REFINEMENTS) for node in nodes(tree)
            )
        ]
        for symbol, votes in _votes(trees, traits.kind, guesses).items():
            kind, known = _winner(votes), traits.kind(symbol)
            if known is None or kind in _REFINEMENTS.get(known, ()):
                traits.own["kind", *symbol] = kind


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
