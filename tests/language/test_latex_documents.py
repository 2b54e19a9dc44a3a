"""Drafts as displays, comments and problems: macros, files, what is skipped, and Markdown."""

from pathlib import Path

import pytest

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.language.latex.documents.document import Comment, Display, Problem, read
from symbolic_dkl.language.latex.errors import Malformed
from symbolic_dkl.language.latex.tokens import tokenize


@pytest.fixture
def items(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def of(text, name="main.tex", others=None, preambles=()):
        for file, content in {name: text, **(others or {})}.items():
            Path(file).parent.mkdir(exist_ok=True)
            Path(file).write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read(name, preambles))

    return of


def words(source):
    return [token.text for token in tokenize(source)]


def outline(found):
    """Each item's line, and its text without blanks or else the kind of its error."""

    def entry(item):
        if isinstance(item, Display):
            return item.start.line, "".join(item.source.split())
        return item.place.line, f"%{item.text}" if isinstance(item, Comment) else type(item.error)

    return [entry(item) for item in found]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\newcommand{\s}{a+b} \[2\s\]", "2a+b"),
        (r"\newcommand*\sq[1]{#1^2} \[\sq{a+b} \sq xy\]", "a+b^2 x^2y"),
        (r"\newcommand\p[2][2]{#2^{#1}} \[\p{x} \p[3]{y} \p [{]}] z\]", "x^{2} y^{3} z^{]}"),
        (r"\newcommand\id[1]{#1} \[\id\alpha x \id{\beta}y\]", r"\alpha x \beta y"),
        (r"\def\f#1#2{#2-#1} \[\f ab\]", "b-a"),
        (r"\def\a{1}\let\b=\a\def\a{2} \[\a\b\]", "21"),
        (r"\def\a{\b}\def\b{1}\def\b{2} \[\a\]", "2"),
        (r"\let\old\sqrt \renewcommand\sqrt[1]{\old{#1}\,} \[\sqrt x\]", r"\sqrt{x}\,"),
        (r"\let\t\phi \let\phi\varphi \let\varphi\t \[\phi\varphi\]", r"\varphi\phi"),
        (r"\def\a{1}\providecommand\a{2}\providecommand\b{3}\providecommand\ln{4} \[\a\b\ln\]", r"13\ln"),
        (r"\DeclareMathOperator*{\am}{arg\,min} \[\am_x\]", r"\operatorname*{arg\,min}_x"),
        (
            r"\DeclarePairedDelimiter\abs{\lvert}{\rvert} \[\abs{a} \abs*{b} \abs[\Big]{c}\]",
            r"\left\lvert a\right\rvert \left\lvert b\right\rvert \left\lvert c\right\rvert",
        ),
        (r"\newcommand\e{\ensuremath{a+b}\xspace} \[\e\]", "a+b"),
        (r"\def\e{\ifmmode a\else $b$\fi} \e \[\e\]", "a"),
        (r"\NewDocumentCommand\p{O{2} m}{#2^#1} \[\p x\p[3]y\]", "x^2y^3"),
        (r"\newcommand\make[1]{\def#1##1{##1+1}} \make\inc \[\inc x\]", "x+1"),
        (
            r"\def\s{a+b} \[\frac\s\s \hat\s \sqrt[3]\s x^\s\]",
            r"\frac{a+b}{a+b} \hat{a+b} \sqrt[3]{a+b} x^a+b",
        ),
        ("\\newcommand\\s{a% \\]\n+b} \\[\\s\\]", "a+b"),
        # Macros that are programs.
        (r"\def\f(#1,#2) of #3.{#3#2#1} \[\f(a,{b,c}) of x.\]", "xb,ca"),
        (r"\newcommand\E[1][]{\ifthenelse{\equal{#1}{}}{E}{E_{#1}}} \[\E \E[\mu]\]", r"E E_{\mu}"),
        (r"\newcommand\f[1]{\ifx\\#1\\0\else#1\fi\if\relax\detokenize{#1}\relax!\fi} \[\f{}\f{ab}\]", "0!ab"),
        (r"\def\n{\@ifstar\a\b} \def\a#1{[#1]} \def\b#1{(#1)} \[\n*x \n y\]", "[x](y)"),
        (r"\def\d#1{\expandafter\def\csname b#1\endcsname{\bar#1}} \forcsvlist\d{u, v} \[\bv\]", r"\bar v"),
        (r"\foreach\x in{A,...,Z}{\expandafter\xdef\csname c\x\endcsname{\hat\x}} \[\cQ\]", r"\hat Q"),
        (r"\@for\x:=a,b\do{\expandafter\edef\csname v\x\endcsname{\x\x}} \[\va\vb\]", "aabb"),
        (r"\newcounter{c}\def\C{\stepcounter{c}C_\arabic{c}} \[\C\C\]", "C_1C_2"),
        (r"\def\T{^{\mathpalette\up\top}} \def\up#1#2{\raisebox{1pt}{$#2$}} \[A\T\]", r"A^{{{\top}}}"),
        (r"\def\wide#1{\mkern1.5mu\bar{#1}} \[\wide x\]", r"\,\bar{x}"),
        (r"\DeclarePairedDelimiterXPP\P[2]{P}(){_0}{#1\delimsize|#2} \[\P*ab\]", r"P\left(a|b\right)_0"),
        (r"\NewDocumentCommand\f{s o e{_} m}{\IfBooleanT#1!\IfValueTF{#2}{#2}0#3#4} \[\f*_ab\]", "!0ab"),
        (r"\newcommandx\f[2][2=z]{#1#2} \[\f a \f a[b]\]", "azab"),
        (r"\newtoggle{t}\toggletrue{t} \def\f{\iftoggle{t}ab} \[\f\]", "a"),
        (
            r"\usepackage{physics} \[\qty(a(b)) \dv{f}{x}\]",
            r"\left(a(b)\right)\frac{\mathrm{d}f}{\mathrm{d}x}",
        ),
        (r"\usepackage{extarrows} \[a\xlongequal{1}b\]", r"a\overset{1}{=}b"),
        (r"\def\F{\ensuremath{F}} \[\F\text{by \F}\]", r"F\text{by $F$}"),
        (r"\def\p{x} \[\p@\pi\]", r"x@\pi"),
        (r"\AtBeginDocument{\def\a{4}} \def\a{5} \begin{document} \[\a\]", "4"),
        (r"\def\a{4} $\def\a{6}$ \begin{align}\def\a{5}\a&\a\end{align}", "5&4"),
        (r"\def\tall{\@size\tall{10pt}} \tall \[a\]", "a"),
        # What cannot be expanded is a symbol, with its arguments.
        (r"\def\b#1{\setbox0\hbox{#1}\box0} \def\s{y} \[a+\b{\s}\le 1\]", r"a+\Unknownb{y}\le 1"),
        (r"\def\f#1{{x\ifpdf#1\else\{\fi}} \[\frac{\f{\f a}}2\]", r"\frac{\Unknownf{\Unknownf{a}}}2"),
        (r"\def\defeq{\mathrel{\vcenter{\hbox{:}}}=} \[a\defeq b\]", r"a\coloneqq b"),
        # Displays that macros make.
        (r"\def\be{\begin{equation}}\def\ee{\end{equation}} \be a \ee", "a"),
        (r"\newcommand\eq[1]{\begin{align*}#1\end{align*}} \eq{a&=b}", "a&=b"),
        (r"\def\ba#1\ea{\begin{align}#1\end{align}} \ba a \ea", "a"),
        (r"\def\[#1\]{\begin{align}#1\end{align}} \[ a \]", "a"),
        (r"\newenvironment{eq}[1]{\[#1=}{\]} \begin{eq}{a} b \end{eq}", "a=b"),
        (r"\newenvironment{eq}{\equation}{\endequation} \begin{eq} b \end{eq}", "b"),
        (r"\begin{IEEEeqnarray*}{rCl} a&=&b \IEEEnonumber \end{IEEEeqnarray*}", "a&=&b"),
        (r"\begin{empheq}[box=\fbox]{align} a \end{empheq}", "a"),
        (r"\def\eq<#1>{\[#1\]} \eq<a>", "a"),
        (r"\NewEnviron{eq}{\[\BODY\]} \begin{eq} b \end{eq}", "b"),
        (r"\NewDocumentEnvironment{eq}{m}{\[}{=#1\]} \begin{eq}{a} b \end{eq}", "b=a"),
        (r"\begin{alignat*}{2} a \end{alignat*}", "a"),
        (r"\begin{dmath}[label={x}] a \end{dmath}", "a"),
        (r"$a$$b$ costs 5\% or \$\$ \\[2pt] $$ c \text{$d$$e$} $$", r"c \text{$d$$e$}"),
        # Scope.
        (r"\def\a{1} {\def\a{2}} \begin{proof}\def\a{3}\end{proof} \[\def\a{4}\] \[\a\]", "1"),
        (r"\def\a{1} {\def\a{2}\gdef\a{3}\def\a{4}} {\global\long\def\b{5}} \[\a\b\]", "35"),
        (r"\def\a{1} \newenvironment{local}{\def\a{2}}{} \begin{local}\end{local} \[\a\]", "1"),
        # Conditionals, and what is skipped.
        (r"\iffalse \ifx a b \else \[1\] \fi $\iff$ \[2\] \else \[3\] \fi", "3"),
        (r"\newif\iflong \longtrue \iflong\def\a{1}\else\def\a{2}\fi \[\a\]", "1"),
        (r"\def\v{0} \ifnum\v=1 \def\a{1}\else\def\a{2}\fi \if0 \[x\] \fi \[\a\]", "2"),
        (r"\ifx\a\undefined \newcommand\a{1}\fi \[\a\]", "1"),
        (r"\newcommand\drop[1]{} \drop{\[1\]} \ifdef{\drop}{}{} \[2\]", "2"),
        (r"\verb|\[%| \url{a%b} \begin{verbatim}\[1\]{\end{verbatim} \[2\]", "2"),
        (r"\begin{comment}\[1\]\end{comment} \excludecomment{old}\begin{old}\[2\]\end{old} \[3\]", "3"),
        (r"\begin{document} \[1\] \end{document} \[2\] \[", "1"),
        (r"\renewcommand\large{\@setfontsize\large{12}{14}} \large \[a\]", "a"),
    ],
)
def test_a_display_is_what_tex_would_set(items, text, expected):
    [display] = items(text)
    assert words(display.source) == words(expected)


@pytest.mark.parametrize(
    "definition",
    [
        r"\def\ln#1#{#1}",
        r"\ifpdf\renewcommand\ln{\log_2}\fi",
        r"\ifthenelse{\boolean{bits}}{\renewcommand\ln{\log_2}}{}",
        r"\AtBeginEnvironment{proof}{\let\ln\lg} \def\ln{a}",
        r"\newif\ifbits \DeclareOption{bits}{\bitstrue} \bitsfalse \ProcessOptions \ifbits\def\ln{\lg}\fi",
        r"\def\bits{\ifx\a\b\def\ln{\lg}\fi} \bits",
        r"\newcommand\ln{a}\newcommand\ln{b}",
        r"\ifdefined\long@ \def\a{1}\fi \providecommand\a{2} \let\ln\a",
        r"\IfFileExists{absent.sty}{\def\a{1}}{} \providecommand\a{2} \edef\ln{\a}",
        r"\ExplSyntaxOn \RenewDocumentCommand\ln{}{\tl_use:N} \ExplSyntaxOff",
    ],
)
def test_a_macro_whose_value_is_uncertain_is_given_none(items, definition):
    [display] = items(definition + "\n\\[ \\ln(x) \\]")
    assert words(display.source) == words(r"\Unknownln(x)")


def test_a_counter_that_is_not_followed_is_another_symbol_at_each_use(items):
    [display] = items(r"\newcounter{c}[section] \def\C{\stepcounter{c}C_\arabic{c}} \[\C \C\]")
    first, second = words(display.source)
    assert first != second and first.startswith(r"\UnknownC")


DOUBLING = "".join(rf"\def\m{'x' * n}{{\m{'x' * (n + 1)}\m{'x' * (n + 1)}}}" for n in range(40))


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (r"\def\a{\b}\def\b{x\a} \[\a\]", "is recursive"),
        (r"\def\a{\a\a} \a", r"\a is recursive"),
        (r"\def\a#1{#1#1} \[\a\a\]", "too long"),
        (DOUBLING + r"\[\m\]", r"\m is too long"),
        (r"\input{main}", "cycle"),
        (r"\include{absent}", "absent.tex, and there is no such file"),
        (r"\[ a = b", r"\[ is not closed by \] before the display at line 4"),
        (r"\begin{align} a \end{equation}", r"not closed by \end{align}"),
        ("$$ a = b\n", "before the end of the paragraph"),
        (r"\def\p#1{(#1)} \[\p{a\]", r"after \p, a { is never closed"),
        (r"\def\p#1{(#1)} \[\p\]", "an argument is missing"),
        (r"\def\p#1{(#1)} \[\frac\p a b\]", "needs braces"),
        (r"\newcommand\p[x]{a}", r"in the definition of \p"),
        (r"\begin{numcases}{c} a \end{numcases}", "not supported"),
        (r"\def\eq#1#{\[#1\]} \eq a{}", "ends at a brace"),
        (r"\[ \ifpdf a \else b \fi \]", "cannot be decided"),
    ],
)
def test_a_fault_has_its_place_and_loses_no_other_display(items, fault, cause):
    before, problem, comment, after = items(f"\\def\\z{{2}} \\[1\\]\n{fault}\n% given: x > 0\n\\[\\z\\]")
    assert isinstance(problem, Problem) and cause in str(problem.error)
    assert problem.place[:2] == ("main.tex", 2)
    assert (before.source, comment.text, after.source) == ("1", "given: x > 0", "2")


@pytest.mark.parametrize("opening", [r"\iffalse", r"\begin{verbatim}", r"\["])
def test_what_is_open_at_the_end_is_reported(items, opening):
    assert outline(items(f"\\[1\\]\n{opening}\na")) == [(1, "1"), (2, Malformed)]


def test_places_labels_and_comments_within_a_display(items):
    text = "\\newcommand\\both[2]{#1\n\\le #2}\n"
    text += "\\begin{align*}\n\\both{a}\n{b} % given: b > 0\n\\label{l}\\end{align*}"
    comment, display = items(text)
    assert (comment.text, comment.place.line, display.environment) == ("given: b > 0", 5, "align*")
    assert [display.place(display.source.index(part)).line for part in ("a", r"\le", "b")] == [4, 4, 5]
    assert [(name, display.place(offset).line) for name, offset in display.labels] == [("l", 6)]


def test_a_comment_expands_with_the_macros_of_its_place(items):
    first, second = items("\\def\\a{1}\n% one\n\\def\\a{\\a}\n% two")
    assert first.expand(r"\a > 0") == "1 > 0"
    with pytest.raises(Malformed, match="recursive"):
        second.expand(r"\a")


def test_files_are_found_beside_the_main_file(items):
    others = {
        "paper/own.sty": "\\def\\a{1} % given throughout: no\n\\endinput\n\\def\\a{0}",
        "paper/parts/one.tex": "\n\\[\\a\\] \\input two \\def\\b{3}",
        "paper/two.tex": r"\[2\]",
    }
    text = r"\usepackage[x]{amsmath, own} \def\dir{parts} \include{\dir/one} \[\b\]"
    found = items(text, "paper/main.tex", others)
    assert [(str(item.start), item.source) for item in found] == [
        ("paper/parts/one.tex:2", "1"),
        ("paper/two.tex:1", "2"),
        ("paper/main.tex:1", "3"),
    ]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (r"\input{part/body}", "outer"),
        (r"\subimport{part/}{body}", "inner"),
        (r"\import{part/}{body}", "inner"),
        (r"\subimport*{part/}{bare}", "outer"),
        (r"\subimport{part/}{deeper}", "innermost"),
        (r"\subfile{part/alone}", "inner"),
        (r"\def\input@path{{part/}} \input{body}", "outer"),
        (r"\IfFileExists{step}{\input{step}}{\input{absent}}", "outer"),
        (r"\InputIfFileExists{step}{}{\[no\]} \input{glyphtounicode}", "outer"),
    ],
)
def test_an_input_reads_the_file_that_tex_would(items, command, expected):
    others = {
        **{"step.tex": r"\[outer\]", "part/step.tex": r"\[inner\]", "part/sub/step.tex": r"\[innermost\]"},
        **{"part/body.tex": r"\input{step}", "part/bare.tex": r"\input step"},
        "part/deeper.tex": r"\subimport{sub/}{step}",
        "part/alone.tex": r"\documentclass{subfiles} \[no\] \begin{document}\input{step}\end{document}",
    }
    found = items(rf"\begin{{document}}{command}\[end\]\end{{document}}", others=others)
    assert [item.source for item in found] == [expected, "end"]


def test_a_subfile_alone_has_the_macros_of_its_main_file(items):
    text = r"\documentclass[../main]{subfiles} \begin{document} \[\a\] \end{document}"
    assert outline(items(text, "part/one.tex", {"main.tex": r"\def\a{1}\begin{document}\[2\]"})) == [(1, "1")]


def test_a_style_file_gives_its_mathematics_and_no_error(items):
    style = (
        "% derni\xe8re\n\\def\\small{\\@size\\small} \\def\\[{\\oops} \\input{absent} \\def\\a{1} \\iffalse"
    )
    found = items(r"\usepackage{venue} \small \[\a\]", others={"venue.sty": style.encode("latin-1")})
    assert outline(found) == [(1, "1")]


def test_a_byte_that_is_not_utf8_matters_only_in_a_formula(items):
    display, problem = items("H\xf6lder \\[a \\text{\xe9}\\] \\[a \xb1 b\\]".encode("latin-1"))
    assert display.source.startswith("a") and "UTF-8" in str(problem.error)


def test_a_whole_paper_serves_as_a_preamble(items):
    paper = r"\newcommand\a{1} \begin{document} \def\a{2} \[0\] \input{part} \end{document}"
    assert outline(items(r"\[\a\]", "part.tex", {"paper.tex": paper}, ["paper.tex"])) == [(1, "1")]


@pytest.mark.parametrize("name", ["main.tex", "main.md"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_line_ends_a_bom_and_prose_change_nothing(items, name, line_end):
    text = "\ufeff$$a$$\nHölder\f–\u2028\x85ε\n\n$$\nb % why\n$$\n".replace("\n", line_end)
    assert outline(items(text, name)) == [(1, "a"), (5, "%why"), (4, "b")]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le"])
def test_a_file_that_is_not_utf8_says_so(items, encoding):
    content = "Hölder \\[a\\]".encode(encoding)
    with pytest.raises(ClaimError, match="line 1 of main.tex is not UTF-8"):
        items(content)
    problem, display = items(r"\input{old} \[b\]", others={"old.tex": content})
    assert "old.tex is not UTF-8" in str(problem.error) and display.source == "b"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("For $5, 100% of $x$$y$ is `$$a$$` or \\$\\$, and $$b$$.", [(1, "b")]),
        ("```tex\n$$a$$\n```\n\n    $$b$$\n\n~~~math\nc\n~~~\n<pre>$$d$$</pre>", [(7, "c")]),
        ("- item\n\n  ```math\n  a % given: a > 0\n  ```", [(4, "%given: a > 0"), (3, "a")]),
        ("so\n$$\na\n=\n    b\n+ c\n> d\n$$", [(2, "a=b+c>d")]),
        ("> $$\n> a\n> > b\n> $$", [(1, "a>b")]),
        ("$$\n\\begin{align}a\\end{align}\n$$\n\\begin{gather}b\\end{gather}", [(2, "a"), (4, "b")]),
        ("\\[\na\n\\]\nsee \\[1, 2\\] and \\[ open", [(1, "a")]),
        ("$\\def\\a{1}$\n$$\\newcommand\\b{2}$$\n\\newcommand{\\c}{3}\n\n$$\\a\\b\\c$$", [(5, "123")]),
        ("<!-- given: a > 0,\n b > 0\nintegers: n -->", [(1, "%given: a > 0, b > 0"), (3, "%integers: n")]),
        ("<!-- $$a$$ -->\n`<!-- b -->`", [(1, "%$$a$$")]),
        ("$$ a\n\n$$b$$\n<!-- c", [(1, Malformed), (3, "b"), (4, Malformed)]),
        ("$$\\input{notes.md}$$", [(1, "\\input{notes.md}")]),
    ],
)
def test_markdown(items, text, expected):
    assert outline(items(text, "notes.md")) == expected
