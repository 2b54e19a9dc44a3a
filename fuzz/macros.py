"""Generated programs of macros, conditionals and inputs: each display has the digits that TeX itself sets."""

import re
import subprocess
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from fuzz.trial import Trial
from symbolic_dkl.checker.workers.processes import Pool
from symbolic_dkl.language.latex.documents.document import read_document
from symbolic_dkl.language.latex.documents.items import Display, Problem

# In these, N is a macro, L a later one, D a digit, S the switch, C the counter, V a value and P a program.
_VALUES = r"""
D | D | DD | \L | \L D | {D} | \ifS V\else V\fi | \ifnum\value{C}>D V\else V\fi | \ifx\L\empty V\else V\fi
| \csname L\endcsname | \arabic{C} | \ifthenelse{\equal{D}{D}\OR\NOT\boolean{S}}{V}{V} | \ifmmode V\else V\fi
| \twice{V} | \option{V} | \option[V]{V} | \starred*{V} | \starred{V} | \pair(V,V)
| \parsed{V} | \parsed*[V]{V}
| \ifcase\value{C} V\or V\else V\fi | \blank{} | \blank{V} | \expandafter\first\L DD\stop | \if DDV\else V\fi
| \ifdefined\L V\fi | \unless\ifodd\value{C} V\fi | \@firstoftwo{V}{V}
"""
_STATEMENTS = r"""
\def\N{V} | \def\N{V} | \gdef\N{V} | \renewcommand\N{V} | \providecommand\N{V} | \let\N\L | \global\let\N\L
| \edef\N{D\arabic{C}} | \edef\N{\unexpanded\expandafter{\L}D}
| \expandafter\def\csname N\endcsname{V} | \def\N{} | \Strue | \Sfalse | \stepcounter{C}
| \setcounter{C}{D} | {P} | \begingroup P\endgroup | \begin{center}P\end{center} | \begin{own}P\end{own}
| \ifS P\else P\fi | \iffalse P\fi | \ifx\N\L P\else P\fi | \ifdefined\nosuch P\fi | \ifpdf P\else P\fi
| \@ifundefined{N}{P}{P} | \IfFileExists{absent.sty}{P}{P} | \ifthenelse{\value{C}<D}{P}{P} | \input{FILE}
| \@for\x:=D,D\do{\edef\N{\x}} | \@tfor\x:=DD\do{\xdef\N{\x}} | $\def\N{V}$ | \textbf{\def\N{V}}
| \g@addto@macro\N{D} | \loop\ifnum\value{C}<D \stepcounter{C}\repeat | \twice{\stepcounter{C}}
"""
_DISPLAYS = r"""
\[\N!\] | \[V\N!\] | \[{\def\N{V}\N}\N!\] | \[\left.\def\N{V}\right.\N!\]
| \[\begin{matrix}\def\N{V}\N&\N\end{matrix}!\] | \begin{align*}\def\N{V}\N&\N!\end{align*}
"""
_PREAMBLE = r"""\documentclass{article}\usepackage{amsmath,ifthen,iftex}\pagestyle{empty}\makeatletter
\tracingoutput1 \showboxdepth99 \showboxbreadth99999
\newcommand\twice[1]{#1#1} \newcommand\option[2][7]{#2#1} \def\starred{\@ifstar\twice\@firstofone}
\def\pair(#1,#2){#2#1} \NewDocumentCommand\parsed{s o m}{\IfBooleanT{#1}{1}\IfNoValueTF{#2}{2}{#2}#3}
\def\blank#1{\if\relax\detokenize{#1}\relax0\else#1\fi} \def\first#1#2\stop{1} \newenvironment{own}{}{}
"""


class _Program:
    """Its names are its own, so that many share one run of TeX. A macro uses only later ones."""

    def __init__(self, seed: int) -> None:
        self.random, self.files = Random(seed), dict[str, str]()
        self.tag = "z" + str(seed).translate(str.maketrans("0123456789", "abcdefghij"))

    def fill(self, forms: str, depth: int, name: int | None = None) -> str:
        random = self.random
        options = [form.strip() for form in forms.split("|")]
        form = random.choice([one for one in options if depth or not re.search("[VP]|FILE", one)] or options)
        name = random.randrange(3) if name is None else name

        def part(found: re.Match[str]) -> str:
            match found[0]:
                case "V":
                    return "{" + self.fill(_VALUES, max(depth - 1, 0), name) + "}"
                case "P":
                    return " ".join(self.fill(_STATEMENTS, depth - 1) for _ in range(2)) + " "
                case "FILE":
                    self.files[file := f"{self.tag}{len(self.files)}"] = ""
                    self.files[file] = self.fill("P", depth) + "\\endinput\n" + self.fill("P", depth)
                    return file
                case "D":
                    return str(random.randrange(4))
                case "N" | "L":
                    return f"{self.tag}m{'wxyz'[name if found[0] == 'N' else random.randint(name + 1, 3)]}"
            return self.tag + found[0] if len(found[0]) == 1 else found[0]

        return re.sub(r"FILE|NOT|\\(?:If|At)[A-Za-z]+|[NLDSCVP]", part, form)

    def preamble(self) -> str:
        start = "".join(rf"\def\{self.tag}m{letter}{{{digit}}}" for digit, letter in enumerate("wxyz", 5))
        return start + self.fill(r"\newboolean{S}\newcounter{C}\AtBeginDocument{\def\N{V}}\def\N{D}", 1)

    def body(self) -> str:
        return "\n".join(
            self.fill(forms, 2) for _ in range(3) for forms in (_STATEMENTS, _STATEMENTS, _DISPLAYS)
        )


def compared(seeds: range) -> list[tuple[str, str | None, str]]:
    """For each display its place, its digits as read (None if some are left unknown), and those of TeX."""
    programs = [_Program(seed) for seed in seeds]
    preamble, body = ("\n".join(map(part, programs)) for part in (_Program.preamble, _Program.body))
    with TemporaryDirectory() as folder:
        for name, text in (entry for program in programs for entry in program.files.items()):
            Path(folder, f"{name}.tex").write_text(text)
        main = Path(folder, "main.tex")
        main.write_text(f"{_PREAMBLE}{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n")
        command = [
            "pdflatex",
            "-draftmode",
            "-halt-on-error",
            "-interaction=batchmode",
            "-no-shell-escape",
            "main",
        ]
        done = subprocess.run(command, cwd=folder, capture_output=True, check=False, timeout=120)
        log = main.with_suffix(".log").read_text(errors="replace")
        if done.returncode:
            raise RuntimeError(log[log.find("\n!") :][:500])
        found = [item for item, _ in read_document(main).walk() if isinstance(item, Display | Problem)]
        lines = main.read_text().splitlines()
    pages = "".join(page.partition("\n\n")[0] for page in log.split("Completed box being shipped out")[1:])
    typeset = "".join(re.findall(r"(?m)^\.+\\OT1/cmr/m/n/\d+ ([\d!])$", pages)).split("!")[:-1]
    return [
        (str(item), None, digits)
        if isinstance(item, Problem)
        else (lines[item.start.line - 1], _digits(item.source), digits)
        for item, digits in zip(found, typeset, strict=True)
    ]


def _digits(source: str) -> str | None:
    return None if r"\Unknown" in source else re.sub(r"\D", "", source)


def trial(pool: Pool, seed: int) -> Trial:
    displays = compared(range(20 * seed, 20 * seed + 20))
    wrong = [
        ("contradiction", f"{line}: {read}, not {set_}")
        for line, read, set_ in displays
        if read not in (None, set_)
    ]
    return Trial(f"fuzz.macros.compared(range({20 * seed}, {20 * seed + 20}))", "read", wrong, compared=True)
