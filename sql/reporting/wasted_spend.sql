-- Terms that cost money and brought no conversion in the window, which is at least 28 days, by cost descending.
-- grain: term_id
-- kind: view
-- schema: reporting
with terms as (
    select
        *,
        tracked_clicks * rate(sum(conversions) over (), sum(tracked_clicks) over ()) as average_conversions
    from reporting.window_terms
    where tracked_clicks > 0 or tracked_cost > 0 or conversions > 0
),

totals as (
    select
        sum(tracked_cost) as cost,
        sum(tracked_cost * exp(-average_conversions)) as chance_cost
    from terms
)

select
    t.term_id,
    t.term,
    t.tracked_clicks as clicks,
    t.tracked_cost as cost,  -- In the reporting currency.
    t.average_conversions,  -- What its clicks would bring at the overall rate.
    exp(-t.average_conversions) as chance_of_none,  -- That an average term would have had none.
    t.campaign,  -- Null unless it was clicked in just one.
    a.cost as window_cost,  -- Of all terms, converting or not.
    a.chance_cost as window_chance_cost  -- What this list would be expected to cost if all terms converted alike.
from terms as t
cross join totals as a
where t.tracked_cost > 0 and t.conversions = 0 and coalesce(t.conversion_value, 0) = 0
order by round(t.tracked_cost, 6) desc, t.term asc
