deck: Upgrade::Facts
cards:
  - id: capital-peru-cbe1
    question: Capital of Peru
    answer: Lima

  - id: 67-7a97
    question: What is $6\cdot7$?
    answer: $42$
