"""Plots as SVG and as terminal text."""
