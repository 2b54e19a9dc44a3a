"""The commands that a formula may use, and the one spelling that stands for each group of synonyms."""

from symbolic_dkl.language.latex.spelling import LETTERS


def commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


def _synonyms(groups: dict[str, str]) -> dict[str, str]:
    return {synonym: text for text, names in groups.items() for synonym in commands(names)}


_RARE_LETTERS = (
    "pi varsigma varpi varkappa varGamma varDelta varTheta varLambda varSigma varPhi varPsi varOmega"
)
GREEK = {
    **{f"\\{name}": name for name in f"{_RARE_LETTERS} imath jmath hbar aleph".split()},
    **{command: name for name, command in LETTERS.items()},
}
SYNONYMS = _synonyms(
    {
        **{r"\le": "leq leqslant leqq", r"\ge": "geq geqslant geqq", r"\ne": "neq", "<": "lt", ">": "gt"},
        **{r"\frac": "dfrac tfrac cfrac nicefrac sfrac", r"\binom": "dbinom tbinom", r"\log": "ln"},
        **{r"\cdot": "times cdotp centerdot", r"\to": "rightarrow longrightarrow", ":": "colon vcentcolon"},
        **{r"\dots": "ldots cdots dotsc dotsb dotsm dotso hdots vdots ddots", r"\top": "intercal"},
        **{r"\land": "wedge", r"\lor": "vee", "|": "vert", r"\|": "Vert", r"\{": "lbrace", r"\}": "rbrace"},
        **{"[": "lbrack", "]": "rbrack", r"\downarrow": "searrow", r"\uparrow": "nearrow", "/": "div slash"},
        **{"*": "ast", r"\neg": "lnot", r"\setminus": "backslash smallsetminus", r"\emptyset": "varnothing"},
        **{r"\preceq": "preccurlyeq", r"\succeq": "succcurlyeq", r"\gets": "leftarrow longleftarrow"},
        **{r"\implies": "Rightarrow Longrightarrow", r"\iff": "Leftrightarrow Longleftrightarrow"},
        **{r"\impliedby": "Leftarrow Longleftarrow", r"\mapsto": "longmapsto", r"\dagger": "dag"},
        **{":=": "coloneqq coloneq colonequals triangleq doteq", "=:": "eqqcolon equalscolon eqcolon"},
        **{r"\lesssim": "lessapprox", r"\gtrsim": "gtrapprox", r"\int": "intop", r"\bot": "perp"},
    }
)
INVISIBLE = {"~", "\\ "} | commands(
    ", ; : ! > / quad qquad enspace thinspace displaystyle textstyle scriptstyle scriptscriptstyle limits"
    " nolimits allowbreak big Big bigg Bigg nonumber notag mathopen mathclose relax space xspace tiny small"
    " scriptsize footnotesize normalsize large Large hfill nobreak protect strut mathstrut medspace"
    " thickspace negthinspace negmedspace enskip qedhere"
)
OPENING_SIZES = commands("left mleft bigl Bigl biggl Biggl")
CLOSING_SIZES = commands("right mright bigr Bigr biggr Biggr")
MIDDLE_SIZES = commands("middle bigm Bigm biggm Biggm")
# Their first argument is no part of the formula.
ASIDES = commands("label tag hspace mspace vspace phantom vphantom hphantom color textcolor")
WRAPPERS = commands(
    "mathop mathord mathbin mathrel mathinner mathnormal ensuremath boxed smash mathclap substack"
)
BRACES = commands("underbrace overbrace underbracket overbracket")
CASES, MATRIX, EVALUATED = r"\begin{cases}", r"\begin{matrix}", r"\left."
# Each opening fence, the kind of group that it opens, and what may close it.
FENCES = {
    **{"(": ("(", (")", "]")), "[": ("[", ("]", ")")), "{": ("{", ("}",)), r"\{": (r"\{", (r"\}",))},
    **{f"\\l{kind}": (f"\\l{kind}", (f"\\r{kind}",)) for kind in ("angle", "floor", "ceil")},
    r"\llbracket": (r"\llbracket", (r"\rrbracket",)),
}
CLOSERS = {closer for _, closers in FENCES.values() for closer in closers}
# Each bar, and whether its spelling says that it opens (1) or closes (-1).
BARS = {
    **{"|": ("|", 0), r"\lvert": ("|", 1), r"\rvert": ("|", -1)},
    **{r"\|": (r"\|", 0), r"\lVert": (r"\|", 1), r"\rVert": (r"\|", -1)},
}
# A bar and a double bar that separate.
GIVEN, AGAINST = r"\mid", r"\parallel"
BRACKETS = ("(", "[", r"\{")
# What each adds to a name.
FONTS = _synonyms(
    {
        **{"bold": "mathbf boldsymbol bm pmb bold", "cal": "mathcal", "scr": "mathscr", "frak": "mathfrak"},
        "bb": "mathbb mathbbm mathds Bbb",
    }
)
ACCENTS = _synonyms(
    {
        **{"hat": "hat widehat", "bar": "bar overline widebar", "tilde": "tilde widetilde"},
        **{"check": "check widecheck", "dot": "dot", "ddot": "ddot", "vec": "vec overrightarrow"},
        **{"under": "underline", "breve": "breve", "ring": "mathring", "acute": "acute", "grave": "grave"},
    }
)
PROSE = commands("text textrm textup textnormal textit textbf textsf textsc texttt mbox hbox emph")
WORD_FONTS = PROSE | commands("mathrm mathsf mathtt mathit operatorname")
FONT_SWITCHES = {
    **{r"\rm": r"\mathrm", r"\bf": r"\mathbf", r"\cal": r"\mathcal", r"\sf": r"\mathsf"},
    **{r"\it": r"\mathit", r"\tt": r"\mathtt", r"\sc": r"\textsc"},
}
ORDERS = {"<": "<", r"\le": "<=", ">": ">", r"\ge": ">="}
COMPARISONS = {**ORDERS, "=": "==", r"\ne": "!=", ":=": "==", "=:": "==", r"\equiv": "=="}
MATRIX_ORDERS = commands("prec preceq succ succeq")
INCLUSIONS = commands("subset subseteq supset supseteq subsetneq supsetneq nsubseteq")
RELATIONS = frozenset(
    {*COMPARISONS, *MATRIX_ORDERS, *INCLUSIONS}
    | commands(
        """in notin ni sim nsim simeq approx approxeq thickapprox cong asymp propto ll gg lll ggg lesssim
        gtrsim lessgtr gtrless nless ngtr nleq ngeq nleqslant ngeqslant lneq gneq lneqq gneqq precsim succsim
        sqsubseteq to gets mapsto downarrow uparrow leftrightarrow rightsquigarrow leadsto rightharpoonup
        hookrightarrow xrightarrow xleftarrow models vdash"""
    )
)
ARROWS = commands("implies iff impliedby")
# They bind more loosely than a product, and are taken to bind more tightly than a sum.
INFIXES = frozenset({"*"}) | commands(
    "circ otimes odot oplus ominus star bullet diamond cup cap sqcup uplus setminus land lor bmod mod oslash"
)
ELEMENTARY = {
    **{f"\\{name}": name for name in ("log", "exp", "sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{r"\arcsin": "asin", r"\arccos": "acos", r"\arctan": "atan", r"\erf": "erf", r"\erfc": "erfc"},
    **{r"\sign": "sign", r"\tr": "Trace", r"\det": "Determinant"},
    **{command: command[1:] for command in commands("sech asinh atanh Heaviside harmonic digamma LambertW")},
}
BIG_OPERATORS = {
    **{r"\sum": "Sum", r"\prod": "Product", r"\lim": "Limit"},
    **{r"\sup": "Sup", r"\max": "Sup", r"\inf": "Inf", r"\min": "Inf"},
    **{f"\\{name}": name for name in ("argmin", "argmax", "arginf", "argsup", "limsup", "liminf", "esssup")},
    **{f"\\big{name}": name for name in ("cup", "cap", "otimes", "oplus", "vee", "wedge", "sqcup")},
}
INTEGRALS = commands("int iint iiint oint")
EXPECTATION, PROBABILITY, VARIANCE, INDICATOR = r"\mathbb{E}", r"\Pr", r"\operatorname{Var}", r"\mathbb{1}"
OVER_OUTCOMES = {EXPECTATION: "Expectation", VARIANCE: "Variance", PROBABILITY: "Probability"}
DIFFERENTIAL = r"\mathrm{d}"
QUANTIFIERS = (r"\forall", r"\exists")
# Upright words and letters in special fonts that are operators rather than names.
OPERATOR_WORDS = {
    **{command[1:]: command for command in (*ELEMENTARY, *BIG_OPERATORS)},
    **{"ln": r"\log", "d": DIFFERENTIAL, "sgn": r"\sign", "Sign": r"\sign"},
    **{f"{arc}{name}": f"\\a{name}" for arc in ("ar", "arc") for name in ("sinh", "tanh")},
    **dict.fromkeys(("Tr", "trace", "Trace"), r"\tr"),
    **dict.fromkeys(("Var", "var", "V_bb", "Var_bb"), VARIANCE),
    **dict.fromkeys(("E", "E_bb", "E_bold"), EXPECTATION),
    **dict.fromkeys(("P", "Pr", "Prob", "P_bb", "P_bold", "Pr_bb"), PROBABILITY),
    **dict.fromkeys(("1_bb", "1_bold", "I_bb"), INDICATOR),
}
# Operators that LaTeX has and the language lacks.
NAMED_OPERATORS = commands("arg dim ker deg gcd hom lg sec csc cot coth Re Im angle")
# All else with a backslash is an unknown symbol.
KNOWN = frozenset(
    {
        *RELATIONS,
        *ARROWS,
        *INFIXES,
        *ELEMENTARY,
        *BIG_OPERATORS,
        *INTEGRALS,
        *QUANTIFIERS,
        GIVEN,
        AGAINST,
        "\\\\",
    }
    | commands("Pr cdot dots top bot infty emptyset neg pm mp nabla partial prime dagger over choose # % &")
)
