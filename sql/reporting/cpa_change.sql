-- The change in CPA from the previous period, split exactly by cause. Empty unless both periods have conversions.
-- CPA = CPC / conversion rate, so at the midpoints d(CPA) = cost_weight x d(CPC) + conversion_weight x d(rate).
-- CPC and rate each split as CTR does: into terms' own values and their mix, for the terms clicked in both periods,
-- and into how far the other terms shift each period's value from theirs.
-- grain: cause
-- kind: view
-- schema: reporting
with terms as (
    select
        term_id,
        coalesce(sum(clicks), 0) as clicks,
        coalesce(sum(cost), 0) as cost,
        coalesce(sum(conversions), 0) as conversions,
        coalesce(sum(previous_clicks), 0) as previous_clicks,
        coalesce(sum(previous_cost), 0) as previous_cost,
        coalesce(sum(previous_conversions), 0) as previous_conversions,
        coalesce(term_id is not null and sum(clicks) > 0 and sum(previous_clicks) > 0, false) as is_in_both
    from reporting.period_rows
    where
        coalesce(cost + conversions, previous_cost + previous_conversions) is not null
        and coalesce(clicks + abs(cost) + conversions, previous_clicks + abs(previous_cost) + previous_conversions) > 0
    group by term_id
),

totals as (
    select
        sum(clicks) as all_clicks,
        sum(previous_clicks) as all_previous_clicks,
        sum(if(is_in_both, clicks, 0)) as common_clicks,
        sum(if(is_in_both, previous_clicks, 0)) as common_previous_clicks,
        (rate(sum(clicks), sum(conversions)) + rate(sum(previous_clicks), sum(previous_conversions))) / 2
            as cost_weight,
        -(rate(sum(cost), sum(clicks)) + rate(sum(previous_cost), sum(previous_clicks))) / 2
        * rate(sum(clicks), sum(conversions)) * rate(sum(previous_clicks), sum(previous_conversions))
            as conversion_weight
    from terms
),

-- A term's `amount` is its cost and conversions, weighted so that d(CPA) = d(sum of amounts / sum of clicks).
amounts as (
    select
        t.*, s.*,
        s.cost_weight * t.cost + s.conversion_weight * t.conversions as amount,
        s.cost_weight * t.previous_cost + s.conversion_weight * t.previous_conversions as previous_amount,
        rate(t.clicks, s.common_clicks) as share,
        rate(t.previous_clicks, s.common_previous_clicks) as previous_share
    from terms as t
    inner join totals as s on s.conversion_weight is not null
),

centred as (
    select
        *,
        coalesce(rate(sum(if(is_in_both, amount, 0)) over (), common_clicks), 0) as common_mean,
        coalesce(rate(sum(if(is_in_both, previous_amount, 0)) over (), common_previous_clicks), 0)
            as common_previous_mean
    from amounts
)

select
    c.cause,  -- cpc, conversion_rate or mix, of the terms clicked in both periods; gained_terms, lost_terms or hidden.
    sum(case c.cause
        when 'cpc'
            then
                t.cost_weight * (t.share + t.previous_share) / 2
                * (rate(t.cost, t.clicks) - rate(t.previous_cost, t.previous_clicks))
        when 'conversion_rate'
            then
                t.conversion_weight * (t.share + t.previous_share) / 2
                * (rate(t.conversions, t.clicks) - rate(t.previous_conversions, t.previous_clicks))
        when 'mix'
            then
                (t.share - t.previous_share)
                * (rate(t.amount, t.clicks) + rate(t.previous_amount, t.previous_clicks)) / 2
        else
            (t.amount - t.common_mean * t.clicks) / t.all_clicks
            - (t.previous_amount - t.common_previous_mean * t.previous_clicks) / t.all_previous_clicks
    end) as effect,  -- In the reporting currency.
    count(*) as terms
from centred as t
inner join (
    values
        (1, 'cpc', 'both'), (2, 'conversion_rate', 'both'), (3, 'mix', 'both'), (4, 'gained_terms', 'gained_terms'),
        (5, 'lost_terms', 'lost_terms'), (6, 'hidden', 'hidden')
) as c (sort_key, cause, presence)
    on c.presence = case
        when t.is_in_both then 'both' when t.term_id is null then 'hidden'
        when t.previous_clicks = 0 then 'gained_terms' else 'lost_terms'
    end
group by c.sort_key, c.cause
order by c.sort_key
