-- The period's terms, most clicks first.
-- grain: term
-- kind: view
-- schema: reporting
select
    term,
    impressions,
    clicks,
    ctr,
    rate_low(clicks, impressions) as ctr_low,  -- Low end of the 90% interval.
    rate_high(clicks, impressions) as ctr_high,  -- Its high end.
    rate(previous_clicks, previous_impressions) as previous_ctr,  -- In the previous period.
    cost,  -- In the reporting currency.
    conversions,
    conversion_value,
    cpc,
    conversion_rate,
    cpa,
    roas,
    previous_clicks,
    previous_cost,
    campaign  -- Null unless it was clicked in just one.
from reporting.term_periods
where term_id is not null and (impressions > 0 or clicks > 0 or cost > 0 or conversions > 0)
order by clicks desc, impressions desc, term asc
