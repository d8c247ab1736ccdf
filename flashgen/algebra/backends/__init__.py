"""Number systems and libraries that the evaluator computes with."""
