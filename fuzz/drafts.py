"""Damaged drafts, read down to their formulas: each gives steps or a `ClaimError`, at lines that exist."""

from collections.abc import Iterator
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from fuzz.damage import damaged_text
from fuzz.trial import Trial, mishaps
from symbolic_dkl.checker.workers.processes import Pool
from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.drafts.reading import read_draft

_LATEX = Path(__file__).with_name("sample_draft.tex").read_text(encoding="utf-8")
_MARKDOWN = r"""# Notes
$\newcommand{\half}[1]{\frac{#1}{2}}$ It costs $5, and `$$` is code.

<!-- given: x > 0,
     y > 0 -->
> $$
> \sqrt{xy} \le \half{x + y}
> $$

- A list:
  ```math
  \ln x \le x - 1 % given: x > 0
  ```

\begin{align} e^x &\ge 1 + x \\ &> x \end{align}
"""
_PIECES = r"""
\ \[ \] $ $$ { } [ ] % # #1 ## & \\ ^ _ ` ``` <!-- --> > \be \ee \eps \power \abs \def \let \newcommand
\renewcommand \newenvironment \newif \iffalse \ifx \ifnum \else \fi \csname \expandafter \global \verb
\input \input{draft} \input{draft.tex} \usepackage{ \begin \end \begin{align} \end{align}
\begin{verbatim} \begin{cases} \end{document} \def\eps{\eps\eps} \def\power#1{\power{#1#1}} \def\le#1.{}
\frac \sqrt \left \right \sum \int \le = := \text{ \tag \label{ \intertext \ensuremath
\NewDocumentCommand\abs{O{ \endcsname \edef\eps \noexpand \unexpanded \string \detokenize \the \numexpr \loop
\repeat \ifcase \or \unless \if \ifpdf \ifthenelse \equal \@ifstar \@for \@tfor \do \foreach\x \uppercase
\newcounter{c} \stepcounter{c} \advance \count@ \mathpalette \raisebox \mkern \setbox \bgroup \egroup \( \)
\DeclarePairedDelimiterX \NewEnviron \newcommandx \AtBeginDocument \IfFileExists \subimport \subfile
\usepackage{physics} \qty \dv \section \paragraph{Proof} \begin{proof} \end{proof} \begin{lemma}
\end{lemma} \qed \footnote \footnote{ \item \begin{itemize} \begin{algorithm} \If \Else \For \ref
\begin{restatable} \newtheorem \endinput
"""


def draft_from(seed: int) -> tuple[str, bytes]:
    random = Random(seed)
    name, text = ("draft.md", _MARKDOWN) if random.random() < 0.25 else ("draft.tex", _LATEX)
    for _ in range(random.randint(1, 4)):
        if random.random() < 0.4:
            text = damaged_text(random, text)
        else:
            at = random.randint(0, len(text))
            piece = f"{random.choice(_PIECES.split())} " * random.choice((1, 1, 1, 1, 2, 70, 1000))
            text = text[:at] + piece + text[at:]
    return name, text.encode(errors="surrogatepass")


def read_task(draft: tuple[str, bytes]) -> Iterator[str]:
    """Runs in the worker, so that a hang can be stopped."""
    name, content = draft
    with TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(content)
        try:
            steps = read_draft(path).steps
        except ClaimError as error:
            yield "refused" if str(error) else "refused without a cause"
            return
    lines = len(content.splitlines()) + 1
    if any(step.place.file != str(path) or not 1 <= step.place.line <= lines for step in steps):
        yield "a step is placed outside the file"
    else:
        yield "with errors" if any(step.is_error for step in steps) else "read"


def trial(pool: Pool, seed: int) -> Trial:
    name, content = draft_from(seed)
    outcome = pool.run("fuzz.drafts:read_task", (name, content))
    problems = mishaps(outcome)
    if outcome.value not in ("read", "with errors", "refused", None):
        problems.append(("contradiction", outcome.value))
    if outcome.seconds > pool.timeout / 10 * max(1, len(content) / 30_000):
        problems.append(("slow", f"{outcome.seconds:.1f} s"))
    subject = f"fuzz.drafts.draft_from({seed}): {name}, {len(content)} bytes"
    return Trial(subject, "failed" if problems else outcome.value, problems)
