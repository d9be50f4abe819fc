"""The messages between the process that holds the warehouse and the worker that runs Great Expectations.

The parent sends a request. The worker replies with any number of `CursorCall`s, each of which the parent answers,
and then with the request's result or a `Failure`.
"""

import pickle
from dataclasses import dataclass, field
from typing import IO, Any

QUERY_EXPECTATION = "unexpected_rows_expectation"
QUERY_ARGUMENT = "unexpected_rows_query"
MAX_EXAMPLES = 5


@dataclass(frozen=True)
class Validate:
    """A request to validate `view`. Its result is a `ValidationResult`."""

    view: str | None  # None for a query, which names its own tables.
    expectation_type: str
    kwargs: dict[str, Any]


@dataclass(frozen=True)
class IsRowWise:
    """A request for whether an expectation evaluates each row independently. Its result is a bool."""

    expectation_type: str


@dataclass(frozen=True)
class CursorCall:
    """A DB-API call for the parent to make on its connection. It answers with the return value or a `Failure`."""

    method: str
    arguments: tuple[Any, ...]


@dataclass(frozen=True)
class Failure:
    """The reply to a request or call that raised."""

    message: str


@dataclass(frozen=True)
class ValidationResult:
    """What Great Expectations found."""

    success: bool
    failing_rows: int | None = 0
    examples: list[dict[str, Any]] = field(default_factory=list)


@dataclass(frozen=True)
class Channel:
    """One end of a pair of pipes."""

    reader: IO[bytes]
    writer: IO[bytes]

    def send(self, message: Any) -> None:
        self.writer.write(pickle.dumps(message))
        self.writer.flush()

    def receive(self) -> Any:
        """Return the next message. Raises EOFError if the other process has ended."""
        return pickle.load(self.reader)
