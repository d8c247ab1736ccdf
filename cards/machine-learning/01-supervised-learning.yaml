deck: Machine Learning::01 Supervised learning
description: |
  What it means to learn from labelled examples, and logistic regression as a first classifier.
  The drills have new numbers at every review: keep a calculator at hand.
tags: [supervised-learning]
macros:
  \vw: \mathbf{w}
  \vx: \mathbf{x}
  \logit: \operatorname{logit}
cards:
  # The learning problem

  - id: five-components
    tags: [framework]
    question: Name the five parts of a supervised learning problem.
    answer: |
      1. An unknown **target**
      2. **Training data**
      3. A **hypothesis set**
      4. A **learning algorithm**
      5. The **final hypothesis**
    extra: The target produces the data. From the data, the algorithm picks the final hypothesis out of the set.

  - id: target-distribution
    tags: [framework]
    question: In supervised learning, what is the unknown target?
    answer: The distribution $P(y\mid\vx)$ of the label, given the input.

  - id: training-data
    tags: [framework]
    cloze: |
      A training set holds $N$ pairs $(\vx^{(i)},y^{(i)})$ of {{c1::an input and its label}},
      each drawn from one fixed {{c2::joint distribution $P(\vx,y)$}}.

  - id: hypothesis-set
    tags: [framework]
    question: Hypothesis set, $\mathcal{H}$
    answer: All the functions that a learner is allowed to choose from
    reverse: true

  - id: learning-algorithm
    tags: [framework]
    question: Learning algorithm, $\mathcal{A}$
    answer: The method that looks at the training data and selects one candidate function
    reverse: true

  - id: final-hypothesis
    tags: [framework]
    question: What is the final hypothesis $g$, and what should it be close to?
    answer: The member of $\mathcal{H}$ that training ends with. It should approximate the target, $P(y\mid\vx)$.

  - id: what-methods-differ-in
    tags: [framework]
    question: Two learning methods are given the same problem and the same data. Which two parts can they differ in?
    answer: The hypothesis set $\mathcal{H}$ and the learning algorithm $\mathcal{A}$.

  # Generalisation

  - id: iid
    tags: [generalisation]
    cloze: |
      Examples are i.i.d. when each is drawn {{c1::independently of the others}}, and all of them,
      in training and in testing, come from {{c2::the same distribution}}.

  - id: why-iid-matters
    tags: [generalisation]
    question: Why do we assume that training and test examples are i.i.d.?
    answer: It makes past data evidence about future data. The standard guarantees of generalisation depend on it.

  - id: distribution-shift
    tags: [generalisation]
    question: Distribution shift
    answer: A model in use meets data from another distribution than the one it was trained on
    extra: A low training error then promises nothing.
    reverse: true

  - id: generalisation
    tags: [generalisation]
    question: Generalisation
    answer: Predicting well on new examples from the distribution that gave the training data
    reverse: true

  - id: training-accuracy-misleads
    tags: [generalisation]
    question: Why does perfect training accuracy not show that a model has learnt anything?
    answer: Storing every training example with its label scores 100% too, and says nothing about a new input.

  - id: train-test-gap
    tags: [generalisation]
    question: A classifier is right on all of its training set, and on 55% of its test set. What is the likeliest cause?
    answer: '**Overfitting**: it has fitted the noise in its training set.'
    extra: Distribution shift has the same symptom, so check where the test set came from.

  - id: overfitting-cause
    tags: [generalisation]
    cloze: Overfitting is likely when the hypothesis set is too {{c1::expressive}} for the {{c2::amount of training data}}.

  - id: overfitting-remedies
    tags: [generalisation]
    question: Name four remedies for overfitting.
    answer: |
      - Collect more data
      - Use a simpler hypothesis set
      - Regularise
      - Choose hyperparameters on a validation set

  # Odds, the logit and the sigmoid

  - id: score-is-no-probability
    tags: [logistic-regression]
    question: Why can the score $\vw^\top\vx$ not serve as the probability of class 1?
    answer: A score can be any real number, and a probability has to stay within $[0,1]$.

  - id: odds
    tags: [logistic-regression]
    question: What are the odds of an event that has probability $p$?
    answer: $$\frac{p}{1-p}$$
    extra: A probability of 0.8 gives odds of $0.8/0.2=4$, or four to one.

  - id: odds-drill
    tags: [logistic-regression, drill]
    vary:
      k: 5 to 95 step 5
      p: k / 100
    question: Class 1 has probability $p=\val[2]{p}$. What are its odds, exactly?
    answer: $$\frac{p}{1-p}=\frac{\val[2]{p}}{\val[2]{1-p}}=\boxed{\val{p/(1-p)}}$$

  - id: logit
    tags: [logistic-regression]
    question: What is the logit of a probability $p$?
    answer: |
      The logarithm of its odds:
      $$\logit(p)=\boxed{\ln\frac{p}{1-p}}$$

  - id: logit-range
    tags: [logistic-regression]
    cloze: The logit maps the interval {{c1::$(0,1)$}} onto {{c1::the whole real line}}.
    extra: Even odds land in the middle, as $\logit(0.5)=\ln1=0$.

  - id: logit-drill
    tags: [logistic-regression, drill]
    vary:
      p: 0.05 to 0.95 step 0.05
    where: p \ne 0.5
    question: What is $\logit(\val{p})$, to three places?
    answer: $$\logit(\val{p})=\ln\frac{\val{p}}{\val{1-p}}\approx\boxed{\val[3]{\logit(p)}}$$
    extra: It is \when{p > 0.5}{positive}{negative}, because the event is \when{p > 0.5}{more}{less} likely than not.

  - id: sigmoid
    tags: [logistic-regression]
    question: What is the formula of the sigmoid, $\sigma(z)$?
    answer: $$\sigma(z)=\boxed{\frac{1}{1+e^{-z}}}$$
    extra: Multiplying above and below by $e^z$ gives its other form, $\sigma(z)=\frac{e^z}{1+e^z}$.

  - id: sigmoid-inverts-logit
    tags: [logistic-regression]
    question: Which function turns log-odds back into a probability?
    answer: The sigmoid. It is the inverse of the logit, so $\sigma(\logit(p))=p$.

  - id: sigmoid-range
    tags: [logistic-regression]
    question: Which values can the sigmoid take?
    answer: All those strictly between 0 and 1, which is why it can stand for a probability.

  - id: sigmoid-at-zero
    tags: [logistic-regression]
    question: What is $\sigma(0)$?
    answer: $$\sigma(0)=\frac{1}{1+e^{0}}=\boxed{0.5}$$
    extra: At a score of zero the model is as unsure as it can be.

  - id: sigmoid-shape
    tags: [logistic-regression]
    cloze: The graph of the sigmoid is smooth, always {{c1::rising::rising or falling}}, and shaped like the letter {{c2::S}}.

  - id: sigmoid-saturates
    tags: [logistic-regression]
    cloze: |
      The sigmoid saturates at both ends:
      $$\lim_{z\to\infty}\sigma(z)={{c1::1}}$$
      $$\lim_{z\to-\infty}\sigma(z)={{c1::0}}$$

  - id: sigmoid-symmetry
    tags: [logistic-regression]
    question: Class 1 has probability $\sigma(z)$, and class 0 the rest. Write $1-\sigma(z)$ as one sigmoid.
    answer: $$1-\sigma(z)=\sigma(-z)$$

  - id: sigmoid-drill
    tags: [logistic-regression, drill]
    vary:
      z: -3 to 3 step 0.1
    where: z \ne 0
    question: What is $\sigma(\val{z})$, to three places?
    answer: $$\sigma(\val{z})=\frac{1}{1+e^{\val{-z}}}\approx\boxed{\val[3]{\sigma(z)}}$$

  # Logistic regression

  - id: logistic-model
    tags: [logistic-regression]
    question: Which quantity does logistic regression set equal to the score $\vw^\top\vx$?
    answer: The log-odds of class 1. Like the score, they can be any real number.

  - id: logistic-probability
    tags: [logistic-regression]
    cloze: In logistic regression, $P(y=1\mid\vx)={{c1::\sigma(\vw^\top\vx)}}$.

  - id: bias-term
    tags: [logistic-regression]
    question: How can the score $\vw^\top\vx$ include a bias, and why does it need one?
    answer: |
      Give every input a constant feature $x_0=1$. Its weight $w_0$ is the bias.

      Without one, the decision boundary has to pass through the origin.

  - id: decision-rule
    tags: [logistic-regression]
    question: For which scores does logistic regression predict class 1?
    answer: For $\vw^\top\vx\ge0$, where class 1 has a probability of at least one half.
    extra: Giving the tie at zero to class 1 is a convention.

  - id: confidence
    tags: [logistic-regression]
    question: |
      A logistic model has weights $\vw=(0.1,0.2,0.6)$. Find the class that it predicts for $\vx=(1,1,3)$.
      What is that class's probability, to three places?
    answer: |
      The score is $\vw^\top\vx=0.1+0.2+1.8=2.1$.

      That is positive, so it predicts **class 1**, with probability
      $\sigma(2.1)\approx\boxed{0.891}$.

  - id: confidence-drill
    tags: [logistic-regression, drill]
    vary:
      w: 3 of -0.9 to 0.9 step 0.1
      x: 3 of 1 to 4
      s: w \cdot x
    where:
      - w_1 w_2 w_3 \ne 0
      - 0 < |s| \le 4
    question: |
      A logistic model has weights $\vw=\val{w}$. Find the class that it predicts for $\vx=\val{x}$.
      What is that class's probability, to three places?
    answer: |
      The score is $\vw^\top\vx=\val{w_1 x_1}+\val{w_2 x_2}+\val{w_3 x_3}=\val{s}$.

      That is \when{s > 0}{positive}{negative}, so it predicts **class \when{s > 0}{1}{0}**, with probability
      $\when{s > 0}{}{1-}\sigma(\val{s})\approx\boxed{\val[3]{\sigma(|s|)}}$.

  - id: predicted-class-drill
    tags: [logistic-regression, drill]
    vary:
      w: 2 of -4 to 4
      b: -5 to 5
      x: 2 of -3 to 3
      s: w \cdot x + b
    where: w_1 w_2 \ne 0, b \ne 0
    question: |
      A logistic model has the score $z=\val{w_1}x_1+\val{w_2}x_2+\val{b}$.
      Does it predict class 0 or class 1 at $x_1=\val{x_1}$, $x_2=\val{x_2}$?
    answer: |
      $z=\val{w_1 x_1}+\val{w_2 x_2}+\val{b}=\val{s}$

      The score is \when{s < 0}{negative}{\when{s > 0}{positive}{zero, a tie}}, so the class is $\boxed{\when{s \ge 0}{1}{0}}$.

  - id: weight-and-odds
    tags: [logistic-regression]
    question: In logistic regression, feature $x_j$ goes up by one while the others stay fixed. What happens to the odds of class 1?
    answer: They are **multiplied** by $e^{w_j}$, the odds ratio.
    extra: The score is the logarithm of the odds, and it goes up by $w_j$.

  - id: odds-ratio-example
    tags: [logistic-regression]
    question: A feature has weight $w_j=0.5$. By what percentage does one more unit of it raise the odds of class 1?
    answer: By about 65%, since the odds are multiplied by $e^{0.5}\approx1.65$.
    verify:
      - e^{0.5} - 1 \approx 65\%

  - id: odds-ratio-drill
    tags: [logistic-regression, drill]
    vary:
      w: -0.9 to 0.9 step 0.1
      k: 1 to 3
    where: w \ne 0
    question: |
      A feature with weight $\val{w}$ goes up by \val{k}, and the others stay fixed.
      By what factor are the odds of class 1 multiplied, to three places?
    answer: |
      The score changes by $\when{k = 1}{}{\val{k}\cdot\val{w}=}\val{k w}$, so the factor is
      $e^{\val{k w}}\approx\boxed{\val[3]{e^{k w}}}$.

      The odds \when{w > 0}{rise}{fall}.

  - id: why-interpretable
    tags: [logistic-regression]
    question: Why do scientists who want to explain their data often choose logistic regression?
    answer: Each weight has a meaning of its own, as the logarithm of its feature's odds ratio.

  - id: logistic-boundary
    tags: [logistic-regression]
    question: Which inputs make up the decision boundary of logistic regression, and what shape is it?
    answer: Those with $\vw^\top\vx=0$, for which both classes are equally likely. They form a hyperplane.

  - id: confidence-and-distance
    tags: [logistic-regression]
    question: An input moves away from a logistic model's decision boundary. What happens to the probability of the predicted class?
    answer: It climbs from one half towards 1, because the size of the score grows with the distance.

  - id: why-linear
    tags: [logistic-regression]
    question: The sigmoid is curved. So what is linear about logistic regression?
    answer: The **log-odds**. They are linear in the weights, and in the input too if its features are used raw.
    extra: The probability is linear in neither.

  - id: cross-entropy-convex
    tags: [logistic-regression]
    cloze: Logistic regression is trained on the {{c1::cross-entropy}} loss, which is a {{c2::convex}} function of the weights.
    extra: So every local minimum is a global one.

  # Discriminative and generative classifiers

  - id: discriminative
    tags: [model-families]
    question: Discriminative classifier
    answer: A classifier that learns $P(y\mid\vx)$, or just a decision function, with no model of the inputs
    reverse: true

  - id: generative
    tags: [model-families]
    question: Generative classifier
    answer: A classifier that learns what each class's inputs look like, $P(\vx\mid y)$, and how common each class is, $P(y)$
    reverse: true

  - id: generative-prediction
    tags: [model-families]
    question: How does a generative classifier get from what it has learnt to $P(y\mid\vx)$?
    answer: |
      By Bayes' rule:
      $$P(y\mid\vx)=\frac{P(\vx\mid y)\,P(y)}{P(\vx)}$$

  - id: family-examples
    tags: [model-families]
    cloze: |
      Naive Bayes and Gaussian discriminant analysis are {{c1::generative::which family?}}.

      Logistic regression, support vector machines and the usual neural classifiers are {{c1::discriminative::which family?}}.

  - id: svm-gives-no-probability
    tags: [model-families]
    question: Does a standard support vector machine model $P(y\mid\vx)$?
    answer: No. It learns only a decision function, and gives no probabilities. It is discriminative all the same.

  - id: which-family-is-more-accurate
    tags: [model-families]
    cloze: |
      With ample data, {{c1::discriminative::which family?}} classifiers are usually the more accurate.
      On a small sample, {{c1::generative::which family?}} ones can win.

  - id: generative-trade-off
    tags: [model-families]
    cloze: |
      A generative model can also {{c1::sample new inputs}} and {{c2::cope with missing features}}.
      The price is {{c3::stronger assumptions about the data}}.
