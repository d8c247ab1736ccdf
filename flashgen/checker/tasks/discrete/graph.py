"""Counts in graphs: standard families, trees, the handshake lemma and Euler's formula."""

from functools import partial

from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.discrete._numbers import is_graphic
from flashgen.checker.toolkit.discrete.problems import Problem, generate_problem_claims

_REQUESTED = r"(?:many|number of|count the|\A|(?<=\. )|viele|combien d'|cuántas) ?"
_EDGES = rf"{_REQUESTED}(?:edges|kanten|arêtes|aristas)"
_VERTICES = rf"{_REQUESTED}(?:vertices|nodes)"
_FACES = rf"{_REQUESTED}(?:faces|regions) & planar|polyhedron & ?including the outer \w+ & !bounded"
_ORDER = r"# (?:labell?ed )?(?:vertices|nodes|knoten|sommets|vértices)"
_SUBGRAPH = r"!spanning tree\b|path\b|cut|matching|line graph|cover|independent"
_DEGREES = r"degrees?(?: sequence| are)?:? \(?#(?:,? ?(?:and )?#)+"
_INTERNAL = r"internal (?:vertices|nodes)"
_FULL = r"(?:full|proper|strict) binary tree"

_COUNTS = (
    rf"{_VERTICES} & !edge|adjacent|degree|colou?r|side & {_SUBGRAPH}",
    rf"{_EDGES} & !colou?r|incident|hamilt|euler|planar|longest & {_SUBGRAPH}",
    r"chromatic number|χ(?!')|chromatische zahl|nombre chromatique|número cromático|色数"
    r"|(?:many|number of) colou?rs & !edge(?!\W*\Z)|index & ?minimum|proper\w*|least",
    r"(?:many|number of) spanning trees",
    r"(?:many|number of) (?:distinct |different )?hamilton\w* (?:cycles|circuits)",
    "diameter",
)
_PROPERTIES = (
    r"euler(?:ian)? (?:circuit|cycle|tour)|eulerian(?! [pt])",
    r"euler(?:ian)? (?:path|trail)",
    r"hamilton(?:ian)? (?:cycle|circuit)|hamiltonian(?! p)",
    "planar",
    r"(?<!complete )bipartite",
)
# The cue of each family, its number of parameters, and formulas for `_COUNTS` and `_PROPERTIES`.
# Books differ on whether an Euler circuit is an Euler path, so that case has no formula.
# fmt: off
_FAMILIES = (
    (r"\bk_?#, ?#", 2,
     ("a + b", "a b", "2", "a^{b - 1} b^{a - 1}", "", "min(a b, 2)"),
     ("remainder(a, 2) + remainder(b, 2) = 0", "", r"(a = b) ∧ (a > 1)", "y < 3", "1 = 1")),
    (r"\bk_?#|complete graph(?! \w+ partite)|vollständige|graphe complet|grafo completo", 1,
     ("a", "a (a - 1)/2", "a", "a^{a - 2}", "(a - 1)!/2 | (a - 1)!", "1"),
     ("remainder(a, 2) = 1", "", "a > 2", "a < 5", "a < 3")),
    (r"\bc_?#|cycle (?:graph )?(?:on|with|of length) #|#-cycle", 1,
     ("a", "a", "2 + remainder(a, 2)", "a", "", "floor(a/2)"),
     ("1 = 1", "", "1 = 1", "1 = 1", "remainder(a, 2) = 0")),
    (r"\bq_?#|#-(?:dimensional (?:hyper)?)?cube & ?cube", 1,
     ("2^a", "a 2^{a - 1}", "2", "", "", "a"),
     ("remainder(a, 2) = 0", "", "a > 1", "a < 4", "1 = 1")),
    ("petersen", 0, ("10", "15", "3", "2000", "0", "2"), ("0 = 1",) * 5),
    (r"odd cycle|cycle of odd length", 0, ("", "", "3"), ("", "", "", "", "0 = 1")),
    (r"even cycle|cycle of even length|(?:bipartite graph|tree) with at least one edge & ?edge",
     0, ("",
     "", "2"), ()),
)
_PROBLEMS = (
    *(Problem(f"{goal} & {family}", count, formula)
      for family, count, formulas, _ in _FAMILIES
      for goal, formula in zip(_COUNTS, formulas, strict=False) if formula),
    *(Problem(f"{family} & ?contain", count, formula, predicate)
      for family, count, _, formulas in _FAMILIES
      for predicate, formula in zip(_PROPERTIES, formulas, strict=False) if formula),
    Problem(rf"simple graph|graphic\w* & {_DEGREES}|#(?:, ?#)+ & !# vertices|connected|tree", None,
            is_graphic, r"exists?|there|graphic\w*|have"),
    Problem(rf"graph & {_ORDER} & #-regular|(?:each|all|every)(?: \w+){{0,3}} degree #"
            " & !connected|planar|partite", 2, "remainder(a b, 2) = 0", "exists?|there|have"),
    Problem(rf"connected & {_DEGREES}", None, lambda *degrees: not any(it % 2 for it in degrees),
            _PROPERTIES[0]),
    Problem(r"sum of (?:the |all )?(?:vertex )?degrees & \bk_?#", 1, "a (a - 1)"),
    Problem(rf"{_REQUESTED}perfect matchings & \bk_?#, ?#", 2, "a! binom(y, x)"),
    Problem(rf"{_REQUESTED}triangles & \bk_?#", 1, "binom(a, 3)"),
    Problem(rf"{_EDGES} & complement & <a> vertices & <b> edges", 2, "a (a - 1)/2 - b"),
    Problem(rf"{_REQUESTED}(?:simple |labell?ed |undirected )+graphs & labell?ed & {_ORDER}", 1,
            "2^{a (a - 1)/2}"),
    Problem(rf"{_REQUESTED}leaves & {_FULL} & # {_INTERNAL}", 1, "a + 1"),
    Problem(rf"{_VERTICES} & {_FULL} & # {_INTERNAL}", 1, "2 a + 1"),
    Problem(rf"{_VERTICES} & {_FULL} & # leaves", 1, "2 a - 1"),
    Problem(rf"{_REQUESTED}{_INTERNAL} & {_FULL} & # leaves", 1, "a - 1"),
    Problem(rf"{_REQUESTED}leaves & full <a>-ary & <b> {_INTERNAL}", 2, "(a - 1) b + 1"),
    Problem(rf"{_VERTICES} & full <a>-ary & <b> {_INTERNAL}", 2, "a b + 1"),
    *(Problem(rf"{goal} & binary tree & (?:height|depth) # & maximum|most|perfect & ?\(.*\)", count,
              formula)
      for count in (1, 2)
      for goal, formula in ((_VERTICES, "2^{a + 1} - 1 | 2^a - 1"),
                            (f"{_REQUESTED}leaves", "2^a | 2^{a - 1}"))),
    Problem(rf"{_EDGES} & minimum|least|fewest & connected & {_ORDER} & !guarantee|ensure", 1,
            "a - 1"),
    Problem(rf"{_EDGES} & spanning tree & {_ORDER}|\bk_?# & ?minimum", 1, "a - 1"),
    Problem(rf"{_EDGES} & maximum|most & bipartite|triangle.free & {_ORDER} & !planar", 1,
            "floor(a^2/4)"),
    Problem(rf"{_VERTICES} & <a> edges & <b>-regular|(?:each|all|every)(?: \w+){{0,3}} degree <b_>",
            2, "2 a/b"),
    Problem(rf"{_EDGES} & tree|baum|arbre|árbol & {_ORDER}", 1, "a - 1"),
    Problem(rf"{_VERTICES} & tree & # edges & !leaf|internal", 1, "a + 1"),
    Problem(rf"{_EDGES} & forest & {_ORDER} & components|trees", 2, "x - y"),
    Problem(rf"{_EDGES} & maximum|most & planar & {_ORDER} & !partite|triangle|outer|girth", 1,
            "3 a - 6"),
    Problem(rf"{_EDGES} & maximum|most & simple (?:undirected )?graph & {_ORDER}"
            r" & !partite|triangle|planar|connected|cycl", 1, "a (a - 1)/2"),
    Problem(rf"{_EDGES} & {_ORDER} & #-regular|(?:each|all|every)(?: \w+){{0,3}} degree #", 2,
            "a b/2"),
    Problem(rf"{_EDGES} & {_DEGREES} & !# vertices", None, "s/2"),
    Problem(rf"{_EDGES} & {_ORDER}.*{_DEGREES}", None, "(s - a)/2"),
    Problem(r"sum of (?:the |all )?(?:vertex )?degrees & # edges", 1, "2 a"),
    Problem(rf"{_FACES} & {_ORDER}.*# edges", 2, "2 - a + b"),
    Problem(rf"{_FACES} & # edges.*{_ORDER}", 2, "2 - b + a"),
    Problem(rf"{_FACES} & {_ORDER},? (?:each|all) of degree #", 2, "2 - a + a b/2"),
    Problem(rf"{_EDGES} & planar|polyhedron & {_ORDER} & # (?:faces|regions)", 2, "a + b - 2"),
    Problem(rf"{_VERTICES} & planar|polyhedron & # edges & # (?:faces|regions)", 2, "2 + x - y"),
    Problem(rf"{_EDGES} & maximum|most & planar & bipartite|triangle.free|no triangles"
            rf" & {_ORDER}", 1,
            "2 a - 4"),
    Problem(rf"{_REQUESTED}(?:components|trees) & forest & {_ORDER} & # edges", 2, "x - y"),
    Problem(rf"{_EDGES} & remov|delet & spanning tree & <a> vertices & <b> edges & ?must", 2,
            "b - a + 1"),
    Problem(r"average degree & <a> vertices & <b> edges", 2, "2 b/a"),
    Problem(r"degree of (?:each|every|a) vertex & \bk_?#(?!,) & ?vertex", 1, "a - 1"),
    Problem(r"degree of (?:each|every|a) vertex & \bq_?# & ?vertex", 1, "a"),
    Problem(rf"{_EDGES} & \bw_?#|wheel", 1, "2 a | 2 (a - 1)"),
    Problem(rf"{_EDGES} & path (?:graph|on|with) & {_ORDER} & !hamilt|euler|long", 1, "a - 1"),
    Problem(rf"{_EDGES} & maximum|most & directed graph|digraph & {_ORDER} & ?loops|no|without"
            rf"|simple",
            1, "a (a - 1) | a^2"),
    Problem(rf"{_REQUESTED}perfect matchings & \bk_?#(?!,)", 1, "a!/(2^{a/2} (a/2)!)"),
    Problem(r"height & minimum|least|smallest & binary (?:search )?tree & # (?:nodes|vertices"
            r"|keys)", 1,
            r"floor(\log_2(a)) | floor(\log_2(a)) + 1"),
    Problem(rf"{_REQUESTED}leaves & complete binary tree & (?:height|depth) # & !least|minim", 1,
            "2^a | 2^{a - 1}"),
    Problem(rf"\blabell?ed trees & {_ORDER} & !rooted|binary|edges|leaves", 1, "a^{a - 2}"),
)
_EXAMPLES = (
    Example("How many edges does $K_7$ have?", ["21"], ["42"]),
    Example("Number of edges of $K_{3,5}$", ["15"], ["8"]),
    Example("How many edges does a tree with 12 vertices have?", ["11"], ["12"]),
    Example("A connected planar graph has 6 vertices and 9 edges. How many faces?", ["5"], ["4"]),
    Example("A graph has degrees 3, 3, 2, 2. How many edges?", ["5"], ["10"]),
    Example("Does $K_{2,4}$ have an Euler circuit?", ["Yes."], ["No."]),
    Example("Is there a simple graph with degrees 3, 3, 1, 1?", ["No."], ["Yes."]),
    Example("Chromatic number of $C_6$", ["2"], ["3"]),
)
# fmt: on

TASK = Task(
    "graph",
    "A count or a property of a standard graph, a tree, or a graph with given degrees.",
    {
        "en": r"edges|vertices|nodes|leaves|chromatic|trees|graph\w*|[kcq]_\{?\w+|[kcq][₀-₉]",
        "de": "kanten|chromatische",
        "fr": "arêtes|chromatique",
        "es": "aristas|cromático",
    },
    partial(generate_problem_claims, _PROBLEMS),
    _EXAMPLES,
)
