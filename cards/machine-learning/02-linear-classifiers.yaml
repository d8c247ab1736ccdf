deck: Machine Learning::02 Linear classifiers
description: |
  The geometry of classification: dot products, hyperplanes, the centroid method, and the perceptron's loss and risk.
  The drills have new numbers at every review: keep pencil and paper at hand.
tags: [linear-classifiers]
macros:
  \vw: \mathbf{w}
  \vx: \mathbf{x}
  \vy: \mathbf{y}
  \vp: \mathbf{p}
  \vm: \mathbf{m}
  \vmu: \boldsymbol{\mu}
cards:
  # Classifiers

  - id: samples-as-points
    tags: [classifiers]
    cloze: A data set of $n$ samples with $d$ features each can be seen as {{c1::$n$::how many?}} points in a space of {{c1::$d$::how many?}} dimensions.
    extra: Loans that are described by the borrower's income and age are points in a plane.

  - id: feature-vector
    tags: [classifiers]
    question: Feature vector
    answer: The list of one sample's measurements, read as the coordinates of a point
    extra: Features are also called predictors, or independent variables.
    reverse: true

  - id: image-dimension
    tags: [classifiers]
    question: How many features has an RGB image that is 4 pixels wide and 4 high?
    answer: With three values for each pixel, $4\cdot4\cdot3=\boxed{48}$.
    extra: A grey image of that size has $4\cdot4=16$.

  - id: data-matrix
    tags: [classifiers]
    cloze: In a data matrix $X$, each row is a {{c1::sample}} and each column is a {{c1::feature}}.
    extra: So $X_i$ is sample $i$, and $X_{ij}$ is its feature $j$.

  - id: notation
    tags: [classifiers]
    cloze: |
      By a common convention:

      - a capital such as $X$ is {{c1::a matrix or a random variable}}
      - a small letter such as $\vx$ is {{c2::a column vector}}
      - a Greek letter such as $\alpha$ is {{c3::a scalar}}

  - id: decision-boundary
    tags: [classifiers]
    question: Decision boundary
    answer: The border between the region that a classifier assigns to a class and the region that it does not
    reverse: true

  - id: predictor-function
    tags: [classifiers]
    question: How does a predictor function $f$ classify a point $\vx$?
    answer: By the sign of one number. The point is in the class if $f(\vx)>0$, and outside it otherwise.
    extra: Not every classifier has such a function.

  - id: predictor-function-names
    tags: [classifiers]
    cloze: A predictor function is also called a {{c1::decision}} function or a {{c1::discriminant}} function.

  - id: boundary-of-predictor
    tags: [classifiers]
    cloze: |
      The decision boundary of a predictor function $f$ on $\R^d$ is the set of points where {{c1::$f(\vx)=0$}}.
      It is usually a surface of dimension {{c2::$d-1$}}.

  - id: isosurface
    tags: [classifiers]
    question: Isosurface of a function
    answer: The set of all points at which a function takes one chosen value
    extra: That value is the isovalue. In the plane, an isosurface is called an isocontour.
    reverse: true

  - id: boundary-is-isosurface
    tags: [classifiers]
    question: The decision boundary is an isosurface of the predictor function. For which isovalue?
    answer: $\boxed{0}$

  - id: cone-isocontours
    tags: [classifiers]
    question: What are the isocontours of $f(x,y)=\sqrt{x^2+y^2}-3$, and in which space do they lie?
    answer: Circles about the origin, in the plane. Only the graph of $f$, a cone, needs three dimensions.

  - id: isocontour-drill
    tags: [classifiers, drill]
    vary:
      a: 2 to 7
      c: -1 to 5
    question: The isocontour of $f(x,y)=\sqrt{x^2+y^2}-\val{a}$ for the isovalue $\val{c}$ is a circle. What is its radius?
    answer: The square root is the distance from the origin, so the radius is $\val{c}+\val{a}=\boxed{\val{c+a}}$.

  - id: linear-classifier
    tags: [classifiers]
    question: Linear classifier
    answer: A classifier that has a hyperplane as its decision boundary
    reverse: true

  - id: overfitted-boundary
    tags: [classifiers]
    question: A decision boundary winds about to get every training point right. What is the danger?
    answer: '**Overfitting**: the bends follow accidents of the sample, and new points are classified badly.'

  # Dot products, lengths and angles

  - id: dot-product
    tags: [vectors]
    cloze: |
      The dot product, or {{c2::inner}} product, of two vectors in $\R^d$ is
      $$\vx\cdot\vy={{c1::x_1y_1+\dots+x_dy_d}}$$

  - id: dot-product-as-matrices
    tags: [vectors]
    question: Write the dot product of the column vectors $\vx$ and $\vy$ as a product of matrices.
    answer: $\vx^\top\vy$, a row times a column.

  - id: dot-product-drill
    tags: [vectors, drill]
    vary:
      x: 3 of -5 to 5
      y: 3 of -5 to 5
    where: x_1 x_2 x_3 y_1 y_2 y_3 \ne 0
    question: What is $\vx\cdot\vy$ for $\vx=\val{x}$ and $\vy=\val{y}$?
    answer: |
      $$\begin{aligned}
      \vx\cdot\vy &= \val{x_1}\cdot\val{y_1}+\val{x_2}\cdot\val{y_2}+\val{x_3}\cdot\val{y_3} \\
      &= \val{x_1 y_1}+\val{x_2 y_2}+\val{x_3 y_3} \\
      &= \boxed{\val{x \cdot y}}
      \end{aligned}$$

  - id: euclidean-norm
    tags: [vectors]
    question: Write the Euclidean norm $\norm{\vx}$, the length of $\vx$, with a dot product.
    answer: $$\norm{\vx}=\sqrt{\vx\cdot\vx}$$
    extra: In coordinates, that is $\sqrt{x_1^2+\dots+x_d^2}$.

  - id: norm-drill
    tags: [vectors, drill]
    vary:
      x: 3 of -6 to 6
    where: x_1 x_2 x_3 \ne 0
    question: What is the length of $\vx=\val{x}$, exactly?
    answer: |
      $$\begin{aligned}
      \norm{\vx} &= \sqrt{\val{x_1}^2+\val{x_2}^2+\val{x_3}^2} \\
      &= \sqrt{\val{x_1^2}+\val{x_2^2}+\val{x_3^2}} \\
      &= \boxed{\val{\norm{x}}}
      \end{aligned}$$

  - id: unit-vector
    tags: [vectors]
    question: Unit vector
    answer: A vector of length 1
    reverse: true

  - id: normalise
    tags: [vectors]
    question: How do you normalise a vector $\vx$, and when is that impossible?
    answer: Divide it by its length, to get the unit vector $\vx/\norm{\vx}$. The zero vector can't be normalised.

  - id: unit-vector-drill
    tags: [vectors, drill]
    vary:
      v: [[3, 4], [4, 3], [6, 8], [8, 6], [5, 12], [12, 5], [8, 15], [15, 8]]
      s: 2 of [-1, 1]
      x: (s_1 v_1, s_2 v_2)
    question: Normalise $\vx=\val{x}$, exactly.
    answer: |
      Its length is $\norm{\vx}=\sqrt{\val{x_1^2}+\val{x_2^2}}=\val{\norm{x}}$, so
      $$\frac{\vx}{\norm{\vx}}=\boxed{\val{x / \norm{x}}}$$

  - id: cosine-formula
    tags: [vectors]
    question: How do you find the angle $\theta$ between two non-zero vectors $\vx$ and $\vy$?
    answer: $$\cos\theta=\frac{\vx\cdot\vy}{\norm{\vx}\,\norm{\vy}}$$
    extra: This is the dot product of their unit vectors.

  - id: dot-product-sign
    tags: [vectors]
    cloze: |
      The angle between two non-zero vectors is

      - {{c1::acute}} if their dot product is positive
      - {{c1::right}} if it is zero
      - {{c1::obtuse}} if it is negative

  - id: angle-drill
    tags: [vectors, drill]
    vary:
      x: 2 of -4 to 4
      y: 2 of -4 to 4
      c: \frac{x \cdot y}{\norm{x} \norm{y}}
    where: 0 < |c| < 0.99
    question: What is the angle between $\vx=\val{x}$ and $\vy=\val{y}$, to the nearest degree?
    answer: |
      The dot product is $\vx\cdot\vy=\val{x \cdot y}$, so the angle is \when{c > 0}{acute}{obtuse}.

      The lengths are $\norm{\vx}=\val{\norm{x}}$ and $\norm{\vy}=\val{\norm{y}}$.

      $$\theta=\arccos\frac{\val{x \cdot y}}{\val{\norm{x}}\cdot\val{\norm{y}}}\approx\boxed{\val[0]{\frac{180}{\pi} \arccos(c)}^\circ}$$

  # Hyperplanes

  - id: affine-predictor
    tags: [hyperplanes]
    question: The predictor $f(\vx)=\vw\cdot\vx+\alpha$ is often called linear. What is it, strictly?
    answer: '**Affine**. It is linear only when $\alpha$ is zero.'

  - id: weights
    tags: [hyperplanes]
    cloze: In the predictor $\vw\cdot\vx+\alpha$, the entries of $\vw$ and the number $\alpha$ are called the {{c1::weights}}, or the {{c1::regression coefficients}}.

  - id: hyperplane-equation
    tags: [hyperplanes]
    cloze: The decision boundary of $f(\vx)=\vw\cdot\vx+\alpha$ is the hyperplane of all points with $\vw\cdot\vx={{c1::-\alpha}}$.

  - id: hyperplane
    tags: [hyperplanes]
    cloze: |
      A hyperplane in $\R^d$ is flat and unbounded, has dimension {{c1::$d-1$}}, and cuts the space into {{c2::two halves}}.

      In $\R^2$ it is {{c3::a line}}, and in $\R^3$ {{c3::a plane}}.

  - id: normal-vector
    tags: [hyperplanes]
    question: How does $\vw$ lie relative to the hyperplane $\vw\cdot\vx+\alpha=0$?
    answer: At right angles to it, so it is called the **normal vector**. It points to the side where the predictor is positive.

  - id: normal-vector-proof
    tags: [hyperplanes]
    question: The points $\vp$ and $\mathbf{q}$ lie on the hyperplane $\vw\cdot\vx+\alpha=0$. Why is $\vw$ perpendicular to $\mathbf{q}-\vp$?
    answer: |
      Each point's dot product with $\vw$ is $-\alpha$, so
      $$\begin{aligned}
      \vw\cdot(\mathbf{q}-\vp) &= \vw\cdot\mathbf{q}-\vw\cdot\vp \\
      &= -\alpha-(-\alpha) \\
      &= 0
      \end{aligned}$$

  - id: signed-distance
    tags: [hyperplanes]
    question: What is the signed distance from a point $\vx$ to the hyperplane with normal vector $\vw$ and offset $\alpha$?
    answer: $$\frac{\vw\cdot\vx+\alpha}{\norm{\vw}}$$
    extra: It is positive on the side that $\vw$ points to, and negative on the other.

  - id: predictor-as-distance
    tags: [hyperplanes]
    question: When is $\vw\cdot\vx+\alpha$ itself the signed distance from $\vx$ to the decision boundary?
    answer: When $\vw$ is a unit vector. Otherwise it is $\norm{\vw}$ times that distance.

  - id: rescaling
    tags: [hyperplanes]
    question: How do you rescale $\vw\cdot\vx+\alpha$ so that it gives signed distances, without moving the boundary?
    answer: Divide both $\vw$ and $\alpha$ by $\norm{\vw}$.

  - id: rescaling-example
    tags: [hyperplanes]
    question: Rescale the predictor $3x_1+4x_2-10$ so that its value is the signed distance to its boundary.
    answer: |
      The normal vector has length $\sqrt{3^2+4^2}=5$, so divide by that:
      $$\frac{3x_1+4x_2-10}{5}=\boxed{0.6x_1+0.8x_2-2}$$

  - id: distance-by-projection
    tags: [hyperplanes]
    cloze: |
      Let $\vp$ be any point on a hyperplane. The signed distance from $\vx$ to the hyperplane is
      the component of {{c1::$\vx-\vp$}} along {{c2::the unit normal, $\vw/\norm{\vw}$}}.
    given: \alpha = -\vw\cdot\vp
    verify: (\vx-\vp)\cdot\frac{\vw}{\norm{\vw}} = \frac{\vw\cdot\vx+\alpha}{\norm{\vw}}

  - id: signed-distance-drill
    tags: [hyperplanes, drill]
    vary:
      v: [[3, 4], [4, 3], [6, 8], [8, 6]]
      s: 2 of [-1, 1]
      w: (s_1 v_1, s_2 v_2)
      \alpha: -9 to 9
      x: 2 of -4 to 4
      f: w \cdot x + \alpha
    where: \alpha x_1 x_2 f \ne 0
    question: What is the signed distance from $\vx=\val{x}$ to the hyperplane with $\vw=\val{w}$ and $\alpha=\val{\alpha}$?
    answer: |
      $$\begin{aligned}
      \frac{\vw\cdot\vx+\alpha}{\norm{\vw}} &= \frac{\val{w_1 x_1}+\val{w_2 x_2}+\val{\alpha}}{\sqrt{\val{w_1^2}+\val{w_2^2}}} \\
      &= \boxed{\val[1]{f / \norm{w}}}
      \end{aligned}$$
      The point is on the side that $\vw$ points \when{f > 0}{to}{away from}.

  - id: distance-to-origin
    tags: [hyperplanes]
    question: How far is the hyperplane $\vw\cdot\vx+\alpha=0$ from the origin?
    answer: $$\frac{\abs{\alpha}}{\norm{\vw}}$$
    extra: Put the origin into the formula for the signed distance, and drop the sign.

  - id: distance-to-origin-example
    tags: [hyperplanes]
    question: How far from the origin is the hyperplane with $\vw=(2,-1,2)$ and $\alpha=-12$?
    answer: $$\frac{\abs{\alpha}}{\norm{\vw}}=\frac{12}{\sqrt{4+1+4}}=\boxed{4}$$

  - id: through-the-origin
    tags: [hyperplanes]
    cloze: The hyperplane $\vw\cdot\vx+\alpha=0$ passes through the origin exactly when {{c1::$\alpha=0$}}.

  - id: parallel-hyperplanes
    tags: [hyperplanes]
    question: How far apart are the hyperplanes $\vw\cdot\vx=0$ and $\vw\cdot\vx=1$?
    answer: $1/\norm{\vw}$, measured along $\vw$.

  - id: extra-dimension
    tags: [hyperplanes]
    question: |
      Append a 1 to every point, and $\alpha$ to $\vw$. The boundary now passes through the origin.
      Does a point keep its side of the boundary? Its distance?
    answer: It keeps its side, since the predictor has the same value. Its distance can change, since the normal vector has grown.

  - id: linearly-separable
    tags: [hyperplanes]
    question: Linearly separable data
    answer: Data for which some hyperplane has the whole class on one side, and all other samples on the other
    reverse: true

  - id: inseparable-data
    tags: [hyperplanes]
    question: What is the most that a linear classifier can do on data that is not linearly separable?
    answer: Be right on most of it. Every hyperplane gets at least one training point wrong.

  # The centroid method

  - id: centroid-method
    tags: [centroid]
    question: Where does the centroid method put its decision boundary?
    answer: Halfway between the means of the two classes, at right angles to the segment that joins them.
    extra: So every point goes to the class with the nearer mean.

  - id: centroid-predictor
    tags: [centroid]
    cloze: |
      Let $\vmu_C$ be the mean of class C, and $\vmu_X$ the mean of all other samples.
      The centroid method predicts with $f(\vx)=\vw\cdot(\vx-\vm)$, where
      $$\vw={{c1::\vmu_C-\vmu_X}}$$
      $$\vm={{c2::\frac{\vmu_C+\vmu_X}{2}}}$$

  - id: centroid-mean-drill
    tags: [centroid, drill]
    vary:
      m: 2 of -3 to 4
      a: 2 of -4 to 6
      b: 2 of -4 to 6
      c: 3m - a - b
    where: \norm{a-b} \norm{b-c} \norm{c-a} > 0, \norm{c} < 9
    question: A class has the samples $\mathbf{a}=\val{a}$, $\mathbf{b}=\val{b}$ and $\mathbf{c}=\val{c}$. What is its centroid?
    answer: $$\frac{\mathbf{a}+\mathbf{b}+\mathbf{c}}{3}=\frac{\val{a+b+c}}{3}=\boxed{\val{m}}$$

  - id: centroid-drill
    tags: [centroid, drill]
    vary:
      m: 2 of -3 to 3
      h: 2 of -2 to 2
      x: 2 of -4 to 4
      w: 2h
      f: w \cdot (x - m)
    where: f \ne 0
    question: |
      Class C has the mean $\vmu_C=\val{m+h}$, and the other samples have the mean $\vmu_X=\val{m-h}$.
      What is the value of the centroid method's predictor at $\vx=\val{x}$?
    answer: |
      The normal vector is $\vw=\vmu_C-\vmu_X=\val{w}$.

      The midpoint is $\vm=(\vmu_C+\vmu_X)/2=\val{m}$.

      $$\begin{aligned}
      \vw\cdot(\vx-\vm) &= \val{w}\cdot\val{x-m} \\
      &= \boxed{\val{f}}
      \end{aligned}$$
      So the point is \when{f > 0}{in}{not in} class C.

  - id: centroid-can-fail
    tags: [centroid]
    question: Does the centroid method classify all of a linearly separable training set correctly?
    answer: Not always. It sees only the two means, and a few distant points can drag a mean far from the rest of its class.

  - id: centroid-offset
    tags: [centroid]
    question: How can you improve a centroid classifier while keeping its normal vector?
    answer: Slide the boundary along that vector, to where it gets the fewest training points wrong.

  - id: centroid-optimal
    tags: [centroid]
    cloze: |
      The centroid method is optimal when both classes are {{c1::Gaussian}},
      with {{c2::the same isotropic}} covariance and {{c3::equal}} priors.

  # The perceptron

  - id: perceptron-labels
    tags: [perceptron]
    cloze: The perceptron labels a sample in the class with {{c1::$+1$}}, and any other sample with {{c1::$-1$}}.

  - id: perceptron-constraint
    tags: [perceptron]
    question: A boundary through the origin has normal vector $\vw$. Which single inequality asks that sample $X_i$, with label $y_i$, is not on the wrong side?
    answer: $$y_i\,X_i\cdot\vw\ge0$$
    extra: Multiplying by the label turns one condition for each class into one for both.

  - id: loss-arguments
    tags: [perceptron]
    cloze: In the loss $L(z,y_i)$, $z$ is {{c1::the classifier's prediction}} and $y_i$ is {{c1::the true label}}.
    extra: For the perceptron, $z$ is $X_i\cdot\vw$.

  - id: perceptron-loss
    tags: [perceptron]
    question: What is the perceptron's loss for a prediction $z$ and a label $y_i$?
    answer: $$L(z,y_i)=\max(0,-y_iz)$$
    extra: It is zero when their signs agree. When they differ, it is the size of $z$.

  - id: perceptron-loss-drill
    tags: [perceptron, drill]
    vary:
      w: 2 of -4 to 4
      x: 2 of -4 to 4
      y: [-1, 1]
      z: w \cdot x
    where: w_1 w_2 x_1 x_2 z \ne 0
    question: A perceptron has $\vw=\val{w}$. What is its loss on the sample $\vx=\val{x}$, with label $y=\val{y}$?
    answer: |
      The prediction is $z=\vw\cdot\vx=\val{w_1 x_1}+\val{w_2 x_2}=\val{z}$, which has the \when{y z > 0}{correct}{wrong} sign.

      The loss is $\max(0,-yz)=\boxed{\val{\max(0, -y z)}}$.

  - id: loss-and-risk
    tags: [perceptron]
    cloze: A {{c1::loss}} function scores the prediction for one sample. A {{c1::risk}} function scores the weights on the whole training set.

  - id: risk-names
    tags: [perceptron]
    cloze: A risk function is also called an {{c1::objective}} function or a {{c1::cost}} function.

  - id: perceptron-risk
    tags: [perceptron]
    question: What is the perceptron's risk, $R(\vw)$?
    answer: |
      The sum of the losses. Only the set $V$ of misclassified samples adds to it:
      $$R(\vw)=\sum_{i\in V}-y_i\,X_i\cdot\vw$$

  - id: risk-is-no-count
    tags: [perceptron]
    question: Is the perceptron's risk the number of misclassified samples?
    answer: No. Each of them adds an amount that grows with its distance from the boundary.

  - id: perceptron-risk-drill
    tags: [perceptron, drill]
    vary:
      w: 2 of -3 to 3
      a: 2 of -3 to 3
      b: 2 of -3 to 3
      c: 2 of -3 to 3
      y: 3 of [-1, 1]
      t: (y_1 (a \cdot w), y_2 (b \cdot w), y_3 (c \cdot w))
      L: (\max(0, -t_1), \max(0, -t_2), \max(0, -t_3))
    where:
      - w_1 w_2 t_1 t_2 t_3 \ne 0
      - \min(t) < 0, |y_1 + y_2 + y_3| = 1
      - \norm{a-b} \norm{b-c} \norm{c-a} > 0
    question: |
      What is the perceptron's risk for $\vw=\val{w}$ on these samples?

      - $X_1=\val{a}$, $y_1=\val{y_1}$
      - $X_2=\val{b}$, $y_2=\val{y_2}$
      - $X_3=\val{c}$, $y_3=\val{y_3}$
    answer: |
      - $y_1(X_1\cdot\vw)=\val{t_1}$: \when{t_1 > 0}{correct}{misclassified}
      - $y_2(X_2\cdot\vw)=\val{t_2}$: \when{t_2 > 0}{correct}{misclassified}
      - $y_3(X_3\cdot\vw)=\val{t_3}$: \when{t_3 > 0}{correct}{misclassified}

      The losses add up to $\val{L_1}+\val{L_2}+\val{L_3}=\boxed{\val{L_1+L_2+L_3}}$.

  - id: zero-risk
    tags: [perceptron]
    question: Weights that classify every sample correctly have zero perceptron risk. Does zero risk prove that they do?
    answer: No. A sample that lies on the boundary has no loss, and the zero vector has no loss on any data.

  - id: perceptron-goal
    tags: [perceptron]
    question: Which optimisation problem does training a perceptron solve?
    answer: Find a **non-zero** $\vw$ that minimises the risk $R(\vw)$.
    extra: Much of machine learning works so. Restate the task as optimisation, then use a standard method such as gradient descent.
