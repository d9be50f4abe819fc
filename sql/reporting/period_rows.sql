-- The rows of the report's period and of the previous one. Each measure is null in the rows of the other period.
-- The traffic whose terms the platform withholds has a row with no term, so that sums over all rows are the account's.
-- kind: view
-- schema: reporting
with periods as (
    select * from reporting.periods
),

matched as (
    -- Two joins, because only an equality lets the scan skip the other weeks.
    select
        s.is_current, s.sources, p.in_main_channel, p.term_id, p.term, p.source, p.advertiser, p.campaign, p.device,
        p.position, p.impressions, p.clicks, p.main_cost, p.conversions, p.main_conversion_value
    from performance as p
    inner join periods as s on p.week = s.week
    union all
    select
        s.is_current, s.sources, p.in_main_channel, p.term_id, p.term, p.source, p.advertiser, p.campaign, p.device,
        p.position, p.impressions, p.clicks, p.main_cost, p.conversions, p.main_conversion_value
    from performance as p
    inner join periods as s on s.week is null and is_within(p.period_start, p.period_end, s.period_start, s.period_end)
    union all
    select
        s.is_current, s.sources, t.in_main_channel, null as term_id, null as term, t.source, t.advertiser,
        null as campaign, null as device, null as position, t.hidden_impressions, t.hidden_clicks, t.hidden_main_cost,
        t.hidden_conversions, t.hidden_main_conversion_value
    from account_totals as t
    inner join periods as s
        on if(s.week is null, is_within(t.period_start, t.period_end, s.period_start, s.period_end), t.week = s.week)
    where s.includes_hidden and (t.hidden_impressions > 0 or t.hidden_clicks > 0 or t.hidden_main_cost > 0)
)

select
    is_current,
    term_id,  -- Null for hidden traffic.
    term,
    source,
    advertiser,
    campaign,
    device,
    position,
    if(is_current, impressions, null) as impressions,
    if(is_current, clicks, null) as clicks,
    if(is_current, main_cost, null) as cost,
    if(is_current, conversions, null) as conversions,
    if(is_current, main_conversion_value, null) as conversion_value,
    if(is_current, null, impressions) as previous_impressions,
    if(is_current, null, clicks) as previous_clicks,
    if(is_current, null, main_cost) as previous_cost,
    if(is_current, null, conversions) as previous_conversions,
    if(is_current, null, main_conversion_value) as previous_conversion_value
from matched
where in_main_channel and is_listed(source, sources)
