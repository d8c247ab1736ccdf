# Change a number below, then run `flashgen check`.
# Give the deck its own name before the first build: it keeps your cards apart from others' in Anki.
deck: Starter
tags: [example]
cards:
  - id: hypotenuse
    question: A right triangle has legs $a=5$ and $b=12$. How long is its hypotenuse?
    answer: $\sqrt{a^2+b^2}=\sqrt{169}=\boxed{13}$

  - id: product-rule-example
    question: What is the derivative of $x\sin x$?
    answer: |
      $\sin x+x\cos x$

      It follows from the product rule, $(fg)'=f'g+fg'$.

  - id: sigmoid
    cloze: The sigmoid is $\sigma(z)={{c1::\frac{1}{1+e^{-z}}}}$, so $\sigma(0)={{c2::0.5}}$.

  - id: mean
    question: The sum of the values, divided by their number
    answer: The arithmetic mean
    reverse: true
