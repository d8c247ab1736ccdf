"""Tasks of multivariable calculus."""
