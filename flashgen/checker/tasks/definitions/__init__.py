"""Tasks that the table of standard definitions drives."""
