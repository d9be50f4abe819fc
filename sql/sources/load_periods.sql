-- A summary of each performance file by period, so that deciding what is in use reads no file itself.
-- grain: load_id, source, week, period_start, period_end, currency, channel
-- kind: source
select
    cast(null as int) as load_id,
    cast(null as varchar) as source,
    cast(null as date) as week,
    cast(null as date) as period_start,
    cast(null as date) as period_end,
    cast(null as varchar) as currency,
    cast(null as varchar) as channel,
    cast(null as bigint) as row_count,
    cast(null as bigint) as impressions,
    cast(null as bigint) as clicks,
    cast(null as double) as cost,
    cast(null as bigint) as positioned_rows  -- How many rows have a true position.
