-- How the forecasts of clicks in scope did in each of $weeks, beside the naive forecast: the term's clicks in the week
-- before, scaled to seven days. A term that either forecast lacks is forecast no clicks.
-- input forecasts: pooled/steps/forecast/term_forecasts
with parts as (
    select
        as_of as week, term_id, expected_clicks, 0 as naive_clicks, 0 as clicks,
        clicks_bound(expected_clicks, relative_variance, volume_variance, -1) as clicks_low,
        clicks_bound(expected_clicks, relative_variance, volume_variance, 1) as clicks_high
    from inputs.forecasts
    where expected_impressions > 0
    union all
    select
        add_days(totals.week, 7) as week, totals.term_id, 0 as expected_clicks,
        totals.clicks * 7 / weeks.days_covered as naive_clicks, 0 as clicks, null as clicks_low, null as clicks_high
    from rollups.term_totals as totals
    inner join weeks on totals.week = weeks.week
    where totals.clicks > 0
    union all
    select week, term_id, 0 as expected_clicks, 0 as naive_clicks, clicks, null as clicks_low, null as clicks_high
    from rollups.term_totals
),

term_weeks as (
    select
        week,
        sum(expected_clicks) as expected_clicks,
        sum(naive_clicks) as naive_clicks,
        sum(clicks) as clicks,
        sum(clicks) between max(clicks_low) and max(clicks_high) as is_covered
    from parts
    where list_contains($weeks, week)
    group by week, term_id
)

select
    week,
    count(*) as terms,
    cast(sum(clicks) as bigint) as clicks,
    sum(expected_clicks) as expected_clicks,
    sum(naive_clicks) as naive_clicks,
    sqrt(avg(power(expected_clicks - clicks, 2))) as rmse,
    sqrt(avg(power(naive_clicks - clicks, 2))) as naive_rmse,
    count(*) filter (where expected_clicks >= 1) as interval_terms,  -- Smaller counts are nearly always covered.
    avg(cast(is_covered as int)) filter (where expected_clicks >= 1) as coverage
from term_weeks
group by week
