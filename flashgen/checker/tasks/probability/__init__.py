"""Tasks of probability: distributions, events and random experiments."""
