-- Each scored term-week, with the counts of the term and its four clusters in the calendar week before.
-- The tree is joined once, to the terms of either week, so every scored term finds a row of sums at each level.
-- grain: week, term_id
-- kind: view by week
-- schema: predictions
-- looks back: rollups.term_totals 1, predictions.volume_rates 1
with own as not materialized (
    -- Each reference is dated by the week that it predicts, so that a filter on that week reaches it.
    select add_days(week, 7) as week, term_id, impressions, clicks from rollups.term_totals
),

volumes as (
    select add_days(week, 7) as week, impressions, decile_rate, overall_rate from predictions.volume_rates
),

overall as (
    select distinct week, overall_rate from volumes
),

both_weeks as (
    -- A full join would do, but a filter on the week does not pass through one.
    select
        scored.week,
        scored.term_id,
        scored.impressions,
        scored.clicks,
        cast(coalesce(own.clicks, 0) as double) as own_clicks,
        cast(coalesce(own.impressions, 0) as double) as own_impressions
    from rollups.term_totals as scored
    left join own on scored.week = own.week and scored.term_id = own.term_id
    union all
    select
        own.week,
        own.term_id,
        0 as impressions,
        0 as clicks,
        cast(own.clicks as double) as own_clicks,
        cast(own.impressions as double) as own_impressions
    from own
    anti join rollups.term_totals as scored on own.week = scored.week and own.term_id = scored.term_id
),

paths as materialized (
    select both_weeks.*, tree.cluster1, tree.cluster2, tree.cluster3, tree.cluster4
    from both_weeks
    left join hierarchy.term_paths as tree on both_weeks.term_id = tree.term_id
),

level1 as (
    select
        week,
        cluster1,
        if(cluster1 is null, 0, sum(own_clicks)) as clicks,
        if(cluster1 is null, 0, sum(own_impressions)) as impressions
    from paths
    group by week, cluster1
),

level2 as (
    select
        week,
        cluster2,
        if(cluster2 is null, 0, sum(own_clicks)) as clicks,
        if(cluster2 is null, 0, sum(own_impressions)) as impressions
    from paths
    group by week, cluster2
),

level3 as (
    select
        week,
        cluster3,
        if(cluster3 is null, 0, sum(own_clicks)) as clicks,
        if(cluster3 is null, 0, sum(own_impressions)) as impressions
    from paths
    group by week, cluster3
),

level4 as (
    select
        week,
        cluster4,
        if(cluster4 is null, 0, sum(own_clicks)) as clicks,
        if(cluster4 is null, 0, sum(own_impressions)) as impressions
    from paths
    group by week, cluster4
)

select
    paths.week,
    paths.term_id,
    paths.impressions,
    paths.clicks,
    overall.overall_rate,
    volumes.decile_rate,
    paths.own_clicks,
    paths.own_impressions,
    level1.clicks as level1_clicks,
    level1.impressions as level1_impressions,
    level2.clicks as level2_clicks,
    level2.impressions as level2_impressions,
    level3.clicks as level3_clicks,
    level3.impressions as level3_impressions,
    level4.clicks as level4_clicks,
    level4.impressions as level4_impressions
from paths
inner join level1 on paths.week = level1.week and paths.cluster1 is not distinct from level1.cluster1
inner join level2 on paths.week = level2.week and paths.cluster2 is not distinct from level2.cluster2
inner join level3 on paths.week = level3.week and paths.cluster3 is not distinct from level3.cluster3
inner join level4 on paths.week = level4.week and paths.cluster4 is not distinct from level4.cluster4
inner join overall on paths.week = overall.week
left join volumes on paths.week = volumes.week and paths.own_impressions = volumes.impressions
where paths.impressions > 0
