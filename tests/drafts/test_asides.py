r"""The text asserts a formula with the left choice in `«a¦b»`, and with the right one only speaks of it."""

import pytest
from support import twins

ASIDES = {
    "a question": r"<proof «We have $x \ge 1$.¦Is $x \ge 1$?» So § proof>",
    "what is not known": r"<proof «We know¦We do not know» that $x \ge 1$. So § proof>",
    "what others assume": r"<proof «We have¦Prior work assumes» $x \ge 1$. So § proof>",
    "a contrast": r"<proof «Here¦In contrast, Smith obtains» $x \ge 1$. So § proof>",
    "another case than this": r"«We have¦Unlike the case of» $x \ge 1$, and so §",
    "what is done without": r"<proof «With¦Without» $x \ge 1$, we have § proof>",
    "an exception": r"<proof «For¦Except for» $x \ge 1$, we have § proof>",
    "a loop's test": r"<proof «We have¦The loop runs while» $x \ge 1$. After it ends, § proof>",
    "a rule to stop": r"<proof «We have¦We stop when» $x \ge 1$. Before that, § proof>",
    "a word that asserts nothing": r"<proof «We have¦The algorithm terminates once» $x \ge 1$. So § proof>",
    "an instance": r"<proof We have $y > 0$ («and¦say,» $x \ge 1$). So § proof>",
    "the other of two statements": r"<proof «We have¦We have $y \le 0$ (resp.» $x \ge 1$«¦)». So § proof>",
    "the worst case": r"<proof «We have¦In the worst case,» $x = 1$. ¶ So § proof>",
    "where a maximum is attained": r"<proof «We have¦The maximum is attained when» $x = 1$. So § proof>",
    "a minimiser": r"<proof «We have¦This is minimized by» $x = 1$. So § proof>",
    "an equation to solve": r"<proof «We have¦Solving» $x - 1 = 0$ «¦gives the root». So § proof>",
    "the base of an induction": r"<proof \textbf{Base case.} Let $x = 1$. Then $a = b$. «¦¶"
    r" \textbf{Inductive step.}» We have § proof>",
    "an earlier numbered part": r"<proof (i) Suppose $x \ge 1$. Then $a = b$. «¦¶ (ii)» We have § proof>",
    "the first claim": r"<proof For the first claim, let $x \ge 1$. Then $a = b$. «¦For the second claim,»"
    r" we have § proof>",
    "the other direction": r"<proof ($\Rightarrow$) Assume $x \ge 1$. Then $a = b$. «¦¶ ($\Leftarrow$)» We"
    r" have § proof>",
    "a typical value": r"«We assume¦A typical choice is» $x = 1$. §",
    "a value that is tried": r"«We set¦We recover Theorem 1 by setting» $x = 1$. ¶ We have §",
    "a special case in words": r"«We have¦For» $x = 1$«.¦ this reduces to SGD.» §",
    "a value that is named": r"«We have¦The choice» $x = 1$ «¦corresponds to SGD». §",
    "a belief": r"«We know¦It is believed» that $x \ge 1$. §",
    "what is not so": r"<proof «We have¦Had we» $x \ge 1$, «so¦it would be easy. Instead» § proof>",
    "most indices": r"<proof «For all¦For most» $i$, $a_i \le 1$. So \[ \sum_{i=1}^n a_i \le n \] proof>",
    "all indices but one": r"<proof For all «¦but one» $i$, $a_i \le 1$. So \[ \sum_{i=1}^n a_i \le n \]"
    r" proof>",
    "the other indices": r"<proof We have $a_i \le 1$ for all «¦other» $i$. So \[ \sum_{i=1}^n a_i \le n \]"
    r" proof>",
    "odd indices": r"<proof For «all¦odd» $i$, \[ a_i \le 1 \] So \[ \sum_{i=1}^n a_i \le n \] proof>",
    "large indices": r"<proof For «all¦large enough» $i$, \[ a_i \le 1 \] So \[ \sum_{i=1}^n a_i \le n \]"
    r" proof>",
    "rounds of a kind": r"<proof In «every round¦exploration rounds», \[ a_t \le 1 \] So \[ \sum_{t=1}^n a_t"
    r" \le n \] proof>",
    "an occasion": r"<proof «Clearly¦On a mistake», \[ a_t \le 1 \] So \[ \sum_{t=1}^n a_t \le n \] proof>",
    "a phase": r"<proof «Clearly¦During the first phase», \[ a_t \le 1 \] So \[ \sum_{t=1}^n a_t \le n \]"
    r" proof>",
    "a condition in words": r"<proof «Clearly¦Whenever the test succeeds», \[ a_t \le 1 \] So \["
    r" \sum_{t=1}^n a_t \le n \] proof>",
    "one arm": r"<proof «Clearly¦For the best arm $i$», \[ a_i \le 1 \] So \[ \sum_{i=1}^n a_i \le n \]"
    r" proof>",
    "the last round": r"<proof «Clearly¦At the final round $t$», \[ a_t \le 1 \] So \[ \sum_{t=1}^n a_t \le"
    r" n \] proof>",
    "what cannot be guaranteed": r"<proof «We have¦We cannot guarantee» $x \ge 1$. So § proof>",
    "what nothing guarantees": r"<proof «We have¦Nothing guarantees that» $x \ge 1$. So § proof>",
    "a check": r"<proof «We have¦Our algorithm checks» $x \ge 1$. So § proof>",
    "a list of regimes": r"<proof «We have¦We distinguish two regimes:» $x \ge 1$ and $y < 1$. So § proof>",
    "an unknown adverb": r"<proof «We have¦Sometimes,» $x \ge 1$. So § proof>",
    "another method": r"<proof «We have¦For SGD,» $x \ge 1$. «So¦For Adam, we get» § proof>",
    "the subject of a verb": r"<proof «We have $x \ge 1$¦$x \ge 1$ is unlikely». So § proof>",
    "what is not yet known": r"<proof «We have¦The lemma follows once we know» $x \ge 1$. So § proof>",
    "an older bound": r"<proof «We have¦This improves on the bound» $x \ge 1$. So § proof>",
    "a named phase": r"<proof «Clearly¦In the exploitation phase», \[ a_t \le 1 \] So \[ \sum_{t=1}^n a_t"
    r" \le n \] proof>",
    "an index that is introduced as of a kind": r"<proof «Fix $t$¦Let $t$ be a mistake round». Then \[ a_t"
    r" \le 1 \] So \[ \sum_{t=1}^n a_t \le n \] proof>",
    "a temptation": r"<proof «We have¦One is tempted to write» $x \ge 1$. So § proof>",
    "a noun with a condition": r"<proof «We have¦Points with» $x \ge 1$ «¦are called heavy». So § proof>",
}


@pytest.mark.parametrize("name", ASIDES)
def test_an_aside_is_no_fact(checked, name):
    assert [checked(text, last=True).verdict for text in twins(ASIDES[name])] == ["proved", "unknown"]
