"""The rules on what words say of a name. They are matched as those of `words` are."""

import re

from symbolic_dkl.drafts.text.words import phrases

# After a noun: that it does not just qualify the next, as in "posterior mean".
_IS_THE_HEAD = r"(?= (?:[^a-z]|(?:and|of|on|over|in|for|with|\w+ed|\w+ing) |$))"
SORTS = {
    "matrix": phrases(
        """matri(?:x|ces)|positive (?:- )?(?:semi ?(?:- )?)?definite(?= [.,]| and| $)
        (?:jacobian|hessian|laplacian|gramian)s?(?= [.,]| and| $)"""
    ),
    "vector": phrases("vectors?"),
    "integer": phrases("integers?|natural numbers?|index|indices|(?:round|iteration|episode|epoch)s?(?= $)"),
    "random": phrases(
        """random (?:variables?|vectors?|matri(?:x|ces)|number|step|index|time|signs?)|martingale
        stopping time|(?:noise|rademacher|bernoulli|gaussian|standard normal|iid)(?= variable| [.,]| and| $)
        data (?:- )?dependent|td error"""
    ),
    "function": phrases("functions?|maps?|mappings?"),
    "nonlinear": phrases(r"(?:bellman|proximal|non ?(?:- )?linear) (?:\w+ )?operator|relu|nonlinearity"),
    "distribution": phrases(f"(?:distributions?|probability measures?|prior|posterior){_IS_THE_HEAD}"),
    "filtration": phrases("filtration"),
    "set": phrases(f"(?:(?:a|the|any|finite|convex|compact) sets?|subsets?|^sets){_IS_THE_HEAD}"),
    "object": phrases(
        """(?:event|(?:probability |signed |^)measure|permutation|string|subspace|graph)s?(?= [.,]| and| $)
        (?:operator|quaternion|rotation|group element|polytope|convex bod(?:y|ie))s?(?= [.,]| and| $)"""
    ),
    "constant": phrases("constants?"),
    "number": phrases("scalars?|reals|real numbers?|step ?(?:- )?sizes?|learning rates?"),
}
_NO_NUMBER = "example|instance|label|class|sample|point|pair|matri|operator|kernel|cone|orthant|correl"
# These leave an adjective its sense. Any other adverb may not, as in "locally convex".
_FULLY = (
    "(?:strict|strong|uniform|continuous|global|joint|mutual|clear|obvious|necessari|trivial|sure|actual"
    "|monotonical|doub|exact|identical|independent|sufficient|arbitrari|infinite|evident|automatical)ly"
)
IN_PART = phrases(
    rf"""(?:(?!{_FULLY} |family )\w+ly|almost|near|often|sometimes|or|false|true)(?= $)
    (?:-|non|quasi|pseudo|star|skew|anti|log|exp|\w*wise|sided)(?= $)"""
)
# What a word says of the name #, in LaTeX.
BOUNDS = {
    "# > 0": phrases(
        f"""(?<!non - )positive(?! (?:- )?(?:semi|def|part|root|side|{_NO_NUMBER}))
        step ?(?:- )?sizes?|learning rates?
        (?:bandwidth|temperature|horizon|dimension|(?:sample|batch) size)(?= $)"""
    ),
    r"# \ge 0": phrases(
        """non ?(?:- )?negative(?! (?:- )?def)|(?:standard deviation|diameter|radius|variance)(?= $)
        (?:regulari[sz]ation|lipschitz|smoothness|convexity) (?:parameter|constant|coefficient)s?(?= $)"""
    ),
    "# < 0": phrases("^(?:strictly )?negative(?= [.,]| and| $)"),
    r"# \in \mathbb{R}": phrases("(?:any|arbitrary) real(?: number)?(?= [.,]| and| $)"),
    r"# \in \mathbb{C}": phrases("complex (?:number|scalar|vector|matri(?:x|ce)|- valued)s?"),
    r"0 \le # \le 1": phrases("(?:(?<!high )probability|discount(?: factor| rate)?)(?= $)"),
    r"\mathbb{E}[#] = 0": phrases("zero (?:- )?mean|mean (?:- )?zero|cent(?:e)?red random|rademacher"),
    "{#}^2 = 1": phrases("rademacher(?= random| variable| [.,]| $)"),
    r"# \ne 0": phrases("non ?(?:- )?zero"),
    r"# \succ 0": phrases("positive (?:- )?definite(?! kernel| function)"),
    r"# \succeq 0": phrases("(?:positive (?:- )?semi ?(?:- )?definite|psd)(?! kernel| function)"),
    r"0 \preceq #": phrases("(?:gram|covariance) matri(?:x|ces)(?= $)"),
    r"{#}^\top = #": phrases(r"symmetric(?= matri| positive| [.,]| and| $)"),
    r"{#}^\top # = I": phrases("(?:orthogonal|orthonormal|rotation) matri(?:x|ces)"),
    r"# \mathbf{1} = \mathbf{1}": phrases("(?:doubly|row) (?:- )?stochastic"),
    r"{#}^\top \mathbf{1} = \mathbf{1}": phrases("(?:doubly|column) (?:- )?stochastic"),
    r"\|#\| = 1": phrases("unit (?:- )?(?:norm )?vectors?"),
}
# What words between two formulas say of them, #1 and #2.
_IS = rf"^(?:is|are|be|being) (?:{_FULLY} |also |always )?"
BETWEEN = {
    r"\langle #1, #2 \rangle = 0": phrases(rf"{_IS}(?:orthogonal|perpendicular) to \$"),
    r"#1 \le #2": phrases(
        rf"""{_IS}(?:at most|no (?:more|larger|greater) than) \$
        {_IS}(?:upper (?:- )?)?bounded (?:above |from above )?by \$"""
    ),
    r"#1 \ge #2": phrases(
        rf"{_IS}(?:at least|no (?:less|smaller) than|(?:lower (?:- )?bounded|bounded (?:from )?below) by) \$"
    ),
    "#1 < #2": phrases(rf"{_IS}(?:less|smaller) than \$"),
    "#1 > #2": phrases(rf"{_IS}(?:greater|larger) than \$"),
    "#1 = #2": phrases(rf"{_IS}equal to \$|^equals \$"),
    r"\mathbb{E}[#1] = #2": phrases(
        rf"{_IS}an unbiased estimat\w+ (?:of|for) \$|^has (?:mean|expectation) \$"
    ),
    r"\forall \upsilon: #2(#1) \le #2(\upsilon)": phrases(
        rf"{_IS}(?:a|the|any) (?:global |unique )?minimi[sz]er of \$(?! on| over| in)"
    ),
    "#1 = #1(#2)": phrases(r"^(?:be|is) a function of \$|^depends? on \$"),
    r"\operatorname{Var}[#1] = #2": phrases(r"^has variance \$"),
    r"#1, #2 \text{ are independent}": phrases(
        rf"{_IS}independent (?:of|from) \$|^and \$ are independent(?! of| given| cond)"
    ),
}
TAKES_VALUES = phrases(
    r"^(?:\w+ ){0,4}(?:values|ranges?|bounded|supported|lies|lie|lying) (?:in|on|within) \$"
)
# After a function. "Bounded by", "bounded below" and the like say something else.
IS_BOUNDED = phrases(
    r"""^(?:is|(?:(?:, |and |, and )\$ )*are) (?:uniformly )?bounded(?= [.,;)@]| and| or| we| $)"""
)
# Around a name #. Each sign stands between an earlier value and a later one.
_NOT_IN_PART = r"(?! (?:\w+ )?(?:on|over|in|with|w \.|wrt|for|when|if|after|until|at|near|as|by|from|to|or) )"
MONOTONE = {
    sign: phrases(
        rf"""(?:{adjective}) (?:sequence|function)s? (?:of \w+ (?:\w+ )?)?#{_NOT_IN_PART}
        # (?:is|be|are) (?:\w+ and |an? |{_FULLY} )*(?:{adjective}){_NOT_IN_PART}"""
    )
    for sign, adjective in {
        r"\le": "(?<!- )(?<!non )increasing|non ?(?:- )?decreasing",
        r"\ge": "(?<!- )(?<!non )decreasing|non ?(?:- )?increasing",
    }.items()
}
# After a list of random variables.
_INDEPENDENT = r"(?:independent|iid|i \. i \. d)(?! of| from| given| cond)"
INDEPENDENT = phrases(rf"^(?:are|be) (?:mutually |jointly |(?:zero - mean|centered) (?:, )?)?{_INDEPENDENT}")
ENDS_A_LIST = phrases(r"\$ (?:, and|and|,)(?: the)?(?= $)")
WITH_PROBABILITY = phrases(r"probability(?: of)?(?: at least| (?:greater|more|larger|no less) than)?(?= $)")
FEATURE_MAP = phrases(r"^(?:be|is|denotes?) (?:a|the) feature map (?:of|for|associated (?:with|to)) \$")
CENTRED = phrases("zero (?:- )?mean|mean (?:- )?zero|cent(?:e)?red|rademacher")
PROJECTION = phrases("projections?|projects|projecting|projected")
OTHER_PROJECTION = phrases(
    """bregman|weighted|generali[sz]ed|mahalanobis|induced|respect|oblique|approximate|inexact
    non ?(?:- )?convex|sparse|rank|sphere|manifold|finite set|discrete|grid"""
)
# In a sentence that names constants: that each use of them may have another value.
VARYING = phrases(
    r"constants? (?:\S+ ){0,12}(?:var[yi]\w*|chang\w+|differ\w*) (?:\w+ ){0,3}(?:line|place|occurrence)s?"
)
# Before and after the name of an event that is taken to occur.
ON_AN_EVENT = phrases(
    r"""(?:on|under|within) (?:the )?(?:\w+ ){0,2}event(?= $)|(?:^|(?<=, ))(?:on|under)(?= $)
    condition\w+ on(?= $)"""
)
OCCURS = phrases("^(?:holds|occurs|happens|is true)")
# After the second, these show that it was only the start of a phrase.
GOES_FURTHER = phrases(
    r"^(?:times|plus|minus|-|with (?:\w+ )?probability|w \.|up to|in|on|given|condition\w+|\$)"
)
# After a name: a constant of that kind is not negative, and a count is a whole number too.
AS_A_MODULUS = phrases("^(?:- )?(?:smooth|lipschitz|strongly|sub ?(?:- )?gaussian|bounded)")
COUNTS = phrases(
    r"^(?:be|is|denotes?) the (?:total )?number of|^(?:arms|samples|rounds|points|nodes|workers|actions)"
)
COUNTS_BY_CHANCE = phrases("^(?:be|is|denotes?) the (?:total )?number of (?:times|pulls|plays|visits)")
# After a name, these make it random, whatever its letter.
_DATA = r"(?:the |our )?(?:\w+ )?(?:data|dataset|samples?|observations|history|past|randomness)(?! size)"
IS_DRAWN = phrases(
    rf"""^(?:(?:is|be|are|to be) )?(?:\w+ed |chosen |drawn )?(?:\w+ly )*(?:at random|randomly|adaptively)
    ^(?:(?:is|be|are) )?(?:\w+ly )?(?:drawn|sampled)|^(?:may |can )?depends? on {_DATA}
    ^(?:(?:is|be|are) )?(?:\w+ed|chosen|learnt|fit) (?:(?:by|via|using) cross|(?:from|on|using) {_DATA})"""
)
IS_COUNTED = phrases(r"number of (?:\w+ ){1,2}(?:is |by )?\$(?= $)")
# Relations of the claim language on a function. `$` is the constant that it takes.
PROPERTIES = {
    "StronglyConvex": phrases(r"\$ (?:- )?strongly (?:- )?convex"),
    "Smooth": phrases(r"\$ (?:- )?smooth|\$ (?:- )?lipschitz(?:ian)? (?:continuous )?gradients?"),
    "Lipschitz": phrases(r"\$ (?:- )?lipschitz(?! (?:continuous )?(?:gradient|hess|deriv|jacob)| smooth)"),
    "Convex": phrases("(?<!- )(?<!weakly )convex(?! (?:-|set|subset|hull|combination|domain|body|cone))"),
    "Concave": phrases("(?<!- )concave"),
    "Differentiable": phrases("(?<!- )differentiable"),
}
# After plain bars, up to the next bars. A `$` is a formula other than that of the Euclidean norm.
BARS = {
    "frobenius": phrases("^(?!.*(?:spectral|operator)).*(?:frobenius|hilbert (?:- )+schmidt)"),
    "any norm": phrases(
        r"""(?:arbitrary|general|any|some|a|sup|supremum|max|infinity|uniform|nuclear|\$) (?:- )?norm
        banach|normed"""
    ),
}
# In a sentence on e, pi or Gamma: that it has its usual meaning.
USUAL_CONSTANT = phrases(r"euler|\w*gamma function|natural|base of|constant|circle")
# As in "by the $L$-smoothness of $f$".
ADJECTIVES = {
    **{"convexity": "convex", "concavity": "concave", "strong convexity": "strongly convex"},
    **{"smoothness": "smooth", "lipschitzness": "lipschitz", "lipschitz continuity": "lipschitz"},
    **{"positivity": "positive", "nonnegativity": "nonnegative", "non - negativity": "nonnegative"},
}
VIRTUE_OF = re.compile(
    rf"(?<![^ ])(?:by|using|uses?|used|from|to|and) (?:the )?(?P<constant>\$ - )?"
    rf"(?P<noun>{'|'.join(ADJECTIVES)}) of (?:the )?(?:function |loss )?$"
)
_SMALL = "of|in|on|from|for|that|which|where|when|if|then|to|by|over|at|let|we|or|not"
# The adjectives and the noun before a name, or before a list that it ends.
ATTRIBUTES = re.compile(
    rf"(?<![^ ])(?P<words>(?:(?!(?:{_SMALL}|with|is|are|be|has|and) )(?:\w+ |- |\$ - ))+)"
    r"(?:\$ (?:, and |, |and ))*$"
)
FOR_A_KIND = phrases(r"for (?:\w+ ){0,3}(?!functions)\w+s(?= $)")
# What stands between a name and the words that describe it, and what ends those words.
COPULA = phrases(r"^(?:be|is|denotes|has|(?:(?:, |and |, and )\$ )*(?:be(?! an? )|are|denote|have))")
PHRASE_ENDS = phrases(
    rf"""[.;:(§]|{_SMALL}|whose|such|so|satisfying|under|relative|with(?! \$ (?:- )?lip)
    (?:, |and )(?:the|a|an|\$(?! -| smooth| lip| strong))"""
)
# Before a name whose verb belongs to another noun.
AFTER_A_NOUN = phrases(r"(?:of(?: (?:the|an?|each) \w+)?|between|to|in|on)(?= $)")
# What a thing may be said to have. Of a positive mean or a convex conjugate, the adjective is not its own.
HAD = phrases(r"zero (?:- )?mean|mean (?:- )?zero|\$ (?:- )?lipschitz(?:ian)? (?:continuous )?gradients?")
# After a bound in words.
CONDITIONALLY = phrases(r"^(?:or|if|when|on|in expectation|with (?:\w+ )?probability)")
GRADIENT_OF = phrases("gradients? of(?: the)?(?: function| loss)?(?= $)")
WHICH_IS = phrases("^which (?:is|are)")
# After a property that is said to hold in part only.
RESTRICTED = phrases(r"^(?:on|over|in|with respect|w \. r|wrt|at|near|around|relative)")
