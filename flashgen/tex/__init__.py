"""TeX syntax: the lossless tree, the command table, macros and the MathJax lint."""
