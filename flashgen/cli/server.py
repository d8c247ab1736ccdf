import click


@click.command("server")
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # VS Code clients pass it
def command() -> None:
    """Run a language server on standard input and output.

    An editor starts this, and then shows mistakes and verdicts as you type.
    """
    from flashgen.server.handlers import run_server

    run_server()
