import click


@click.command("schema")
def command() -> None:
    """Print the JSON Schema of a card file, for editors."""
    import json

    from flashgen.schema import build_schema

    click.echo(json.dumps(build_schema(), indent=2))
