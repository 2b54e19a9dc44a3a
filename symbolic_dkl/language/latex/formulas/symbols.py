"""The commands that a formula may use, and the one spelling that stands for each group of synonyms."""

from symbolic_dkl.language.latex.spelling import LETTERS


def _commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


def _synonyms(groups: dict[str, str]) -> dict[str, str]:
    return {synonym: text for text, names in groups.items() for synonym in _commands(names)}


GREEK = {r"\pi": "pi", **{command: name for name, command in LETTERS.items()}}
SYNONYMS = _synonyms(
    {
        **{r"\le": "leq leqslant leqq", r"\ge": "geq geqslant geqq", r"\ne": "neq", "<": "lt", ">": "gt"},
        **{r"\frac": "dfrac tfrac cfrac nicefrac sfrac", r"\binom": "dbinom tbinom", r"\log": "ln"},
        **{r"\cdot": "times cdotp", r"\to": "rightarrow longrightarrow", ":": "colon", "*": "ast"},
        **{r"\dots": "ldots cdots dotsc dotsb", r"\top": "intercal", r"\neg": "lnot"},
        **{r"\land": "wedge", r"\lor": "vee", "|": "vert", r"\|": "Vert", r"\{": "lbrace", r"\}": "rbrace"},
        **{"[": "lbrack", "]": "rbrack", r"\downarrow": "searrow", r"\uparrow": "nearrow"},
    }
)
INVISIBLE = {"~", "\\ "} | _commands(
    ", ; : ! > quad qquad enspace thinspace displaystyle textstyle scriptstyle limits nolimits allowbreak"
    " big Big bigg Bigg bigm Bigm biggm Biggm middle nonumber notag mathopen mathclose"
)
OPENING_SIZES = _commands("left mleft bigl Bigl biggl Biggl")
CLOSING_SIZES = _commands("right mright bigr Bigr biggr Biggr")
# Their first argument is no part of the formula.
ASIDES = _commands("label tag hspace phantom vphantom hphantom overset stackrel intertext eqref ref")
WRAPPERS = _commands("mathop mathord ensuremath boxed smash mathclap")
CASES = r"\begin{cases}"
EVALUATED = r"\left."
# Each opening fence, the kind of group that it opens, and what may close it.
FENCES = {
    **{"(": ("(", (")", "]")), "[": ("[", ("]", ")")), "{": ("{", ("}",)), r"\{": (r"\{", (r"\}",))},
    **{"|": ("|", ("|", r"\rvert")), r"\lvert": ("|", ("|", r"\rvert")), ".": (EVALUATED, ("|", r"\rvert"))},
    **{r"\|": (r"\|", (r"\|", r"\rVert")), r"\lVert": (r"\|", (r"\|", r"\rVert"))},
    **{f"\\l{kind}": (f"\\l{kind}", (f"\\r{kind}",)) for kind in ("angle", "floor", "ceil")},
    **{f"\\begin{{{kind}}}": (CASES, (f"\\end{{{kind}}}",)) for kind in ("cases", "dcases")},
}
CLOSERS = {closer for _, closers in FENCES.values() for closer in closers}
BRACKETS = ("(", "[", r"\{")
# What each adds to a name.
DECORATIONS = _synonyms(
    {
        **{"hat": "hat widehat", "bar": "bar overline", "tilde": "tilde widetilde", "check": "check"},
        **{"dot": "dot", "ddot": "ddot", "vec": "vec", "under": "underline", "frak": "mathfrak"},
        **{"bold": "mathbf boldsymbol bm pmb", "cal": "mathcal", "scr": "mathscr"},
        "bb": "mathbb mathbbm mathds",
    }
)
PROSE = _commands("text textrm textup textnormal textit textbf textsf textsc texttt mbox")
WORD_FONTS = PROSE | _commands("mathrm mathsf mathtt mathit operatorname")
FONT_SWITCHES = {r"\rm": r"\mathrm", r"\bf": r"\mathbf", r"\cal": r"\mathcal", r"\sf": r"\mathsf"}
CONVEX = ("is convex", "convex")
RELATION_SIGNS = {"<": "<", r"\le": "<=", ">": ">", r"\ge": ">=", "=": "==", r"\ne": "!="}
ELEMENTARY = {
    **{f"\\{name}": name for name in ("log", "exp", "sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{r"\arcsin": "asin", r"\arccos": "acos", r"\arctan": "atan", r"\erf": "erf", r"\erfc": "erfc"},
    **{f"\\{name}": name for name in ("sign", "Heaviside", "asinh", "acosh", "atanh", "sech", "LambertW")},
    **{r"\harmonic": "harmonic", r"\polygamma": "digamma"},
}
BIG_OPERATORS = {
    **{r"\sum": "Sum", r"\prod": "Product", r"\lim": "Limit"},
    **{r"\sup": "Sup", r"\max": "Sup", r"\inf": "Inf", r"\min": "Inf"},
}
EXPECTATION, PROBABILITY, VARIANCE, INDICATOR = r"\mathbb{E}", r"\Pr", r"\operatorname{Var}", r"\mathbb{1}"
DIFFERENTIAL = r"\mathrm{d}"
# Upright words and letters in special fonts that are operators rather than names.
OPERATOR_WORDS = {
    **{command[1:]: command for command in (*ELEMENTARY, *BIG_OPERATORS)},
    "digamma": r"\polygamma",
    **{"ln": r"\log", "d": DIFFERENTIAL, "Var": VARIANCE, "var": VARIANCE, "V_bb": VARIANCE},
    **dict.fromkeys(("E", "E_bb", "E_bold"), EXPECTATION),
    **dict.fromkeys(("P", "Pr", "Prob", "P_bb", "P_bold"), PROBABILITY),
    **dict.fromkeys(("1_bb", "1_bold", "I_bb"), INDICATOR),
}
