"""Finite sets: their members, their sizes, and sums and products over them."""

from symbolic_dkl.prover.general.sets.indices import (
    by_a_member,
    by_members,
    by_one_set,
    by_the_parts_of_a_union,
    products_by_index,
    sums_by_index,
)
from symbolic_dkl.prover.general.sets.numbering import by_numbering
from symbolic_dkl.prover.general.sets.regions import by_regions
from symbolic_dkl.prover.general.sets.sifting import by_sifting

__all__ = [
    "by_a_member",
    "by_members",
    "by_numbering",
    "by_one_set",
    "by_regions",
    "by_sifting",
    "by_the_parts_of_a_union",
    "products_by_index",
    "sums_by_index",
]
