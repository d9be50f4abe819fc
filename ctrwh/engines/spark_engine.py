"""The Spark engine. Every table is Parquet under builds/, and the warehouse file gets views of the large ones."""

import logging
import math
import os
import re
import shutil
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from ctrwh.core.errors import CtrwhError, QueryError, UsageError
from ctrwh.core.settings import Settings
from ctrwh.engines.base import SCRATCH_PREFIX
from ctrwh.engines.duckdb_engine import DuckDBEngine, build_parquet_scan
from ctrwh.engines.spark_translation import Translator, find_unportable_constructs, get_spark_name
from ctrwh.models.model import Model
from ctrwh.storage.builds import Build

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

MAX_COPIED_BYTES = 2**20  # A table smaller than this is copied into the warehouse file.
MAX_COLLECTED_ROWS = 200_000  # Drivers read aggregates. More rows than this would be term-level data.


class SparkEngine:
    batch_row_limit = math.inf
    concurrent_row_limit = -1

    def __init__(self, database: DuckDBEngine, build: Build, settings: Settings) -> None:
        self.database = database
        self.build = build
        self.directory = build.directory.with_name("parquet")
        self.spark = _start_spark(settings)
        self._macros: dict[str, str] = {}
        self.translator = Translator({})
        # Parquet never changes. Each table is a list of [directory, a predicate for its rows that still count].
        self._parts = {name: list(parts) for name, parts in build.parquet.items()}
        self._views: set[str] = set()
        self._unpublished: set[str] = set()
        self._written: list[Path] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: object, *_: object) -> None:
        self.spark.stop()
        in_use = {part[0] for parts in self.build.parquet.values() for part in parts}
        for directory in self._written:
            if error or directory.name not in in_use:
                shutil.rmtree(directory, ignore_errors=True)

    def interrupt(self) -> None:
        self.spark.sparkContext.cancelAllJobs()

    def fetch_result(self, sql: str) -> tuple[list[str], list[tuple[Any, ...]]]:
        with _translate_spark_errors():
            frame = self._build_frame(sql)
            rows = frame.take(MAX_COLLECTED_ROWS + 1)
        if len(rows) > MAX_COLLECTED_ROWS:
            raise QueryError(f"A query would bring more than {MAX_COLLECTED_ROWS:,} rows to the driver.")
        return frame.columns, [tuple(row) for row in rows]

    def fetch_arrays(self, sql: str) -> dict[str, Any]:
        with _translate_spark_errors():
            table = self._build_frame(sql).toArrow()
        return {name: table[name].to_numpy() for name in table.column_names}

    def get_column_types(self, sql: str) -> dict[str, str]:
        with _translate_spark_errors():
            return dict(self._build_frame(sql).dtypes)

    def has_table(self, name: str) -> bool:
        return name in self._parts or name in self._views

    def create_table(self, name: str, sql: str) -> None:
        with _translate_spark_errors():
            self._register_table(name, [self._write_part(self._build_frame(sql))])

    def create_view(self, name: str, sql: str) -> None:
        with _translate_spark_errors():
            self.spark.sql(f"create or replace temporary view `{get_spark_name(name)}` as {self._translate_sql(sql)}")
        self._views.add(name)
        self._parts.pop(name, None)
        self.database.create_view(name, sql)

    def append_rows(self, name: str, sql: str) -> None:
        with _translate_spark_errors():
            frame, fields = self._build_frame(sql), self.spark.table(f"`{get_spark_name(name)}`").schema
            part = self._write_part(frame.select(*(frame[field.name].cast(field.dataType) for field in fields)))
            self._register_table(name, [*self._parts[name], part])

    def delete_rows(self, name: str, predicate: str) -> None:
        remaining_rows = f"not coalesce({predicate}, false)"
        self._register_table(
            name, [[directory, f"{rows} and {remaining_rows}"] for directory, rows in self._parts[name]]
        )

    def drop_table(self, name: str) -> None:
        self.spark.catalog.dropTempView(get_spark_name(name))
        self._parts.pop(name, None)
        self._views.discard(name)
        self._unpublished.discard(name)
        self.database.drop_table(name)

    def import_table(self, name: str, data: Any) -> None:
        directory = self._create_part_directory()
        directory.mkdir(parents=True)
        self.database.import_table("scratch.imported_rows", data)
        self.database.export_table("scratch.imported_rows", directory / "part.parquet")
        self._register_table(name, [[directory.name, "true"]])

    def export_table(self, name: str, path: Path) -> None:
        with _translate_spark_errors():
            directory, _ = self._write_part(self.spark.table(f"`{get_spark_name(name)}`").repartition(1))
        shutil.move(next((self.directory / directory).glob("*.parquet")), path)

    def mount_source(self, model: Model, files: Sequence[Path], records: Sequence[Mapping[str, Any]]) -> None:
        if records:  # A collection in the manifest is small.
            self.database.mount_source(model, files, records)
            self.import_table("scratch.records", self.database.connection.sql(f"from {model.name}").to_arrow_table())
            frame = self.spark.table("scratch__records")
        else:
            frame = self._build_frame(model.empty_query)
            if files:
                frame = self.spark.read.schema(frame.schema).parquet(*map(_escape_glob, files))
        frame.createOrReplaceTempView(get_spark_name(model.name))

    def define_macros(self, macros: Mapping[str, str]) -> None:
        self.database.define_macros(macros)
        self._macros |= macros
        self.translator = Translator(self._macros)
        for name, parts in self._parts.items():
            self._create_temporary_view(name, parts)

    def write_comments(self, model: Model) -> None:
        self.publish_tables()
        self.database.write_comments(model)

    def publish_tables(self) -> None:
        """Show the tables that changed in the warehouse file."""
        while self._unpublished:
            name = self._unpublished.pop()
            parts = [
                (sorted((self.directory / directory).glob("*.parquet")), rows) for directory, rows in self._parts[name]
            ]
            sql = " union all ".join(f"select * from {build_parquet_scan(files)} where {rows}" for files, rows in parts)
            small = sum(file.stat().st_size for files, _ in parts for file in files) < MAX_COPIED_BYTES
            (self.database.create_table if small else self.database.create_view)(name, sql)
        self.build.parquet = {name: parts for name, parts in self._parts.items() if not name.startswith(SCRATCH_PREFIX)}

    def _translate_sql(self, sql: str) -> str:
        from sqlglot.errors import SqlglotError

        try:
            query = self.translator.expand_macros(sql)
            if construct := next(find_unportable_constructs(query), None):
                raise QueryError(f"Spark cannot run {construct}.")
            return self.translator.generate_spark_sql(query)
        except SqlglotError as error:
            raise QueryError(f"Spark cannot run this: {error}") from error

    def _build_frame(self, sql: str) -> DataFrame:
        return self.spark.sql(self._translate_sql(sql))

    def _create_part_directory(self) -> Path:
        self._written.append(self.directory / os.urandom(8).hex())
        return self._written[-1]

    def _write_part(self, frame: DataFrame) -> list[str]:
        directory = self._create_part_directory()
        untyped = {name: frame[name].cast("int") for name, kind in frame.dtypes if kind == "void"}
        (frame.withColumns(untyped) if untyped else frame).write.parquet(f"file://{directory}")
        return [directory.name, "true"]

    def _register_table(self, name: str, parts: list[list[str]]) -> None:
        self._parts[name] = parts
        self._views.discard(name)
        self._create_temporary_view(name, parts)
        if not name.startswith(SCRATCH_PREFIX):
            self._unpublished.add(name)

    def _create_temporary_view(self, name: str, parts: list[list[str]]) -> None:
        frames = [
            self.spark.read.parquet(_escape_glob(self.directory / directory)).where(self._translate_sql(rows))
            for directory, rows in parts
        ]
        reduce(lambda first, second: first.unionByName(second), frames).createOrReplaceTempView(
            f"`{get_spark_name(name)}`"
        )


def _start_spark(settings: Settings) -> SparkSession:
    warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")  # No data passes through pandas.
    try:
        from pyspark.sql import SparkSession
    except ImportError:
        raise CtrwhError(
            "The Spark engine needs pyspark. In ctrwh's clone, run: .tools/bin/uv sync --extra spark"
        ) from None
    logging.getLogger("SQLQueryContextLogger").disabled = True  # It prints each error with a Java stack trace.
    if not shutil.which("java") and not os.environ.get("JAVA_HOME"):
        raise CtrwhError("The Spark engine needs Java 17 or later. Install it, and put `java` on PATH.")
    options: dict[str, Any] = {
        "spark.sql.ansi.enabled": "false",  # As in DuckDBEngine, an index past a list's end gives null.
        "spark.sql.session.timeZone": "UTC",
        "spark.sql.timestampType": "TIMESTAMP_NTZ",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.log.level": "OFF",
        "spark.driver.memory": re.sub(r"\s|i?b$", "", settings.memory.lower()) or "4g",
    }
    if settings.spark.master.startswith("local"):
        options |= {
            "spark.driver.host": "127.0.0.1",
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.sql.shuffle.partitions": str(4 * (os.process_cpu_count() or 1)),
        }
    for option in settings.spark.options:
        key, equals, value = option.partition("=")
        if not equals:
            raise UsageError(f"Each of spark.options is key=value, not {option!r}.")
        options[key.strip()] = value.strip()
    try:
        return SparkSession.builder.appName("ctrwh").master(settings.spark.master).config(map=options).getOrCreate()
    except Exception as error:  # pyspark raises several unrelated types when the JVM does not come up.
        reason = str(error).strip().splitlines()[:2]
        raise CtrwhError(f"Spark did not start. Check spark.master, and that Java is 17 or later: {reason}") from error


def _escape_glob(path: Path) -> str:
    """Spark reads every path as a glob."""
    return "file://" + re.sub(r"[][*?{}\\]", r"\\\g<0>", str(path))


@contextmanager
def _translate_spark_errors() -> Iterator[None]:
    from py4j.protocol import Py4JError
    from pyspark.errors import PySparkException

    try:
        yield
    except (PySparkException, Py4JError) as error:
        raise QueryError("Spark: " + " ".join(str(error).strip().splitlines()[:2])[:600]) from error
