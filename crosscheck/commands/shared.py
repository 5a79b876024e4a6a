"""Options that several subcommands take."""

import click

verbose = click.option("-v", "--verbose", is_flag=True, help="Show every claim, not only the refuted and suspect ones.")
sheet = click.option("--sheet", metavar="NAME", help="The sheet to read, if a workbook has several.")
decimal = click.option(
    "--decimal", type=click.Choice([".", ","]), help="The decimal mark, if the file leaves it in doubt."
)
