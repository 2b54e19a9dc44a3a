"""Every rule on the words of a draft. They are English.

A pattern is matched against words in lower case, each with a blank after it. `$` stands for an inline
formula, `§` for a display, `@` for a reference and `©` for a citation. A hyphen or a stop is a word.
"""

import re
from enum import StrEnum


def _words(pattern: str) -> re.Pattern[str]:
    """Whole words. Each line of the pattern has further choices."""
    choices = "|".join(line.strip() for line in pattern.strip().splitlines())
    return re.compile(rf"(?<![^ ])(?:{choices})(?= )")


def of(latex: str) -> str:
    """The words in a piece of LaTeX, as the patterns want them."""
    return "".join(f"{word} " for word in re.findall(r"(?<![\\a-z])[a-z]+", latex.lower()))


class Mood(StrEnum):
    """What a sentence does with a formula."""

    PLAIN = "plain"
    LET = "let"
    CHOOSE = "choose"
    DEFINE = "define"
    SUPPOSE = "suppose"
    IF = "if"
    EVERY = "every"
    SINCE = "since"
    THEN = "then"
    # It is yet to be shown, or it is denied, or it is one of several cases.
    UNASSERTED = "unasserted"


# Moods

_SHOW = "show|prove|verify|check|establish|argue|demonstrate"
_REACH = f"{_SHOW}|ensure|guarantee|bound|have|get|obtain|find"
_WISH = "want|wish|needs?|remains?|aim|is|like|order|enough|sufficient|suffices?|left|going|try|hope|have"
_PLANS = "(?:(?:will|shall|now|next|first|then|also|can|must|should|may) )*"
_INFER = "have|get|obtain|see|find|conclude|deduce|know|arrive|derive|bound|rewrite|compute"
_NEW_CLAUSE = "(?:^|(?<=we )|(?<=, )|(?<=and )|(?<=now )|(?<=us ))"
# Where two begin at one word, the first counts.
CUES = {
    Mood.UNASSERTED: _words(
        rf"""(?:{_WISH}) to (?:\w+ )?(?:{_REACH})|suffices?|to (?:{_SHOW}|ensure|guarantee)
        we {_PLANS}(?:claim|conjecture|need|want|require|{_SHOW})|let (?:us|' s) {_PLANS}(?:{_SHOW})
        (?:show|prov|verify|check)ing|^(?:{_SHOW})|claim :|we (?:will|shall) see|we are done
        (?:claim|goal|aim|statement|result) (?:is|says|reads|becomes|reduces to)
        will (?:follow|be shown|be proved)|would|could|might|whether|unless|either|neither|one of
        if and only if|iff|only if|equivalent to|are equivalent|amounts to|instead of|rather than
        (?:not|never|cannot|n ' t) (?:\w+ )?(?:true|hold|have|imply|satisfy|mean|the case)
        not (?:assume|require|need|necessarily)|without (?:assuming|requiring)|fails?|violat\w+
        (?:false|wrong|impossible|tempting) (?:that|to)|contradict(?:s|ing)|subject to
        the (?:event|condition|set|probability|constraint|problem|equation|property) (?:that|where|of)
        (?:that|which) (?:assumes|pretends|supposes)|(?:is|be) possible (?:to|that)|(?:may|can) happen
        (?<=[@©] )(?:assume|suppose|require)s?
        is (?:called|said)|we (?:say|call)"""
    ),
    Mood.IF: _words(
        r"""(?:if|when|whenever)(?! we)|as (?:long|soon) as|provided|in (?:the )?case|^case|the case
        (?:on|under) the event|conditioned on|conditional(?:ly)? on|in the regime"""
    ),
    Mood.EVERY: _words(r"(?:for|at|over|in) (?:all|any|every|each|(?:an? )?(?:arbitrary|fixed))|for(?= \$)"),
    Mood.SUPPOSE: _words(r"assum(?:e|es|ing)|suppos(?:e|ing)|(?:induction|inductive) hypothesis"),
    Mood.DEFINE: _words(
        r"""defin(?:e|es|ing)|defined (?:\w+ly )?(?:as|by|to|via|through)|(?:have|we) defined(?= \$)
        denot(?:e|es|ed|ing)|where|here|we write|writing|introduc(?:e|ing)|abbreviat\w+|shorthand"""
    ),
    Mood.CHOOSE: _words(
        rf"""{_NEW_CLAUSE}(?:set|take|put)(?! (?:the )?(?:expectation|derivative|sum|log|limit|sup|max|it))
        choos(?:e|ing)|pick(?:ing)?|select(?:ing)?|(?:the|our) choice(?: of)?
        (?:setting|taking|putting|plugging in|substituting)(?= \$)"""
    ),
    Mood.LET: _words(r"let(?! us| ' s)|letting|fix(?:ing)?|consider|^given|for some"),
    Mood.SINCE: _words(
        r"""since|because|due to|thanks to|using|uses?|used|recall(?:ing)?|not(?:e|ing) that|notic(?:e|ing)
        observ(?:e|ing)|the fact|(?:follows?|comes?) (?:from|by)|(?:^|(?<=, ))(?:as|by|from)
        by (?:assumption|hypothesis|definition)"""
    ),
    Mood.THEN: _words(
        rf"""then|hence|thus|therefore|consequently|so(?! that)|, so that|whence|it follows|impl(?:y|ies|ying)
        gives?|giving|yields?|yielding|leads? to|leading to|becomes?|means|shows?|proves|which is
        we (?:\w+ ){{0,2}}(?:{_INFER})|one (?:has|gets|obtains)|we can write
        can be (?:\w+ )?(?:written|rewritten|bounded)|(?:and|to) (?:get|obtain|conclude|deduce|arrive)"""
    ),
}
# These end a condition or a quantifier, as in "if x > 0, the bound holds".
MAIN_CLAUSE = _words(", (?:the|we|it|this|there|one|with|our|its|a|an)|holds?|satisfies|the following|is at")
# Between a formula and a condition, these give the condition to the formula after it.
NEXT_CLAUSE = _words("and|while|whereas|but|;|then|so|hence|thus|therefore")
# After a condition. There "for any" means "for some".
ITS_OWN_RANGE = _words(
    r"^(?:holds )?for (?:(?:all|every|each) (?:\w+ )?)?\$(?: (?:and|,) \$)?(?= then| [,.] (?!\$))"
)
# Just before a formula, these tie it to the one before.
GOES_ON = _words(r"(?:and|that|s \. t \.|satisf\w+|with|as|by|be|i \. e \.|follow\w+)(?: [,:])?(?= $)")
OR = "or "
# A clause that says what the rest of its sentence is for.
PURPOSE = _words(r"^(?:\w+ , )?(?:in order )?to \w+ [^,§]*,")
# After these a relation names a place or a thing, and states nothing.
AS_A_NOUN = _words(r"(?:at|until|before|after|over|in|into|of|between|to|near|around|on|than|terms?)(?= $)")
# After a formula, these take it back.
DENIED = _words(
    r"""^is (?:false|not|violated|impossible|equivalent|enough|sufficient)
    ^(?:does not|fails|cannot|if and only if|iff|implies|suffices)"""
)
_HOLDS = "^(?:holds |is true )?(?:only )?"
# After a relation, these say that it does not hold as it stands.
WEAKENED = _words(
    rf"""{_HOLDS}(?:in (?:expectation|distribution|law|probability|the limit)|on average|infinitely often)
    {_HOLDS}(?:up to (?!\$|time|round|step|iter)\w+|asymptotically|approximately)
    {_HOLDS}for (?:(?:in)?finitely many|at (?:least|most)|most|many|half|(?:all |every |any )?(?:even|odd))
    ^(?:need not|may (?:fail|not)|no longer|never|can (?:occur|happen)|is (?:rejected|needed|required))"""
)
# Anywhere before a relation in its sentence, these say that it is only nearly so.
ONLY_NEARLY = _words(
    r"""(?:^|(?<=, )|(?<=that )|(?<=thus )|(?<=hence )|(?<=so )|(?<=then ))(?:in the limit|asymptotically)
    to (?:first|second|leading) order|(?:ignoring|neglecting|omitting|hiding) (?:\S+ ){0,4}(?:terms|factors)
    up to (?:\S+ ){0,3}(?:constants?|factors?|terms)"""
)
# Before a relation in the text, these only mention it.
MENTIONED = _words(
    r"""(?:no longer|there (?:is|are|exists?) no|for no|not (?:clear|known|obvious))(?= [^,;]*$)
    (?:without|remov\w+|drop\w*|relax\w*) (?:the|this|any) (?:assumption|constraint|condition)(?: that)?(?= $)
    (?:apart from|even (?:if|when)|tight (?:for|when|if)|indicator (?:function )?(?:of|that))(?= $)
    (?:be|is|denotes?|outside(?: of)?|complement of) the event(?= $)|(?:those|cases) (?:with|where)(?= $)
    (?:terms|rounds|indices|ones|coordinates) (?:with|where|(?:for|in) which)(?= $)
    (?:number|fraction) of (?:\w+ ){1,2}(?:\$ )?(?:with|where|such that|(?:for|in) which|satisfying)(?= $)
    (?:ideal|intuitive|typical|possib|heuristical|informal|rough|usual|initial)ly(?: speaking)?(?: ,)?(?= $)
    (?:in expectation|on average)(?: ,)?(?: we (?:have|get))?(?: that)?(?= $)
    (?:we (?:expect|test|replace|distinguish the cases)|may (?:think|expect|have)|perhaps)(?: that)?(?= $)"""
)
# Around a relation that holds at some values of its index only.
OF_SOME = _words(
    r"""(?:at (?:least|most) \S+|half of the|some|most|many) (?:\S+ ){0,2}(?:ha(?:s|ve)|satisf\w+)(?= $)
    (?:first|last) \w+ \$ (?:with|where|such that|(?:for|in|at) which)(?= $)"""
)
AT_SOME = _words(
    rf"""{_HOLDS}(?:(?:when|whenever|if) (?!\$)\w+|in (?:the )?rounds (?:where|in which|with)|eventually)
    {_HOLDS}(?:after the|for (?:all )?(?:\$ )?(?:sufficiently|large|big))"""
)
AS_AN_OUTCOME = _words(r"^with probability \$")
# Before the equations of an algorithm, which take the place of another's.
STATES_A_RULE = re.compile(
    r"^(?!.*\b(?:by|using|from|plug\w*|substitut\w*|unroll\w*|hence|thus|so|then|into|rewrit\w+) )"
    r".*\b(?:update (?:rules?|steps?)|performs? the updates?|updates are) "
)
# In a theorem: before a formula that sets a parameter, and before its conclusion.
WITH = re.compile(
    r"(?<![^ ])(?<!together )(?<!along )with (?:(?!probability|high|respect|that|and )\w+ |- ){0,4}"
    r"(?:\$ (?:, |and |, and )(?:\w+ ){0,2})*$"
)
CONCLUDES = re.compile(
    r"[,;] (?!and |where |which |such |with )(?:(?!that |which |and )\S+ ){1,12}"
    r"(?:satisf(?:y|ies)|guarantees?|achieves?|obeys?|holds) (?:that |: )?$"
)
# After a name, these say that it is a new and arbitrary thing, or one that is already known.
ARBITRARY = _words(r"^(?:(?:, |and )*\$ )*be (?:a|an|any|some|arbitrary|two|real|positive|non\w*)")
PARTICULAR = _words("^(?:be|is|are) (?:the|as|defined|given|generated)|^denotes?")
# After an index, these say that it is one that is singled out.
SINGLED_OUT = _words(
    r"""^(?:be|is|denotes?|as|to be) (?:the|such|an? \w+ (?:such|that|which|where|at|with|for|in which))
    ^(?:such|so) that|^(?:large|small|sufficiently)"""
)
_COUNTED = "(?:arm|action|round|step|iteration|epoch|episode|phase|index|indice|coordinate|node|example)"
_NEUTRAL = "fixed|given|arbitrary|single|individual|particular|positive|natural|time|data|training"
# Around an index # in an argument, these say that it is one of some kind. No formula says which.
OF_A_KIND = _words(
    rf"""(?:any|every|each|all|an?) (?:(?:{_NEUTRAL}) )*(?!(?:{_NEUTRAL}) )(?:\w+ - )?\w+ {_COUNTED}s? #
    # (?:that|(?:(?:in|for|at|on) )?which|when|such that|whose)(?= \w)|{_COUNTED}s? # (?:where|with)(?= \w)
    # (?:is|was|has|belongs|lies)(?! (?:an? |the )?(?:{_NEUTRAL}|integer|index|number|{_COUNTED}|\$))"""
)
EXTREME = _words(r"^(?:be|is|denotes?) (?:the (?:first|last|\w+est|least|m\w+mum)|such)")
_SPECIAL = (
    "m\\w+mi[sz]er|optim(?:um|al)|initial|solution|output|target|root|eigenvector"
    "|(?:fixed|stationary|critical|starting|saddle) point"
)
# Around a point # of which its sentence speaks, and of no other.
ONE_POINT = _words(
    rf"""(?:exists?|there is|for some) (?:\w+ ){{0,3}}#|the (?:\w+ )?(?:{_SPECIAL}) (?:\w+ )?#
    # (?:such|so) that|# be (?:an?|the) (?:\w+ )?(?:{_SPECIAL})"""
)
# Between "for all" and a name that it governs.
GOVERNS = re.compile(
    r"(?:for|at|over|in) (?:(?!(?:of|in|on|by|to|we|the|with|from|is|be|let) )[\w-]+ ){0,5}"
    r"(?:\$ (?:, |and |, and )(?:\w+ ){0,2})*"
)
# Before a name whose value is not ours to choose.
EXISTS = _words(r"(?:exists?|there (?:is|are)|some|constants?)(?= (?:(?!for |such |that )\S+ )*$)")
STANDS_FOR = _words(r"^(?:as|be|to be|denotes?|for|stands? for) \$(?= [.,;] | and | $)")
# Before a bound that only says what a name is, as in "a step size $\eta > 0$".
APPOSITION = _words(
    """(?:constant|parameter|size|integer|number|real|scalar|probability|level|factor|rate|radius)s?(?= $)
    (?:accuracy|confidence|threshold|variance|dimension|weight|coefficient|tolerance|budget|gap)s?(?= $)
    (?:horizon|exists?)(?= $)"""
)
# In running text, any word before a bound is taken for such a noun, but for these.
NO_NOUN = _words(
    r"""(?:[^a-z ]+|is|are|be|not|that|and|or|then|but|cases?|regime|only|even|e|g|also|now|hold|holds)(?= $)
    (?:at|until|before|after|over|in|into|of|between|to|near|around|on|than|terms?|requires?|needs?)(?= $)"""
)

# A sentence that gives every logarithm the base 2. Its one formula may be that number or the name.
BINARY_LOGARITHM = _words(
    r"""(?:logarithms|logs|\$) (?:\w+ ){0,6}(?:base (?:- )?(?:2|two|\$)|binary logarithm)
    (?:use|are) (?:binary|base (?:- )?(?:2|two|\$)) logarithms"""
)

# Sentences

ABBREVIATIONS = _words(
    "[a-z]|eqs?|eqn|figs?|thm|lem|prop|cor|def|sec|app|alg|ineq|cf|resp|al|vs|viz|pp|ch|chap|no|wlog|iid"
)
_LINK = "(?:step|line|inequality|equality|equation|identity)"
# A sentence that belongs to the display before it.
EXPLAINS = _words(
    rf"""^(?:here|where|in the (?:\w+ ){{1,3}}{_LINK})
    ^(?:\w+ )?(?:\( \w+ \)|(?:\w+ ){{0,3}}{_LINK}) (?:\w+ ){{0,2}}(?:holds|follows|uses|comes|by|due|from)"""
)
CARRIES_ON = _words(
    """^(?:§|then|hence|thus|therefore|so|consequently|this|these|it follows|moreover|furthermore|indeed)
    ^in (?:this|that|which) case|^in particular|^as a (?:result|consequence)"""
)
# The heading of a part of a proof, whose choices are its own.
_PART = r"(?:proof of )?(?:the )?(?:(?:upper|lower) bound|necessity|sufficiency)(?: (?:for|on) \$)? [:.]"
HEADS_A_PART = _words(f"^{_PART}")
OTHER_CASE = _words(
    rf"""^(?:\( \w+ \) |(?:now|next|finally) (?:, )?)?(?:otherwise|else|conversely|if (?:instead|not|however))
    ^on the other hand , (?:if|when|for|suppose|assume)|^if on the other hand|^for the converse
    ^(?:in|for) the (?:other|second|third|last|latter|remaining|opposite) (?:case|direction)
    ^(?:in |for )?case|^{_PART}"""
)
NAMES_A_CASE = _words(
    r"""^(?:\w+ ){0,4}(?:, )?(?:\w+ ){0,2}case|^(?:first|now|next) (?:, )?(?:suppose|assume)
    ^(?:suppose|assume) (?:first|now|next|instead)"""
)
# A sentence that only says where a case is settled.
SETTLES_A_CASE = _words(
    r"""case (?:\w+ ){0,2}\$ (?:\w+ )?(?:is|was|being|has been|can be|follows) (?!as|next|now|first)\w+
    (?:already|have|having) (?:\w+ )?(?:dealt with|treated|handled|covered|settled) (?:\w+ ){0,2}case"""
)
ALL_CASES = _words(
    "(?:both|all|two|three|four|these|the) cases(?! [:.])|(?:either|any|each|general) case|^in general"
)
# The case that a condition opens is settled in the same sentence.
DISMISSES = _words(
    r"""clear(?:ly)?|trivial(?:ly)?|obvious(?:ly)?|immediate(?:ly)?|nothing|done|verif\w+|easy|easily
    holds(?! that| :)|(?<!as )follows(?! that| :)|is true|treated|handled|covered|dealt|settled
    (?:is|are) (?:\w+ly )?(?:similar|analogous|symmetric|identical|omitted|left)"""
)
ABSURD = _words("contradiction|contradicts|contradicting|absurd|impossible")
BY_CONTRADICTION = _words("contradiction|contradicts|absurd|contrary")
BY_CHANCE = re.compile(r"with (?:\w+ )?probability|\bw ?\. ?(?:h ?\. ?)?p\b|\bwhp\b|\bevent\b")
# In a display, beside a relation that does not hold as it stands.
HEDGES = re.compile(
    r"\b(?:if|iff|for|when\w*|large|small|some|otherwise|or|not|unless|provided|assum\w+|condition\w*"
    r"|implication|premise|mod|up to)\b|[?!]|\\(?:forall|exists)"
)
FOR_THE_MOMENT = _words("in this (?:sub)?section|for (?:now|the moment)|suppose|consider")
EXAMPLE = _words(
    r"for (?:example|instance)|e \. g \.|such as|special case|an example|experiments?|in practice"
)
# In the title of a section whose choices are its own.
SET_APART = _words(
    """(?:experiment|simulation|example|application|lower bound|counterexample|special case)s?
    experimental|numerical|empirical (?:results|evaluation|study)|related|discussion"""
)
# At the start of the title of a section that stands by itself, as a chapter does.
STANDS_ALONE = _words(r"^(?:lecture|problem|exercise|question|homework|assignment|week)(?= \d| $| [.:(])")
APPLIES_A_RESULT = _words(
    r"""(?:by|from|according to|applying) (?:[\w,.(-]+ ){0,3}© (?:[),] )*(?:we \w+ )?(?:that |: )*§
    © (?:shows?|showed|proves?|proved|states?|gives|says) (?:that |[,:] )*§"""
)
ARGUES = _words(
    r"""and|combin\w+|together|plug\w*|substitut\w+|hence|thus|therefore|so|since|summing|taking|rearrang\w+
    above|previous|adapt\w+|modif\w+|extend\w+|mimic\w+|repeat\w+|analysis|arguments?|techniques?|deduce"""
)
# Around a reference to a result that is being proved, and not used.
TO_BE_PROVED = _words(
    r"""(?:prov(?:e|es|ing)|proofs? of|show(?:ing)?|establish\w*) (?:(?!by |that |using |from )\w+ ){0,3}@
    (?:yields|implies|gives|obtain|deduce) (?:theorem |lemma |proposition |corollary )?@
    @ (?:\) )?(?:\w+ )?(?:follows|is (?:proved|proven|obtained|a consequence))"""
)
LEANS_ON = _words(r"(?:by|using|use|appl(?:y|ying)|from|invok\w+|with|to|of|and|via) (?:\w+ ){0,2}(?:\( )?@")
RANGE_OF_REFERENCES = _words(r"@ (?:\) )?(?:(?:- )+|– |to |through )(?:\( )?@")

# Descriptions of a name

SORTS = {
    "matrix": _words(
        """matri(?:x|ces)|positive (?:- )?(?:semi ?(?:- )?)?definite(?= [.,]| and| $)
        (?:jacobian|hessian|laplacian|gramian)s?(?= [.,]| and| $)"""
    ),
    "vector": _words("vectors?"),
    "integer": _words("integers?|natural numbers?|index|indices|(?:round|iteration|episode|epoch)s?(?= $)"),
    "random": _words(
        """random (?:variables?|vectors?|matri(?:x|ces)|number|step|index|time|signs?)|martingale
        stopping time|(?:noise|rademacher|bernoulli|gaussian|standard normal|iid)(?= variable| [.,]| and| $)
        data (?:- )?dependent|td error"""
    ),
    "function": _words("functions?|maps?|mappings?"),
    "nonlinear": _words(r"(?:bellman|proximal|non ?(?:- )?linear) (?:\w+ )?operator|relu|nonlinearity"),
    "distribution": _words("distributions?|probability measures?|prior|posterior"),
    "filtration": _words("filtration"),
    "set": _words("(?:a|the|any|finite|convex|compact) sets?|subsets?|^sets"),
    "object": _words(
        """(?:event|(?:probability |signed |^)measure|permutation|string|subspace|graph)s?(?= [.,]| and| $)
        (?:operator|quaternion|rotation|group element|polytope|convex bod(?:y|ie))s?(?= [.,]| and| $)"""
    ),
    "constant": _words("constants?"),
    "number": _words("scalars?|reals|real numbers?|step ?(?:- )?sizes?|learning rates?"),
}
_NO_NUMBER = "example|instance|label|class|sample|point|pair|matri|operator|kernel|cone|orthant|correl"
# These leave an adjective its sense. Any other adverb may not, as in "locally convex".
_FULLY = (
    "(?:strict|strong|uniform|continuous|global|joint|mutual|clear|obvious|necessari|trivial|sure|actual"
    "|monotonical|doub|exact|identical|independent|sufficient|arbitrari|infinite|evident|automatical)ly"
)
IN_PART = _words(
    rf"""(?:(?!{_FULLY} |family )\w+ly|almost|near|often|sometimes|or|false|true)(?= $)
    (?:-|non|quasi|pseudo|star|skew|anti|log|exp|\w*wise|sided)(?= $)"""
)
# What a word says of the name #, in LaTeX.
BOUNDS = {
    "# > 0": _words(
        f"""(?<!non - )positive(?! (?:- )?(?:semi|def|part|root|side|{_NO_NUMBER}))
        step ?(?:- )?sizes?|learning rates?
        (?:bandwidth|temperature|horizon|dimension|(?:sample|batch) size)(?= $)"""
    ),
    r"# \ge 0": _words(
        """non ?(?:- )?negative(?! (?:- )?def)|(?:standard deviation|diameter|radius|variance)(?= $)
        (?:regulari[sz]ation|lipschitz|smoothness|convexity) (?:parameter|constant|coefficient)s?(?= $)"""
    ),
    "# < 0": _words("^(?:strictly )?negative(?= [.,]| and| $)"),
    r"# \in \mathbb{R}": _words("(?:any|arbitrary) real(?: number)?(?= [.,]| and| $)"),
    r"# \in \mathbb{C}": _words("complex (?:number|scalar|vector|matri(?:x|ce)|- valued)s?"),
    r"0 \le # \le 1": _words("(?:(?<!high )probability|discount(?: factor| rate)?)(?= $)"),
    r"\mathbb{E}[#] = 0": _words("zero (?:- )?mean|mean (?:- )?zero|cent(?:e)?red random|rademacher"),
    "{#}^2 = 1": _words("rademacher(?= random| variable| [.,]| $)"),
    r"# \ne 0": _words("non ?(?:- )?zero"),
    r"# \succ 0": _words("positive (?:- )?definite(?! kernel| function)"),
    r"# \succeq 0": _words("(?:positive (?:- )?semi ?(?:- )?definite|psd)(?! kernel| function)"),
    r"0 \preceq #": _words("(?:gram|covariance) matri(?:x|ces)(?= $)"),
    r"{#}^\top = #": _words(r"symmetric(?= matri| positive| [.,]| and| $)"),
    r"{#}^\top # = I": _words("(?:orthogonal|orthonormal|rotation) matri(?:x|ces)"),
    r"# \mathbf{1} = \mathbf{1}": _words("(?:doubly|row) (?:- )?stochastic"),
    r"{#}^\top \mathbf{1} = \mathbf{1}": _words("(?:doubly|column) (?:- )?stochastic"),
    r"\|#\| = 1": _words("unit (?:- )?(?:norm )?vectors?"),
}
# What words between two formulas say of them, #1 and #2.
_IS = rf"^(?:is|are|be|being) (?:{_FULLY} |also |always )?"
BETWEEN = {
    r"\langle #1, #2 \rangle = 0": _words(rf"{_IS}(?:orthogonal|perpendicular) to \$"),
    r"#1 \le #2": _words(
        rf"""{_IS}(?:at most|no (?:more|larger|greater) than) \$
        {_IS}(?:upper (?:- )?)?bounded (?:above |from above )?by \$"""
    ),
    r"#1 \ge #2": _words(
        rf"{_IS}(?:at least|no (?:less|smaller) than|(?:lower (?:- )?bounded|bounded (?:from )?below) by) \$"
    ),
    "#1 < #2": _words(rf"{_IS}(?:less|smaller) than \$"),
    "#1 > #2": _words(rf"{_IS}(?:greater|larger) than \$"),
    "#1 = #2": _words(rf"{_IS}equal to \$|^equals \$"),
    r"\mathbb{E}[#1] = #2": _words(
        rf"{_IS}an unbiased estimat\w+ (?:of|for) \$|^has (?:mean|expectation) \$"
    ),
    r"\forall \upsilon: #2(#1) \le #2(\upsilon)": _words(
        rf"{_IS}(?:a|the|any) (?:global |unique )?minimi[sz]er of \$(?! on| over| in)"
    ),
    "#1 = #1(#2)": _words(r"^(?:be|is) a function of \$|^depends? on \$"),
    r"\operatorname{Var}[#1] = #2": _words(r"^has variance \$"),
    r"#1, #2 \text{ are independent}": _words(
        rf"{_IS}independent (?:of|from) \$|^and \$ are independent(?! of| given| cond)"
    ),
}
TAKES_VALUES = _words(
    r"^(?:\w+ ){0,4}(?:values|ranges?|bounded|supported|lies|lie|lying) (?:in|on|within) \$"
)
# After a function. "Bounded by", "bounded below" and the like say something else.
IS_BOUNDED = _words(
    r"""^(?:is|(?:(?:, |and |, and )\$ )*are) (?:uniformly )?bounded(?= [.,;)@]| and| or| we| $)"""
)
# Around a name #. Each sign stands between an earlier value and a later one.
_NOT_IN_PART = r"(?! (?:\w+ )?(?:on|over|in|with|w \.|wrt|for|when|if|after|until|at|near|as|by|from|to|or) )"
MONOTONE = {
    sign: _words(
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
INDEPENDENT = _words(rf"^(?:are|be) (?:mutually |jointly |(?:zero - mean|centered) (?:, )?)?{_INDEPENDENT}")
ENDS_A_LIST = _words(r"\$ (?:, and|and|,)(?: the)?(?= $)")
WITH_PROBABILITY = _words(r"probability(?: of)?(?: at least| (?:greater|more|larger|no less) than)?(?= $)")
FEATURE_MAP = _words(r"^(?:be|is|denotes?) (?:a|the) feature map (?:of|for|associated (?:with|to)) \$")
CENTRED = _words("zero (?:- )?mean|mean (?:- )?zero|cent(?:e)?red|rademacher")
PROJECTION = _words("projections?|projects|projecting|projected")
OTHER_PROJECTION = _words(
    """bregman|weighted|generali[sz]ed|mahalanobis|induced|respect|oblique|approximate|inexact
    non ?(?:- )?convex|sparse|rank|sphere|manifold|finite set|discrete|grid"""
)
# In a sentence that names constants: that each use of them may have another value.
VARYING = _words(
    r"constants? (?:\S+ ){0,12}(?:var[yi]\w*|chang\w+|differ\w*) (?:\w+ ){0,3}(?:line|place|occurrence)s?"
)
# Before and after the name of an event that is taken to occur.
ON_AN_EVENT = _words(
    r"""(?:on|under|within) (?:the )?(?:\w+ ){0,2}event(?= $)|(?:^|(?<=, ))(?:on|under)(?= $)
    condition\w+ on(?= $)"""
)
OCCURS = _words("^(?:holds|occurs|happens|is true)")
# After the second, these show that it was only the start of a phrase.
GOES_FURTHER = _words(
    r"^(?:times|plus|minus|-|with (?:\w+ )?probability|w \.|up to|in|on|given|condition\w+|\$)"
)
# After a name: a constant of that kind is not negative, and a count is a whole number too.
AS_A_MODULUS = _words("^(?:- )?(?:smooth|lipschitz|strongly|sub ?(?:- )?gaussian|bounded)")
COUNTS = _words(
    r"^(?:be|is|denotes?) the (?:total )?number of|^(?:arms|samples|rounds|points|nodes|workers|actions)"
)
COUNTS_BY_CHANCE = _words("^(?:be|is|denotes?) the (?:total )?number of (?:times|pulls|plays|visits)")
# After a name, these make it random, whatever its letter.
_DATA = r"(?:the |our )?(?:\w+ )?(?:data|dataset|samples?|observations|history|past|randomness)(?! size)"
IS_DRAWN = _words(
    rf"""^(?:(?:is|be|are|to be) )?(?:\w+ed |chosen |drawn )?(?:\w+ly )*(?:at random|randomly|adaptively)
    ^(?:(?:is|be|are) )?(?:\w+ly )?(?:drawn|sampled)|^(?:may |can )?depends? on {_DATA}
    ^(?:(?:is|be|are) )?(?:\w+ed|chosen|learnt|fit) (?:(?:by|via|using) cross|(?:from|on|using) {_DATA})"""
)
IS_COUNTED = _words(r"number of (?:\w+ ){1,2}(?:is |by )?\$(?= $)")
# Relations of the claim language on a function. `$` is the constant that it takes.
PROPERTIES = {
    "StronglyConvex": _words(r"\$ (?:- )?strongly (?:- )?convex"),
    "Smooth": _words(r"\$ (?:- )?smooth|\$ (?:- )?lipschitz(?:ian)? (?:continuous )?gradients?"),
    "Lipschitz": _words(r"\$ (?:- )?lipschitz(?! (?:continuous )?(?:gradient|hess|deriv|jacob)| smooth)"),
    "Convex": _words("(?<!- )(?<!weakly )convex(?! (?:-|set|subset|hull|combination|domain|body|cone))"),
    "Concave": _words("(?<!- )concave"),
    "Differentiable": _words("(?<!- )differentiable"),
}
# After plain bars, up to the next bars. A `$` is a formula other than that of the Euclidean norm.
BARS = {
    "frobenius": _words("^(?!.*(?:spectral|operator)).*(?:frobenius|hilbert (?:- )+schmidt)"),
    "any norm": _words(
        r"""(?:arbitrary|general|any|some|a|sup|supremum|max|infinity|uniform|nuclear|\$) (?:- )?norm
        banach|normed"""
    ),
}
# In a sentence on e, pi or Gamma: that it has its usual meaning.
USUAL_CONSTANT = _words(r"euler|\w*gamma function|natural|base of|constant|circle")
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
FOR_A_KIND = _words(r"for (?:\w+ ){0,3}(?!functions)\w+s(?= $)")
# What stands between a name and the words that describe it, and what ends those words.
COPULA = _words(r"^(?:be|is|denotes|has|(?:(?:, |and |, and )\$ )*(?:be(?! an? )|are|denote|have))")
PHRASE_ENDS = _words(
    rf"""[.;:(§]|{_SMALL}|whose|such|so|satisfying|under|relative|with(?! \$ (?:- )?lip)
    (?:, |and )(?:the|a|an|\$(?! -| smooth| lip| strong))"""
)
# Before a name whose verb belongs to another noun.
AFTER_A_NOUN = _words(r"(?:of(?: (?:the|an?|each) \w+)?|between|to|in|on)(?= $)")
# What a thing may be said to have. Of a positive mean or a convex conjugate, the adjective is not its own.
HAD = _words(r"zero (?:- )?mean|mean (?:- )?zero|\$ (?:- )?lipschitz(?:ian)? (?:continuous )?gradients?")
# After a bound in words.
CONDITIONALLY = _words(r"^(?:or|if|when|on|in expectation|with (?:\w+ )?probability)")
GRADIENT_OF = _words("gradients? of(?: the)?(?: function| loss)?(?= $)")
WHICH_IS = _words("^which (?:is|are)")
# After a property that is said to hold in part only.
RESTRICTED = _words(r"^(?:on|over|in|with respect|w \. r|wrt|at|near|around|relative)")
