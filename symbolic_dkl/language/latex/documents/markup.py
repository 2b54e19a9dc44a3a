"""What the commands of prose mean for the outline: headings, environments, items, labels and references."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from symbolic_dkl.language.latex.documents.blocks import Block
from symbolic_dkl.language.latex.documents.items import Citation, Reference, Word
from symbolic_dkl.language.latex.documents.kinds import LAYOUT, QED, kind_named
from symbolic_dkl.language.latex.documents.outline import Outline
from symbolic_dkl.language.latex.errors import LatexError
from symbolic_dkl.language.latex.macros.expansion import OWN_BEGIN, Expander, expand
from symbolic_dkl.language.latex.stream import PARAGRAPH, Piece, spaced, spelled

_SECTIONS = ["part", "chapter", "section", "subsection", "subsubsection", "paragraph", "subparagraph"]
_REFERENCE = re.compile(r"(?:eq|[cCvV]|[aA]uto|name|labelc|pretty|thm|zc|sub)?ref|zcref")
_CITATION = re.compile(r"(?:paren|text|auto|foot|short|y)?[cC]ite[a-z]*")
_ASIDE = re.compile("footnote(?:text)?|caption|todo|marginpar|thanks|Comment|COMMENT|tc[pc]")
_THEOREMS = {"newtheorem", "spnewtheorem", "newmdtheoremenv", "newtcbtheorem", "declaretheorem"}
# How many arguments of each are no prose.
_SKIPPED = {
    name: count
    for count, names in (
        (1, "vspace hspace color textcolor colorbox includegraphics index pageref nocite bibliography"),
        (1, "bibliographystyle pagestyle thispagestyle phantom hphantom vphantom parbox raisebox scalebox"),
        (1, "hyperlink hypertarget theoremstyle sout"),
        (2, "setlength addtolength rule resizebox fontsize"),
        (3, "addcontentsline"),
    )
    for name in names.split()
}
_IN_ALGORITHMS = {
    **dict.fromkeys(("for", "forall", "foreach", "while", "loop", "repeat"), "loop"),
    **dict.fromkeys(
        ("if", "uif", "lif", "eif", "elsif", "elseif", "uelseif", "else", "uelse", "lelse"), "branch"
    ),
}
_LINES = {"state", "statex", "require", "ensure", "return", "input", "output", "kwin", "kwout", "kwdata", ";"}
_ACTION = "\0"


class Markup:
    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self._kinds: dict[str, str] = {}
        self._restatable: dict[str, Block] = {}
        # What to do when the reading comes to a mark that was put behind an argument.
        self._actions: list[Callable[[], object]] = []

    def read(self, piece: Piece, source: Expander) -> None:
        text = piece.text
        if text in (PARAGRAPH, r"\par"):
            self.outline.end_paragraph()
        elif text[0] == _ACTION:
            self._actions[int(text[1:])]()
        elif text[0] == "\\":
            # Prose is not checked, so what is wrong in it is left for TeX to report.
            with suppress(LatexError):
                self._command(piece, text[1:], source)
        elif not piece.is_blank and text not in "{}~&":
            self._word(piece, source)

    def _word(self, piece: Piece, source: Expander) -> None:
        text = piece.text
        while text.isalnum() and (following := source.stream.take()):
            if not following.text.isalnum():
                source.stream.put([following])
                break
            text += following.text
        self.outline.add_part(Word(text, piece.place))

    def _command(self, piece: Piece, name: str, source: Expander) -> None:
        stream, outline = source.stream, self.outline
        if name.startswith("begin{"):
            self._begin(piece, name[6:-1].removeprefix("@"), source)
        elif name.startswith("end{"):
            outline.end(name[4:-1].removeprefix("@"), piece.place)
        elif name in _SECTIONS:
            self._options(source)
            title = stream.argument()
            outline.begin("section", piece.text, piece.place, _SECTIONS.index(name))
            self._title(piece, title, source)
        elif name == "label":
            self._options(source)
            outline.label(self._text(source))
        elif name == "hyperref" and (label := stream.optional()):
            stream.argument()
            outline.add_part(Reference((spelled(label),), piece.place))
        elif _REFERENCE.fullmatch(name) or _CITATION.fullmatch(name):
            self._options(source)
            keys = tuple(key.strip() for key in self._text(source).split(","))
            outline.add_part((Reference if name.endswith("ref") else Citation)(keys, piece.place))
        elif name == "item" and outline.within("list"):
            outline.begin("item", piece.text, piece.place)
            self._title(piece, stream.optional(), source)
        elif _ASIDE.fullmatch(name):
            self._options(source)
            body = stream.argument()
            outline.begin("aside", piece.text, piece.place)
            stream.put([*body, self._mark(piece, partial(outline.end, piece.text, piece.place))])
        elif name == "ensuremath":
            body = stream.argument()
            stream.put(
                [piece._replace(text=r"\(", literal=True), *body, piece._replace(text=r"\)", literal=True)]
            )
        elif name in _THEOREMS:
            self._declare(name, source)
        elif name in self._restatable:
            stream.accept("*")
            original = self._restatable[name]
            outline.begin(original.kind, piece.text, piece.place).restates = original
            outline.end(piece.text, piece.place)
        elif name in _SKIPPED or name == "\\":
            self._options(source)
            for _ in range(_SKIPPED.get(name, 0)):
                stream.argument()
        elif QED.fullmatch(piece.text):
            outline.end_proof()
        elif name == "proof":
            outline.begin("proof", "", piece.place)
        elif outline.within("algorithm"):
            self._pseudocode(piece, name.lower(), source)

    def _begin(self, piece: Piece, name: str, source: Expander) -> None:
        stream, is_own = source.stream, piece.text.startswith(OWN_BEGIN)
        if name.rstrip("*") == "restatable" and not is_own:
            title, kind, command = stream.optional(), self._kind(self._text(source)), self._text(source)
            self._restatable[command.lstrip("\\")] = self.outline.begin(kind, name, piece.place)
            self._title(piece, title, source)
        elif not LAYOUT.fullmatch(name.rstrip("*")):
            block = self.outline.begin(self._kind(name), name, piece.place)
            title = None if is_own else stream.optional()
            if block.kind not in ("algorithm", "list", "aside", "other"):
                self._title(piece, title, source)
        elif name in ("minipage", "multicols", "spacing"):
            self._options(source)
            stream.argument()

    def _kind(self, name: str) -> str:
        return self._kinds.get(name) or kind_named(name) or "other"

    def _declare(self, command: str, source: Expander) -> None:
        """The heading tells the kind better than the name does."""
        options = self._options(source)
        name = self._text(source)
        options += "," + self._options(source)
        source.macros.define(f"\\{name}", None, everywhere=True)
        for counter in re.findall(r"[\w@]+", options):
            if source.macros.get(rf"\c@{counter}"):
                source.macros.unsettle(rf"\c@{counter}", "it numbers statements")
        if command == "declaretheorem":
            heading = "".join(re.findall(r"\b(?:name|title|heading)\s*=([^,]*)", options))
        else:
            heading = spelled(source.stream.argument())
            self._options(source)
        kinds = (kind_named(word) for word in [*re.findall("[A-Za-z]{3,}", heading), name])
        self._kinds[name] = next(filter(None, kinds), "other")

    def _pseudocode(self, piece: Piece, name: str, source: Expander) -> None:
        stream, outline = source.stream, self.outline
        if name.startswith(("end", "els", "until")) and outline.block.name == "pseudocode":
            outline.end("pseudocode", piece.place)
        if name in _LINES:
            outline.end_paragraph()
        if not (kind := _IN_ALGORITHMS.get(name)):
            return
        title = None if name.endswith(("else", "loop", "repeat")) else stream.argument()
        # The package algorithm2e takes the body in braces.
        if stream.peek() == "{":
            ending = self._mark(piece, partial(outline.end, piece.text, piece.place))
            body = [*stream.argument(), ending]
            if name == "eif":
                body.append(piece._replace(text=r"\uElse", literal=True))
            stream.put(body)
            outline.begin(kind, piece.text, piece.place)
        else:
            outline.begin(kind, "pseudocode", piece.place)
        self._title(piece, title, source)

    def _title(self, command: Piece, title: list[Piece] | None, source: Expander) -> None:
        if title:
            self.outline.begin_title()
            source.stream.put([*title, self._mark(command, self.outline.end_title)])

    def _mark(self, command: Piece, action: Callable[[], object]) -> Piece:
        self._actions.append(action)
        return command._replace(text=f"{_ACTION}{len(self._actions) - 1}")

    def _options(self, source: Expander) -> str:
        source.stream.accept("*")
        found = []
        while (option := source.stream.optional()) is not None:
            found.append(spelled(option))
        return ",".join(found)

    def _text(self, source: Expander) -> str:
        text = "".join(spaced(source.stream.argument()))
        return (expand(source.macros.snapshot(), text) if "\\" in text else text).strip()
