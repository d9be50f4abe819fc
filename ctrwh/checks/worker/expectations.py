"""Runs one expectation at a time. No data context is created, so there is no configuration file or usage reporting."""

import json
import threading
from typing import Any, ClassVar

from great_expectations.core.batch import Batch
from great_expectations.execution_engine import SqlAlchemyExecutionEngine
from great_expectations.execution_engine.sqlalchemy_batch_data import SqlAlchemyBatchData
from great_expectations.expectations.core.unexpected_rows_expectation import UnexpectedRowsExpectation
from great_expectations.expectations.expectation import (
    ColumnMapExpectation,
    ColumnPairMapExpectation,
    MulticolumnMapExpectation,
)
from great_expectations.expectations.expectation_configuration import ExpectationConfiguration
from great_expectations.expectations.registry import get_expectation_impl
from great_expectations.validator.validator import Validator
from sqlalchemy.dialects import postgresql
from tqdm import tqdm

from ctrwh.checks.protocol import (
    MAX_EXAMPLES,
    QUERY_ARGUMENT,
    Channel,
    Failure,
    IsRowWise,
    Validate,
    ValidationResult,
)
from ctrwh.checks.worker.dialect import RemoteConnection, create_engine

ROW_COUNT_METRIC = f"{QUERY_ARGUMENT}.row_count"
RESULT_FORMAT = {"result_format": "BASIC", "partial_unexpected_count": MAX_EXAMPLES, "include_unexpected_rows": True}
MAP_EXPECTATIONS = (ColumnMapExpectation, ColumnPairMapExpectation, MulticolumnMapExpectation)
CROSS_ROW_NAME_PARTS = ("unique", "increasing", "decreasing", "z_scores")  # Map expectations that compare rows.


class ExpectNoRows(UnexpectedRowsExpectation):
    """Counts a query's rows without also fetching them, so that a passing check scans its table once."""

    metric_dependencies: ClassVar[tuple[str, ...]] = (ROW_COUNT_METRIC,)

    def _validate(self, metrics: dict, runtime_configuration: Any = None, execution_engine: Any = None) -> dict:
        row_count = metrics[ROW_COUNT_METRIC]
        return {"success": row_count == 0, "result": {"unexpected_count": row_count}}


class _QuietValidator(Validator):
    def _determine_progress_bars(self) -> bool:
        return False


class RequestHandler:
    """Answers the requests of protocol.py."""

    def __init__(self, channel: Channel) -> None:
        tqdm.set_lock(threading.RLock())  # Its default lock starts another process, even with no progress bar.
        self._connection = RemoteConnection(channel)
        engine = create_engine(self._connection)
        self._engine = SqlAlchemyExecutionEngine(engine=engine, create_temp_table=False, caching=False)
        self._engine.dialect_module = postgresql  # Enables the regular-expression and LIKE expectations.
        self._query_validator = self._create_validator("unused")

    def handle_request(self, request: Validate | IsRowWise) -> ValidationResult | bool | Failure:
        self._connection.last_error = None
        try:
            if isinstance(request, Validate):
                return self._validate(request)
            is_map = issubclass(get_expectation_impl(request.expectation_type), MAP_EXPECTATIONS)
            return is_map and not any(part in request.expectation_type for part in CROSS_ROW_NAME_PARTS)
        except Exception as error:
            return Failure(self._connection.last_error or str(error))

    def _validate(self, request: Validate) -> ValidationResult | Failure:
        if request.view is None:
            # Great Expectations substitutes braces and requires {batch}; SQLAlchemy substitutes `:name`.
            query = request.kwargs[QUERY_ARGUMENT].replace("{", "{{").replace("}", "}}").replace(":", r"\:")
            configuration = ExpectationConfiguration("expect_no_rows", {QUERY_ARGUMENT: query + "\n/* {batch} */"})
            validator = self._query_validator
        else:
            self._engine._inspector = None  # It caches the columns of the previous view of this name.
            configuration = ExpectationConfiguration(request.expectation_type, request.kwargs)
            validator = self._create_validator(request.view)
        (outcome,) = validator.graph_validate([configuration], {"result_format": dict(RESULT_FORMAT)})
        exception_info = outcome.exception_info or {}  # One record, or one for each metric.
        for info in [exception_info] if "raised_exception" in exception_info else exception_info.values():
            if info["raised_exception"]:
                return Failure(self._connection.last_error or info["exception_message"])
        if outcome.success:
            return ValidationResult(True)
        observed = outcome.result.get("partial_unexpected_list") or outcome.result.get("observed_value")
        examples = (outcome.result.get("unexpected_rows") or [{"observed": observed}])[:MAX_EXAMPLES]
        examples = json.loads(json.dumps(examples, default=str), parse_constant=str)
        return ValidationResult(False, outcome.result.get("unexpected_count"), examples)

    def _create_validator(self, view: str) -> Validator:
        batch_data: Any = SqlAlchemyBatchData(self._engine, table_name=view)
        return _QuietValidator(self._engine, batches=[Batch(data=batch_data)])
