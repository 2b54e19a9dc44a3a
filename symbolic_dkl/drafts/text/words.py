"""The rules on what a sentence does with its formulas. They are English.

A pattern is matched against words in lower case, each with a blank after it. `$` stands for an inline
formula, `§` for a display, `@` for a reference and `©` for a citation. A hyphen or a stop is a word.
"""

import re
from enum import StrEnum


def phrases(pattern: str) -> re.Pattern[str]:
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
    Mood.UNASSERTED: phrases(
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
        (?<!one )(?<!analysis )(?:assumes|pretends|supposes)|(?:is|be) possible (?:to|that)|(?:may|can) happen
        (?:(?<=[@©] )|(?:they|works|papers|authors|others) (?:\w+ )?)(?:assume|suppose|require)s?
        is (?:called|said)|we (?:say|call)"""
    ),
    Mood.IF: phrases(
        r"""(?:if|when|whenever)(?! we| taking)|as (?:long|soon) as|provided|in (?:the )?case|^case|the case
        (?:on|under) the event|conditioned on|conditional(?:ly)? on|in the regime"""
    ),
    Mood.EVERY: phrases(r"(?:for|at|over|in) (?:all|any|every|each|(?:an? )?(?:arbitrary|fixed))|for(?= \$)"),
    Mood.SUPPOSE: phrases(r"assum(?:e|es|ing)|suppos(?:e|ing)|(?:induction|inductive) hypothesis"),
    Mood.DEFINE: phrases(
        r"""defin(?:e|es|ing)|defined (?:\w+ly )?(?:as|by|to|via|through)|(?:have|we) defined(?= \$)
        denot(?:e|es|ed|ing)|where|here|we write|writing|introduc(?:e|ing)|abbreviat\w+|shorthand"""
    ),
    Mood.CHOOSE: phrases(
        rf"""{_NEW_CLAUSE}(?:set|take|put)(?! (?:the )?(?:expectation|derivative|sum|log|limit|sup|max|it))
        choos(?:e|ing)|pick(?:ing)?|select(?:ing)?|(?:the|our) choice(?: of)?
        (?:setting|taking|putting|plugging in|substituting)(?= \$)"""
    ),
    Mood.LET: phrases(r"let(?! us| ' s)|letting|fix(?:ing)?|consider|^given|for some"),
    Mood.SINCE: phrases(
        r"""since|because|due to|thanks to|using|uses?|used|recall(?:ing)?|not(?:e|ing) that|notic(?:e|ing)
        observ(?:e|ing)|the fact|(?:follows?|comes?) (?:from|by)|(?:^|(?<=, ))(?:as|by|from)
        by (?:assumption|hypothesis|definition)"""
    ),
    Mood.THEN: phrases(
        rf"""then|hence|thus|therefore|consequently|so(?! that)|, so that|whence|it follows|impl(?:y|ies|ying)
        gives?|giving|yields?|yielding|leads? to|leading to|becomes?|means|shows?|proves|which is
        we (?:\w+ ){{0,2}}(?:{_INFER})|one (?:has|gets|obtains)|we can write
        can be (?:\w+ )?(?:written|rewritten|bounded)|(?:and|to) (?:get|obtain|conclude|deduce|arrive)"""
    ),
}
# These end a condition or a quantifier, as in "if x > 0, the bound holds".
MAIN_CLAUSE = phrases(", (?:the|we|it|this|there|one|with|our|its|a|an)|holds?|satisfies|the following|is at")
# Between a formula and a condition, these give the condition to the formula after it.
NEXT_CLAUSE = phrases("and|while|whereas|but|;|then|so|hence|thus|therefore")
# After a condition. There "for any" means "for some".
ITS_OWN_RANGE = phrases(
    r"^(?:holds )?for (?:(?:all|every|each) (?:\w+ )?)?\$(?: (?:and|,) \$)?(?= then| [,.] (?!\$))"
)
# Just before a formula, these tie it to the one before.
GOES_ON = phrases(r"(?:and|that|s \. t \.|satisf\w+|with|as|by|be|i \. e \.|follow\w+)(?: [,:])?(?= $)")
OR = "or "
# Before a condition: words that do not look ahead to a consequence.
A_WHOLE_CLAUSE = re.compile(r"^(?!.*\b(?:consider|suppose|assume|first|now|next|case|turn)\b)(?:\w+ ){2,}$")
# A clause that says what the rest of its sentence is for.
PURPOSE = phrases(r"^(?:\w+ , )?(?:in order )?to \w+ [^,§]*,")
# After these a relation names a place or a thing, and states nothing.
AS_A_NOUN = phrases(r"(?:at|until|before|after|over|in|into|of|between|to|near|around|on|than|terms?)(?= $)")
# After a formula, these take it back.
DENIED = phrases(
    r"""^is (?:false|not|violated|impossible|equivalent|enough|sufficient)
    ^(?:does not|fails|cannot|if and only if|iff|implies|suffices|corresponds to|recovers)"""
)
_HOLDS = "^(?:holds |is true )?(?:only )?"
# After a relation, these say that it does not hold as it stands.
WEAKENED = phrases(
    rf"""{_HOLDS}(?:in (?:expectation|distribution|law|probability|the limit)|on average|infinitely often)
    {_HOLDS}(?:up to (?!\$|time|round|step|iter)\w+|asymptotically|approximately)
    {_HOLDS}for (?:(?:in)?finitely many|at (?:least|most)|most|many|half|(?:all |every |any )?(?:even|odd))
    ^(?:for|on|(?:if|when|whenever)(?! \$)) (?:[^.;§ ]+ ){{1,14}}(?:otherwise|elsewhere|else)
    ^(?:need not|may (?:fail|not)|no longer|never|can (?:occur|happen)|is (?:rejected|needed|required))"""
)
# Anywhere before a relation in its sentence, these say that it is only nearly so.
ONLY_NEARLY = phrases(
    r"""(?:^|(?<=, )|(?<=that )|(?<=thus )|(?<=hence )|(?<=so )|(?<=then ))(?:in the limit|asymptotically)
    to (?:first|second|leading) order|(?:ignoring|neglecting|omitting|hiding) (?:\S+ ){0,4}(?:terms|factors)
    up to (?:\S+ ){0,3}(?:constants?|factors?|terms)"""
)
# Before a relation in the text, these only mention it.
MENTIONED = phrases(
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
OF_SOME = phrases(
    r"""(?:at (?:least|most) \S+|half of the|some|most|many) (?:\S+ ){0,2}(?:ha(?:s|ve)|satisf\w+)(?= $)
    (?:first|last) \w+ \$ (?:with|where|such that|(?:for|in|at) which)(?= $)"""
)
AT_SOME = phrases(
    rf"""{_HOLDS}(?:(?:when|whenever|if) (?!\$)\w+|in (?:the )?rounds (?:where|in which|with)|eventually)
    {_HOLDS}(?:after the|for (?:all )?(?:\$ )?(?:sufficiently|large|big))"""
)
EVENTUALLY = phrases(
    r"""sufficiently (?:large|small)|(?:large|small) enough
    exists? (?:\w+ ){0,3}\$ (?:such that|s \. t \.) (?:, )?(?:for (?:all|any|every) )?\$"""
)
AS_AN_OUTCOME = phrases(r"^with probability \$")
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
ARBITRARY = phrases(r"^(?:(?:, |and )*\$ )*be (?:a|an|any|some|arbitrary|two|real|positive|non\w*)")
PARTICULAR = phrases("^(?:be|is|are) (?:the|as|defined|given|generated)|^denotes?")
# After an index, these say that it is one that is singled out.
SINGLED_OUT = phrases(
    r"""^(?:be|is|denotes?|as|to be) (?:the|such|an? \w+ (?:such|that|which|where|at|with|for|in which))
    ^(?:such|so) that|^(?:large|small|sufficiently)"""
)
_COUNTED = (
    "(?:arm|action|round|step|iteration|epoch|episode|phase|index|indice|coordinate|node|example|point)s?"
)
_NEUTRAL = (
    "(?:all|any|every|each|an?|the|two|fixed|given|arbitrary|single|individual|particular|positive|natural"
    f"|non(?: - )?negative|integers?|numbers?|times?|data|training|pairs?|of|same|{_COUNTED})"
)
_SOME = r"most|many|other|such|th[eo]se|remaining|odd|even|(?:\w+ly )?(?:large|small)(?: enough)?"
_SUPPOSED = "(?:if|when|whenever|(?:suppose|assume)(?: that)?|(?:first|second|case) ,)"
# Around an index # in an argument, these say that it is one of some kind. No formula says which.
OF_A_KIND = phrases(
    rf"""(?:for|any|every|each|all|an?|at the) (?:{_NEUTRAL} )*(?!{_NEUTRAL} )(?:\w+ - )?\w+ {_COUNTED} #
    for (?:{_NEUTRAL} )*(?:{_SOME}) #|for all but (?:\w+ )+#
    {_SUPPOSED} (?:the )?(?:\w+ )?# (?:is|was|has|belongs|lies)(?! (?:{_NEUTRAL} )+[^a-z]| \$)
    # be an? (?!{_NEUTRAL} )\w+ {_COUNTED}
    # (?:that|(?:(?:in|for|at|on) )?which|when|such that|whose)(?= \w)|{_COUNTED} # (?:where|with)(?= \w)"""
)
# At the start of a sentence, a condition that has neither a formula nor an "if".
AT_SOME_TIMES = phrases(
    rf"""^(?:during|on an?(?! \w+ event)|(?:after|before) the [\w -]*(?:phase|burn - in|warm (?:- )?up))
    ^(?:in|on|for|at) (?:the )?(?!{_NEUTRAL} )\w+ (?:{_COUNTED}(?<=s)|phase) ,"""
)
EXTREME = phrases(r"^(?:be|is|denotes?) (?:the (?:first|last|\w+est|least|m\w+mum)|such)")
_SPECIAL = (
    "m\\w+mi[sz]er|optim(?:um|al)|initial|solution|output|target|root|eigenvector"
    "|(?:fixed|stationary|critical|starting|saddle) point"
)
# Around a point # of which its sentence speaks, and of no other.
ONE_POINT = phrases(
    rf"""(?:exists?|there is|for some) (?:\w+ ){{0,3}}#|the (?:\w+ )?(?:{_SPECIAL}) (?:\w+ )?#
    # (?:such|so) that|# be (?:an?|the) (?:\w+ )?(?:{_SPECIAL})"""
)
# Between "for all" and a name that it governs.
GOVERNS = re.compile(
    r"(?:for|at|over|in) (?:(?!(?:of|in|on|by|to|we|the|with|from|is|be|let) )[\w-]+ ){0,5}"
    r"(?:\$ (?:, |and |, and )(?:\w+ ){0,2})*"
)
# Before a name whose value is not ours to choose.
EXISTS = phrases(r"(?:exists?|there (?:is|are)|some|constants?)(?= (?:(?!for |such |that )\S+ )*$)")
STANDS_FOR = phrases(r"^(?:as|be|to be|denotes?|for|stands? for) \$(?= [.,;] | and | $)")
# Before a bound that only says what a name is, as in "a step size $\eta > 0$".
APPOSITION = phrases(
    """(?:constant|parameter|size|integer|number|real|scalar|probability|level|factor|rate|radius)s?(?= $)
    (?:accuracy|confidence|threshold|variance|dimension|weight|coefficient|tolerance|budget|gap)s?(?= $)
    (?:horizon|exists?)(?= $)"""
)
# In running text, any word before a bound is taken for such a noun, but for these.
NO_NOUN = phrases(
    r"""(?:[^a-z ]+|is|are|be|not|that|and|or|then|but|cases?|regime|only|even|e|g|also|now|hold|holds)(?= $)
    (?:at|until|before|after|over|in|into|of|between|to|near|around|on|than|terms?|requires?|needs?)(?= $)"""
)

# Around a value that is put into an earlier result, and lasts only while the argument carries on.
PUTS_INTO = phrases(
    r"""(?:@|\)|(?:lemma|theorem|inequality|bound|equation|identity)(?: \w+)?) (?:with|for|at) #
    # (?:and \$ )?in(?:to)? (?:@|\(|lemma|theorem|equation|eq|this|the (?:above|last|previous))"""
)
# Before a value that makes one named thing of another: "let $N$ be the chain $M$ with".
MAKES_A_VARIANT = phrases(
    r"(?:\$ (?:(?:to )?be|denotes?|is|as)|denote by \$) (?:(?!and )\w+ ){1,6}\$ "
    r"(?:with|when|for|by \w+ing)(?= $)"
)
# In running text, a value that these give is one for the rest of its paragraph only.
TRIES_A_VALUE = phrases(r"(?:\w+ing|the choice(?: of)?|for)(?= $)")

# Sentences

ABBREVIATIONS = phrases(
    "[a-z]|eqs?|eqn|figs?|thm|lem|prop|cor|def|sec|app|alg|ineq|cf|resp|al|vs|viz|pp|ch|chap|no|wlog|iid"
)
_LINK = "(?:step|line|inequality|equality|equation|identity)"
# A sentence that belongs to the display before it.
EXPLAINS = phrases(
    rf"""^(?:here|where|in the (?:\w+ ){{1,3}}{_LINK})
    ^(?:\w+ )?(?:\( \w+ \)|(?:\w+ ){{0,3}}{_LINK}) (?:\w+ ){{0,2}}(?:holds|follows|uses|comes|by|due|from)"""
)
CARRIES_ON = phrases(
    """^(?:§|then|hence|thus|therefore|so|consequently|this|these|it follows|moreover|furthermore|indeed)
    ^in (?:this|that|which) case|^in particular|^as a (?:result|consequence)"""
)
# The heading of a part of a proof, whose choices are its own.
_PART = (
    r"(?:(?:proof of )?(?:the )?(?:(?:upper|lower) bound|necessity|sufficiency|base)(?: (?:for|on) \$)? [:.]"
    r"|(?:for )?(?:the )?(?:base (?:case|step)|induct\w+ (?:step|case))|step :"
    r"|(?:for|to (?:prove|show|see)) the (?:first|second|third|last) (?:claim|statement|assertion|item)"
    r"|\( (?:[a-e]|i{1,3}|iv|\$) \) (?:suppose|assume|let|if|we|now|fix|take|for))"
)
HEADS_A_PART = phrases(f"^{_PART}")
OTHER_CASE = phrases(
    rf"""^(?:\( \w+ \) |(?:now|next|finally) (?:, )?)?(?:otherwise|else|conversely|if (?:instead|not|however))
    ^on the other hand , (?:if|when|for|suppose|assume)|^if on the other hand|^for the converse
    ^(?:in|for) the (?:other|second|third|last|latter|remaining|opposite) (?:case|direction)
    ^(?:in |for )?case|^{_PART}"""
)
NAMES_A_CASE = phrases(
    r"""^(?:\w+ ){0,4}(?:, )?(?:\w+ ){0,2}case|^(?:first|now|next) (?:, )?(?:suppose|assume)
    ^(?:suppose|assume) (?:first|now|next|instead)"""
)
# A sentence that only says where a case is settled.
SETTLES_A_CASE = phrases(
    r"""case (?:\w+ ){0,2}\$ (?:\w+ )?(?:is|was|being|has been|can be|follows) (?!as|next|now|first)\w+
    (?:already|have|having) (?:\w+ )?(?:dealt with|treated|handled|covered|settled) (?:\w+ ){0,2}case"""
)
ALL_CASES = phrases(
    "(?:both|all|two|three|four|these|the) cases(?! [:.])|(?:either|any|each|general) case|^in general"
)
# The case that a condition opens is settled in the same sentence.
DISMISSES = phrases(
    r"""clear(?:ly)?|trivial(?:ly)?|obvious(?:ly)?|immediate(?:ly)?|nothing|done|verif\w+|easy|easily
    holds(?! that| :)|(?<!as )follows(?! that| :)|is true|treated|handled|covered|dealt|settled
    reduces to|recovers?
    (?:is|are) (?:\w+ly )?(?:similar|analogous|symmetric|identical|omitted|left)"""
)
ABSURD = phrases("contradiction|contradicts|contradicting|absurd|impossible")
BY_CONTRADICTION = phrases("contradiction|contradicts|absurd|contrary")
BY_CHANCE = re.compile(r"with (?:\w+ )?probability|\bw ?\. ?(?:h ?\. ?)?p\b|\bwhp\b|\bevent\b")
# In a display, beside a relation that does not hold as it stands.
HEDGES = re.compile(
    r"\b(?:if|iff|for|when\w*|large|small|some|otherwise|or|not|unless|provided|assum\w+|condition\w*"
    r"|implication|premise|mod|up to)\b|[?!]|\\(?:forall|exists)"
)
FOR_THE_MOMENT = phrases("in this (?:sub)?section|for (?:now|the moment)|suppose|consider")
EXAMPLE = phrases(
    r"for (?:example|instance)|e \. g \.|such as|special case|an example|experiments?|in practice"
)
# In the title of a section whose choices are its own.
SET_APART = phrases(
    """(?:experiment|simulation|example|application|lower bound|counterexample|special case)s?
    experimental|numerical|empirical (?:results|evaluation|study)|related|discussion
    literature|(?:prior|previous|earlier) works?|comparison"""
)
# At the start of the title of a section that stands by itself, as a chapter does.
STANDS_ALONE = phrases(r"^(?:lecture|problem|exercise|question|homework|assignment|week)(?= \d| $| [.:(])")
APPLIES_A_RESULT = phrases(
    r"""(?:by|from|according to|applying) (?:[\w,.(-]+ ){0,3}© (?:[),] )*(?:we \w+ )?(?:that |: )*§
    © (?:shows?|showed|proves?|proved|states?|gives|says) (?:that |[,:] )*§"""
)
ARGUES = phrases(
    r"""and|combin\w+|together|plug\w*|substitut\w+|hence|thus|therefore|so|since|summing|taking|rearrang\w+
    above|previous|adapt\w+|modif\w+|extend\w+|mimic\w+|repeat\w+|analysis|arguments?|techniques?|deduce"""
)
# Around a reference to a result that is being proved, and not used.
TO_BE_PROVED = phrases(
    r"""(?:prov(?:e|es|ing)|proofs? of|show(?:ing)?|establish\w*) (?:(?!by |that |using |from )\w+ ){0,3}@
    (?:yields|implies|gives|obtain|deduce) (?:theorem |lemma |proposition |corollary )?@
    @ (?:\) )?(?:\w+ )?(?:follows|is (?:proved|proven|obtained|a consequence))"""
)
LEANS_ON = phrases(r"(?:by|using|use|appl(?:y|ying)|from|invok\w+|with|to|of|and|via) (?:\w+ ){0,2}(?:\( )?@")
RANGE_OF_REFERENCES = phrases(r"@ (?:\) )?(?:(?:- )+|– |to |through )(?:\( )?@")
