"""The commands that define commands. Each reader takes its arguments from the stream."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from symbolic_dkl.language.latex.errors import Malformed, Unreadable
from symbolic_dkl.language.latex.macros.machine import Machine, Runaway, made_by
from symbolic_dkl.language.latex.macros.meanings import Macro, Meaning, Opaque, Register, is_standard
from symbolic_dkl.language.latex.macros.parameters import (
    REQUIRED,
    Parameter,
    bracketed,
    of_pattern,
    of_specification,
)
from symbolic_dkl.language.latex.macros.primitives import listed
from symbolic_dkl.language.latex.stream import Piece, Stream, spelled

_MAX_PATTERN = 100


class Definition(NamedTuple):
    name: str
    meaning: Meaning
    mode: Literal["new", "provide", "replace", "global"]


def definitions(command: Piece, machine: Machine) -> Iterator[Definition]:
    """What `command`, one of DEFINERS, defines. One that is not understood leaves its name opaque."""
    stream, text = machine.stream, command.text
    starred = not text.endswith(("def", "let")) and stream.accept("*")
    name = spelled(stream.argument() if stream.peek() == "{" else [stream.single()])
    if re.search("(?i)environ", text):
        name = f"\\{name}"
    site = _Site(command, name, starred, machine)
    try:
        found = DEFINERS[text](site)
    except Runaway:
        raise
    except Unreadable as error:
        found = {name: site.opaque(str(error))}
    except Malformed as error:
        yield Definition(name, site.opaque("is malformed"), "replace")
        raise Malformed(f"in the definition of {name}, {error}") from None
    for name, meaning in found.items():
        if text in (r"\gdef", r"\xdef", r"\newcount", r"\g@addto@macro", r"\gappto"):
            yield Definition(name, meaning, "global")
        elif text.lower().startswith(r"\provide"):
            yield Definition(name, meaning, "provide")
        else:
            yield Definition(name, meaning, "new" if text == r"\newcommand" else "replace")


def defined_in(pieces: Sequence[Piece]) -> list[str]:
    """The names that these pieces would define, were they carried out."""
    commands = [piece.text for piece in pieces if piece.text[0] == "\\"]
    pairs = zip(commands, commands[1:], strict=False)
    return [name for definer, name in pairs if definer in DEFINERS and name not in (*DEFINERS, r"\csname")]


class _Site(NamedTuple):
    command: Piece
    name: str
    starred: bool
    machine: Machine

    @property
    def stream(self) -> Stream:
        return self.machine.stream

    def fixed(self, text: str) -> list[Piece]:
        return made_by(self.command, text)

    def macro(self, body: Sequence[Piece], parameters: Sequence[Parameter] = ()) -> Macro:
        is_robust = bool(re.search("Robust|robust|Document|Declare", self.command.text))
        kept = tuple(piece for piece in body if piece.text[0] != "%")
        return Macro(kept, tuple(parameters), is_robust or any(one.kind == "optional" for one in parameters))

    def opaque(self, fault: str, body: Sequence[Piece] = ()) -> Opaque:
        return Opaque(f"its definition at {self.command.place} {fault}", tuple(body))

    def arity(self) -> int:
        count = spelled(self.stream.optional() or []) or "0"
        if not re.fullmatch("[0-9]", count):
            raise Malformed("the number of arguments is not a digit")
        return int(count)

    def parameters(self) -> list[Parameter]:
        count, default = self.arity(), self.stream.optional()
        return [REQUIRED if default is None else bracketed(default), *[REQUIRED] * 8][:count]

    def environment(self, begin: Meaning, end: Sequence[Piece]) -> "_Found":
        return {self.name: begin, f"\\end{self.name[1:]}": self.macro(end)}


_Found = dict[str, Meaning]


def _command(site: _Site) -> _Found:
    parameters = site.parameters()
    return {site.name: site.macro(site.stream.argument(), parameters)}


def _command_with_keys(site: _Site) -> _Found:
    """Of the package xargs: any argument may be optional."""
    parameters = [REQUIRED] * site.arity()
    options, body = listed(site.stream.optional() or []), site.stream.argument()
    for key, *value in options:
        if not (key.text.isdecimal() and 1 <= int(key.text) <= len(parameters)):
            return {site.name: site.opaque(f"has the option {key.text}", body)}
        default = listed([piece for piece in value if not piece.is_blank][1:])
        parameters[int(key.text) - 1] = bracketed(default[0] if default else [])
    return {site.name: site.macro(body, parameters)}


def _environment(site: _Site) -> _Found:
    return site.environment(_command(site)[site.name], site.stream.argument())


def _collecting_environment(site: _Site) -> _Found:
    r"""Of the package environ: its content is `\BODY`."""
    parameters = site.parameters()
    parameters.append(Parameter("delimited", (f"\\end{{{site.name[1:]}}}",)))
    content = site.fixed(f"#{len(parameters)}")
    body = [
        part for piece in site.stream.argument() for part in (content if piece.text == r"\BODY" else [piece])
    ]
    return site.environment(site.macro([*body, _ending(site)], parameters), site.stream.optional() or [])


def _ending(site: _Site) -> Piece:
    return site.command._replace(text=f"\\end{{{site.name[1:]}}}", literal=False)


def _document_command(site: _Site) -> _Found:
    specification, body = site.stream.argument(), site.stream.argument()
    try:
        return {site.name: site.macro(body, of_specification(specification))}
    except Unreadable as error:
        return {site.name: site.opaque(str(error), body)}


def _document_environment(site: _Site) -> _Found:
    specification, begin, end = (site.stream.argument() for _ in range(3))
    parameters = of_specification(specification, _ending(site).text)
    if parameters and parameters[-1].kind == "delimited":
        return site.environment(site.macro([*begin, *end, _ending(site)], parameters), [])
    # Its end may use the arguments too.
    define, opening, closing = site.fixed(r"\def{}")
    ending = site.command._replace(text=f"\\end{site.name[1:]}", literal=False)
    return site.environment(site.macro([define, ending, opening, *end, closing, *begin], parameters), [])


def _def(site: _Site) -> _Found:
    pattern: list[Piece] = []
    while len(pattern) < _MAX_PATTERN and (piece := site.stream.take()):
        if piece.text == "{":
            site.stream.put([piece])
            break
        pattern.append(piece)
    if site.stream.peek() != "{":
        site.stream.put(pattern)
        raise Malformed("the body is missing")
    body = site.stream.argument()
    try:
        if site.command.text in (r"\edef", r"\xdef"):
            body = site.machine.expanded(site.command, body)
        return {site.name: site.macro(body, of_pattern(pattern))}
    except Unreadable as error:
        return {site.name: site.opaque(f"cannot be followed: {error}", body)}


def _let(site: _Site) -> _Found:
    site.stream.accept("=")
    target = (
        site.stream.single()
        if site.command.text == r"\let"
        else (site.stream.argument() or [site.command])[0]
    )
    if target.text in ("{", "}"):
        return {site.name: site.opaque(f"uses {target.text}")}
    known = None if target.literal else site.machine.macros.get(target.text)
    if isinstance(known, Register):
        site.machine.macros.unsettle(target.text, "it has two names")
        known = Register(None)
    return {site.name: known or Macro((target._replace(literal=True),))}


def _switch(site: _Site) -> _Found:
    found: _Found = {site.name: Macro(tuple(site.fixed(r"\iffalse")))}
    for value in ("true", "false"):
        let, target = site.fixed(rf"\let\if{value}")
        found[f"\\{site.name[3:]}{value}"] = Macro((let, let._replace(text=site.name, literal=False), target))
    return found


def _counter(site: _Site) -> _Found:
    return {site.name: Register(0)}


def _operator(site: _Site) -> _Found:
    opening = site.fixed(r"\operatorname" + "*" * site.starred + "{}")
    return {site.name: site.macro([*opening[:-1], *site.stream.argument(), opening[-1]])}


def _delimiters(site: _Site) -> _Found:
    """Of mathtools. A star or a size comes before the arguments, and changes only the looks."""
    form, argument = site.command.text.removeprefix(r"\DeclarePairedDelimiter"), site.stream.argument
    count = site.arity() if form else 1
    before = argument() if form == "XPP" else []
    left, right = (argument() or site.fixed(".") for _ in range(2))
    after = argument() if form == "XPP" else []
    inner = argument() if form else site.fixed("#1")
    body = [
        *before,
        *site.fixed(r"\left"),
        *left,
        *site.fixed(" "),
        *inner,
        *site.fixed(r"\right"),
        *right,
        *after,
    ]
    shifted = [p._replace(text=f"#{int(p.text[1]) + 2}") if re.fullmatch(r"#\d", p.text) else p for p in body]
    return {site.name: site.macro(shifted, [Parameter("flag", ("*",)), bracketed([]), *[REQUIRED] * count])}


def _addition(site: _Site) -> _Found:
    old, more = site.machine.macros.get(site.name), site.stream.argument()
    if isinstance(old, Macro) and not old.alias:
        body = [*more, *old.body] if "pre" in site.command.text else [*old.body, *more]
        return {site.name: replace(old, body=site.macro(body).body)}
    for name in defined_in(more):
        site.machine.macros.unsettle(name, f"{site.name} may redefine it")
    return {site.name: site.opaque(f"uses {site.command.text}")} if old or is_standard(site.name) else {}


def _glyph(arguments: int) -> Callable[[_Site], _Found]:
    """A standard symbol from another font keeps its meaning."""

    def read(site: _Site) -> _Found:
        for _ in range(arguments):
            site.stream.argument()
        is_new = site.machine.macros.get(site.name) or not is_standard(site.name)
        return {site.name: site.opaque("names a glyph of a font") if is_new else None}

    return read


def _unsupported(arguments: int) -> Callable[[_Site], _Found]:
    def read(site: _Site) -> _Found:
        body = [piece for _ in range(arguments) for piece in site.stream.argument()]
        return {site.name: site.opaque(f"uses {site.command.text}", body)}

    return read


_XPARSE = ("New", "Renew", "Provide", "Declare")
DEFINERS: dict[str, Callable[[_Site], _Found]] = {
    f"\\{name}": reader
    for reader, names in (
        (_command, "newcommand renewcommand providecommand DeclareRobustCommand"),
        (_command, "newrobustcmd renewrobustcmd providerobustcmd"),
        (_command_with_keys, "newcommandx renewcommandx providecommandx"),
        (_environment, "newenvironment renewenvironment"),
        (_collecting_environment, "NewEnviron RenewEnviron"),
        (_def, "def gdef edef xdef"),
        (_let, "let LetLtxMacro NewCommandCopy RenewCommandCopy DeclareCommandCopy"),
        (_switch, "newif"),
        (_counter, "newcount"),
        (_operator, "DeclareMathOperator"),
        (_delimiters, "DeclarePairedDelimiter DeclarePairedDelimiterX DeclarePairedDelimiterXPP"),
        (_document_command, " ".join(f"{v}DocumentCommand {v}ExpandableDocumentCommand" for v in _XPARSE)),
        (_document_environment, " ".join(f"{verb}DocumentEnvironment" for verb in _XPARSE)),
        (_addition, "appto preto gappto apptocmd pretocmd g@addto@macro"),
        (_glyph(0), "mathchardef"),
        (_glyph(3), "DeclareMathSymbol DeclareMathAccent"),
        (_unsupported(0), "chardef futurelet read pgfmathsetmacro pgfmathtruncatemacro FPeval"),
        (_unsupported(2), "patchcmd xpatchcmd"),
    )
    for name in names.split()
}
