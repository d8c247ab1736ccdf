deck: Upgrade::Algebra
tags: [algebra, week 1]
macros:
  \vx: \mathbf{x}
given:
  - \operatorname{twice}(t) = 2t
cards:
  - id: length
    question: How long is $\vx=(3,4)$?
    answer: |
      By *Pythagoras*,
      $$\norm{\vx}=\sqrt{9+16}=\boxed{5}$$
    extra: See [the theorem](https://example.org/pythagoras) & its converse.
    tags: vectors::norm

  - id: prime-number-7da4
    question: Prime number
    answer: A number above 1 with no divisors but 1 and itself
    reverse: true

  - id: twice
    cloze: Twice {{c2::seven::a number}} is {{c1::$14$}}, and $\operatorname{twice}(4)={{c3::8}}$.
    extra: It costs $5 or $6.

  - id: product-drill
    vary:
      a: 2 to 9
      b: -5 to 5
    where: b \ne 0
    question: What is $\val{a}\cdot\val{b}$?
    answer: $\boxed{\val{a b}}$, which is \when{b > 0}{positive}{negative}.

  - id: half-drill
    vary:
      p: 0.1 to 0.9
    cloze: Half of $\val{p}$ is {{c1::$\val[2]{p/2}$}}.

  - id: parabola
    question: Sketch $y=x^2-1$.
    answer: A parabola.
    plot:
      x: -2 to 2
      functions: x^2 - 1

  - id: circle
    question: Which curve is this?
    answer: The unit circle.
    plot:
      side: question
      curves: x^2 + y^2 = 1
      points: (0, 0)

  - id: media
    question: '![A grey pixel](../media/pixel.png) What is heard?'
    answer: Nothing. [sound:../media/silence.wav]

  - id: markdown
    question: |
      What does this print?

      ```python
      print(1 < 2)
      ```
    answer: |
      | Value | Type |
      |---|---|
      | `True` | bool |

      - a<b is text
      - H<sub>2</sub>O, naïve, 漢字

      > A quotation.
