-- Each term's totals in the report's period and in the previous one. Hidden traffic is the row with no term.
-- grain: term_id
-- kind: view
-- schema: reporting
select
    term_id,
    term,
    only_value(if(clicks > 0, campaign, null)) as campaign,  -- Null unless it was clicked in just one.
    cast(coalesce(sum(impressions), 0) as bigint) as impressions,
    cast(coalesce(sum(clicks), 0) as bigint) as clicks,
    sum(cost) as cost,
    sum(conversions) as conversions,
    sum(conversion_value) as conversion_value,
    ratio_of_sums(clicks, impressions) as ctr,
    ratio_of_sums(cost, clicks) as cpc,
    ratio_of_sums(conversions, clicks) as conversion_rate,
    ratio_of_sums(cost, conversions) as cpa,
    ratio_of_sums(conversion_value, cost) as roas,
    cast(coalesce(sum(previous_impressions), 0) as bigint) as previous_impressions,
    cast(coalesce(sum(previous_clicks), 0) as bigint) as previous_clicks,
    sum(previous_cost) as previous_cost,
    sum(previous_conversions) as previous_conversions
from reporting.period_rows
group by term_id, term
