"""Questions about functions of several variables, vectors and differential equations."""
