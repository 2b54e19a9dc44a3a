"""How a display is split. Below, `?` is an unreadable step and `~` marks a qualified one."""

import random
from contextlib import suppress

import pytest

from symbolic_dkl.language.latex.errors import LatexError, Malformed
from symbolic_dkl.language.latex.layout import steps


def summary(source, environment=""):
    def written(tokens):
        return "".join(token.text for token in tokens)

    return [
        "?"
        if step.unreadable
        else ("let " if step.defines else "")
        + " if ".join(map(written, (step.tokens, *step.conditions)))
        + ("~" if step.qualified else "")
        for step in steps(source, environment)
    ]


ROWS = {
    r"a \\ &= b \\[2pt] &< c > d . \\": "a=b; b<c; c>d",
    r"\lefteqn{a+b} \nonumber \\ &=& c \\ && {}+ d \\ &<& e": "a+b=c+d; c+d<e",
    r"\MoveEqLeft[3] a \\ &= b \\ \MoveEqLeft -c \\ &= d": "a=b; -c=d",
    r"\begin{aligned}[t] a &= b \\ -c &< d \end{aligned}": "a=b; -c<d",
    r"a &= b \\ &\quad - c < d": "a=b-c; b-c<d",
    r"a &= b \\ &\phantom{=} - c \\ &< d": "a=b-c; b-c<d",
    r"& a \\ &= b \\ & c \\ &= d": "a=b; c=d",
    r"a &= b - \\ &- c = \\ &= d": "a=b-c; b-c=d",
    r"a &= \left( b + \right. \\ & \left. + c \right) \\ &\times d": r"a=\left(b+c\right)\timesd",
    r"a &= b \\ [c] &= d": "a=b; [c]=d",
    r"a = \begin{cases} 1 & x>0 \\ 0 & x<0 \end{cases}": r"a=\begin{cases}1&x>0\\0&x<0\end{cases}",
    r"\Pr(X > t) < \sum_{\substack{i<j \\ j=1}} 1": r"\Pr(X>t)<\sum_{\substack{i<j\\j=1}}1",
    r"a &= b & c &= d \\ e &= f & -g &= h": "a=b; c=d; e=f; -g=h",
    r"a = b, \quad c = d \quad\text{and}\quad e < f": "a=b; c=d; e<f",
    r"x^2 > 0, \quad e^x > 1 + x": "x^2>0; e^x>1+x",
    r"a < b, \quad\text{i.e.,}\quad b > a": "a<b; b>a",
    r"a=1,b=2": "a=1; b=2",
    r"\begin{array}{rcl} a &=& b \\ &<& c \end{array}.": "a=b; b<c",
    r"\left\{ \begin{array}{l} a = b \\ c = d \end{array} \right.": "a=b; c=d",
    r"\eqalign{a &= b \cr &< c \cr} \eqno(3)": "a=b; b<c",
    r"\Bigl( a \Bigr. \\ \Bigl. + b \Bigr) < c \quad \square": r"\Bigl(a+b\Bigr)<c",
    r"x, y > 0.5": "x,y>0.5",
}
UNCLEAR = {
    r"a &= b & c &= d \\ &= f & &= h": "a=b; c=d; ?; ?",
    r"a &= b \\ &\quad (c+d) \\ &< d \\ &< e": "a=b(c+d); b(c+d)<d; d<e",
    r"a = b \\ - c < d": "?; ?",
    r"a < b \quad c": "?",
    r"a &= (b + c \\ &= d \\ &< e": "?; ?; d<e",
    r"\Pr(X > t < e": "?; ?",
    r"a = 2<x,y> + c": "?",
    r"0 < x, y < 1": "?; ?",
    r"a &< b \\ &\vdots \\ &< c < \cdots < d < e": "a<b; ?; ?; ?; d<e",
    r"a < 2 \text{ times } b": "?",
    r"&< b < c": "?; b<c",
    r"a + b": "?",
}
SIGNS = {
    r"a < b \approx c < d \lesssim e \in S": r"a<b; b\approxc; c<d; d\lesssime; e\inS",
    r"a := b < c =: d": "let a=b; b<c; let d=c",
    r"a \overset{\text{def}}{=} b": "let a=b",
    r"a \stackrel{\mathclap{\tiny\mbox{$\Delta$}}}{=} b": "let a=b",
    r"a \overset{d}{=} b <_{st} c << d": r"a\simeqb; ?; c\lld",
    r"a {}={} b {<} c \not= d \mathrel{>} e": r"a=b; b<c; c\ned; d>e",
    r"\underset{i}{\sum_{j<k}} a = b": r"\underset{i}{\sum_{j<k}}a=b",
    r"x > 1 \implies x^2 > x": "x^2>x if x>1",
    r"x \in S \implies x > 0": r"x>0 if x\inS",
    r"& x>2 \\ \implies & x>1 \\ \implies & x>0": "x>2~; x>1 if x>2~; x>0 if x>1~",
    r"a &= b \\ &= c \\ \implies d &< e": "a=b~; b=c~; d<e if a=b if b=c",
    r"\implies x > 0": "x>0~",
    r"x > 1 \iff x^3 > 1": "x>1~; x>1 if x^3>1~; x^3>1 if x>1~",
}
MARKS = {
    r"\boxed{a < b}. \label{eq:a<b} \tag{3} \qedhere": "a<b",
    r"a \overset{(a)}{<} b \stackrel{\text{Lemma 2}}< c": "a<b; b<c",
    r"a < \textcolor{red}{2} {\color{blue} + d} \phantom{= x}": "a<2+d",
    r"\underbrace{a+b}_{\text{bias}} < c": "a+b<c",
    r"\underbrace{a+b}_{=: s} < 2s": "a+b<2s~",
    r"c - \underbrace{a+b}_{(1)} < \boxed{a+b} c < \boxed{a+b}": "c-{a+b}<{a+b}c; {a+b}c<a+b",
    r"\sum_i \underbrace{a+b} = 1": r"\sum_i{a+b}=1",
    r"a &< b && \text{by the bound on $a$} \\ &< c \quad\text{(Jensen)}": "a<b; b<c",
    r"a &< b & \left(\text{by \eqref{eq:for}}\right) \\ &\text{(AM--GM)} \\ &< c \quad (1)": "a<b; b<c",
    r"a &< b \intertext{and so} &< c \tag{by Young's inequality}": "a<b; b<c",
    r"\text{Regret} < 2 \cdot \text{poly}(n)": r"\text{Regret}<2\cdot\text{poly}(n)",
}
CONDITIONS = {
    r"e^x > 1 \quad \forall x > 0": "e^x>1 if x>0",
    r"e^x > 1, \quad x > 0.": "e^x>1 if x>0",
    r"e^x > 1 \qquad (x > 0)": "e^x>1 if x>0",
    r"e^x < 3, \quad |x| < 1": "e^x<3 if |x|<1",
    r"e^x > 1 \tag{for $x > 0$}": "e^x>1 if x>0",
    r"e^x > 1 \; \mathrm{for} \; x > 0": "e^x>1 if x>0",
    r"e^x > 1 \text{ for all $x > 0$ and } n > 1": "e^x>1 if x>0 if n>1",
    r"e^x > y \quad \text{for } x, y \in (0,1]": r"e^x>y if x\in(0,1] if y\in(0,1]",
    r"\forall x > 0: e^x > 1": "e^x>1 if x>0",
    r"\forall x, y > 0, \; x + y > 0": "x+y>0 if x>0 if y>0",
    r"\forall x \in \mathbb{R}, \quad e^x > 0": r"e^x>0 if x\in\mathbb{R}",
    r"a_i = b, \quad i = 1, \dots, n": r"a_i=b if i=1,\dots,n",
    r"\text{if } x > 0 \text{ then } e^x > 1": "e^x>1 if x>0",
    r"a &< b \\ &< c \quad \text{if } x > 0": "a<b if x>0; b<c if x>0",
    r"a &< b && \text{if } x > 0 \\ &< c": "a<b if x>0; b<c~",
    r"a &< b \\ c &< d \quad \forall x > 0": "a<b~; c<d if x>0",
    r"a &< b \\ &< c \tag{since $x > 0$}": "a<b; b<c~",
    r"a &< b \intertext{If $x > 1$, then} &< c \\ &< d": "a<b; b<c~; c<d~",
    r"a &< b \\ &< c \quad \text{w.p. } 1 - \delta": "a<b~; b<c~",
    r"a \ne b \pmod{n}": "?",
}
PROSE = [
    r"\quad \text{a.s.}",
    r"\; a.s.",
    r"\; \mathrm{a.s.}",
    r"\pmod{n}",
    r"\text{ for some } b > 0",
    r", \quad \text{where } b = 2",
    r"\quad \text{for $b > 0$ small enough}",
    r"\quad \text{for } 0 < a, b < 1",
    r"\quad \text{for } a < 0 \text{ and } a > 1",
    r"\quad (e^x < 1 + x)",
    r"\quad \text{by Lemma 2, with high probability}",
    r"\quad \text{in the realizable regime}",
    r"\text{ or } a > b",
    r", \quad c",
]


@pytest.mark.parametrize(("source", "expected"), (ROWS | UNCLEAR | SIGNS | MARKS | CONDITIONS).items())
def test_splitting(source, expected):
    assert summary(source) == expected.split("; ")


@pytest.mark.parametrize("prose", PROSE)
def test_prose_qualifies_a_step(prose):
    assert summary(f"a = b {prose}") == ["a=b~"]


def test_a_row_of_multline_continues_the_formula():
    assert summary(r"a = b \\ - c < d", "multline*") == ["a=b-c", "b-c<d"]


def test_a_step_is_placed_at_its_sign_and_spans_its_chain():
    source = r"a &\overset{(a)}{\le} b \\ &= c \label{one} \\ d &> e \label{two}"
    found = steps(source)
    assert [step.offset for step in found] == [source.index(sign) for sign in (r"\le", "=", ">")]
    assert ["one" in source[slice(*step.span)] for step in found] == [True, True, False]


@pytest.mark.parametrize(
    "source", ["a = {b", "a = b}", r"\left( a = b", r"a \right) = b", r"\begin{split} a = b", r"a = b \tag"]
)
def test_what_tex_would_reject_is_malformed(source):
    with pytest.raises(Malformed):
        steps(source)


def test_any_text_gives_steps_in_order_or_a_latex_error():
    parts = [part for source in (*ROWS, *SIGNS, *MARKS, *CONDITIONS, *PROSE) for part in source.split()]
    generator = random.Random(0)
    for _ in range(2000):
        with suppress(LatexError):
            found = steps(" ".join(generator.choices(parts, k=generator.randint(1, 12))))
            assert [step.offset for step in found] == sorted(step.offset for step in found)
            assert all(step.unreadable or (step.left and step.sign and step.right) for step in found)
