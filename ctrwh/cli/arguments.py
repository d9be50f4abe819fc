"""Parsers of option values that several commands share."""

import argparse


def parse_numbers(text: str) -> list[float]:
    """Return the comma-separated numbers in `text`. Integers stay integers."""
    try:
        return [int(item) if item.strip().lstrip("-").isdecimal() else float(item) for item in text.split(",")]
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a comma-separated list of numbers") from None
