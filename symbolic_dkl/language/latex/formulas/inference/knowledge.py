r"""What a conditional mean holds fixed: the `x_t` of `\mathbb{E}_t[f(x_{t+1})] \le f(x_t)`."""

from collections import defaultdict
from collections.abc import Sequence

from symbolic_dkl.language.latex.formulas.grammar.tree import Node, nodes, outside_means, spelled
from symbolic_dkl.language.latex.formulas.inference.randomness import is_random, looks_random
from symbolic_dkl.language.latex.formulas.traits import Key, Traits
from symbolic_dkl.language.latex.formulas.typeset import symbols

# One slip must not make a name known, and a side of a chain stands in two relations.
_LEAST_SIDES = 2
_MEASURES = ("D", "M", "P", "Q", "lam", "mu", "nu", "pi", "rho", "theta")


def _key(name: Node, mean: Node) -> Key:
    return "known", name.text, " | ".join(map(spelled, (name, *mean.args[1:])))


def is_known(name: Node, mean: Node, traits: Traits) -> bool:
    return traits.get(*_key(name, mean)) == "yes"


def _names_a_measure(mean: Node) -> bool:
    r"""As `\mathbb{E}_\mu` does. Then the mean is a number, and one formula is reason enough."""
    letters = [letter for one in mean.args[1:] if one.op == "measure" for letter in one.args[0].args]
    return len(mean.args) == 2 and bool(letters) and all(letter.letter in _MEASURES for letter in letters)


def survey(trees: Sequence[Node], traits: Traits) -> None:
    """What bounds a conditional mean is known, unless it is all that some such mean averages."""

    def uncertain(parts: Sequence[Node]) -> list[Node]:
        return [one for one in parts if one.op == "name" and not one.is_called and is_random(one, traits)]

    sides: defaultdict[Key, set[str]] = defaultdict(set)
    for node in (node for tree in trees for node in nodes(tree)):
        if node.op == "mean" and node.args[1:]:
            names = (part for part in nodes(node.args[0]) if part.op == "name" and is_random(part, traits))
            if (
                len(
                    keys := {
                        _key(name, node) for name in names if name.shape or not traits.is_integer(name.symbol)
                    }
                )
                == 1
            ):
                traits.own[keys.pop()] = "no"
        elif node.op == "relation" and node.text in symbols.COMPARISONS:
            left, right = ([*outside_means(side, with_means=True)] for side in node.args[:2])
            means = [part for part in left if part.op == "mean" and part.args[1:]]
            if means and not uncertain(left):
                for name in uncertain(right):
                    sides[key := _key(name, means[0])].add(spelled(node.args[1]))
                    if (
                        _names_a_measure(means[0])
                        and not looks_random(name, traits)
                        and key not in traits.own
                    ):
                        sides[key].add("")
    for key, found in sides.items():
        if len(found) >= _LEAST_SIDES and traits.get(*key) is None:
            traits.own[key] = "yes"
