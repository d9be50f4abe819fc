"""Replay GSP auctions under other rules, and compare each with plain GSP.

Every combination of --mechanism, --c, --reserve and --squash is simulated on the same random numbers, and judged by its
equilibrium revenue and its efficiency. The market is the warehouse's, or a file with the columns search, ad, bid and
either clickability or clicks and exposure. Results are kept in the tables replay_*.

  ctrwh replay --mechanism paper,prior --c 0,1,2
  ctrwh replay --c 0 --reserve 0,0.2,0.4 --squash 0.5,0.75,1 --charts
  ctrwh replay --start cold --slots 12,5 --charts     figures 1 and 2 of Li, Mahdian and McAfee (2010)
"""

import argparse

from ctrwh.api.warehouse import Warehouse
from ctrwh.auction import Replay
from ctrwh.auction.options import STARTS
from ctrwh.auction.validation import require_numba, validate_slots
from ctrwh.cli.arguments import parse_numbers
from ctrwh.cli.output import add_format_options, get_output_format, write_frame
from ctrwh.cli.replay_text import print_replay
from ctrwh.cli.terminal import print_line
from ctrwh.core.progress import print_notice

FORWARDED_OPTIONS = ("c", "reserve", "squash", "position_bias", "start", "warmup", "episodes", "replications", "seed")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    require_numba()
    from ctrwh.auction.mechanisms import MECHANISMS

    descriptions = (f"  {name:9} {mechanism.description}" for name, mechanism in MECHANISMS.items())
    parser.epilog = "\n".join(["mechanisms:", *descriptions])
    add = parser.add_argument
    add("--market", metavar="FILE", help="take the market from FILE, not from the warehouse")
    add("--mechanism", metavar="A,B", default="paper", help="those listed below, or all (default: paper)")
    add("--c", metavar="C,C", type=parse_numbers, default=[0, 2, 6], help="weights of the bonus (default: 0,2,6)")
    add("--reserve", metavar="A,B", type=parse_numbers, default=[0], help="lowest prices per click (default: 0)")
    add("--squash", metavar="A,B", type=parse_numbers, default=[1], help="exponents on quality, 0 to 2 (default: 1)")
    add(
        "--slots", metavar="M,M", type=parse_numbers, help="ads shown, a replay each (default: one a known bias, or 12)"
    )
    add("--position-bias", metavar="1,0.6", type=parse_numbers, default=[], help="replaces the market's biases")
    add("--start", choices=STARTS, help="from each ad's logs or from a warm-up (default: logged, if there are logs)")
    add("--warmup", metavar="N", type=int, help="start cold, with N impressions in slot 1 for each ad (default: 100)")
    add("--episodes", metavar="N", type=int, default=5000, help="updates of the estimates (default: 5000)")
    add("--replications", metavar="N", type=int, help="independent repeats (default: 10; fewer for large replays)")
    add("--seed", metavar="N", type=int, default=0, help="the same seed gives the same result (default: 0)")
    add("--search", metavar="NAME", action="append", default=[], help="also show this search's equilibrium bids")
    add("--charts", action="store_true", help="draw revenue against efficiency, and both by episode, in reports/")
    add_format_options(parser)


def run_command(warehouse: Warehouse, args: argparse.Namespace) -> None:
    is_table = get_output_format(args) == "table"
    options = {name: getattr(args, name) for name in FORWARDED_OPTIONS}
    mechanisms = [name.strip().lower() for name in args.mechanism.split(",")]
    for slot_count in args.slots or []:
        validate_slots(slot_count, args.position_bias)
    replays: list[Replay] = []
    for slot_count in args.slots or [None]:
        replay = warehouse.replay(args.market, mechanisms=mechanisms, slots=slot_count, searches=args.search, **options)
        if is_table:
            if replays:
                print_line("\n")
            print_replay(replay)
        else:
            for caveat in replay.run["caveats"].splitlines():
                print_notice(caveat)
        if args.charts:
            (print_line if is_table else print_notice)(f"Chart: {replay.save_chart()}")
        replays.append(replay)
    if not is_table:
        import polars as pl

        write_frame(pl.concat(replay.summary for replay in replays), args)
