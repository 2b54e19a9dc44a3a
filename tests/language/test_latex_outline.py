"""A draft as a tree: its blocks, what each proof proves, its prose, and the way back to the source."""

import pytest

from symbolic_dkl.language.latex.documents.blocks import Block
from symbolic_dkl.language.latex.documents.document import read_document
from symbolic_dkl.language.latex.documents.items import Display, Inline, Prose


@pytest.fixture
def read(tmp_path):
    def of(text, name="main.tex"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return read_document(tmp_path / name)

    return of


def shape(block):
    """Blocks by kind, with what they prove after a colon, and displays by their source."""
    parts = [
        shape(item) if isinstance(item, Block) else item.source.strip()
        for item in block.content
        if isinstance(item, Block | Display)
    ]
    proved = "".join(f":{one.labels[0] if one.labels else one.kind}" for one in block.proves)
    return " ".join(parts) if block.kind == "document" else f"{block.kind}{proved}({' '.join(parts)})"


def env(name, body):
    return rf"\begin{{{name}}}{body}\end{{{name}}}"


A, B = env("lemma", r"\label{a} It holds."), env("thm", r"\label{b} So does this.")
BOTH = "lemma() theorem() "


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (A + B + env("proof", r"\[1\]"), BOTH + "proof:b(1)"),
        (A + B + env("proof", r"[Proof of Lemma~\ref{a}] \[1\]"), BOTH + "proof:a(1)"),
        (A + B + env("proof", r"[of \cref{a,b}] \[1\]"), BOTH + "proof:a:b(1)"),
        (A + B + env("proof", r"(\textbf{Lemma \ref{a}}) \[1\]"), BOTH + "proof:a(1)"),
        (A + B + env("proof", r"Lemma \ref{a} gives \[1\]"), BOTH + "proof:b(1)"),
        (A + B + env("proof", r"[Proof of \ref{absent}] \[1\]"), BOTH + "proof(1)"),
        (B + env("proof", "") + env("proof", r"\[1\]"), "theorem() proof:b() proof(1)"),
        (B + env("example", "So.") + env("proof", r"\[1\]"), "theorem() example() proof(1)"),
        (B + r"\section{More}" + env("proof", r"\[1\]"), "theorem() section(proof(1))"),
        (
            B
            + r"\section{Proof of Theorem \ref{b}}"
            + A
            + env("proof", "")
            + env("proof", "")
            + r"\section{Z}",
            "theorem() section:b(lemma() proof:a() proof:b()) section()",
        ),
        (B + r"\paragraph{Proof.} \[1\] \qed \[2\]", "theorem() proof:b(1) 2"),
        (A + B + "\n\n" + r"{\bf Proof of Lemma \ref{a}:} \[1\] $\square$ \[2\]", BOTH + "proof:a(1) 2"),
        ("\\textbf{Lemma 2.} \\[1\\] holds.\n\nThen \\[2\\]\n\nLemma 2 shows \\[3\\]", "lemma(1) 2 3"),
        (
            r"\newtheorem{as}{Assumption}\declaretheorem[name=Lemma]{x}" + env("as", "") + env("x", ""),
            "assumption() lemma()",
        ),
        (
            r"\newenvironment{po}[1]{\begin{proof}[Proof of \ref{#1}]}{\end{proof}}"
            + A
            + B
            + env("po", r"{a}\[1\]"),
            BOTH + "proof:a(1)",
        ),
        (r"\newenvironment{proof}{\emph{Proof.}}{\qed}" + B + env("proof", r"\[1\]"), "theorem() proof:b(1)"),
        (
            env("restatable", r"{lemma}{\again}\label{a} So.") + B + r"\again*" + env("proof", ""),
            "lemma() theorem() lemma() proof:a()",
        ),
        (env("center", env("itemize", r"\item \[1\] \item[b] \[2\]")), "list(item(1) item(2))"),
        (
            env("algorithm", r"\For{$t$} \If{$a$} \[1\] \Else \[2\] \EndIf \EndFor \[3\]"),
            "algorithm(loop(branch(1) branch(2)) 3)",
        ),
        (
            env("algorithm", r"\While{$t$}{\eIf{$a$}{\[1\]}{\[2\]}} \[3\]"),
            "algorithm(loop(branch(1) branch(2)) 3)",
        ),
        (env("mystery", r"Let \[1\]") + env("wrapper", r"\[2\]"), "other(1) 2"),
    ],
)
def test_blocks(read, text, expected):
    assert shape(read(text).root) == expected


def test_prose_keeps_its_order_around_comments_and_footnotes(read):
    text = "\\def\\e{\\eta}\\def\\x{\\ensuremath{x}}"
    text += "Let $\\e>0$%old\n\\footnote{Not \\(0\\).} and \\x, by \\eqref{a}"
    document = read(text + " \\citep[p.~1]{k}: \\[ 1 \\label{a} \\] holds.\n\n\\emph{New} one.")
    prose = [(str(p), p.opens_paragraph, block.kind) for p, block in document.walk() if isinstance(p, Prose)]
    assert prose == [
        (r"Let $\eta>0$ and $x$ , by \ref{a} \cite{k} :", True, "document"),
        ("Not $0$ .", True, "aside"),
        ("holds .", False, "document"),
        ("New one .", True, "document"),
    ]
    assert document.labels["a"].display.source.startswith(" 1")


def test_markdown_has_the_same_model(read):
    text = "# Title\n\n**Lemma 1.** Let $x > 0$. Then\n\n$$a$$\n\n*Proof.* So\n$$b$$\n∎\n\n"
    text += "## Proof of Lemma 1\n$$c$$"
    document = read(text, "notes.md")
    assert shape(document.root) == "section(lemma(a) proof:lemma(b) section:lemma(c))"
    [inline] = [p for item, _ in document.walk() for p in getattr(item, "parts", ()) if isinstance(p, Inline)]
    assert (inline.source, inline.typed(4, 5).place[1:]) == ("x > 0", (3, 23))


@pytest.mark.parametrize(
    ("part", "typed"),
    [
        (r"\le", (3, 3, r"\le")),
        ("t", (2, 14, "t")),
        (r"\mathbf{x}_t", (2, 10, r"\bx_t")),
        (r"\|\mathbf{x}_t\|", (2, 4, r"\norm{\bx_t}")),
        ("q", (3, 8, "q")),
        (r"\|\mathbf", None),
        ("z", None),
    ],
)
def test_a_part_of_a_display_maps_to_what_was_typed(read, part, typed):
    macros = r"\def\bx{\mathbf{x}} \def\norm#1{\|#1\|} \def\sq#1{#1#1}"
    [display] = [
        i
        for i, _ in read(macros + "\n\\[ \\norm{\\bx_t}\n  \\le pqr \\sq z\\]").walk()
        if isinstance(i, Display)
    ]
    start = display.source.index("_t") + 1 if part == "t" else display.source.index(part)
    found = display.typed(start, start + len(part))
    assert (found and (*found.place[1:], found.text)) == typed
