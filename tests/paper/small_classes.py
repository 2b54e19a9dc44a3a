from fractions import Fraction
from itertools import product

from hypothesis import settings
from hypothesis import strategies as st
from paper.brute_force import Law
from symbolic_dkl.proofs import kernel_classes, samples

from symbolic_dkl.derivations.lemmas import foundations
from symbolic_dkl.derivations.loading import paper_results
from symbolic_dkl.models import FunctionClass, KernelClass

PAPER = foundations(paper_results()) | {"draws": samples.draws, "section": kernel_classes.section}
HALF = Fraction(1, 2)
POINTS, SIGNS = (0, 1), (1, -1)
LAW = Law({(0, 1): HALF, (1, -1): Fraction(1, 3), (1, 1): Fraction(1, 6)})
quick = settings(max_examples=12, derandomize=True, deadline=None, database=None)


def lists(entries, n=2):
    return list(product(entries, repeat=n))


def classes(values=(0, HALF, 1), points=POINTS, most=4):
    rows = st.tuples(*[st.sampled_from(values)] * len(points))
    return st.lists(rows, min_size=1, max_size=most).map(lambda found: FunctionClass(found, points))


def kernels(off_diagonal=(0, HALF, -HALF, 1, 3), most=3):
    """On two points. Many of them are not valid."""
    diagonal = st.sampled_from([1, HALF, 0])
    grams = st.builds(lambda a, b, c: [[a, b], [b, c]], diagonal, st.sampled_from(off_diagonal), diagonal)
    return st.lists(grams, min_size=1, max_size=most).map(lambda found: KernelClass(found, indefinite=True))


def labels(members):
    return dict.fromkeys("kh", range(len(members)))
