-- The totals of every stored row with a term, by where the row is: in `performance` (main), in the other report kind
-- (secondary), or out of use (superseded).
-- grain: week, load_id, source, status, channel, advertiser, period_start, period_end, currency
-- kind: by week
-- schema: staging
with all_rows as (
    select
        week, load_id, source, advertiser, period_start, period_end, currency, channel,
        impressions, clicks, cost, conversions, conversion_value,
        case when is_main_report then 'main' else 'secondary' end as status
    from staging.active_rows
    union all
    select
        loaded.week, loaded.load_id, loaded.source, loaded.advertiser, loaded.period_start, loaded.period_end,
        loaded.currency, loaded.channel,
        loaded.impressions, loaded.clicks, loaded.cost, loaded.conversions, loaded.conversion_value,
        'superseded' as status
    from stored.performance as loaded
    semi join staging.superseded_slices as superseded
        on
            loaded.load_id = superseded.load_id
            and loaded.source = superseded.source
            and loaded.period_start is not distinct from superseded.period_start
            and loaded.period_end is not distinct from superseded.period_end
            and loaded.advertiser is not distinct from superseded.advertiser
            and loaded.campaign is not distinct from superseded.campaign
            and loaded.segment is not distinct from superseded.segment
    where loaded.term_id is not null
)

select
    week,
    load_id,
    source,
    status,
    channel,
    advertiser,
    period_start,
    period_end,
    currency,
    count(*) as row_count,
    cast(sum(impressions) as bigint) as impressions,
    cast(sum(clicks) as bigint) as clicks,
    sum(cost) as cost,
    sum(conversions) as conversions,
    sum(conversion_value) as conversion_value
from all_rows
group by all
