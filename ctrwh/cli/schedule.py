"""Print an entry that makes cron, systemd, Windows Task Scheduler or GitHub Actions call `ctrwh run`.

Nothing is installed. To add the cron line:  (crontab -l; ctrwh schedule) | crontab -
The other entries say where to save them.
cron and systemd read the secrets for delivery from ~/.config/ctrwh/env, as lines of NAME='value'.
"""

import argparse

from ctrwh.api.warehouse import Warehouse
from ctrwh.cli.terminal import print_line
from ctrwh.scheduling.schedulers import DAYS, SCHEDULERS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scheduler", nargs="?", choices=SCHEDULERS, help="(default: cron, or windows on Windows)")
    parser.add_argument("--day", type=str.lower, choices=DAYS, default="monday", help="(default: monday)")
    parser.add_argument("--at", metavar="HH:MM", default="06:00", help="local time; UTC on GitHub (default: 06:00)")
    parser.add_argument("--install", metavar="REQUIREMENT", help="on GitHub, what pip installs to get ctrwh")


def run_command(warehouse: Warehouse, args: argparse.Namespace) -> None:
    print_line(warehouse.schedule(args.scheduler, args.day, args.at, args.install).rstrip("\n"))
