"""Publish the previous build again.

It stays published until a load, a model or a setting changes. To take bad data out for good, use `ctrwh unload`.
"""

import argparse

from ctrwh.api.warehouse import Warehouse
from ctrwh.cli.build import format_build_result
from ctrwh.cli.terminal import print_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """This command has no options of its own."""


def run_command(warehouse: Warehouse, args: argparse.Namespace) -> None:
    print_line(format_build_result(warehouse.rollback()))
