"""Auctions with a value of learning, after Li, Mahdian and McAfee (2010). Importing this loads no heavy library."""

from ctrwh.auction.bidding import Bid, solve_bid
from ctrwh.auction.options import ReplayOptions
from ctrwh.auction.replaying import Replay, run_replay

__all__ = ["Bid", "Replay", "ReplayOptions", "run_replay", "solve_bid"]
