"""A note to its model: statements, their roles, and the definitions that reach each one."""
