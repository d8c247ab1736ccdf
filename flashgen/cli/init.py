from pathlib import Path

import click


@click.command("init")
@click.argument(
    "directory", metavar="[DIR]", default=".", type=click.Path(file_okay=False, path_type=Path)
)
def command(directory: Path) -> None:
    """Write a small starter collection into DIR/cards."""
    from flashgen.api.starter import write_starter_deck

    target = write_starter_deck(directory)
    click.echo(f"Wrote {target}. Next{'' if directory == Path() else f', in {directory}'}:")
    click.echo("  flashgen check    recompute the math")
    click.echo("  flashgen quiz     study in the terminal")
    click.echo("  flashgen build    write a deck for Anki")
