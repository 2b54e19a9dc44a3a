r"""What a conditional mean holds fixed: the `x_t` of `\mathbb{E}_t[f(x_{t+1})] \le f(x_t)`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from symbolic_dkl.language.latex.formulas.grammar.tree import Node, nodes, outside_means, spelled
from symbolic_dkl.language.latex.formulas.inference.randomness import is_random, looks_random
from symbolic_dkl.language.latex.formulas.traits import Key, Traits
from symbolic_dkl.language.latex.formulas.typeset import symbols
from symbolic_dkl.language.latex.formulas.typeset.atoms import NAME, kinds, sole

# One slip must not make a name known, and a side of a chain stands in two relations.
_LEAST_SIDES = 2
_DRAWS = ("i", "xi", "z", "zeta")
_MEASURES = ("D", "M", "P", "Q", "lam", "mu", "nu", "pi", "rho", "theta")


def _key(name: Node, mean: Node) -> Key:
    return "known", name.text, " | ".join(map(spelled, (name, *mean.args[1:])))


def is_known(name: Node, mean: Node, traits: Traits) -> bool:
    if answer := traits.get(*_key(name, mean)):
        return answer == "yes"
    place = traits.get("updated", *name.symbol)
    return bool(place) and spelled(name.args[int(place or 0)]) == _round(mean)


def _round(mean: Node) -> str | None:
    r"""The t of `\mathbb{E}_t`, of `\mathbb{E}_{\xi_t}` and of a mean given `\mathcal{F}_t`."""
    (condition, *others) = mean.args[1:]
    if condition.op == "measure" and kinds(condition.source) == [NAME] and not others:
        index = sole(condition.source[0].sub or condition.source[0].sup, NAME)
        return index.text if index and condition.source[0].letter in _DRAWS else None
    is_a_field = condition.text in ("F_cal_E", "F_cal") and condition.shape == "_" and not others
    return spelled(condition.args[0]) if is_a_field else None


def _updated(relation: Node) -> Iterator[tuple[Node, int]]:
    """The x of `x_{t+1} = x_t - g_t` and the place of its index, if nothing else is of round t + 1."""
    left, right = relation.args[:2]
    names = [node for node in nodes(right) if node.op == "name"]
    for at, index in enumerate(left.args if left.op == "name" and ")" not in left.shape else ()):
        if index.op == "add" and [part.text for part in index.args[1:]] == ["1"]:
            is_late = any(spelled(index) in map(spelled, one.args) for one in names)
            earlier = (one for one in names if one.symbol == left.symbol)
            if not is_late and any(spelled(one.args[at]) == spelled(index.args[0]) for one in earlier):
                yield left, at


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
    for node in (node for tree in trees for node in outside_means(tree) if node.op == "relation"):
        for name, at in _updated(node) if node.text in ("=", ":=", r"\gets") else ():
            traits.own["updated", *name.symbol] = str(at)
    for key, found in sides.items():
        if len(found) >= _LEAST_SIDES and traits.get(*key) is None:
            traits.own[key] = "yes"
