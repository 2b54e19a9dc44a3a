"""What the comments of a draft say, for the next display or for the rest of the file."""

from dataclasses import dataclass, field

from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.drafts.definitions import Fact
from symbolic_dkl.drafts.draft import short
from symbolic_dkl.language.latex.claims.reading import Declaration, Tokens
from symbolic_dkl.language.latex.places import Place


@dataclass
class Context:
    # Where its first comment stands. None if there is no comment.
    place: Place | None = None
    given: list[tuple[Tokens, Place]] = field(default_factory=list)
    # For the rest of the file: the hypotheses that were read, under the stem of each of their names.
    about: dict[str, dict[Term, Fact]] = field(default_factory=dict)
    # The texts of their tokens, so that one that is stated again is not read again.
    stated: set[tuple[str, ...]] = field(default_factory=set)
    cited: list[Fact] = field(default_factory=list)
    declarations: list[Declaration] = field(default_factory=list)
    # Why a hypothesis that the author meant to give may be missing.
    doubts: list[str] = field(default_factory=list)
    # Why a declaration may be missing. Without it even the reading could be wrong, so nothing is checked.
    obstacle: str = ""
    notes: list[str] = field(default_factory=list)

    @property
    def all_declarations(self) -> list[Declaration]:
        """A cited display brings its own, without which it would be read otherwise."""
        return list(
            dict.fromkeys([*self.declarations, *(one for fact in self.cited for one in fact.declarations)])
        )

    def lose(self, kind: str, place: Place) -> None:
        """A comment of this kind, or a part of it, cannot be used."""
        cause = f"the comment at {short(place)} could not be used"
        if kind in ("given", "by"):
            self.doubts.append(f"{cause} in full")
        else:
            self.obstacle = self.obstacle or f"{cause}, and without it the formula might be misread"


@dataclass
class Labelled:
    """The relations of a display, for `% by:`."""

    place: Place
    facts: list[Fact] = field(default_factory=list)
    is_whole: bool = True
