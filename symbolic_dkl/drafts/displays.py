"""The steps of one display, each with the hypotheses that can matter to it."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from symbolic_dkl.checker.api import EULER_NOTE
from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.parser import CONSTANTS, NOTHING_DECLARED
from symbolic_dkl.core.syntax.terms import ZERO, Term, make
from symbolic_dkl.drafts.context import Context, Labelled
from symbolic_dkl.drafts.definitions import Definitions, can_be_defined
from symbolic_dkl.drafts.draft import Draft, DraftStep
from symbolic_dkl.drafts.hypotheses import Hypotheses, Readings, earlier_facts, stems_in
from symbolic_dkl.language.latex import layout
from symbolic_dkl.language.latex.claims.reading import Tokens, has_euler, names_in, scope_for
from symbolic_dkl.language.latex.errors import Malformed
from symbolic_dkl.language.latex.formulas.formula import read_expression, read_name
from symbolic_dkl.language.latex.formulas.scope import Scope
from symbolic_dkl.language.latex.layout import Step
from symbolic_dkl.language.latex.places import Place

_WHERE = re.compile(
    r"\\(?:text|mbox)\{\s*(?:[Ww]here|with|[Ll]et)\s*(?:\}(.+)|\$([^$]+)\$[\s.,]*\})", re.DOTALL
)


class DisplayReader:
    """Adds a display's steps to the draft, and its definitions to those in force."""

    def __init__(
        self, draft: Draft, own: Context, standing: Context, definitions: Definitions, steps: list[Step]
    ) -> None:
        self.draft, self.own, self.standing, self.definitions = draft, own, standing, definitions
        self.steps = steps
        self.obstacle = own.obstacle or standing.obstacle
        self.readings = Readings(Scope(NOTHING_DECLARED))
        # For each name, the last step that defines it.
        self.defined_at: dict[str, int] = {}
        names = [read_name(head) for step in steps if (head := _function_head(step))]
        self.declarations = [*own.all_declarations, *(("functions", n) for n in names if n not in CONSTANTS)]

    def read(self, place_of: Callable[[int], Place], label: str | None) -> Labelled:
        labelled = Labelled(place_of(0))
        try:
            self._prepare()
        except ClaimError as error:
            self.obstacle = str(error)
        for number, step in enumerate(self.steps):
            place = place_of(step.offset)
            found = DraftStep(place, has_context=self.own.place is not None, label=label)
            try:
                if step.defines:
                    self._define(step, place)
                    continue
                goal = self._goal(step)
                self.draft.steps.append(self._step(found, step, goal, number))
                labelled.is_whole &= not (step.qualified or step.conditions)
                if not (step.qualified or step.conditions):
                    labelled.facts.append(self.definitions.fact(step.tokens, goal, place, self.declarations))
            except ClaimError as error:
                labelled.is_whole = False
                self.draft.steps.append(
                    replace(found, reason=str(error), is_error=isinstance(error, Malformed))
                )
        return labelled

    def _prepare(self) -> None:
        """A first reading tells which earlier facts the display needs; it is then read again with them."""
        formulas = [
            *(tokens for step in self.steps for tokens in (step.tokens, *step.conditions)),
            *(tokens for tokens, _ in self.own.given),
            *(fact.tokens for fact in self.own.cited),
        ]
        declarations = [
            *self.declarations,
            *self.standing.declarations,
            *self.definitions.declarations(formulas),
        ]
        self.readings = Readings(scope_for(formulas, declarations))
        first = [formula for tokens in formulas if (formula := _read(tokens, self.readings))]
        earlier = earlier_facts(stems_in(*first), self.standing, self.definitions)
        if earlier:
            carried = [one for fact in earlier for one in fact.declarations]
            formulas += [fact.tokens for fact in earlier]
            self.readings = Readings(scope_for(formulas, [*declarations, *carried]))
        self.defined_at = {
            left.name: number
            for number, step in enumerate(self.steps)
            if step.defines and (left := self._left(step))
        }

    def _goal(self, step: Step) -> Term:
        if cause := step.unreadable or self.obstacle:
            raise ClaimError(cause)
        return self.readings.of(step.tokens)

    def _step(self, found: DraftStep, step: Step, goal: Term, number: int) -> DraftStep:
        hypotheses = Hypotheses(goal, self.readings, self.definitions)
        hypotheses.gather(self.own, self.standing, step.conditions)
        claim = hypotheses.claim()
        doubts = hypotheses.doubts
        if later := sorted(name for name in names_in(goal) if self.defined_at.get(name, -1) > number):
            doubts.append(f"{later[0]} is defined only later in the display")
        # `0 > 1` may be the end of a proof by contradiction.
        is_closed = not (names_in(goal) or step.conditions or self.own.doubts)
        if is_closed:
            doubts = []
        if step.qualified or hypotheses.lost_a_condition:
            doubts.append(f"it is qualified by `{step.qualified or 'a condition that was not read'}`")
        return replace(
            found,
            claim=claim,
            incomplete=bool(doubts) or not (is_closed or found.has_context),
            doubts=tuple(dict.fromkeys(doubts)),
            notes=(*self.own.notes, *hypotheses.notes, *[EULER_NOTE] * has_euler(step.tokens)),
        )

    def _left(self, step: Step) -> Term | None:
        with suppress(ClaimError):
            return read_expression(step.left, self.readings.scope)
        if head := _function_head(step):
            return CONSTANTS.get(name := read_name(head)) or make("apply", (ZERO,), name)
        return None

    def _define(self, step: Step, place: Place) -> None:
        """A definition that cannot be used still ends the name's old meaning."""
        definitions, name = self.definitions, self._left(step)
        if (head := _function_head(step)) and read_name(head) not in CONSTANTS:
            definitions.note_function(read_name(head), head)
        try:
            equation = self._goal(step)
            name, value = equation.args
            if definitions.refers_to(name, value):
                definitions.forget(name, place, had_a_value=True)
                self.draft.warnings.append(
                    (place, f"{name} is defined by itself, so its value is unknown from here on")
                )
                return
            if not can_be_defined(name, value):
                raise ClaimError(f"`:=` defines a name or a function of its variables, and {name} is neither")
            if step.qualified or step.conditions:
                raise ClaimError("it holds only under a condition")
        except ClaimError as error:
            if name is not None:
                definitions.lose(name, place)
            raise type(error)(f"the definition is not used: {error}") from None
        definitions.define(step.tokens, equation, place, self.declarations)
        self.draft.definitions += 1


def definitions_beside(parts: list[Step]) -> list[Step]:
    r"""Those in a remark such as `\text{where } y := 2x`, each placed at the first step that it is beside."""
    found: list[Step] = []
    for remark, offset in {part.qualified: part.offset for part in parts[::-1]}.items():
        if introduced := _WHERE.fullmatch(remark or ""):
            with suppress(ClaimError):
                steps = layout.steps(introduced[1] or introduced[2])
                found = [*(replace(step, offset=offset) for step in steps if step.defines), *found]
    return found


def _read(tokens: Tokens, readings: Readings) -> Term | None:
    with suppress(ClaimError):
        return readings.of(tokens)
    return None


def _function_head(step: Step) -> Tokens:
    """The f of `f(x) := ...`. Were it not declared, a later `f(x + 1)` could be read as a product."""
    texts = [token.text for token in step.left]
    if not step.defines or "(" not in texts or texts[-1] != ")":
        return ()
    before = step.left[: texts.index("(")]
    head = [token for token in before if not token.text.startswith((r"\left", r"\big", r"\Big", r"\!"))]
    with suppress(ClaimError):
        return () if read_name(head) == "E" else head
    return ()
