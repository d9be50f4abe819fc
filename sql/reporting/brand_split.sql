-- Brand terms against the others, without hidden traffic. Empty without the setting `report.brand`.
-- grain: segment
-- kind: view
-- schema: reporting
with brand as (
    select brand_patterns(report_brand) as patterns from settings
),

segments as (
    select
        t.term_id,
        if(is_brand_term(t.term, b.patterns), 'brand', 'other') as segment
    from reporting.term_periods as t
    inner join brand as b on array_length(b.patterns) > 0
    where t.term_id is not null
)

select
    s.segment,  -- brand or other.
    count(distinct if(r.impressions > 0, r.term_id, null)) as terms,  -- How many had impressions.
    cast(coalesce(sum(r.impressions), 0) as bigint) as impressions,
    cast(coalesce(sum(r.clicks), 0) as bigint) as clicks,
    rate(sum(r.clicks), sum(sum(r.clicks)) over ()) as click_share,  -- Of both segments' clicks.
    ratio_of_sums(r.clicks, r.impressions) as ctr,
    ratio_of_sums(r.previous_clicks, r.previous_impressions) as previous_ctr,  -- In the previous period.
    sum(r.cost) as cost,  -- In the reporting currency.
    ratio_of_sums(r.cost, r.clicks) as cost_per_click,
    sum(r.conversions) as conversions,
    sum(r.conversion_value) as conversion_value,
    ratio_of_sums(r.conversions, r.clicks) as conversion_rate,
    ratio_of_sums(r.cost, r.conversions) as cpa,
    ratio_of_sums(r.conversion_value, r.cost) as roas,
    cast(sum(r.previous_clicks) as bigint) as previous_clicks,
    sum(r.previous_cost) as previous_cost
from reporting.period_rows as r
inner join segments as s on r.term_id = s.term_id
group by s.segment
order by s.segment
