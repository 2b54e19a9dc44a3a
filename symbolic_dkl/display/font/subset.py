"""Rebuild `math.woff2`, a subset of STIX Two Math 2.12 by the STIX Fonts Project Authors (see `OFL.txt`).

pip install fonttools brotli
npm pack @fontsource/stix-two-math@5.3.0 && tar xzf fontsource-stix-two-math-5.3.0.tgz
python -m symbolic_dkl.display.font.subset package/files/stix-two-math-latin-400-normal.woff2
"""

import sys
from importlib import import_module
from pathlib import Path

# A browser sets a name of one letter in these italics.
_ITALIC = [*range(0x1D434, 0x1D468), *range(0x1D6E2, 0x1D71C), ord("ℎ")]
_SIGNS = "\N{NO-BREAK SPACE}¬¯·×ˆ˜\u0302\u0303\u0304‖…′‾ℓℙ𝔼Γ→∀∈∏∑−√∞∫≈≠≤≥⊤⊥⋅⌈⌉⌊⌋⟨⟩∩∪⊆⧵∣↦≲≻⪰∇𝒩𝟏"

if __name__ == "__main__":
    subset = import_module("fontTools.subset")
    # The MATH table stays, with the sizes of roots, brackets and integrals that it names.
    options = subset.Options(layout_features=[], hinting=False, name_IDs=[0, 1, 2, 5, 14], flavor="woff2")
    font, cutter = subset.load_font(sys.argv[1], options), subset.Subsetter(options)
    cutter.populate(unicodes=[*range(0x20, 0x7F), *_ITALIC], text=_SIGNS)
    cutter.subset(font)
    subset.save_font(font, Path(__file__).with_name("math.woff2"), options)
