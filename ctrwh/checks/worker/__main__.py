"""Serve requests on standard input until it closes. With `--queries-only`, serve only query expectations."""

import gc
import signal
import sys
from contextlib import suppress

from ctrwh.checks.protocol import Channel, Failure
from ctrwh.checks.worker.imports import import_great_expectations


def serve_requests(queries_only: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl-C, and ends this process.
    channel = Channel(sys.stdin.buffer, sys.stdout.buffer)
    sys.stdout = sys.stderr  # Great Expectations prints.
    try:
        gc.disable()  # Imports allocate many objects and free few.
        import_great_expectations(queries_only)
        from ctrwh.checks.worker.expectations import RequestHandler

        handler = RequestHandler(channel)
        gc.freeze()
        gc.enable()
    except Exception as error:
        channel.receive()
        channel.send(Failure(f"Great Expectations could not be imported: {error!r}"))
        return
    while True:
        channel.send(handler.handle_request(channel.receive()))


with suppress(EOFError, BrokenPipeError):
    serve_requests(queries_only="--queries-only" in sys.argv)
