"""From a file to its steps. Nothing is checked here."""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from pathlib import Path

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.semantics.claim import read_declarations
from symbolic_dkl.drafts.comments import Directive, directive_in
from symbolic_dkl.drafts.context import Context, Labelled
from symbolic_dkl.drafts.definitions import Definitions
from symbolic_dkl.drafts.displays import DisplayReader, definitions_beside
from symbolic_dkl.drafts.draft import Draft, DraftStep, short
from symbolic_dkl.drafts.hypotheses import stems_in
from symbolic_dkl.language.latex import layout
from symbolic_dkl.language.latex.claims.lists import hypotheses_in, items, membership, states_a_relation
from symbolic_dkl.language.latex.claims.loose import strict_latex
from symbolic_dkl.language.latex.claims.reading import name_of, scope_for
from symbolic_dkl.language.latex.documents import document
from symbolic_dkl.language.latex.errors import LatexError, Malformed
from symbolic_dkl.language.latex.formulas.formula import read_formula
from symbolic_dkl.language.latex.places import Place
from symbolic_dkl.language.latex.tokens import tokenize


def read_draft(path: Path, preambles: Sequence[Path] = ()) -> Draft:
    """A file that cannot be read at all raises `ClaimError`. Any other trouble spoils only its own place."""
    reader = _Reader()
    for item in document.read(path, preambles, opened=reader.draft.files):
        if isinstance(item, document.Display):
            reader.display(item)
        elif isinstance(item, document.Comment):
            reader.comment(item)
        else:
            reader.problem(item)
    return reader.finished()


def read_drafts(paths: Iterable[Path], preambles: Sequence[Path] = ()) -> dict[Path, Draft]:
    """The drafts that have a step, without those that are a part of another."""
    for preamble in preambles:
        if not preamble.is_file():
            raise ClaimError(f"there is no preamble {preamble}")
    drafts = {}
    for path in paths:
        try:
            drafts[path] = read_draft(path, preambles)
        except ClaimError as error:
            drafts[path] = Draft([DraftStep(Place(str(path), 1), reason=str(error), is_error=True)])
    covered = {preamble.resolve() for preamble in preambles}
    kept = set()
    # A draft reads more files than any of its parts does.
    for path in sorted(drafts, key=lambda path: -len(drafts[path].files)):
        if path.resolve() not in covered:
            kept.add(path)
            covered |= drafts[path].files
    return {path: draft for path, draft in drafts.items() if path in kept and draft.steps}


class _Reader:
    def __init__(self) -> None:
        self.draft = Draft()
        self.own, self.standing = Context(), Context()
        self.definitions = Definitions()
        self.labelled: dict[str, Labelled] = {}
        # The last context comment, which the next line might be meant to continue.
        self.previous: tuple[Place, Directive] | None = None

    def finished(self) -> Draft:
        self._settle()
        self.draft.warnings.sort()
        if self.own.place:
            self.draft.warnings.append((self.own.place, "no display follows this comment"))
        return self.draft

    def problem(self, problem: document.Problem) -> None:
        is_error, has_context = isinstance(problem.error, Malformed), False
        if problem.is_display:
            has_context = self._next_display().place is not None
            self.labelled |= dict.fromkeys(problem.labels, Labelled(problem.place, is_whole=False))
        if is_error or problem.is_display:
            self.draft.steps.append(DraftStep(problem.place, None, str(problem.error), is_error, has_context))
        else:
            self.draft.warnings.append((problem.place, str(problem.error)))

    def display(self, display: document.Display) -> None:
        labels = tuple(label.name for label in display.labels)
        try:
            parts = layout.steps(display.source, display.environment)
        except LatexError as error:
            self.problem(document.Problem(error, display.place(error.offset), True, labels))
            return
        steps = [*definitions_beside(parts), *(part for part in parts if part.sign is not None)]
        self.draft.without_relation += not steps
        reader = DisplayReader(self.draft, self._next_display(), self.standing, self.definitions, steps)
        self.labelled |= dict.fromkeys(
            labels, reader.read(display.place, labels[0] if len(labels) == 1 else None)
        )

    def _next_display(self) -> Context:
        """Each display uses up the comments before it, whether or not it can be read."""
        self._settle()
        self.draft.displays += 1
        own, self.own = self.own, Context()
        return own

    def comment(self, comment: document.Comment) -> None:
        place = comment.place
        directive = directive_in(comment.text) or self._continuation(comment.text, place)
        if directive is None:
            return
        self.previous = place, directive
        context = self.standing if directive.throughout else self.own
        if directive.flaw:
            self._lose(directive.kind, context, place, directive.flaw)
            return
        context.place = context.place or place
        try:
            if directive.kind == "by":
                self._cite(directive.body, context, place)
            elif directive.kind == "given":
                self._give(strict_latex(comment.expand(directive.body)), context, place)
            else:
                self._declare(directive.kind, comment.expand(directive.body), context)
        except ClaimError as error:
            self._lose(directive.kind, context, place, error)

    def _continuation(self, comment: str, place: Place) -> Directive | None:
        """After a closing comma the list goes on. Without one, a relation on the next line is suspect."""
        if self.previous is None or self.previous[0][:2] != (place.file, place.line - 1):
            return None
        last = self.previous[1]
        if last.body.endswith(","):
            return last._replace(body=comment.lstrip("%").strip())
        if last.kind == "given" and states_a_relation(comment):
            return last._replace(flaw="it is not used: to continue `given:`, end the line above with a comma")
        return None

    def _lose(self, kind: str, context: Context, place: Place, cause: ClaimError | str) -> None:
        context.lose(kind, place)
        if isinstance(cause, Malformed):
            self.draft.steps.append(DraftStep(place, reason=f"in `{kind}:`, {cause}", is_error=True))
        else:
            self.draft.warnings.append((place, cause if isinstance(cause, str) else f"in `{kind}:`, {cause}"))

    def _declare(self, kind: str, body: str, context: Context) -> None:
        for typed in items(body):
            read_declarations({kind: name_of(typed)})
            if (kind, typed) not in context.declarations:
                context.declarations.append((kind, typed))

    def _give(self, body: str, context: Context, place: Place) -> None:
        for tokens in hypotheses_in(body):
            typed = body[tokens[0].offset : tokens[-1].offset + len(tokens[-1].text)]
            if (found := membership(typed)) is None:
                context.given.append((tokens, place))
                continue
            names, numbers = found
            self._declare("integers", "" if numbers == "R" else ", ".join(names), context)
            if numbers == "N":
                context.given += [(tokenize(rf"{name} \ge 0"), place) for name in names]
                context.doubts.append(
                    rf"`\mathbb{{N}}` at {short(place)} may start at 0 or at 1: use `% integers:`"
                )

    def _settle(self) -> None:
        """Hypotheses are read only now, since a declaration that they need may follow them."""
        for context in (self.standing, self.own):
            formulas = [tokens for tokens, _ in context.given]
            declarations = [*self.standing.declarations, *self.definitions.declarations(formulas)]
            if context is self.own:
                declarations += context.all_declarations
            pending, context.given = context.given, []
            for tokens, place in pending:
                if (typed := tuple(token.text for token in tokens)) in context.stated:
                    continue
                try:
                    formula = read_formula(tokens, scope_for([tokens], declarations))
                except ClaimError as error:
                    self._lose("given", context, place, error)
                    continue
                if context is self.own:
                    context.given.append((tokens, place))
                    continue
                context.stated.add(typed)
                fact = self.definitions.fact(tokens, formula, place, ())
                for name in stems_in(formula) - {"E", "pi"}:
                    context.about.setdefault(name, {}).setdefault(formula, fact)

    def _cite(self, body: str, context: Context, place: Place) -> None:
        for typed in items(body) or [""]:
            label = re.sub(r"\\[A-Za-z]*ref\{(.*)\}", r"\1", typed)
            if (earlier := self.labelled.get(label)) is None:
                advice = "".join(
                    f" (did you mean `{one}`?)" for one in get_close_matches(label, self.labelled, n=1)
                )
                self._lose(
                    "by", context, place, Malformed(f"no earlier display has the label `{label}`{advice}")
                )
                continue
            facts = [fact for fact in earlier.facts if self.definitions.is_current(fact)]
            if not (facts and earlier.is_whole and len(facts) == len(earlier.facts)):
                cause = "a part of it is unread or conditional, or has a name that was redefined since"
                self._lose("by", context, place, f"`{label}` cannot be assumed in full: {cause}")
            context.cited += facts
            context.notes += [f"{label} ({short(earlier.place)}) is assumed"] * bool(facts)
