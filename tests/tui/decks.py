def make_deck(count, deck="Sums", prefix="c"):
    card = "  - id: {0}\n    question: Question {0}?\n    answer: Answer {0}.\n"
    cards = "".join(card.format(f"{prefix}{n}") for n in range(1, count + 1))
    return f"deck: {deck}\ncards:\n{cards}"


TYPED_DECK = r"""
    deck: Sums
    cards:
      - id: half
        question: What is the chance of heads?
        answer: It is $\boxed{\frac{1}{2}}$.
"""
