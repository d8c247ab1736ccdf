"""Tasks of ordinary differential equations and integral transforms."""
