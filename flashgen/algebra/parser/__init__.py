"""TeX or plain text to expressions, with one module per notation."""
