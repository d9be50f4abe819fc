-- The account's measures in the report's period, the previous one, and each period of the trend: the complete weeks of
-- the last half year or, where there are none, the periods that the rows have.
-- grain: role, period_start, period_end, measure
-- kind: view
-- schema: reporting
with periods as (
    select if(is_current, 'current', 'previous') as role, week, period_start, period_end from reporting.periods
    union all
    select 'trend' as role, d.week, d.period_start, d.period_end
    from reporting.week_dates as d
    inner join reporting.selection as s on days_between(d.period_end, s.period_end) between 0 and 175
    union all
    select distinct 'trend' as role, t.week, t.period_start, t.period_end
    from account_totals as t
    inner join reporting.selection as s on days_between(t.period_end, s.period_end) between 0 and 400
    where
        t.week is null and t.in_main_channel and t.impressions > t.hidden_impressions
        and not exists (select 1 from reporting.week_dates)
),

totals as (
    select
        t.week, t.period_start, t.period_end,
        t.impressions - if(s.includes_hidden, 0, t.hidden_impressions) as impressions,
        t.clicks - if(s.includes_hidden, 0, t.hidden_clicks) as clicks,
        t.main_cost - if(s.includes_hidden, 0, coalesce(t.hidden_main_cost, 0)) as cost,
        t.conversions - if(s.includes_hidden, 0, coalesce(t.hidden_conversions, 0)) as conversions,
        t.main_conversion_value - if(s.includes_hidden, 0, coalesce(t.hidden_main_conversion_value, 0)) as sales
    from account_totals as t
    cross join reporting.selection as s
    where t.in_main_channel and is_listed(t.source, s.sources)
),

sums as (
    select
        p.role, p.week, p.period_start, p.period_end,
        cast(coalesce(sum(t.impressions), 0) as double) as impressions,
        cast(coalesce(sum(t.clicks), 0) as double) as clicks,
        ratio_of_sums(t.clicks, t.impressions) as ctr,
        sum(t.cost) as cost,
        sum(t.conversions) as conversions,
        sum(t.sales) as conversion_value,
        ratio_of_sums(t.cost, t.clicks) as cpc,
        ratio_of_sums(t.conversions, t.clicks) as conversion_rate,
        ratio_of_sums(t.cost, t.conversions) as cpa,
        ratio_of_sums(t.sales, t.cost) as roas
    from periods as p
    left join totals as t
        on if(p.week is null, is_within(t.period_start, t.period_end, p.period_start, p.period_end), t.week = p.week)
    group by p.role, p.week, p.period_start, p.period_end
)

select
    s.role,  -- current, previous or trend.
    s.week,
    s.period_start,
    s.period_end,
    m.measure,
    m.sort_key,
    case m.measure
        when 'impressions' then s.impressions when 'clicks' then s.clicks when 'ctr' then s.ctr when 'cost' then s.cost
        when 'conversions' then s.conversions when 'conversion_value' then s.conversion_value when 'cpc' then s.cpc
        when 'conversion_rate' then s.conversion_rate when 'cpa' then s.cpa when 'roas' then s.roas
        else rate(1, s.roas)
    end as observed
from sums as s
cross join (
    values
        (1, 'impressions'), (2, 'clicks'), (3, 'ctr'), (4, 'cost'), (5, 'conversions'), (6, 'conversion_value'),
        (7, 'cpc'), (8, 'conversion_rate'), (9, 'cpa'), (10, 'roas'), (11, 'acos')
) as m (sort_key, measure)
