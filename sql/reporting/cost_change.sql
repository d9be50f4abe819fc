-- The change in cost from the previous period, split exactly by cause. Empty if there is none, or no cost.
-- For a term clicked in both periods cost = clicks x CPC, and a product's change splits at its midpoints.
-- grain: cause
-- kind: view
-- schema: reporting
with changes as (
    select
        case
            when t.term_id is null then 'hidden'
            when t.clicks > 0 and t.previous_clicks > 0 then 'both'
            when t.previous_clicks = 0 then 'gained_terms'
            else 'lost_terms'
        end as presence,
        coalesce(t.cost, 0) - coalesce(t.previous_cost, 0) as change,
        (t.clicks - t.previous_clicks)
        * (rate(coalesce(t.cost, 0), t.clicks) + rate(coalesce(t.previous_cost, 0), t.previous_clicks)) / 2
            as from_clicks
    from reporting.term_periods as t
    inner join reporting.selection as s on s.previous_start is not null
    where t.cost <> 0 or t.previous_cost <> 0
)

select
    c.cause,  -- clicks or cpc, of the terms clicked in both periods; gained_terms, lost_terms or hidden.
    sum(case c.cause when 'clicks' then t.from_clicks when 'cpc' then t.change - t.from_clicks else t.change end)
        as effect,  -- In the reporting currency.
    count(*) as terms
from changes as t
inner join (
    values
        (1, 'clicks', 'both'), (2, 'cpc', 'both'), (3, 'gained_terms', 'gained_terms'), (4, 'lost_terms', 'lost_terms'),
        (5, 'hidden', 'hidden')
) as c (sort_key, cause, presence) on t.presence = c.presence
group by c.sort_key, c.cause
order by c.sort_key
