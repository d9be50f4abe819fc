"""Reading the terms that `predict` is given."""

import re
from collections.abc import Iterable
from os import PathLike
from typing import Any

from ctrwh.core.errors import UsageError
from ctrwh.core.formatting import quote_text
from ctrwh.execution.session import Relation, Session

MAX_TERM_LENGTH = 10_000
SEPARATOR = "\0"
INVALID_CHARACTERS = re.compile("[\0\ud800-\udfff]")


def import_terms(session: Session, terms: Any, file: str | PathLike[str] | None) -> Relation:
    """Return a table of `term`, `campaign`, `ad_group` and `match_type`: the rows of `terms`, then those of `file`."""
    texts, tables = [], [] if file is None else [file]
    if isinstance(terms, str):
        texts = [terms]
    elif isinstance(terms, list | tuple) or not _is_frame(terms):
        if not isinstance(terms, Iterable):
            raise UsageError(f"terms is a text, a list of texts or a frame, not {type(terms).__name__}.")
        texts = list(terms)
    else:
        tables.insert(0, terms)
    for text in texts:
        _validate_term(text)

    joined = session.materialize(session.import_rows([{"texts": "", "separator": ""}]))
    session.connection.execute(f"update {joined} set texts = ?, separator = ?", [SEPARATOR.join(texts), SEPARATOR])
    rows = session.run_step("pooled/steps/predict/split_texts", texts=joined)
    for table in tables:
        session.append_rows(rows, _read_table(session, table))
    return rows


def _is_frame(value: object) -> bool:
    from ctrwh.readers import is_frame

    return is_frame(value)


def _validate_term(text: object) -> None:
    if not isinstance(text, str):
        raise UsageError(f"The term {str(text)[:60]} is not text.")
    if not text.strip():
        raise UsageError(f"The term {text!r} is empty.")
    if len(text) > MAX_TERM_LENGTH:
        raise UsageError(f"The term {quote_text(text)} is longer than {MAX_TERM_LENGTH:,} characters.")
    if INVALID_CHARACTERS.search(text):
        raise UsageError(f"The term {text[:60]!r} holds bytes that are not UTF-8 text.")


def _read_table(session: Session, data: Any) -> Relation:
    from ctrwh.readers import read_terms

    return session.import_rows(read_terms(session.settings, data))
