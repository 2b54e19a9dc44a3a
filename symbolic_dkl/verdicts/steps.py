"""What the result of a draft's step says besides its verdict."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

# Only a "step" is derived by the text, so only it is ever called wrong or counted as open.
Role = Literal["step", "definition", "statement", "citation"]


@dataclass(frozen=True)
class Use:
    """A hypothesis of a proof, and where the draft says it."""

    claim: str
    file: str
    line: int


@dataclass(frozen=True)
class Opaque:
    """A piece of notation that was read as an unknown quantity."""

    latex: str
    name: str


@dataclass(frozen=True)
class Edit:
    file: str
    line: int
    old: str
    new: str


@dataclass(frozen=True)
class Suspect:
    """Evidence that a step is a slip, and does not merely lack a fact."""

    reason: str
    witness: Mapping[str, str]
    # A change of the source after which the step is proved.
    edit: Edit | None = None
