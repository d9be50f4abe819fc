-- The 5,000 clusters and terms with the most impressions in the period, each after its parent.
-- grain: level, subject_id
-- kind: view
-- schema: reporting
with members as (
    select
        t.term_id, t.term, t.impressions, t.clicks, t.cost, t.conversions, t.previous_impressions, t.previous_clicks,
        p.cluster1, p.cluster2, p.cluster3, p.cluster4
    from reporting.term_periods as t
    inner join hierarchy.term_paths as p on t.term_id = p.term_id
    where p.cluster1 is not null and t.impressions + t.clicks + t.previous_impressions > 0
),

leaves as (
    select
        cluster1, cluster2, cluster3, cluster4, count(*) filter (where impressions > 0) as terms,
        sum(impressions) as impressions, sum(clicks) as clicks, sum(cost) as cost, sum(conversions) as conversions,
        sum(previous_impressions) as previous_impressions, sum(previous_clicks) as previous_clicks
    from members
    group by cluster1, cluster2, cluster3, cluster4
),

nodes as (
    select
        0 as level, term_id as subject_id, cluster1 as parent_id, term, 1 as terms, impressions, clicks, cost,
        conversions, previous_impressions, previous_clicks
    from members
    union all
    select
        l.level,
        cluster_at_level(l.level, n.cluster1, n.cluster2, n.cluster3, n.cluster4) as subject_id,
        max(cluster_at_level(l.level + 1, n.cluster1, n.cluster2, n.cluster3, n.cluster4)) as parent_id,
        null as term, sum(n.terms) as terms, sum(n.impressions) as impressions, sum(n.clicks) as clicks,
        sum(n.cost) as cost, sum(n.conversions) as conversions, sum(n.previous_impressions) as previous_impressions,
        sum(n.previous_clicks) as previous_clicks
    from leaves as n
    cross join (values (1), (2), (3), (4)) as l (level)
    group by l.level, cluster_at_level(l.level, n.cluster1, n.cluster2, n.cluster3, n.cluster4)
),

largest as (
    select * from nodes
    where subject_id is not null and impressions > 0
    order by impressions desc, level desc, subject_id asc
    limit 5000
)

select
    n.level,  -- 0 for a term.
    n.subject_id,  -- The term_id or cluster_id.
    n.parent_id,  -- The cluster one level up, if any.
    coalesce(n.term, c.label) as label,  -- The term, or what the cluster is about.
    cast(n.terms as bigint) as terms,  -- How many had impressions.
    cast(n.impressions as bigint) as impressions,
    cast(n.clicks as bigint) as clicks,
    rate(n.clicks, n.impressions) as ctr,
    rate(n.previous_clicks, n.previous_impressions) as previous_ctr,  -- In the previous period.
    n.cost,  -- In the reporting currency.
    n.conversions
from largest as n
left join clusters as c on n.subject_id = c.cluster_id and n.level = c.level
order by n.impressions desc, n.level desc, n.subject_id asc
