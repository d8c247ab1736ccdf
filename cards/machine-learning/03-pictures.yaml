deck: Machine Learning::03 Pictures
description: |
  The first two lectures as pictures: the sigmoid, boundaries and their normals, isocontours, separability, the centroid method and the perceptron's loss.
  Sketch each answer before you turn the card.
tags: [pictures]
macros:
  \vw: \mathbf{w}
  \vx: \mathbf{x}
  \vp: \mathbf{p}
  \vm: \mathbf{m}
  \vmu: \boldsymbol{\mu}
cards:
  - id: picture-sigmoid
    tags: [sigmoid]
    question: Sketch the sigmoid $\sigma(z) = \frac{1}{1+e^{-z}}$. Where is it steepest, and where does it level off?
    answer: It is steepest at $z = 0$, where $\sigma(0) = 0.5$. It nears 0 on the left and 1 on the right, and reaches neither.
    verify:
      - \sigma''(0) = 0
      - \lim_{z\to-\infty}\sigma(z) = 0
      - \lim_{z\to\infty}\sigma(z) = 1
    plot:
      axes: z, $\sigma(z)$
      x: -6 to 6
      y: 0 to 1
      functions: \sigma(z)
      points: (0, 0.5)

  - id: picture-sigmoid-weight
    tags: [sigmoid]
    question: A model predicts $\sigma(wx)$. What does tripling $w$ do to the curve, and to the decision boundary?
    answer: The curve gets steeper, so the model is surer on both sides. The boundary stays at $x = 0$.
    plot:
      axes: x, p
      y: 0 to 1
      functions:
        $\sigma(x)$: \sigma(x)
        $\sigma(3x)$: \sigma(3x)

  - id: picture-logit
    tags: [sigmoid]
    question: This function turns a probability $p$ into a score $z$. What is it?
    answer: The logit, $\ln\frac{p}{1-p}$, which is the inverse of the sigmoid. It has no value at 0 or at 1.
    plot:
      side: question
      axes: p, z
      x: 0 to 1
      y: -5 to 5
      functions: \ln\frac{p}{1-p}

  - id: picture-normal-vector
    tags: [hyperplanes]
    question: Sketch the boundary of $f(\vx) = \vw\cdot\vx + \alpha$ for $\vw = (1, 2)$ and $\alpha = -4$. Which way does $\vw$ point?
    answer: $\vw$ is perpendicular to the boundary, and points to the side where the decision function is positive.
    extra: Changing $\alpha$ slides the boundary along $\vw$, without turning it.
    given:
      - \vp = (2, 1)
    verify:
      - \vw\cdot\vp + \alpha = 0
    plot:
      x: -1 to 6
      y: -1 to 4
      curves: (1, 2)\cdot\vx - 4 = 0
      arrows:
        $\vw$: \vp to \vp + (1, 2)
      labels:
        positive: (4, 2)
        negative: (0.2, 0.2)

  - id: picture-side-drill
    tags: [hyperplanes, drill]
    vary:
      w_1: [-2, -1, 1, 2]
      w_2: [-2, -1, 1, 2]
      \alpha: [-3, -2, -1, 1, 2, 3]
      a: -4 to 4
      b: -4 to 4
      s: w_1 a + w_2 b + \alpha
    where: '|s| \ge 2'
    question: |
      The line is the boundary of $f(x_1, x_2) = \val{w_1}x_1 + \val{w_2}x_2 + \val{\alpha}$.
      What is $f$ at the point $(\val{a}, \val{b})$, and does the normal vector point to that side?
    answer: |
      $f(\val{a}, \val{b}) = \val{w_1}\cdot\val{a} + \val{w_2}\cdot\val{b} + \val{\alpha} = \boxed{\val{s}}$

      That is \when{s > 0}{positive, so $\vw$ points to}{negative, so $\vw$ points away from} the point's side.
    given:
      - \vp = -\frac{\alpha}{w_1^2 + w_2^2}(w_1, w_2)
    plot:
      - side: question
        x: -5 to 5
        y: -5 to 5
        curves: w_1 x_1 + w_2 x_2 + \alpha = 0
        points: (a, b)
      - x: -5 to 5
        y: -5 to 5
        curves: w_1 x_1 + w_2 x_2 + \alpha = 0
        points: (a, b)
        arrows:
          $\vw$: \vp to \vp + (w_1, w_2)

  - id: picture-isocontours
    tags: [classifiers]
    question: Sketch the isocontours of $f(x, y) = \sqrt{x^2 + y^2} - 3$. Which of them is the decision boundary?
    answer: They are circles round the origin. The boundary is the one for the value 0, with radius 3, and $f$ is negative inside it.
    extra: The isocontours lie in the plane, as the samples do. Only the graph of $f$, a cone, needs a third dimension.
    verify:
      - \sqrt{3^2 + 0^2} - 3 = 0
    plot:
      x: -6 to 6
      curves:
        boundary, $f = 0$: \sqrt{x^2 + y^2} - 3 = 0
        other isocontours: \sqrt{x^2 + y^2} - 3 = -2, -1, 1, 2

  - id: picture-linear-isocontours
    tags: [hyperplanes]
    question: What do the isocontours of $\vw\cdot\vx$ look like? For $\vw = (1.2, 1.6)$, how far apart are those for 0 and 4?
    answer: |
      They are parallel lines, perpendicular to $\vw$.
      A rise of 4 takes a distance of $\frac{4}{\|\vw\|} = \frac{4}{2} = 2$.
    plot:
      x: -4 to 6
      y: -3 to 5
      curves: (1.2, 1.6)\cdot\vx = -4, 0, 4, 8
      arrows:
        $\vw$: (1.2, 1.6)

  - id: picture-separable
    tags: [classifiers]
    question: Are these two classes linearly separable?
    answer: Yes. A line has all of one class on one side, and all of the other class on the other. Here is one of many.
    plot:
      - side: question
        axes: x_1, x_2
        points: &separable
          class C: (1, 3), (2, 4), (1.5, 5), (3, 5), (3.5, 4.5)
          not C: (2.5, 1), (4, 2), (5, 1), (5, 3), (6, 2.5)
      - points: *separable
        curves: x_2 = 0.7 x_1 + 0.6

  - id: picture-inseparable
    tags: [classifiers]
    question: Why can no line separate these two classes?
    answer: |
      Each side of a line holds the midpoint of any two of its points.
      Both classes have the midpoint $(0, 0)$, which can't be on both sides.
    extra: This is XOR. The extra feature $x_1 x_2$ separates it, since its sign gives the class.
    plot:
      side: question
      axes: x_1, x_2
      points:
        class C: (1, 1), (-1, -1)
        not C: (1, -1), (-1, 1)

  - id: picture-centroid
    tags: [centroid]
    question: Where does the centroid method put the boundary between these classes?
    answer: Halfway between the two means, perpendicular to $\vw = \vmu_+ - \vmu_-$. Each point goes to the class with the nearer mean.
    given:
      - \vmu_{1} = \frac{(4, 5) + (6, 5) + (5, 2) + (7, 4)}{4}
      - \vmu_{0} = \frac{(0, 1) + (1, 3.5) + (2, 0.5) + (3, 1)}{4}
    plot:
      - side: question
        axes: x_1, x_2
        points: &two-clouds
          class $+1$: (4, 5), (6, 5), (5, 2), (7, 4)
          class $-1$: (0, 1), (1, 3.5), (2, 0.5), (3, 1)
      - points: *two-clouds
        curves: \|\vx - \vmu_{1}\| = \|\vx - \vmu_{0}\|
        arrows: \vmu_{0} to \vmu_{1}
        labels:
          $\vmu_+$: \vmu_{1}
          $\vmu_-$: \vmu_{0}

  - id: picture-centroid-fails
    tags: [centroid]
    question: If two classes are linearly separable, does the centroid method separate them?
    answer: Not always. Here a horizontal line would, but the boundary between the means leaves one point of each class on the wrong side.
    given:
      - \vmu_{1} = \frac{(-2, 1) + (2, 1) + (3, 1.5) + (5, 1.5)}{4}
      - \vmu_{0} = \frac{(2, -1) + (-2, -1) + (-3, -1.5) + (-5, -1.5)}{4}
    plot:
      curves:
        centroid boundary: \|\vx - \vmu_{1}\| = \|\vx - \vmu_{0}\|
      points:
        $+1$: (-2, 1), (2, 1), (3, 1.5), (5, 1.5)
        $-1$: (2, -1), (-2, -1), (-3, -1.5), (-5, -1.5)

  - id: picture-perceptron-loss
    tags: [perceptron]
    question: Sketch the perceptron's loss against the prediction $z$, for a sample with the label $y = 1$.
    answer: It is $\max(0, -z)$, which is zero while the sign is right, and grows linearly once it is wrong.
    extra: For the label $y = -1$, mirror it from left to right.
    plot:
      axes: z, L
      x: -3 to 3
      functions: \max(0, -z)
