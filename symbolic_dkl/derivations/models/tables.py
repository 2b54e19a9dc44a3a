"""The values of a counterexample as text, which a report can keep, copy and show."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from symbolic_dkl.derivations.models.classes import FunctionClass, KernelClass, shown


class Table(NamedTuple):
    """A finite object: a column for each point, and a row for each member or one row for a map."""

    name: str
    # What the rows are, such as "functions". Empty for a map.
    members: str
    points: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


def tabulated(values: Mapping[str, object]) -> Iterator[Table | tuple[str, str]]:
    """A table for each finite object, and each other name with its value."""
    for name, value in values.items():
        if isinstance(value, KernelClass):
            # A deep class holds one class for each layer.
            layers = getattr(value, "layers", (value,))
            for number, layer in enumerate(layers, 1):
                members = f"kernels of layer {number}" if layers[1:] else "kernels"
                yield _table(name, members, layer.on_pairs().points, *layer.on_pairs().rows)
        elif isinstance(value, FunctionClass):
            yield _table(name, "functions", value.points, *value.rows)
        elif isinstance(value, tuple) and value and all(isinstance(layer, FunctionClass) for layer in value):
            for number, layer in enumerate(value, 1):
                yield _table(name, f"functions of layer {number}", layer.points, *layer.rows)
        elif isinstance(value, Mapping):
            yield _table(name, "", tuple(value), tuple(value.values()))
        elif isinstance(value, tuple | list) and value and all(isinstance(row, tuple) for row in value):
            yield _table(name, "tuples", (), *value)
        else:
            yield name, getattr(value, "__name__", None) or shown(value)


def _table(name: str, members: str, points: tuple[object, ...], *rows: tuple[object, ...]) -> Table:
    return Table(name, members, tuple(map(shown, points)), tuple(tuple(map(shown, row)) for row in rows))
