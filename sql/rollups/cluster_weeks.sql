-- Each cluster's traffic in each week, within the scope. It is computed when read, so filter it by week.
-- Terms with no cluster at a level are summed under a null one.
-- grain: week, level, cluster
-- kind: view
with memberships as (
    select
        sums.*,
        levels.level,
        case levels.level
            when 1 then tree.cluster1
            when 2 then tree.cluster2
            when 3 then tree.cluster3
            else tree.cluster4
        end as cluster_id
    from rollups.term_sums as sums
    left join hierarchy.term_paths as tree on sums.term_id = tree.term_id
    cross join (values (1), (2), (3), (4)) as levels (level)
),

sums as (
    select
        week,
        level,
        cluster_id,
        count(*) as terms,
        cast(sum(impressions) as bigint) as impressions,
        cast(sum(clicks) as bigint) as clicks,
        sum(cost) as cost,
        sum(conversions) as conversions
    from memberships
    group by week, level, cluster_id
)

select
    sums.week,  -- First day of the week.
    sums.level,  -- From 1, the narrowest, to 4.
    clusters.cluster,  -- The cluster's name.
    clusters.label,  -- What the cluster is about.
    sums.terms,  -- Terms with traffic in the week.
    sums.impressions,  -- Times that an ad was shown.
    sums.clicks,  -- May exceed impressions: platforms count the two separately.
    sums.cost,  -- In the reporting currency.
    sums.conversions,  -- As the platform counts them.
    rate(sums.clicks, sums.impressions) as ctr,  -- Clicks over impressions.
    if(sums.impressions > 0, rate_low(sums.clicks, sums.impressions), null) as ctr_low,  -- Wilson's 90% interval.
    if(sums.impressions > 0, rate_high(sums.clicks, sums.impressions), null) as ctr_high,  -- Its upper end.
    sums.cluster_id  -- Joins faster than the level and name.
from sums
left join clusters on sums.cluster_id = clusters.cluster_id
