"""The commands that define commands. Each reader takes its arguments from the stream."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from symbolic_dkl.language.latex.errors import Malformed
from symbolic_dkl.language.latex.macros.meanings import Macro, Macros, Meaning, Opaque, Parameter
from symbolic_dkl.language.latex.places import Source
from symbolic_dkl.language.latex.stream import Piece, Stream, lex, spelled

_PROGRAMMING = re.compile(
    r"\\(?:(?!if(?:f|false|true|mmode)$)@?if[A-Za-z@]*|If[A-Z][A-Za-z]*|csname|expandafter|noexpand|futurelet"
    r"|afterassignment|aftergroup|catcode|loop|foreach|@for|mathchoice|mathpalette|the|csuse|string|@setfontsize)"
)
_REQUIRED = Parameter("required")


class Definition(NamedTuple):
    name: str
    meaning: Meaning
    mode: Literal["new", "provide", "replace", "global"] = "replace"


def is_programming(command: str) -> bool:
    return bool(_PROGRAMMING.fullmatch(command))


def definitions(command: Piece, stream: Stream, macros: Macros) -> Iterator[Definition]:
    """What `command`, one of DEFINERS, defines. A malformed definition leaves its name opaque."""
    starred = stream.accept("*")
    name = _name(stream)
    if re.search("(?i)environ", command.text):
        name = f"\\begin{{{name}}}"
    elif command.text.startswith(r"\cs"):
        name = f"\\{name}"
    if not name.startswith("\\"):
        return
    try:
        found = DEFINERS[command.text](_Site(command, name, starred, stream, macros))
    except Malformed as error:
        yield Definition(name, Opaque(f"its definition at {command.place} is malformed"))
        raise Malformed(f"in the definition of {name}, {error}") from None
    if command.text in (r"\gdef", r"\xdef"):
        yield from (Definition(*pair, "global") for pair in found.items())
    elif command.text.lower().startswith(r"\provide"):
        yield from (Definition(*pair, "provide") for pair in found.items())
    else:
        yield from (
            Definition(*p, "new" if command.text == r"\newcommand" else "replace") for p in found.items()
        )


def _name(stream: Stream) -> str:
    stream.accept(r"\expandafter")
    if stream.accept(r"\csname"):
        return "\\" + spelled(stream.until(r"\endcsname"))
    return spelled(stream.argument() if stream.peek() == "{" else [stream.single()])


class _Site(NamedTuple):
    command: Piece
    name: str
    starred: bool
    stream: Stream
    macros: Macros

    def fixed(self, text: str) -> list[Piece]:
        """Pieces whose commands keep their standard meaning."""
        return [p._replace(literal=p.text[0] == "\\") for p in lex(Source("", text))]

    def macro(self, body: Sequence[Piece], parameters: Sequence[Parameter] = ()) -> Meaning:
        kept = tuple(piece for piece in body if piece.text[0] != "%")
        for piece in kept:
            if is_programming(piece.text):
                return self.opaque(f"uses {piece.text}", kept)
            if re.fullmatch(r"#\d", piece.text) and int(piece.text[1]) > len(parameters):
                return self.opaque(f"has no parameter {piece.text}", kept)
        return Macro(kept, tuple(parameters))

    def opaque(self, fault: str, body: Sequence[Piece] = ()) -> Opaque:
        return Opaque(f"its definition at {self.command.place} {fault}", tuple(body))

    def parameters(self) -> list[Parameter]:
        count = spelled(self.stream.optional() or []) or "0"
        if not re.fullmatch("[0-9]", count):
            raise Malformed("the number of arguments is not a digit")
        default = self.stream.optional()
        first = _REQUIRED if default is None else Parameter("optional", tuple(default))
        return [first, *[_REQUIRED] * 8][: int(count)]


_Found = dict[str, Meaning]


def _command(site: _Site) -> _Found:
    parameters = site.parameters()
    return {site.name: site.macro(site.stream.argument(), parameters)}


def _environment(site: _Site) -> _Found:
    parameters = site.parameters()
    begin = site.macro([*site.fixed(r"\begingroup"), *site.stream.argument()], parameters)
    end = site.macro([*site.stream.argument(), *site.fixed(r"\endgroup")])
    if isinstance(begin, Opaque) or isinstance(end, Opaque):
        # Half of a pair would leave a group open, or close another's.
        body = tuple(piece for half in (begin, end) if half for piece in half.body)
        begin, end = Opaque(next(h.reason for h in (begin, end) if isinstance(h, Opaque)), body), None
    return {site.name: begin, site.name.replace("begin", "end", 1): end}


def _def(site: _Site) -> _Found:
    pattern = [] if site.stream.peek() == "{" else [site.stream.single()]
    while pattern and (piece := site.stream.take()):
        if piece.text == "{" or len(pattern) > 100:
            site.stream.put([piece])
            break
        # A blank after a parameter delimits it.
        if not piece.is_blank or (piece.text[0] != "%" and pattern[-1].text[0] != "\\"):
            pattern.append(piece)
    if site.stream.peek() != "{":
        site.stream.put(pattern)
        raise Malformed("the body is missing")
    body, shape = site.stream.argument(), "".join(piece.text for piece in pattern)
    if site.command.text in (r"\edef", r"\xdef") and any(piece.text[0] == "\\" for piece in body):
        return {site.name: site.opaque(f"uses {site.command.text}", body)}
    if not (simple := re.fullmatch(r"((?:#[1-9])*)((?<=\d)\\(?:[A-Za-z]+|\]))?", shape)):
        return {site.name: site.opaque("has delimited parameters", body)}
    parameters = [_REQUIRED] * (len(simple[1]) // 2)
    if simple[2]:
        parameters[-1] = Parameter("delimited", (pattern[-1],))
    return {site.name: site.macro(body, parameters)}


def _let(site: _Site) -> _Found:
    site.stream.accept("=")
    if site.command.text != r"\let":
        target = site.command._replace(text=_name(site.stream) or r"\relax")
    elif (target := site.stream.single()).text in (r"\csname", r"\expandafter", "{", "}"):
        return {site.name: site.opaque(f"uses {target.text}")}
    known = None if target.literal else site.macros.get(target.text)
    return {site.name: known or Macro((target._replace(literal=True),))}


def _switch(site: _Site) -> _Found:
    found: _Found = {site.name: Macro(tuple(site.fixed(r"\iffalse")))}
    for value in ("true", "false"):
        found[f"\\{site.name[3:]}{value}"] = Macro(tuple(site.fixed(rf"\let{site.name}\if{value}")))
    return found


def _operator(site: _Site) -> _Found:
    opening = site.fixed(r"\operatorname" + "*" * site.starred + "{}")
    return {site.name: site.macro([*opening[:-1], *site.stream.argument(), opening[-1]])}


def _delimiters(site: _Site) -> _Found:
    left, right = (site.stream.argument() or site.fixed(".") for _ in range(2))
    body = [*site.fixed(r"\left"), *left, *site.fixed(r" #3\right"), *right]
    return {site.name: site.macro(body, [Parameter("star"), Parameter("optional"), _REQUIRED])}


def _document_command(site: _Site) -> _Found:
    specification, body = Stream(site.stream.argument()), site.stream.argument()
    parameters = []
    while specification.peek():
        if (letter := specification.single().text) == "m":
            parameters.append(_REQUIRED)
        elif letter == "O":
            parameters.append(Parameter("optional", tuple(specification.argument())))
        else:
            return {site.name: site.opaque(f"has an argument of type {letter}", body)}
    return {site.name: site.macro(body, parameters)}


def _unsupported(arguments: int) -> Callable[[_Site], _Found]:
    def read(site: _Site) -> _Found:
        body = []
        for _ in range(arguments):
            while site.stream.optional() is not None:
                pass
            body += site.stream.argument()
        return {site.name: site.opaque(f"uses {site.command.text}", body)}

    return read


_XPARSE = ("New", "Renew", "Provide", "Declare")
DEFINERS: dict[str, Callable[[_Site], _Found]] = {
    f"\\{name}": reader
    for reader, names in (
        (_command, "newcommand renewcommand providecommand DeclareRobustCommand"),
        (_command, "newrobustcmd renewrobustcmd providerobustcmd"),
        (_environment, "newenvironment renewenvironment"),
        (_def, "def gdef edef xdef csdef"),
        (_let, "let LetLtxMacro NewCommandCopy RenewCommandCopy DeclareCommandCopy"),
        (_switch, "newif"),
        (_operator, "DeclareMathOperator"),
        (_delimiters, "DeclarePairedDelimiter"),
        (_document_command, " ".join(f"{v}DocumentCommand {v}ExpandableDocumentCommand" for v in _XPARSE)),
        (_unsupported(0), "mathchardef chardef futurelet undef cslet csletcs letcs csgdef csedef csxdef"),
        (_unsupported(1), "newcommandx renewcommandx providecommandx NewEnviron RenewEnviron"),
        (_unsupported(1), "appto preto gappto gpreto apptocmd pretocmd g@addto@macro"),
        (_unsupported(2), "patchcmd xpatchcmd"),
        (_unsupported(3), "DeclarePairedDelimiterX DeclareMathSymbol DeclareMathAccent"),
        (_unsupported(3), " ".join(f"{verb}DocumentEnvironment" for verb in _XPARSE)),
        (_unsupported(5), "DeclarePairedDelimiterXPP"),
    )
    for name in names.split()
}
