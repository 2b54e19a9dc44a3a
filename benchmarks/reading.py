"""Reading a draft, and one ten times as long, beside pylatexenc's walk: python benchmarks/reading.py

Nothing is checked. Exits with 1 if ten times the text takes more than 15 times as long.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from pylatexenc.latexwalker import LatexWalker

from symbolic_dkl.drafts.reading import read_draft
from symbolic_dkl.language.latex.documents.document import read_document

SECTIONS, RUNS, WORST_RATIO = (30, 300), 3, 15
PREAMBLE = r"""\documentclass{article}
\newcommand{\eps}{\varepsilon}
\newcommand{\paren}[1]{\left( #1 \right)}
\begin{document}
"""
SECTION = r"""\section{Round NUMBER}
The learner pays for the distance to the comparator and for the size of the gradients. A step size $\eta$
trades one against the other, and the best choice makes the two {\em equal}. The rest is algebra.
% given: \eta > 0, G > 0, T \ge NUMBER
\begin{equation}\label{eq:NUMBER}
  \frac{1}{2\eta} + \frac{\eta G^2 T}{2} \ge G\sqrt{T} .
\end{equation}
With probability at least $1 - \eps$, the deviation is then bounded as follows.
% given: 0 < \eps < 1, n \ge 1
\begin{align*}
  \paren{1 + \sqrt{\frac{\ln(NUMBER/\eps)}{n}}}^2
  &\le 2 + \frac{2\ln(NUMBER/\eps)}{n} && \text{by convexity} \\
  &\le 2 + \frac{2 \cdot NUMBER}{n\eps} .
\end{align*}

"""
READERS: dict[str, Callable[[Path], object]] = {
    "the tree, macros expanded": read_document,
    "steps with their facts": read_draft,
    "pylatexenc, no expansion": lambda path: LatexWalker(path.read_text()).get_latex_nodes(),
}


def seconds(reader: Callable[[Path], object], path: Path) -> float:
    start = time.process_time()
    reader(path)
    return time.process_time() - start


def main() -> int:
    passed = True
    with TemporaryDirectory() as folder:
        paths = [Path(folder, f"{count}.tex") for count in SECTIONS]
        for path, count in zip(paths, SECTIONS, strict=True):
            body = "".join(SECTION.replace("NUMBER", str(number + 1)) for number in range(count))
            path.write_text(PREAMBLE + body + r"\end{document}")
            passed &= len(read_draft(path).steps) == 3 * count
        print(f"{'':<28}" + "".join(f"{path.stat().st_size // 1000:>7} kB" for path in paths) + "   ratio")
        for name, reader in READERS.items():
            short, long = (min(seconds(reader, path) for _ in range(RUNS)) for path in paths)
            print(f"{name:<28}{short:>8.3f} s{long:>8.3f} s{long / short:>8.1f}")
            passed &= long / short <= WORST_RATIO or name.startswith("pylatexenc")
    return not passed


if __name__ == "__main__":
    sys.exit(main())
