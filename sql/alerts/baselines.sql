-- Each subject's week beside its baseline: the mean of the complete weeks among the eight before, each with half the
-- weight of the next, from the subject's first week on.
-- grain: week, level, subject_id
-- kind: inline by week
-- schema: alerting
-- looks back: alerting.subject_weeks 8
-- looks back: weeks 8
with week_pairs as (
    select
        w.week,
        e.week as paired_week,
        row_number() over (partition by w.week order by e.week desc) - 1 as age,
        -- In the three weeks before, which make seven eighths of a baseline.
        bool_or(e.sources > w.sources and days_between(e.week, w.week) <= 21) over (partition by w.week)
            as has_lost_source,
        bool_or(e.sources < w.sources and days_between(e.week, w.week) <= 21) over (partition by w.week)
            as has_new_source
    from weeks as w
    inner join weeks as e on days_between(e.week, w.week) between 0 and 56
    where w.complete and e.complete
),

paired as (
    select
        p.week, p.age, s.level, s.subject_id, s.advertiser, s.campaign, s.is_redundant, s.clicked_only, s.terms,
        s.impressions, s.clicks, s.cost, s.conversions, s.expected_clicks, s.expected_variance, p.has_lost_source,
        p.has_new_source,
        if(p.age > 0, power(0.5, p.age), 0) as weight,
        days_between(s.week, p.week) = 7 as is_week_before
    from week_pairs as p
    inner join alerting.subject_weeks as s on p.paired_week = s.week
)

select
    week,
    level,
    subject_id,
    max(advertiser) as advertiser,
    max(campaign) as campaign,
    bool_and(is_redundant) or bool_or(age = 0 and is_redundant) as is_redundant,
    bool_or(clicked_only) as clicked_only,
    bool_or(has_lost_source) as has_lost_source,
    bool_or(has_new_source) as has_new_source,
    max(age) as history_weeks,  -- 0 for a subject with no earlier traffic.
    max(if(age = 0, terms, null)) as terms,
    cast(sum(if(age = 0, impressions, 0)) as double) as impressions,
    cast(sum(if(age = 0, clicks, 0)) as double) as clicks,
    sum(if(age = 0, cost, null)) as cost,
    sum(if(age = 0, conversions, null)) as conversions,
    sum(if(age = 0, expected_clicks, null)) as expected_clicks,
    sum(if(age = 0, expected_variance, null)) as expected_variance,
    sum(if(is_week_before, impressions, 0)) as previous_impressions,
    ratio_of_sums(if(age = 0 or is_week_before, cost, null), clicks) as recent_cpc,  -- Of this week and the one before.
    -- The weights of ages 1 to n sum to 1 - 2^-n.
    coalesce(rate(sum(weight * impressions), 1 - power(0.5, max(age))), 0) as baseline_impressions,
    coalesce(rate(sum(weight * clicks), 1 - power(0.5, max(age))), 0) as baseline_clicks,
    coalesce(rate(sum(weight * cost), 1 - power(0.5, max(age))), 0) as baseline_cost,
    -- Conversions are few, so their rate takes all eight weeks at full weight.
    sum(if(age > 0, conversions, null)) as earlier_conversions,
    sum(if(age > 0 and conversions is not null, clicks, 0)) as earlier_tracked_clicks,
    sum(if(age > 0 and conversions is not null, cost, null)) as earlier_tracked_cost
from paired
group by week, level, subject_id
