-- How the same term's CTR differs between positions in the report's two periods: Mantel and Haenszel's rate ratio
-- against the position with most impressions. Where few terms were seen in both, it is shrunk to the crude ratio.
-- `position_bias` would not do: it compares ads and not terms, and it changes as later weeks arrive.
-- grain: position
-- kind: view
-- schema: reporting
with cells as (
    select
        term_id,
        position,
        cast(sum(coalesce(impressions, previous_impressions)) as double) as impressions,
        cast(sum(coalesce(clicks, previous_clicks)) as double) as clicks
    from reporting.period_rows
    where position is not null and coalesce(impressions, previous_impressions) > 0
    group by term_id, position
),

reference_position as (
    select
        position,
        rate(sum(clicks), sum(impressions)) as ctr
    from cells
    group by position
    order by sum(impressions) desc, position asc
    limit 1
),

sums as (
    select
        c.position,
        (sum(c.clicks) + 1) / (sum(c.impressions * b.ctr) + 1) as crude_ratio,
        coalesce(sum(c.clicks * r.impressions / (c.impressions + r.impressions)), 0) as weighted_clicks,
        coalesce(sum(r.clicks * c.impressions / (c.impressions + r.impressions)), 0) as weighted_reference_clicks
    from cells as c
    cross join reference_position as b
    left join cells as r on c.term_id = r.term_id and b.position = r.position
    group by c.position
)

select
    position,
    (weighted_clicks + crude_ratio / 2) / (weighted_reference_clicks + 0.5)
        as effect  -- 1 in the position with the most impressions.
from sums
order by position
