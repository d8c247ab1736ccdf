- id: q1
  question: What does 10% interest add in two years?
  answer: It adds 21%.
  verify: 1.1^2 - 1 = 21\%
