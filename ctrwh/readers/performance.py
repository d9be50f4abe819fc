"""The canonical rows of a performance file. Total and hidden rows stay among them, marked and without a term."""

import shlex
from collections.abc import Sequence

from ctrwh.core.sql import quote_literal
from ctrwh.readers.cells import CellReader, Projection
from ctrwh.readers.dimensions import DIMENSIONS, build_lookup
from ctrwh.readers.errors import InvalidFileError
from ctrwh.readers.labels import HIDDEN, NOT_TRAFFIC, TOTAL_PREFIX, build_aside_sql
from ctrwh.readers.money import build_money_sql
from ctrwh.readers.opening import Report
from ctrwh.readers.periods import PeriodReader
from ctrwh.readers.syncs import LATEST_VERSION_CONDITION

TEXT_COLUMNS = ("advertiser", "campaign", "ad_group", "ad", "ad_text", "click_type")
ADDITIVE_COLUMNS = ("clicks", "cost", "conversions", "conversion_value")  # Across click types.
ORGANIC_CHANNEL = r"(?i)organi|\bseo\b|natural|unpaid"


class PerformanceRows:
    """Builds the query of a file's canonical rows. `attribute_keys` name the cells attribute_0, attribute_1..."""

    def __init__(
        self,
        report: Report,
        cells: CellReader,
        periods: PeriodReader,
        attribute_keys: Sequence[str],
        first_weekday: int,
        source: str | None,
    ) -> None:
        self.report, self.cells, self.periods, self.attribute_keys = report, cells, periods, attribute_keys
        self.layout, self.first_weekday, self.source = report.layouts[0], first_weekday, source
        self.output: dict[str, str] = {}  # SQL for each canonical column, over the typed rows and `joins`.
        self.joins: list[str] = []

    @property
    def column_names(self) -> list[str]:
        return [name for name in self.output if name != "click_type"]

    def plan(self, sample: bool) -> Projection:
        """Detect the file's formats and units, from a sample or from all rows, and return how to type its cells."""
        is_plain = self.layout.platform.name == "plain"
        projection = self.cells.create_projection(["click", *(["impressions", "clicks"] if is_plain else [])])
        self.periods.add_columns(projection, self.first_weekday, sample)
        projection.aside = build_aside_sql(self.cells, self.layout, bool(self.periods.columns))
        projection.error_conditions = {"is_short": "is_short", "is_long": "is_long"} | projection.error_conditions
        projection.hints["position"] = " An average position is not a rank: leave it out with --map position=."
        projection.hints["conversion_value"] = " Or leave the column out with --map conversion_value=."
        projection.error_conditions.pop("is_negative", None)  # It only ever drops rows that have no traffic.
        if not is_plain:
            projection.error_conditions.pop("bid", None)  # Platforms write words there, such as `auto`.
        if is_plain and "position" in self.cells.types:
            self._check_first_position(projection, sample)
        self.joins = []
        self.output = self._build_output(sample)
        return projection

    def build_query(self, typed_rows: str) -> str:
        columns = ", ".join(f"{sql} as {name}" for name, sql in self.output.items())
        query = f"select {columns} from {typed_rows} as typed {' '.join(self.joins)}"
        if "synced_at" in self.cells.types:
            query += f" qualify {LATEST_VERSION_CONDITION}"
        # DuckDB would push a plain filter below the projections, and so compute each of them twice.
        query = f"from ({query} offset 0) where aside is distinct from '{NOT_TRAFFIC}'"
        if "click_type" in self.output:
            query = _merge_click_types(query, self.column_names)
        if self.report.site_totals:
            query = _add_anonymized_row(query, self.column_names, *self.report.site_totals)
        return query

    def list_notices(self) -> list[str]:
        notices = {
            "click_type": "Click types repeat their impressions, which are counted once.",
            "synced_at": "Of a row that was synced several times, only the latest version counts.",
            "entity": "Only its keywords and targets count. Its other rows repeat their sums, or are negatives.",
        }
        return [notice for name, notice in notices.items() if name in self.cells.types]

    def _check_first_position(self, projection: Projection, sample: bool) -> None:
        """Position 0 is the top rank in some logs, and an unknown rank in others. A file of only zeros has no ranks."""
        if "zero_based_position" in self.layout.variants or "position" in self.layout.mapping:
            return
        if sample:
            projection.error_conditions["position"] += " or position = 0"
            return
        position = self.cells.build_value_sql("position")
        ((lowest, highest),) = self.cells.fetch_rows(
            lambda: f"select min(rank), max(rank) from (select {position} as rank from {self.cells.build_relation()})"
        )
        if lowest == 0 and highest > 0:
            name = self.cells.get_header_name("position")
            raise InvalidFileError(
                f"{self.layout.table.name}: {name} starts at 0, and ranks start at 1. If 0 is the top position, give "
                f"--map zero_based_position={shlex.quote(name)}. If it means unknown, give "
                f"--map position={shlex.quote(name)}."
            )

    def _build_output(self, sample: bool) -> dict[str, str]:
        present = self.cells.types
        output = {
            "source": self._build_source_sql(),
            **{name: name for name in ("week", "period_start", "period_end")},
            "term_id": "case when is_data then stable_hash(term) end",
            "term": "case when is_data then term end",
            **{name: name for name in TEXT_COLUMNS if name in present},
            **self._build_dimensions(),
            **build_money_sql(self.cells, self.layout, sample),
            "impressions": "cast(1 as bigint)" if "click" in present else "coalesce(impressions, 0)",
            "clicks": "cast(click as bigint)" if "click" in present else "coalesce(clicks, 0)",
            "aside": "aside",
        }
        if "keyword" in present:
            output["keyword"] = "case when not is_spreadsheet_error(keyword_cell) then keyword end"
        if "conversions" in present:
            output["conversions"] = "check_finite(conversions)"
        if "position" in present:
            rank = "position + 1" if "zero_based_position" in self.layout.variants else "nullif(position, 0)"
            output["position"] = f"try_cast({rank} as int)"
        if "hour" in present:
            output["time_of_day"] = "read_hour(hour)"
        elif self.periods.has_times and len(self.periods.columns) == 1:
            cell = f"{self.periods.columns[0]}_cell"
            is_typed = self.cells.storage_types[self.periods.columns[0]] == "timestamp"
            output["time_of_day"] = f"cast({cell} as time)" if is_typed else f"read_time({cell})"
        if self.attribute_keys:
            entries = (f"({quote_literal(key)}, attribute_{index})" for index, key in enumerate(self.attribute_keys))
            output["attributes"] = f"create_attributes([{', '.join(entries)}])"
        return output

    def _build_dimensions(self) -> dict[str, str]:
        present, platform, output = self.cells.types, self.layout.platform, {}
        for name in DIMENSIONS:
            if name in present:
                output[name], join = build_lookup(
                    name, self.cells.get_header_name(name), self.layout.table.names, platform
                )
                self.joins.append(join)
        if "keyword_match_type" not in output and "keyword" in present:
            is_keyword_report = self.layout.report_kind == "keywords" and platform.name == "google_ads"
            if "match_type" in output and (platform.reports_keyword_match_type or is_keyword_report):
                output["keyword_match_type"] = output["match_type"]
            elif platform.name == "google_ads":
                output["keyword_match_type"] = "read_keyword_match_type(keyword_cell)"
        if "channel" in present:
            output["channel"] = f"if(regexp_matches(channel, {quote_literal(ORGANIC_CHANNEL)}), 'organic', 'paid')"
        elif platform.is_organic and "cost" not in present:
            output["channel"] = "'organic'"
        return output

    def _build_source_sql(self) -> str:
        platform = self.layout.platform.name
        source = quote_literal(self.source or ("default" if platform == "plain" else platform))
        if "source" not in self.cells.types:
            return source
        return f"concat_ws('/', {source}, lower(source))" if self.source else f"coalesce(lower(source), {source})"


def _merge_click_types(query: str, names: Sequence[str]) -> str:
    """An ad with several kinds of link is reported under each, so its clicks add up and its impressions do not."""
    additive = [name for name in names if name in ADDITIVE_COLUMNS]
    keys = ", ".join(name for name in names if name not in (*additive, "impressions"))
    sums = ", ".join(
        f"cast(sum({name}) as {'bigint' if name == 'clicks' else 'double'}) as {name}" for name in additive
    )
    return f"""
        select {keys}, cast(max(impressions) as bigint) as impressions, {sums}
        from (
            select {keys}, sum(impressions) as impressions, {sums} from ({query})
            where click_type is null or not starts_with(coalesce(aside, ''), '{TOTAL_PREFIX}')
            group by {keys}, click_type
        )
        group by {keys}"""


def _add_anonymized_row(query: str, names: Sequence[str], site_impressions: int, site_clicks: int) -> str:
    """Add what the site's totals have beyond the listed queries, as hidden traffic."""
    shared = [name for name in names if name not in ("term_id", "term", "impressions", "clicks", "aside")]
    return f"""
        with listed as materialized ({query})
        from listed
        union all by name
        select
            {", ".join(f"any_value({name}) as {name}" for name in shared)},
            cast({site_impressions} - sum(impressions) as bigint) as impressions,
            cast(greatest({site_clicks} - sum(clicks), 0) as bigint) as clicks,
            '{HIDDEN}' as aside
        from listed
        where listed.aside is null
        having sum(listed.impressions) < {site_impressions}"""
