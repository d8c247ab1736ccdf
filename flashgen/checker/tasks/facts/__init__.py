"""Tasks for answers that are recalled and not computed."""
