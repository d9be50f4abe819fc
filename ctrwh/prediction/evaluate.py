"""The ranking of the prediction methods."""

from ctrwh.core.errors import CtrwhError, UsageError, suggest_name
from ctrwh.execution.session import Relation, Session

BUCKETS = {
    "all": "all terms",
    "B1": "0-10 impressions the week before",
    "B2": "11-50 impressions the week before",
    "B3": "over 50 impressions the week before",
    "novel": "no impression the week before",
}


def bind_ranking(session: Session, bucket: str | None, method: str | int | None = None) -> Relation:
    """See `Warehouse.evaluate`."""
    if bucket is not None and bucket not in BUCKETS:
        raise UsageError(f"bucket must be one of {', '.join(BUCKETS)}, not {bucket!r}.")
    if not session.has_table("method_comparisons"):
        raise CtrwhError("The methods have not been ranked yet. Run `ctrwh build`.")
    buckets = [bucket] if bucket else list(BUCKETS)
    return session.bind_step("evaluation/steps/ordered_ranking", buckets=buckets, versus=_find_method(session, method))


def _find_method(session: Session, method: str | int | None) -> int:
    """Return the number of the method with that number or name, or with None of the reference method."""
    methods = sorted(session.fetch_records(session.get_relation("methods")), key=lambda row: row["method"])
    if method is None:
        return next(int(row["method"]) for row in methods if row["is_reference"])
    # An added method hides a built-in one of the same name, and a number hides both.
    numbers: dict[str, int] = {str(row[key]): row["method"] for key in ("name", "method") for row in methods}
    if str(method) not in numbers:
        suggestion = suggest_name(str(method), [row["name"] for row in methods])
        raise UsageError(f"There is no method {method!r}.{suggestion} The table `methods` lists them.")
    return numbers[str(method)]
