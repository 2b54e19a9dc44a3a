"""A Markdown file as the pieces of TeX that say the same.

markdown-it-py says which lines are code. Displays are found here, because it keeps no lines for those
within a paragraph, and takes a row that starts with + or > for a list or a quotation.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import partial

from markdown_it import MarkdownIt

from symbolic_dkl.language.latex.documents.displays import SUPPORTED, UNSUPPORTED
from symbolic_dkl.language.latex.places import Source
from symbolic_dkl.language.latex.stream import FORMULA_END, PARAGRAPH, Piece, lex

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
       | (?P<inline>\$[^\s$](?:[^$\n]*+(?<!\s))?\$ | \\\((?:(?!\\\()[^\n])*?\\\))
       | ^(?P<heading>\#{{1,6}})[ ] | ^[ \t>]*+(?P<bullet>[-*+]|\d+[.)])[ ]
       | (?P<word>[^\W_]+|[.,;:!?()\[\]=∎□-]) | \\[^\n] | (?P<blank>\n(?=[ \t>]*+\n)) | \n""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
# Markdown also writes plain brackets so.
_CITATION = re.compile(r"\\\[[\w ,.;@-]*\\\]")
_WHOLE = re.compile(rf"(?:\s|%[^\n]*+)*+(?:\$\$.*\$\$|{_ENVIRONMENT}.*\\end\{{(?P=name)\}})\s*", re.DOTALL)
_HEADINGS = (r"\chapter", r"\section", r"\subsection", r"\subsubsection", r"\paragraph", r"\subparagraph")


def pieces_of(source: Source) -> Iterator[Piece]:
    text, starts = source.text, source.line_starts
    blocks = MarkdownIt("commonmark").disable("inline").parse(text)
    code = {block.map[0]: block for block in blocks if block.map and block.type in ("fence", "code_block")}
    position, in_heading = 0, False
    while position < len(text):
        line = bisect_right(starts, position) - 1
        if position == starts[line] and (block := code.get(line)) and block.map:
            if block.info.strip() in ("math", "{math}"):
                start, end = starts[line + 1] - 1, starts[line + 1 + len(block.content.splitlines())] - 1
                yield from _display(source, position, start, _unquoted(source, position, start, end))
            position = starts[block.map[1]]
            continue
        if not (found := _MARK.search(text, position)):
            break
        start, position = found.span()
        mark = partial(Piece, source=source, start=start, end=position)
        if found["endless"] is not None:
            yield mark(r"\verbatim@open")
        elif found["comment"]:
            yield from _comments(source, found.start("comment"), found["comment"])
        elif found["display"] and not _CITATION.fullmatch(found["display"]):
            display = _unquoted(source, starts[line], start, position)
            if len(display) >= 4 and display.startswith("$$") and display.endswith("$$"):
                yield from _display(source, start, start + 2, display[2:-2])
            else:
                yield from _pieces(source, start, display)
        elif kind := next((kind for kind in ("definitions", "bare", "inline") if found[kind]), None):
            yield from _pieces(source, found.start(kind), found[kind])
        elif found["heading"]:
            in_heading = True
            yield from (mark(_HEADINGS[len(found["heading"]) - 1], literal=True), mark("{"))
        elif found["word"]:
            yield from (mark(found["word"]), mark(" "))
        elif found[0] == "\n" and in_heading:
            in_heading = False
            yield mark("}")
        elif found["blank"] or found["bullet"]:
            yield mark(PARAGRAPH)
    if in_heading:
        yield Piece("}", source, len(text), len(text))


def _pieces(source: Source, start: int, text: str) -> list[Piece]:
    """What is left open in one formula ends with it."""
    pieces = [p._replace(text="\n") if p.text == PARAGRAPH else p for p in lex(source, start, text)]
    return [*pieces, Piece(FORMULA_END, source, start, start)]


def _display(source: Source, opening: int, start: int, body: str) -> list[Piece]:
    """On the web, an environment such as align may stand within the dollars."""
    *pieces, end = _pieces(source, start, body)
    if _WHOLE.fullmatch(body):
        return [*pieces, end]
    return [Piece(r"\[", source, opening, opening), *pieces, end._replace(text=r"\]"), end]


def _unquoted(source: Source, line_start: int, start: int, end: int) -> str:
    """With blanks for the marks of the quotation that it starts in. Any further > is a relation."""
    depth = re.split(r"[^\s>*+.\d-]|\n", source.text[line_start : line_start + 100], maxsplit=1)[0].count(">")
    return re.sub(rf"(?m)^(?:[ \t]*+>){{0,{depth}}}", lambda mark: " " * len(mark[0]), source.text[start:end])


def _comments(source: Source, start: int, text: str) -> Iterator[Piece]:
    """A line that starts with words and a colon starts another comment. Any other goes on with the last."""
    for part in re.split(r"\n(?=[ \t]*+[A-Za-z][A-Za-z ]+:(?!=))", text):
        if part.strip():
            yield Piece("%" + " ".join(part.split()), source, start, start + len(part))
        start += len(part) + 1
