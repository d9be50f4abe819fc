-- The traffic of each term, cluster and campaign (a subject) in each complete week, with method 11's expected clicks.
-- A term's week with no click and under 10 impressions is left out.
-- grain: week, level, subject_id
-- kind: by week
-- schema: alerting
with traffic as not materialized (
    select
        p.week, p.term_id, p.advertiser, p.campaign, p.clicked_only, p.impressions, p.clicks, p.main_cost, p.conversions
    from performance as p
    inner join weeks as w on p.week = w.week
    where w.complete and p.in_main_channel
),

term_sums as (
    select
        week, term_id, bool_or(clicked_only) as clicked_only, sum(impressions) as impressions, sum(clicks) as clicks,
        sum(main_cost) as cost, sum(conversions) as conversions
    from traffic
    group by week, term_id
),

-- One row for each term that is large enough to test, and one for the small terms of each narrowest cluster.
leaves as (
    select
        t.week, p.cluster1, p.cluster2, p.cluster3, p.cluster4,
        if(t.impressions >= 10 or t.clicks > 0, t.term_id, null) as tested_term_id,
        count(*) as terms, bool_or(t.clicked_only) as clicked_only, sum(t.impressions) as impressions,
        sum(t.clicks) as clicks, sum(t.cost) as cost, sum(t.conversions) as conversions,
        sum(e.expected_clicks) as expected_clicks, sum(e.expected_variance) as expected_variance
    from term_sums as t
    left join pooled.expected_clicks as e on t.week = e.week and t.term_id = e.term_id
    left join hierarchy.term_paths as p on t.term_id = p.term_id
    group by all
),

memberships as (
    select
        l.*,
        levels.level,
        if(
            levels.level = 0, l.tested_term_id,
            cluster_at_level(levels.level, l.cluster1, l.cluster2, l.cluster3, l.cluster4)
        ) as subject_id,
        cluster_at_level(levels.level - 1, l.cluster1, l.cluster2, l.cluster3, l.cluster4) as child_id
    from leaves as l
    cross join (values (0), (1), (2), (3), (4)) as levels (level)
)

select
    week,
    level,  -- 0 for a term, 1 to 4 for a cluster, 5 for a campaign.
    subject_id,
    cast(null as varchar) as advertiser,  -- Of a campaign.
    cast(null as varchar) as campaign,
    level > 0 and (sum(terms) = 1 or (count(child_id) = count(*) and min(child_id) = max(child_id)))
        as is_redundant,  -- A cluster that holds just what one child holds this week.
    bool_or(clicked_only) as clicked_only,
    cast(sum(terms) as bigint) as terms,
    cast(sum(impressions) as bigint) as impressions,
    cast(sum(clicks) as bigint) as clicks,
    sum(cost) as cost,
    sum(conversions) as conversions,
    sum(expected_clicks) as expected_clicks,
    sum(expected_variance) as expected_variance
from memberships
where subject_id is not null
group by week, level, subject_id
union all
select
    week, campaign_level() as level, campaign_subject_id(advertiser, campaign) as subject_id, advertiser, campaign,
    false as is_redundant, bool_or(clicked_only) as clicked_only, cast(null as bigint) as terms,
    cast(sum(impressions) as bigint) as impressions, cast(sum(clicks) as bigint) as clicks, sum(main_cost) as cost,
    sum(conversions) as conversions, cast(null as double) as expected_clicks, cast(null as double) as expected_variance
from traffic
where campaign is not null
group by week, advertiser, campaign
