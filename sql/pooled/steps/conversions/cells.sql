-- The conversions of each term in each ad group, from the rows that end before each date, or without $has_cutoffs
-- from all rows. `exposure` and `events` are the clicks and the conversions, decayed as of the date or the last day.
-- The covariate is the log of the CPC over the account's, since automated bids pay more for clicks that convert.
-- input dates: as_of
with daily as materialized (
    select
        term_id, source, advertiser, campaign, ad_group, period_end,
        sum(clicks) as clicks,
        sum(conversions) as conversions,
        sum(main_cost) as cost,
        sum(if(main_cost is null, 0, clicks)) as costed_clicks,
        sum(main_conversion_value) as conversion_value,
        sum(if(main_conversion_value is null, 0, conversions)) as valued_conversions
    from staging.rows_in_use
    where conversions is not null and (clicks > 0 or conversions != 0)
    group by term_id, source, advertiser, campaign, ad_group, period_end
),

latest as (
    select max(period_end) as period_end from daily
),

weighted as (
    select
        daily.*,
        dates.as_of,
        decay(
            coalesce(days_between(daily.period_end, if($has_cutoffs, dates.as_of, latest.period_end)), 0),
            long_half_life()
        ) as weight
    from daily
    cross join latest
    cross join inputs.dates as dates
    where not $has_cutoffs or daily.period_end < dates.as_of
),

cells as (
    select
        as_of, term_id, source, advertiser, campaign, ad_group,
        context_key(source, advertiser, campaign, ad_group, '', '', 0) as context_id,
        cast(sum(clicks) as bigint) as clicks,
        sum(conversions) as conversions,
        sum(cost) as cost,
        sum(conversion_value) as conversion_value,
        sum(weight * cost) / nullif(sum(weight * costed_clicks), 0) as cost_per_click,
        sum(weight * costed_clicks) as costed_clicks,
        coalesce(sum(weight * conversion_value), 0) as decayed_value,
        greatest(sum(weight * valued_conversions), 0) as valued_conversions,
        sum(weight * clicks) as exposure,
        greatest(sum(weight * conversions), 0) as events
    from weighted
    group by as_of, term_id, source, advertiser, campaign, ad_group
    having sum(clicks) > 0
)

select
    *,
    coalesce(ln(greatest(
        cost_per_click * sum(costed_clicks) over account / nullif(sum(cost_per_click * costed_clicks) over account, 0),
        if(cost_per_click is null, 1, 0.02)
    )), 0) as covariate
from cells
window account as (partition by as_of, source, advertiser)
