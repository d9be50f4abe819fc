-- A load's rows of stored.load_periods.
-- input slice_totals: the step slice_totals
select
    load_id,
    source,
    week,
    period_start,
    period_end,
    currency,
    channel,
    cast(sum(row_count) as bigint) as row_count,
    cast(sum(impressions) as bigint) as impressions,
    cast(sum(clicks) as bigint) as clicks,
    sum(cost) as cost,
    cast(sum(positioned_rows) as bigint) as positioned_rows
from inputs.slice_totals
where aside is null
group by all
