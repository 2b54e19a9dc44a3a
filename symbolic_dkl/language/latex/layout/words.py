"""The tokens that shape a display."""


def commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


BELOW = commands("le leq leqslant leqq lt") | {"<"}
ABOVE = commands("ge geq geqslant geqq gt") | {">"}
READ_SIGNS = BELOW | ABOVE | commands("ne neq") | {"="}
DEFINES_LEFT = commands("coloneqq coloneq colonequals triangleq doteq") | {":="}
DEFINES_RIGHT = commands("eqqcolon equalscolon eqcolon") | {"=:"}
SIGNS = (
    READ_SIGNS
    | DEFINES_LEFT
    | DEFINES_RIGHT
    | commands(
        """approx approxeq thickapprox sim simeq cong equiv asymp propto ll gg lll ggg lesssim gtrsim
        lessapprox gtrapprox lessgtr gtrless nless ngtr nleq ngeq nleqslant ngeqslant lneq gneq lneqq gneqq
        prec succ preceq succeq preccurlyeq succcurlyeq precsim succsim in notin ni subset supset subseteq
        supseteq subsetneq supsetneq nsubseteq sqsubseteq to rightarrow longrightarrow leftarrow longleftarrow
        gets mapsto longmapsto leftrightarrow rightsquigarrow leadsto rightharpoonup hookrightarrow
        xrightarrow xleftarrow nearrow searrow models vdash nsim not mathrel"""
    )
)
IMPLIES = commands("implies Rightarrow Longrightarrow")
FOLLOWS_FROM = commands("impliedby Leftarrow Longleftarrow")
ARROWS = IMPLIES | FOLLOWS_FROM | commands("iff Leftrightarrow Longleftrightarrow")
OPERATORS = commands("times cdot div pm mp ast circ cup cap otimes oplus setminus") | set("+-*/")
DOTS = commands("dots cdots ldots vdots ddots dotsb dotsc vdotswithin shortvdotswithin")

SPACES = commands(", ; : ! > thinspace medspace thickspace enspace enskip space") | {"\\ ", "~"}
GAPS = commands("quad qquad hfill")
ROW_ENDS = commands("cr newline") | {"\\\\"}
TEXTS = commands("text textrm textnormal textup textit textbf textsf texttt textsc emph mbox hbox")
# Signs and abbreviations that open a remark, with the words that they stand for.
REMARK_SIGNS = {
    r"\forall": "for all",
    r"\exists": "for some",
    r"\because": "because",
    r"\pmod": "mod",
    r"\mod": "mod",
    r"\pod": "mod",
    **{short: short for short in ("w.h.p.", "w.p.", "a.s.", "a.e.", "s.t.", "i.e.")},
}

OPENING = commands("{ lbrace lbrack langle lvert lVert lfloor lceil llbracket left") | set("([")
CLOSING = commands("} rbrace rbrack rangle rvert rVert rfloor rceil rrbracket right") | set(")]")
SIZES = frozenset(f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", *"lrm"))
# What only groups, spaces or sizes, and so does not tell two formulas apart.
UNSEEN = SPACES | GAPS | SIZES | commands("left right limits displaystyle textstyle") | {"{", "}"}

_GREEK = """alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi rho
varrho sigma tau upsilon phi varphi chi psi omega ell"""
_LETTERS = commands(f"{_GREEK} {_GREEK.title()}")


def is_letter(text: str) -> bool:
    return text.isalpha() or text in _LETTERS
