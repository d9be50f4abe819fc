"""Make a synthetic marketplace and run everything on it: load, build, evaluate, predict, recommend, replay and report.

Every row comes from a seeded generator, whose true tree and rates are saved in DIR/synthetic.
"""

import argparse
import shlex

from ctrwh import cli
from ctrwh.api.warehouse import Warehouse
from ctrwh.cli.terminal import print_line
from ctrwh.core.formatting import format_count
from ctrwh.demo.setup import PARAMETERS_FILE, create_demo
from ctrwh.execution.session import open_session
from ctrwh.storage.project import Project

DEFAULT_DIRECTORY = "ctrwh-demo"
TOP_TERM_QUERY = "select term from performance group by term order by sum(impressions) desc, term limit 1"
TOP_CLUSTERS_QUERY = "select label, terms from clusters where level = 4 order by terms desc limit 5"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "target",
        nargs="?",
        metavar="DIR",
        help=f"where to put it (default: here if that is empty, else {DEFAULT_DIRECTORY})",
    )
    add("--terms", type=int, default=10_000, metavar="N", help="terms in the market (default: 10000)")
    add("--weeks", type=int, default=13, metavar="N", help="weeks of traffic, up to last Sunday (default: 13)")
    add("--seed", type=int, default=0, metavar="N", help="the same seed gives the same market (default: 0)")
    add("--true-tree", action="store_true", help="supply the generator's hierarchy, and cluster nothing")


def run_command(warehouse: Warehouse, args: argparse.Namespace) -> int:
    project = warehouse.project
    use_root = (project.root / PARAMETERS_FILE).exists() or not any(project.root.glob("[!.]*"))
    project = Project(project.root / (args.target or ("." if use_root else DEFAULT_DIRECTORY)), project.overrides)
    create_demo(project, args.terms, args.weeks, args.seed, args.true_tree)
    size = f"{format_count(args.terms, 'term')} over {format_count(args.weeks, 'week')}"
    print_line(f"Loaded and built a synthetic market of {size}. Every figure below is synthetic.")
    with open_session(project) as session:
        top_term = session.fetch_value(TOP_TERM_QUERY)
    overrides = [f"--set={assignment}" for assignment in args.assignments + args.command_assignments]
    for command in (
        ["sql", TOP_CLUSTERS_QUERY],
        ["evaluate"],
        ["predict", f"secondhand {top_term}", "--explain"],
        ["recommend"],
        ["replay", "--mechanism", "paper,prior", "--c", "0,2", "--episodes", "500"],
        ["report"],
    ):
        print_line(f"\n$ ctrwh {shlex.join(command)}")
        if exit_code := cli.main(["-C", str(project.root), *overrides, *command]):
            return exit_code
    print_line(f"\nAll of that is synthetic. To explore it: ctrwh -C {shlex.quote(str(project.root))} describe")
    return 0
