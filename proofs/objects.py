"""Lists, classes and maps: the objects of which the paper's definitions speak.

Any number is a label, and names a member of a class. Any number is a point too, and may code a pair. So a
class may have as many members and points as there are real numbers, and a smaller one repeats them.
"""

from symbolic_dkl.derivations import Define, Have, Selector, Statement
from symbolic_dkl.written import And, Eq, Exists, ForAll, Piecewise, Sum, ceiling

from . import finite
from .notation import D, F, G, R, a, b, c, g, h, i, j, k, n, p, q, s, u, v, x, z

item = Selector("item", (D, i), "the i-th entry of the list D", computed=lambda D, i: D[i - 1])
value = Selector("value", (F, k, x), "f(x), for the member f of F with the label k", computed=finite.value)
at = Selector("at", (g, u), "g(u), for one real map g", computed=lambda g, u: g(u))

pair = item.define(
    "pair", (x, z), Piecewise((x, Eq(i, 1)), (z, True)), "the list x, z", computed=lambda *xz: xz
)
constant = item.define("constant", c, c, "the list c, c, ...")
scaled = item.define("scaled", (c, s), c * item(s, i), "the list s times c")
image = item.define("image", (F, k, D), value(F, k, item(D, i)), "the values of a function on the list D")
dot = Define("dot", (s, R, n), Sum(item(s, i) * item(R, i), (i, 1, n)), "the dot product of n entries")

parts = Statement(
    And(Eq(item(pair(x, z), 1), x), Eq(item(pair(x, z), 2), z)),
    proof=[pair.means(i=1), pair.means(i=2)],
    name="parts-of-a-pair",
)

# A table with n columns is listed row by row.
row = Define("row", (j, n), ceiling(j / n), "the row of place j in a table of n columns")
column = Define("column", (j, n), j - (row(j, n) - 1) * n, "its column")
place = (p - 1) * n + q
row_and_column = Statement(
    And(Eq(row(place, n), p), Eq(column(place, n), q)),
    given=[q >= 1, q <= n],
    proof=[
        Have("quotient", And(place / n > p - 1, place / n <= p)),
        Have("row", Eq(row(place, n), p), by=["quotient", row.means(place)]),
        Have("column", Eq(column(place, n), q), by=["row", column.means(place)]),
    ],
    name="row-and-column",
)

plus = at.define("plus", c, u + c, "the map that adds c", computed=lambda c: lambda u: u + c)
increasing = Define(
    "increasing", g, ForAll(ForAll(at(g, u) <= at(g, v), (v, u <= v)), u), "g never decreases"
)
mapped = value.define(
    "mapped",
    (g, F),
    at(g, value(F, k, x)),
    "the class of all g(f(x))",
    computed=lambda g, F: finite.functions(F).map(g),
)
shifted = Statement(
    Eq(value(mapped(plus(c), F), k, x), value(F, k, x) + c),
    proof=[mapped.means(plus(c)), plus.means(u=value(F, k, x))],
    name="shifted",
)

between = Define(
    "between",
    (F, a, b),
    ForAll(ForAll(And(value(F, k, x) >= a, value(F, k, x) <= b), x), k),
    "every value of F lies in [a, b]",
    computed=finite.between,
)
same = Define(
    "same", (G, k, F, h), ForAll(Eq(value(G, k, x), value(F, h, x)), x), "two members are one function"
)
subclass = Define(
    "subclass", (G, F), ForAll(Exists(same.holds(G, k, F, h), h), k), "each member of G is in F"
)
takes_signs = Define(
    "takes_signs",
    F,
    ForAll(ForAll(Eq(value(F, k, x) ** 2, 1), x), k),
    "every value of F is 1 or -1",
    computed=lambda F: set(F.values) <= {1, -1},
)
signs = Define("signs", (s, n), ForAll(Eq(item(s, i) ** 2, 1), (i, 1, n)), "the first n entries are 1 or -1")
