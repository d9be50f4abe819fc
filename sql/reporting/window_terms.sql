-- Each term's totals over every day of the window: the 28 days that end with the report's period, or all of a longer
-- period. Exposure is impressions weighted by the effect of their position.
-- grain: term_id
-- kind: view
-- schema: reporting
select
    p.term_id,
    p.term,
    only_value(if(p.clicks > 0, p.campaign, null)) as campaign,  -- Null unless it was clicked in just one.
    cast(sum(p.impressions) as bigint) as impressions,
    cast(sum(p.clicks) as bigint) as clicks,
    sum(p.impressions * coalesce(e.effect, 1)) as exposure,
    sum(p.conversions) as conversions,
    sum(p.main_conversion_value) as conversion_value,
    cast(sum(if(p.conversions is null, null, p.clicks)) as bigint) as tracked_clicks,  -- Of rows with conversions.
    sum(if(p.conversions is null, null, p.main_cost)) as tracked_cost
from performance as p
inner join reporting.selection as s
    on is_within(p.period_start, p.period_end, s.window_start, s.period_end) and is_listed(p.source, s.sources)
left join reporting.position_effects as e on p.position = e.position
where p.in_main_channel
group by p.term_id, p.term
