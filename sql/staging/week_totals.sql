-- What is in use of each load, week by week: the small table behind `weeks`, `loads` and `sources`.
-- grain: week, load_id, source, currency, in_main_channel, in_scope
-- kind: by week
-- schema: staging
select
    week,
    load_id,
    source,
    currency,
    in_main_channel,
    in_scope,
    count(*) as row_count,
    cast(sum(impressions) as bigint) as impressions,
    cast(sum(clicks) as bigint) as clicks,
    sum(cost) as cost,
    sum(main_cost) as main_cost,
    sum(conversions) as conversions,
    sum(main_conversion_value) as main_conversion_value
from staging.active_rows
where is_main_report
group by week, load_id, source, currency, in_main_channel, in_scope
