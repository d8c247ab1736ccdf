"""The lint for TeX that Anki's MathJax would display incorrectly."""
