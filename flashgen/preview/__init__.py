"""One self-contained HTML page of the cards, with each claim marked by its verdict."""
