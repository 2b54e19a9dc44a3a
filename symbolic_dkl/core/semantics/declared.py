"""The declarations of a claim's record."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from itertools import combinations
from typing import Any

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.declarations import SORT_FIELDS, Declarations
from symbolic_dkl.core.syntax.inference import UNKNOWN
from symbolic_dkl.core.syntax.parser import CONSTANTS, KEYWORDS
from symbolic_dkl.core.syntax.sorts import Shape, is_size
from symbolic_dkl.core.syntax.tokens import standard_name

# Each of these lists names. "matrices" is short for shapes whose sizes are inferred.
DECLARATION_FIELDS = (*(field.name for field in fields(Declarations) if field.name != "shapes"), "matrices")
_SHAPES = '"shapes" must give each name one or two sizes, as {"X": ["n", "d"], "w": ["d"]} does'


def texts(record: Mapping[str, Any], field: str) -> Sequence[str]:
    """A field that is a list of texts; one text alone is a list of one."""
    value = record.get(field)
    items = [] if value is None else [value] if isinstance(value, str) else value
    if not isinstance(items, list | tuple) or not all(isinstance(item, str) for item in items):
        raise ClaimError(f'"{field}" must be a list of texts')
    return items


def read_declarations(record: Mapping[str, Any]) -> Declarations:
    lists = {
        field: tuple(dict.fromkeys(_name(name, field) for name in texts(record, field)))
        for field in DECLARATION_FIELDS
    }
    shapes = _shapes(record.get("shapes") or {})
    for name in lists.pop("matrices"):
        if len(shapes.setdefault(name, (UNKNOWN, UNKNOWN))) != 2:
            raise ClaimError(f"{name} is declared both a matrix and a vector")
    sizes = [size for shape in shapes.values() for size in shape if size.isidentifier()]
    lists["integers"] = tuple(dict.fromkeys((*lists["integers"], *sizes)))
    sorts = {str(sort): lists[field] for field, sort in reversed(SORT_FIELDS.items())}
    sorts["vector"] += tuple(name for name, shape in shapes.items() if len(shape) == 1)
    sorts["matrix"] = tuple(name for name, shape in shapes.items() if len(shape) == 2)
    for one, other in combinations(sorts, 2):
        if both := [name for name in sorts[one] if name in sorts[other]]:
            first, second = (f"{'an' if sort == 'integer' else 'a'} {sort}" for sort in (one, other))
            raise ClaimError(f"{both[0]} is declared both {first} and {second}")
    return Declarations(**lists, shapes=tuple(shapes.items()))


def _name(written: str, field: str) -> str:
    name = standard_name(written.strip())
    if name in CONSTANTS or name == "π":
        raise ClaimError(f'{name} is a constant, so it cannot be listed in "{field}"')
    if not name.isidentifier() or name in KEYWORDS:
        raise ClaimError(f'{name!r} in "{field}" is not a name')
    return name


def _shapes(value: Any) -> dict[str, Shape]:
    try:
        given = dict(value)
    except (TypeError, ValueError):
        raise ClaimError(_SHAPES) from None
    shapes = {}
    for name, sizes in given.items():
        sizes = [sizes] if isinstance(sizes, str | int) else sizes
        if not (isinstance(name, str) and isinstance(sizes, list | tuple) and len(sizes) in (1, 2)):
            raise ClaimError(_SHAPES)
        shapes[_name(name, "shapes")] = tuple(_size(size, name) for size in sizes)
    return shapes


def _size(written: Any, owner: str) -> str:
    size = str(written).strip() if type(written) in (str, int) else ""
    if not is_size(size) or (size.startswith(UNKNOWN) and size != UNKNOWN):
        raise ClaimError(f"{written!r} is no size for {owner}: write a name, a whole number from 1, or ?")
    return size if size == UNKNOWN or size.isdigit() else _name(size, "shapes")
