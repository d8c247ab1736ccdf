"""Tasks of algebra: equations, inequalities, polynomials, sequences, lines and circles."""
