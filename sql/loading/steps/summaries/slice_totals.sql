-- The totals of each slice: the rows of one load, source, period, account, campaign and segment. Rows that are not a
-- term's are apart, by `aside`. Every other summary of a load derives from this one.
-- grain: load_id, source, period_start, period_end, advertiser, campaign, segment, currency, aside
-- input stored_rows: rows of stored.performance
select
    load_id,
    source,
    week,
    period_start,
    period_end,
    advertiser,
    campaign,
    segment,
    channel,
    currency,
    aside,
    count(*) as row_count,
    cast(sum(impressions) as bigint) as impressions,
    cast(sum(clicks) as bigint) as clicks,
    sum(cost) as cost,
    sum(conversions) as conversions,
    sum(conversion_value) as conversion_value,
    count(position) as positioned_rows,
    count(*) filter (where clicks = 0) as unclicked_rows,
    count(*) filter (where impressions <= 10) as small_rows,
    max(impressions) as max_impressions,
    max(clicks) as max_clicks
from inputs.stored_rows
group by all
