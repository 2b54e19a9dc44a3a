"""What the commands of LaTeX and of common packages mean, written in TeX. Their looks are left out."""

_LATEX = r"""
\def\empty{} \def\@empty{} \def\space{ } \def\@gobble#1{} \def\@gobbletwo#1#2{} \def\@firstofone#1{#1}
\def\@firstoftwo#1#2{#1} \def\@secondoftwo#1#2{#2} \def\@car#1#2\@nil{#1} \def\@cdr#1#2\@nil{#2}
\def\@nameuse#1{\csname#1\endcsname} \def\@namedef#1{\expandafter\def\csname#1\endcsname}
\def\@setfontsize#1#2#3{} \def\@setsize#1#2#3#4{} \let\protected@edef\edef \let\protected@xdef\xdef
\def\loop#1\repeat{\def\iterate{#1\relax\expandafter\iterate\fi}\iterate} \let\repeat\fi
\def\whiledo#1#2{\ifthenelse{#1}{#2\whiledo{#1}{#2}}{}}
\def\@whilenum#1\do#2{\ifnum#1\relax#2\expandafter\@firstofone\else\expandafter\@gobble\fi
  {\@whilenum#1\do{#2}}}
\newcount\count@ \newcount\@tempcnta \newcount\@tempcntb \def\@ne{1 } \def\z@{0 } \def\m@ne{-1 }
\def\value#1{\csname c@#1\endcsname} \def\stepcounter#1{\addtocounter{#1}{1}} \let\refstepcounter\stepcounter
\def\setcounter#1#2{\expandafter\@assign\csname c@#1\endcsname{#2}}
\def\addtocounter#1#2{\expandafter\@assign\csname c@#1\endcsname{\numexpr\value{#1}+#2\relax}}
\def\arabic#1{\expandafter\@arabic\csname c@#1\endcsname}
\def\Alph#1{\expandafter\@Alph\csname c@#1\endcsname} \def\alph#1{\expandafter\@alph\csname c@#1\endcsname}
\def\newcounter#1{\expandafter\newcount\csname c@#1\endcsname
  \expandafter\gdef\csname the#1\endcsname{\arabic{#1}}\@ifnextchar[{\@reset{#1}}{}}
\def\@reset#1[#2]{\@unsettle{#1}} \def\usecounter#1{\@unsettle{#1}} \def\numberwithin#1#2{\@unsettle{#1}}
\def\counterwithin{\@ifstar\numberwithin\numberwithin} \let\@addtoreset\numberwithin
\def\newboolean#1{\expandafter\newif\csname if#1\endcsname} \def\setboolean#1#2{\csname#1#2\endcsname}
\def\mathchoice#1#2#3#4{{#1}} \def\mathpalette#1#2{{#1\displaystyle{#2}}} \def\m@th{}
\def\@bsphack{} \def\@esphack{} \def\typeout#1{} \def\ClassWarning#1#2{} \def\PackageWarning#1#2{}
\def\IEEEnonumber{} \def\IEEEyesnumber{} \def\IEEEeqnarraymulticol#1#2#3{#3} \def\IEEEeqnarraynumspace{}
"""
_ETOOLBOX = r"""
\let\csuse\@nameuse \let\csdef\@namedef \def\csgdef{\global\csdef} \def\undef#1{\let#1\undefined}
\def\csedef#1{\expandafter\edef\csname#1\endcsname} \def\csxdef{\global\csedef}
\def\cslet#1{\expandafter\let\csname#1\endcsname}
\def\letcs#1#2{\expandafter\let\expandafter#1\csname#2\endcsname}
\def\csletcs#1{\expandafter\letcs\csname#1\endcsname} \def\docsvlist{\forcsvlist\do}
\def\expandonce#1{\expandafter\unexpanded\expandafter{#1}}
\let\newbool\newboolean \let\setbool\setboolean \def\booltrue#1{\setbool{#1}{true}}
\def\boolfalse#1{\setbool{#1}{false}} \def\newtoggle#1{\newbool{@toggle#1}}
\def\settoggle#1{\setbool{@toggle#1}}
\def\toggletrue#1{\booltrue{@toggle#1}} \def\togglefalse#1{\boolfalse{@toggle#1}}
\def\iftoggle#1{\ifbool{@toggle#1}} \def\nottoggle#1{\notbool{@toggle#1}}
\def\ifnumcomp#1#2#3{\ifthenelse{#1#2#3}} \def\ifnumequal#1{\ifnumcomp{#1}=}
"""
_PHYSICS = r"""
\def\qty{\@ifnextchar\bgroup\@Bqty{\@ifnextchar[\@bqty{\@ifnextchar(\@pqty{\@ifnextchar|\@vqty{}}}}}
\let\quantity\qty \def\@Bqty#1{\Bqty{#1}} \def\@vqty|#1|{\vqty{#1}}
\NewDocumentCommand\@bqty{o}{\bqty{#1}} \NewDocumentCommand\@pqty{r()}{\pqty{#1}}
\DeclarePairedDelimiter\pqty() \DeclarePairedDelimiter\bqty[] \DeclarePairedDelimiter\Bqty\{\}
\DeclarePairedDelimiter\vqty\lvert\rvert \let\abs\vqty \let\absolutevalue\abs
\DeclarePairedDelimiter\norm\lVert\rVert \DeclarePairedDelimiterXPP\order[1]{\mathcal{O}}(){}{#1}
\DeclareMathOperator\tr{tr} \let\trace\tr \DeclareMathOperator\Tr{Tr} \let\Trace\Tr
\DeclareMathOperator\rank{rank} \DeclareMathOperator\erf{erf}
\NewDocumentCommand\vb{s m}{\mathbf{#2}} \NewDocumentCommand\va{s m}{\vec{#2}}
\NewDocumentCommand\vu{s m}{\hat{\mathbf{#2}}} \def\vdot{\cdot} \let\dotproduct\vdot
\def\grad{\nabla} \let\gradient\grad \def\laplacian{\nabla^2} \def\div{\operatorname{div}}
\NewDocumentCommand\dd{o g}{\mathrm{d}\IfValueT{#1}{^{#1}}\IfValueT{#2}{#2}} \let\differential\dd
\def\@derivative#1#2#3#4{\IfValueTF{#4}{\frac{#1\IfValueT{#2}{^{#2}}#3}{#1#4\IfValueT{#2}{^{#2}}}}%
  {\frac{#1\IfValueT{#2}{^{#2}}}{#1#3\IfValueT{#2}{^{#2}}}}}
\NewDocumentCommand\dv{s o m g}{\@derivative{\mathrm{d}}{#2}{#3}{#4}} \let\derivative\dv
\NewDocumentCommand\pdv{s o m g g}{\IfValueTF{#5}{\frac{\partial^2#3}{\partial#4\partial#5}}%
  {\@derivative\partial{#2}{#3}{#4}}} \let\partialderivative\pdv
\NewDocumentCommand\ip{s m g}{\left\langle#2,\IfValueTF{#3}{#3}{#2}\right\rangle}
\let\innerproduct\ip \let\braket\ip \def\flatfrac#1#2{\left.#1\middle/#2\right.}
\NewDocumentCommand\qq{s m}{\quad\text{#2}\quad} \let\qqtext\qq \def\qc{,\quad}
\def\@word#1{\csdef{q#1}{\qq{#1}}} \forcsvlist\@word{and,or,if,then,else,otherwise,for,all,given,since}
"""
_COMMATH = r"""
\DeclarePairedDelimiter\del() \DeclarePairedDelimiter\sbr[] \DeclarePairedDelimiter\cbr\{\} \let\set\cbr
\DeclarePairedDelimiter\abs\lvert\rvert \let\envert\abs \DeclarePairedDelimiter\norm\lVert\rVert
\let\enVert\norm \def\dif{\mathrm{d}} \DeclarePairedDelimiter\intoo() \DeclarePairedDelimiter\intcc[]
\DeclarePairedDelimiter\intoc(] \DeclarePairedDelimiter\intco[)
\newcommand\od[3][]{\frac{\dif\notblank{#1}{^{#1}}{}#2}{\dif#3\notblank{#1}{^{#1}}{}}}
\newcommand\pd[3][]{\frac{\partial\notblank{#1}{^{#1}}{}#2}{\partial#3\notblank{#1}{^{#1}}{}}}
"""
_ARROWS = r"""
\def\@arrow#1#2{\newcommand#1[2][]{\ifblank{##1}{\overset{##2}{#2}}{\overset{##2}{\underset{##1}{#2}}}}}
\@arrow\xlongequal= \@arrow\xLongrightarrow\Longrightarrow \@arrow\xLongleftarrow\Longleftarrow
\@arrow\xLongleftrightarrow\Longleftrightarrow \@arrow\xlongrightarrow\longrightarrow
"""
# Read before every draft, and when a package is loaded.
ALWAYS = _LATEX + _ETOOLBOX
PACKAGES = {
    "physics": _PHYSICS,
    "commath": _COMMATH,
    "extarrows": _ARROWS,
    "mathtools": r"\def\vcentcolon{:} \def\ordinarycolon{:} \newcommand\MoveEqLeft[1][]{}",
    "braket": r"\DeclarePairedDelimiter\set\{\} \let\Set\set \DeclarePairedDelimiter\braket\langle\rangle"
    r"\let\Braket\braket",
    "breqn": r"\def\hiderel#1{#1}"
    r"\NewDocumentCommand\condition{s o m}{,\quad\IfBooleanTF{#1}{#3}{\text{#3}}}",
    "colonequals": r"\def\colonequals{\coloneqq}",
    "cancel": r"\def\cancel#1{#1} \let\bcancel\cancel \let\xcancel\cancel \def\cancelto#1#2{#2}",
    "accents": r"\def\underaccent#1#2{\underline{#2}}",
    "esvect": r"\def\vv{\vec}",
    "siunitx": r"\newcommand\num[2][]{#2}",
    "diffcoeff": r"\def\@diff#1#2#3#4{\frac{#1\notblank{#2}{^{#2}}{}#3}{#1#4\notblank{#2}{^{#2}}{}}}"
    r"\newcommand\diff[3][]{\@diff{\mathrm{d}}{#1}{#2}{#3}}"
    r"\newcommand\diffp[3][]{\@diff\partial{#1}{#2}{#3}}",
    "bm": r"\def\bm{\boldsymbol}",
    "bbm": r"\def\mathbbm{\mathbb}",
    "dsfont": r"\def\mathds{\mathbb}",
    "nicefrac": r"\newcommand\nicefrac[3][]{\frac{#2}{#3}}",
    "xfrac": r"\newcommand\sfrac[3][]{\frac{#2}{#3}}",
    "mleftright": r"\def\mleft{\left} \def\mright{\right} \def\mleftright{}",
    "forloop": r"\newcommand\forloop[5][1]{\setcounter{#2}{#3}\whiledo{#4}{#5\addtocounter{#2}{#1}}}",
}
