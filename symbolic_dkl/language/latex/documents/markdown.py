"""The mathematics and the comments of a Markdown file, as pieces of TeX.

markdown-it-py says which lines are code. Displays are found here, because it keeps no lines for those
within a paragraph, and takes a row that starts with + or > for a list or a quotation.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator

from markdown_it import MarkdownIt

from symbolic_dkl.language.latex.documents.displays import SUPPORTED, UNSUPPORTED
from symbolic_dkl.language.latex.places import Place
from symbolic_dkl.language.latex.stream import PARAGRAPH, Piece, lex

_ENVIRONMENT = rf"\\begin\{{(?P<name>(?:{SUPPORTED}|{UNSUPPORTED})\*?)\}}"
_DEFINER = r"\\(?:(?:new|renew|provide)command|g?def|let|Declare(?:MathOperator|PairedDelimiter))(?![A-Za-z])"
# One character, unless the paragraph ends there.
_WITHIN = r"(?:[^\n]|\n(?![ \t>]*(?:\n|```|~~~|<!--)))"
_MARK = re.compile(
    rf"""<!--(?P<comment>.*?)(?:-->|(?P<endless>\Z))
       | <(?P<tag>pre|code|script|style)[ >](?:(?!<(?P=tag)).)*?</(?P=tag)>
       | (?P<ticks>`++)(?:{_WITHIN}{{1,1000}}?(?<!`)(?P=ticks)(?!`))?
       | (?P<display>\$\$(?>\\[^\n]|{_WITHIN})*?(?:\$\$|(?!{_WITHIN}))
                   | {_ENVIRONMENT}{_WITHIN}*?(?:\\end\{{(?P=name)\}}|(?!{_WITHIN}))
                   | ^[ \t>]*+\\\[[ \t]*+${_WITHIN}*?(?:\\\]|(?!{_WITHIN}))
                   | \\\[(?:(?!\\\[){_WITHIN})*?\\\])
       | \$\s*+(?P<definitions>{_DEFINER}(?:(?!\$){_WITHIN})*+)\$?
       | ^(?P<bare>{_DEFINER}(?:[^\n]|\n(?=[ \t]+\S|\}}))*+)
       | \$[^\s$](?:[^$\n]*+(?<!\s))?\$ | \\[^\n] | \n""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
# Markdown also writes plain brackets so.
_CITATION = re.compile(r"\\\[[\w ,.;@-]*\\\]")
_WHOLE = re.compile(rf"(?:\s|%[^\n]*+)*+(?:\$\$.*\$\$|{_ENVIRONMENT}.*\\end\{{(?P=name)\}})\s*", re.DOTALL)


def mathematics(text: str, file: str) -> Iterator[Piece]:
    blocks = MarkdownIt("commonmark").disable("inline").parse(text)
    code = {block.map[0]: block for block in blocks if block.map and block.type in ("fence", "code_block")}
    starts = [0, *(found.end() for found in re.finditer("\n", text)), len(text) + 1]
    position = 0
    while position < len(text):
        line = bisect_right(starts, position) - 1
        if position == starts[line] and (block := code.get(line)) and block.map:
            if block.info.strip() in ("math", "{math}"):
                yield from _pieces(_display(f"\n{block.content}"), Place(file, line + 1))
            position = starts[block.map[1]]
            continue
        if not (found := _MARK.search(text, position)):
            return
        position, place = found.end(), Place(file, line + 1)
        if found["endless"] is not None:
            yield Piece(r"\verbatim@open", place)
        elif found["comment"]:
            yield from _comments(found["comment"], place)
        elif found["display"] and not _CITATION.fullmatch(found["display"]):
            display = _unquoted(found["display"], text[starts[line] : starts[line] + 100])
            is_closed = len(display) >= 4 and display.startswith("$$") and display.endswith("$$")
            yield from _pieces(_display(display[2:-2]) if is_closed else display, place)
        elif definitions := found["definitions"] or found["bare"]:
            yield from _pieces(definitions, place)


def _pieces(source: str, place: Place) -> list[Piece]:
    pieces = [piece._replace(text="\n") if piece.text == PARAGRAPH else piece for piece in lex(source, place)]
    return [*pieces, Piece(PARAGRAPH, place)]


def _display(body: str) -> str:
    """On the web, an environment such as align may stand within the dollars."""
    return body if _WHOLE.fullmatch(body) else f"\\[{body}\n\\]"


def _unquoted(display: str, first_line: str) -> str:
    """Without the marks of the quotation that it starts in. Any further > is a relation."""
    depth = re.split(r"[^\s>*+.\d-]|\n", first_line, maxsplit=1)[0].count(">")
    return re.sub(rf"(?m)^(?:[ \t]*+>){{0,{depth}}}", "", display)


def _comments(text: str, place: Place) -> Iterator[Piece]:
    """A line that starts with words and a colon starts another comment. Any other goes on with the last."""
    line = place.line
    for part in re.split(r"\n(?=[ \t]*+[A-Za-z][A-Za-z ]+:(?!=))", text):
        if part.strip():
            yield Piece("%" + " ".join(part.split()), Place(place.file, line))
        line += part.count("\n") + 1
