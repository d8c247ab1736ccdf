"""The width of text in a terminal. rich is imported only for text that needs its tables."""


def measure_cells(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def split_cells(text: str, width: int) -> list[str]:
    """Split `text` into pieces of at most `width` cells."""
    from rich.cells import chop_cells

    return chop_cells(text, width)
