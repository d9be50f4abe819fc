-- The sums of the last forecast issued for each week, from eight weeks before the report's to the one after it, beside
-- what the same terms got in the same scope. The 90% range comes from the earlier of these errors, and needs three.
-- grain: week, measure
-- kind: view
-- schema: reporting
with sums as (
    select
        f.week,
        count(*) as terms,
        avg(if(f.clicks between f.clicks_low and f.clicks_high, 1, 0)) as share_inside,
        sum(f.expected_impressions) as expected_impressions,
        sum(f.expected_clicks) as expected_clicks,
        cast(sum(f.impressions) as double) as impressions,
        cast(sum(f.clicks) as double) as clicks,
        bool_or(w.complete) as is_complete
    from issued_forecasts as f
    inner join reporting.selection as s on f.week between add_days(s.week, -56) and add_days(s.week, 7)
    left join weeks as w on f.week = w.week
    where f.latest and f.expected_impressions > 0
    group by f.week
),

measures as (
    select
        s.week, s.terms, s.share_inside, s.is_complete, m.measure,
        case m.measure
            when 'impressions' then s.expected_impressions when 'clicks' then s.expected_clicks
            else rate(s.expected_clicks, s.expected_impressions)
        end as forecast,
        case m.measure
            when 'impressions' then s.impressions when 'clicks' then s.clicks else rate(s.clicks, s.impressions)
        end as observed,
        if(m.measure = 'ctr', rate(1, s.impressions), 1) as poisson_dispersion
    from sums as s
    cross join (values ('impressions'), ('clicks'), ('ctr')) as m (measure)
),

-- Four times a squared error on the square-root scale estimates the variance over the mean.
errors as (
    select
        *,
        count(if(is_complete, observed, null)) over earlier as error_count,
        forecast * greatest(
            4 * avg(if(is_complete, power(sqrt(observed) - sqrt(forecast), 2), null)) over earlier, poisson_dispersion
        ) as error_variance
    from measures
    window earlier as (partition by measure order by week rows between 8 preceding and 1 preceding)
)

select
    week,
    measure,  -- impressions, clicks or ctr.
    terms,  -- That were expected to have impressions.
    share_inside,  -- Of their clicks' 90% intervals.
    forecast,
    if(error_count >= 3, count_bound(forecast, error_variance, -student_90(error_count)), null) as forecast_low,
    if(error_count >= 3, count_bound(forecast, error_variance, student_90(error_count)), null) as forecast_high,
    observed
from errors
