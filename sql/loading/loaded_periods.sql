-- The totals that each load recorded for each period, with the properties of the load.
-- grain: load_id, source, week, period_start, period_end, currency, channel
-- kind: inline
-- schema: staging
select
    periods.load_id,
    periods.source,
    periods.week,
    periods.period_start,
    periods.period_end,
    periods.currency,
    coalesce(periods.channel, default_channel(files.platform, periods.source)) as channel,
    default_channel(files.platform, periods.source) as file_channel,
    files.platform,
    files.report_kind,
    files.segment_names,
    coalesce(files.is_added, false) as is_added,
    periods.row_count,
    periods.impressions,
    periods.clicks,
    periods.cost,
    periods.positioned_rows
from stored.load_periods as periods
inner join stored.loads as files on periods.load_id = files.load_id
