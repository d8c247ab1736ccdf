"""The claims that adjacent operands of a chain make."""
