-- The traffic with no term that is in use. A row with no term is superseded as any other row is. A total row belongs to
-- no campaign, so it counts in proportion to how much of its period, or of its file, is in use.
-- kind: table
-- schema: staging
-- driver: ctrwh.loading.hidden_traffic.collect_hidden_traffic
-- steps: loading/steps/summaries, staging/steps/weighted_hidden_totals
-- input traffic: the step weighted_hidden_totals
select
    source,
    channel,
    advertiser,
    week,
    period_start,
    period_end,
    currency,
    origin,
    cast(round(impressions * weight) as bigint) as impressions,
    cast(round(clicks * weight) as bigint) as clicks,
    cost * weight as cost,
    conversions * weight as conversions,
    conversion_value * weight as conversion_value
from inputs.traffic
where weight > 0
