-- How to read each load in each week, and the totals that it recorded there. A new load changes only the rows of its
-- own weeks, so only those become stale.
-- grain: week, load_id, source
-- kind: table
-- schema: staging
select
    periods.week,
    periods.load_id,
    periods.source,
    periods.report_kind,
    periods.report_kind = rules.report_kind
    or (periods.file_channel = 'organic' and rules.main_channel = 'paid') as is_main_report,
    periods.file_channel,
    rules.main_channel,
    files.clicked_only,
    rules.max_position,
    rules.scope_match_type,
    rules.main_currency,
    rules.is_unnamed_main,
    cast(sum(periods.row_count) as bigint) as row_count,
    cast(sum(periods.impressions) as bigint) as impressions,
    cast(sum(periods.clicks) as bigint) as clicks,
    round(sum(periods.cost), 6) as cost
from staging.loaded_periods as periods
inner join staging.sources_in_use as rules on periods.source = rules.source
inner join stored.load_sources as files on periods.load_id = files.load_id and periods.source = files.source
group by all
