"""What the comments of a draft say, for the next display or for the rest of the draft."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import cast

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.semantics.claim import read_declarations
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.drafts.draft import Draft, DraftStep, short
from symbolic_dkl.drafts.jobs import Origin
from symbolic_dkl.drafts.text.directives import MORE_SORTS, SORTS, Directive, directive_in
from symbolic_dkl.drafts.text.names import Tokens, names_in
from symbolic_dkl.drafts.text.rewriting import Rule, rewritten, rule_in
from symbolic_dkl.drafts.text.scope import Fact
from symbolic_dkl.language.latex.claims.lists import hypotheses_in, items, membership, states_a_relation
from symbolic_dkl.language.latex.claims.loose import strict_latex
from symbolic_dkl.language.latex.documents.items import Comment
from symbolic_dkl.language.latex.errors import Malformed, Unreadable
from symbolic_dkl.language.latex.formulas import Declaration, Notation, name_of
from symbolic_dkl.language.latex.places import Place
from symbolic_dkl.language.latex.tokens import tokenize
from symbolic_dkl.verdicts.steps import Role


@dataclass
class Context:
    # Where the first comment stands that says what is assumed. None if there is none.
    place: Place | None = None
    given: list[Fact] = field(default_factory=list)
    # The labels of `by:`.
    cited: list[tuple[str, Place]] = field(default_factory=list)
    declarations: list[Declaration] = field(default_factory=list)
    # Why a hypothesis that the author meant to give may be missing.
    doubts: list[str] = field(default_factory=list)
    # Why a declaration may be missing. Without it even the reading could be wrong, so nothing is checked.
    obstacle: str = ""
    # Names of which nothing is to be taken from the text.
    without: set[str] = field(default_factory=set)
    roles: list[tuple[Role, Place]] = field(default_factory=list)
    # Each "lemma" or "cases".
    hints: list[tuple[str, Tokens, Place]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class Comments:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.own, self.standing = Context(), Context()
        self.rules: list[Rule] = []
        # The last context comment, which the next line might be meant to continue.
        self._previous: tuple[Place, Directive] | None = None

    def for_a_display(self, comments: Iterable[Comment]) -> Context:
        """Each display uses up the comments before it, whether or not it can be read."""
        for comment in comments:
            self._take(comment)
        own, self.own = self.own, Context()
        # Only now, since a declaration that a hypothesis needs may follow it.
        for context in (self.standing, own):
            declarations = [*self.standing.declarations, *context.declarations]
            context.given = [fact for fact in context.given if self._is_read(fact, declarations, context)]
        return own

    def lose(self, kind: str, context: Context, place: Place, cause: ClaimError | str) -> None:
        """A comment of this kind, or a part of it, cannot be used."""
        effect = f"the comment at {short(place)} could not be used"
        if kind in ("given", "by"):
            context.doubts.append(f"{effect} in full")
        elif kind not in ("lemma", "cases"):
            context.obstacle = context.obstacle or f"{effect}, and without it the formula might be misread"
        if isinstance(cause, Malformed):
            self.draft.steps.append(DraftStep(place, reason=f"in `{kind}:`, {cause}", is_error=True))
        else:
            self.draft.warnings.append((place, cause if isinstance(cause, str) else f"in `{kind}:`, {cause}"))

    def _is_read(self, fact: Fact, declarations: list[Declaration], context: Context) -> bool:
        try:
            if Notation([fact.tokens], declarations).read(fact.tokens)[0].term.sort is not Sort.FORMULA:
                raise Unreadable(r"there is no relation: expected one of = \ne \le < \ge >")
        except ClaimError as error:
            self.lose("given", context, fact.place, error)
            return False
        return True

    def _take(self, comment: Comment) -> None:
        place = comment.place
        directive = directive_in(comment.text) or self._continuation(comment.text, place)
        if directive is None:
            return
        self._previous = place, directive
        context = self.standing if directive.throughout else self.own
        if directive.flaw:
            self.lose(directive.kind, context, place, directive.flaw)
            return
        if directive.kind in ("given", "by", *SORTS):
            context.place = context.place or place
        try:
            self._obey(directive, comment, context)
        except ClaimError as error:
            self.lose(directive.kind, context, place, error)

    def _obey(self, directive: Directive, comment: Comment, context: Context) -> None:
        body, place = directive.body, comment.place
        match directive.kind:
            case "by":
                labels = (re.sub(r"\\[A-Za-z]*ref\{(.*)\}", r"\1", typed) for typed in items(body) or [""])
                context.cited += [(label, place) for label in labels]
            case "given":
                self._give(strict_latex(comment.expand(body)), context, place)
            case "lemma" | "cases":
                hints = hypotheses_in(strict_latex(comment.expand(body)))
                self.own.hints += [(directive.kind, rewritten(hint, self.rules), place) for hint in hints]
            case "notation":
                self.rules.append(rule_in(body, comment.expand))
            case "role":
                self.own.roles.append((cast(Role, body), place))
            case "without":
                context.without |= {
                    name for name in names_in(tokenize(comment.expand(body))) if name[0] != "~"
                }
            case kind:
                self._declare(kind, comment.expand(body), context)

    def _continuation(self, comment: str, place: Place) -> Directive | None:
        """After a closing comma the list goes on. Without one, a relation on the next line is suspect."""
        if self._previous is None or self._previous[0][:2] != (place.file, place.line - 1):
            return None
        last = self._previous[1]
        if last.body.endswith(","):
            return last._replace(body=comment.lstrip("%").strip())
        if last.kind == "given" and states_a_relation(comment):
            return last._replace(flaw="it is not used: to continue `given:`, end the line above with a comma")
        return None

    def _declare(self, kind: str, body: str, context: Context) -> None:
        for typed in items(body):
            read_declarations({"integers": name_of(typed)})
            declaration = Declaration((SORTS | MORE_SORTS)[kind], typed, stated=True)
            if declaration not in context.declarations:
                context.declarations.append(declaration)

    def _give(self, body: str, context: Context, place: Place) -> None:
        for tokens in hypotheses_in(body):
            typed = body[tokens[0].offset : tokens[-1].offset + len(tokens[-1].text)]
            if (found := membership(typed)) is None or any(" " in name for name in found[0]):
                context.given.append(Fact(rewritten(tokens, self.rules), place, Origin.COMMENT))
                continue
            names, numbers = found
            self._declare("numbers" if numbers == "R" else "integers", ", ".join(names), context)
            if numbers == "N":
                context.given += [Fact(tokenize(rf"{name} \ge 0"), place, Origin.COMMENT) for name in names]
                context.doubts.append(
                    rf"`\mathbb{{N}}` at {short(place)} may start at 0 or at 1: use `% integers:`"
                )
