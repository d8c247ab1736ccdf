import pytest

from flashgen.checker.grading import Grade, grade_answer
from flashgen.model.parts import Math, Prose

CASES = {
    r"\frac12": {
        Grade.RIGHT: ["1/2", "0.5", "50%", r"\frac12", ".5", "0,5", "2/4", "p = 0.5", "½"],
        Grade.WRONG: ["0.6", "-1/2", "2", "(1, 2)"],
        Grade.UNREADABLE: ["1/", "half", "((", "1/0"],
    },
    "0.5": {Grade.RIGHT: ["1/2", "0.50"], Grade.WRONG: ["0.59", "0.54", "4/7"]},
    "≈0.5": {Grade.RIGHT: ["0.5", "0.54"], Grade.WRONG: ["0.59", "4/7"]},
    "≈148": {Grade.RIGHT: ["148", "148.4"], Grade.WRONG: ["148.6"]},
    "0.33": {Grade.RIGHT: ["1/3", "0.333"], Grade.WRONG: ["0.339"]},
    r"1.6\times10^{-19}": {
        Grade.RIGHT: ["1.6e-19", "1.602*10^-19"],
        Grade.WRONG: ["0", "5*10^-15", "1.7e-19"],
    },
    "0.891": {
        Grade.RIGHT: ["0.891", "0.8909", "89.1%", "0.8910"],
        Grade.COARSE: ["0.89", "0.9", "89%"],
        Grade.WRONG: ["0.981", "0.893", "0.88", "1"],
        Grade.UNSIMPLIFIED: ["sigma(2.1)", r"\sigma(2.1)", "1/(1+e^-2.1)"],
    },
    r"\frac{x+1}{2}": {
        Grade.RIGHT: ["x/2 + 0.5", "(x+1)/2", "0.5(1+x)"],
        Grade.WRONG: ["x+1/2", "y/2 + 0.5", "3"],
    },
    "(3, -4)": {
        Grade.RIGHT: ["(3,-4)", "[3, -4]", "3, -4", "3,-4", "(3.0, -8/2)"],
        Grade.WRONG: ["(3,4)", "(3,-4,0)", "3"],
    },
    r"\frac{\sqrt2}{2}": {
        Grade.RIGHT: ["1/sqrt(2)", "sqrt(2)/2", "0.707", "√2/2"],
        Grade.COARSE: ["0.7"],
        Grade.WRONG: ["0.8"],
    },
    "13": {
        Grade.RIGHT: ["13", "13.0"],
        Grade.WRONG: ["13.2", "10"],
        Grade.UNSIMPLIFIED: ["sqrt(169)", "5+8"],
    },
    r"\frac13": {Grade.RIGHT: ["1/3", "0.333"], Grade.COARSE: ["0.3"], Grade.WRONG: ["0", "0.34"]},
    r"20\,\text{m/s}": {Grade.RIGHT: ["20", "20 m/s", "72 km/h"], Grade.WRONG: ["20 km/h"]},
    r"\frac{1}{1+e^{-z}}": {Grade.RIGHT: ["e^z/(1+e^z)"], Grade.UNSIMPLIFIED: ["sigma(z)"]},
    r"\left(-\frac35, \frac45\right)": {Grade.RIGHT: ["-3/5 4/5", "(-0.6 0.8)"]},
    r"\begin{pmatrix}1&2\\3&4\end{pmatrix}": {
        Grade.RIGHT: ["[[1,2],[3,4]]", "1 2; 3 4", "[1, 2; 3, 4]"],
        Grade.WRONG: ["1 3; 2 4"],
    },
    r"\frac{3}{17}": {Grade.RIGHT: ["3:17"], Grade.WRONG: ["17:3"]},
    r"2\sqrt{11}": {Grade.RIGHT: ["sqrt(44)"], Grade.UNSIMPLIFIED: ["sqrt(36+4+4)"]},
    "2x_1-x_2": {Grade.RIGHT: ["2x1 - x2", "2x_1-x_2"], Grade.WRONG: ["2x2 - x1"]},
    r"x=\pm2": {
        Grade.RIGHT: ["+-2", "+/-2", "2, -2", "-2,2", "x=2 or x=-2"],
        Grade.WRONG: ["2", "-2", "2, 2"],
    },
    "x=2, 3": {Grade.RIGHT: ["3, 2", "2,3", "2 3"], Grade.WRONG: ["2", "2, 4"]},
    r"\frac23": {Grade.UNSIMPLIFIED: ["1/3+1/3"]},
    r"2x": {Grade.RIGHT: ["2x", "x*2"], Grade.UNSIMPLIFIED: [r"\frac{d}{dx}x^2"]},
    r"60^\circ": {Grade.RIGHT: ["60", "60°", "pi/3"], Grade.WRONG: ["30"]},
    r"65\%": {Grade.RIGHT: ["65%", "0.65", "65"], Grade.WRONG: ["56%"]},
}


@pytest.mark.parametrize(
    ("expected", "typed", "verdict"),
    [
        (expected, typed, verdict)
        for expected, marks in CASES.items()
        for verdict, answers in marks.items()
        for typed in answers
    ],
)
def test_a_typed_answer_is_marked_by_value(expected, typed, verdict):
    assert grade_answer(typed, expected) is verdict


@pytest.mark.parametrize(
    ("asked", "expected", "retyped", "answer"),
    [
        ("x^2-1", "(x-1)(x+1)", "x^2 - 1", "(x+1)*(x-1)"),
        ("(x+1)^2", "x^2+2x+1", "(x+1)^2", "1 + 2x + x^2"),
        (r"\frac{6}{8}", r"\frac34", "6/8", "0.75"),
    ],
)
def test_retyping_the_question_is_no_answer(asked, expected, retyped, answer):
    front = (Math(asked, 0),)
    assert grade_answer(retyped, expected, front) is Grade.UNSIMPLIFIED
    assert grade_answer(answer, expected, front) is Grade.RIGHT


@pytest.mark.parametrize(
    ("front", "expected", "right", "wrong"),
    [
        ("", "x+y=1", ["y=1-x", "2x+2y=2"], ["x-y=1", "1"]),
        ("", "x=2, y=3", ["y=3, x=2", "2, 3", "(2,3)"], ["x=3, y=2", "3, 2"]),
        ("", "a^2+b^2=c^2", ["c^2=a^2+b^2"], ["a^2-b^2=c^2", "a+b=c"]),
        ("", "y=2x+1", ["2x-y+1=0", "2x+1", "x=(y-1)/2"], ["y=2x-1", "x=2y+1"]),
        ("Invertible matrices A and B", "B^{-1}A^{-1}", ["B^-1 A^-1"], ["A^-1 B^-1"]),
        ("", "PDP^{-1}", ["P D P^-1"], ["D"]),
        ("Give the open interval", "(0,1)", ["(0, 1)", "]0,1["], ["[0,1]", "(0,1]"]),
        ("", r"(-\infty,1)\cup[2,3)", ["[2,3) U (-inf,1)"], ["(-inf,1] U [2,3)"]),
        ("", "x=1,2,3", ["x=1,2,3", "3,2,1"], ["1.2, 3", "1,2"]),
        ("", r"\{1,2,3\}", ["{3,1,2}", "1,2,3"], ["{1,2}", "{1,2,4}"]),
        ("", r"\frac{x^2}{2}+C", ["x^2/2+K", "(x^2+1)/2+C"], ["x^2+C", "x^2/2"]),
        ("", "C_1e^x+C_2e^{-x}", ["A e^-x + B e^x"], ["C1 e^x"]),
        ("", "x<-3", ["-3>x", "-x>3"], ["x>-3", "x<=-3", "x<3"]),
        ("", "F=ma", ["a=F/m", "m=F/a", "F/(m a)=1"], ["a=m/F", "a=Fm"]),
        ("", r"\frac1f=\frac1u+\frac1v", ["f=uv/(u+v)", "v=uf/(u-f)"], ["f=u+v"]),
        ("", "(0,1)", ["0<x<1", "x>0 and x<1"], ["0<=x<1", "x>0 or x<1", "x>0"]),
        ("", r"[2,\infty)", ["x>=2", "2<=t"], ["x>2", "x<=2"]),
        ("", r"x\in[2,\infty)", ["x>=2"], ["x>2"]),
        ("", "x>2", ["(2, inf)", "(2,oo)"], ["[2, inf)", "(-inf, 2)", "2"]),
        ("", r"(-\infty,1)\cup(2,\infty)", ["x<1 or x>2", "x<1, x>2"], ["1<x<2", "x>2"]),
        ("", r"x<1\text{ or }x>2", ["(-inf,1) U (2,inf)", "x>2 or x<1"], ["(1,2)", "x<1"]),
        ("", r"x\le0.5", ["(-inf, 1/2]"], ["x<0.5", "x>=0.5", "x<=0.7"]),
        ("Find the roots", "x=2,5", ["5, 2", "2,5"], ["2.5", "2"]),
        ("", "x=2,5", [], ["7"]),
        ("", "x=1,500", ["1500"], ["1"]),
        ("", r"-1<x\le2", ["2>=x>-1"], ["-1<=x<=2"]),
    ],
)
def test_the_kind_of_answer_decides_what_is_equivalent(front, expected, right, wrong):
    grades = {typed: grade_answer(typed, expected, (Prose(front, 0),)) for typed in right + wrong}
    assert grades == dict.fromkeys(right, Grade.RIGHT) | dict.fromkeys(wrong, Grade.WRONG)


@pytest.mark.parametrize(("expected", "typed"), [("|x|", "x"), ("n>2", "n>=3"), ("AB", "B A")])
def test_the_learner_grades_what_is_not_decided(expected, typed):
    assert grade_answer(typed, expected) is Grade.UNDECIDED


@pytest.mark.parametrize(
    ("equation", "expected", "right", "wrong"),
    [
        ("x^2-7x+10=0", "x=2,5", "5, 2", "2.5"),
        ("x^2-3x-4=0", "-1,4", "4, -1", "-1.4"),
        ("2x=5", "x=2,5", "5/2", "5, 2"),
    ],
)
def test_the_equation_of_the_question_settles_a_comma(equation, expected, right, wrong):
    front = (Math(equation, 0),)
    assert grade_answer(right, expected, front) is Grade.RIGHT
    assert grade_answer(wrong, expected, front) is Grade.WRONG


@pytest.mark.parametrize(
    ("question", "formula", "expected", "typed"),
    [
        ("Make a the subject of", "F=ma", r"a=\frac Fm", "F=ma"),
        ("Make a the subject of", "F=ma", r"a=\frac Fm", "m=F/a"),
        ("Solve", "2x<4", "x<2", "2x<4"),
        ("Solve", "x^2-1<0", "-1<x<1", "x^2<1"),
    ],
)
def test_an_unsolved_relation_is_not_worked_out(question, formula, expected, typed):
    front = (Prose(question, 0), Math(formula, 0))
    assert grade_answer(typed, expected, front) is Grade.UNSIMPLIFIED


@pytest.mark.parametrize(("typed", "expected"), [("2.5", "x=2,5"), ("4, -1", "x=-1,4")])
def test_a_comma_that_may_separate_roots_is_left_to_the_learner(typed, expected):
    assert grade_answer(typed, expected) is Grade.UNDECIDED


@pytest.mark.parametrize(
    ("question", "boxed", "typed", "expected"),
    [
        ("Where does it converge?", "(-1,1)", "[-1,1]", Grade.UNDECIDED),
        ("Where does it converge?", "[-1,1]", "(-1,1)", Grade.UNDECIDED),
        ("Where does it converge?", "(-1,1)", "(-1,1)", Grade.RIGHT),
        ("Find the eigenvector.", "(1,2)", "[1,2]", Grade.RIGHT),
        ("In a group, invert gh.", "h^{-1}g^{-1}", "g^-1 h^-1", Grade.UNDECIDED),
        ("In a group, invert gh.", "h^{-1}g^{-1}", "h^-1 g^-1", Grade.RIGHT),
        ("For vectors, drop the sign.", r"b\times a", r"a\times b", Grade.UNDECIDED),
        ("Expand.", "2ab", "2ba", Grade.RIGHT),
        ("Least squares?", "(X^TX)^{-1}X^Ty", "X^-1 y", Grade.UNDECIDED),
        ("Least squares?", "(X^TX)^{-1}X^Ty", "(X^TX)^-1 X^Ty", Grade.RIGHT),
        ("Sort 3, 1, 2.", "1,2,3", "3,2,1", Grade.WRONG),
        ("List the first four primes in order.", "2,3,5,7", "2,3,5,7", Grade.RIGHT),
        ("Find the roots.", "1,2,3", "3,2,1", Grade.RIGHT),
        ("The ideal gas law?", "PV=nRT", "PV=nRT", Grade.RIGHT),
        ("The ideal gas law?", "PV=nRT", "nRT", Grade.UNDECIDED),
        ("The ideal gas law?", "PV=nRT", "P=nRT/V", Grade.UNDECIDED),
    ],
)
def test_the_question_decides_whether_brackets_and_order_matter(question, boxed, typed, expected):
    assert grade_answer(typed, boxed, (Prose(question, 0),)) is expected
