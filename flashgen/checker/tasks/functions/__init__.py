"""Tasks about functions, their graphs and trigonometry."""
