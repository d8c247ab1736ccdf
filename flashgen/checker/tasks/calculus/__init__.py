"""Tasks of single-variable calculus."""
