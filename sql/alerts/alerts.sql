-- Changes too large for noise in the CTR, CPC, conversion rate, cost or impressions of a term, cluster or campaign.
-- All metrics of a complete week share one false discovery rate, `report.false_discovery_rate`.
-- grain: week, metric, level, subject_id
-- kind: view
with ended_campaigns as (
    select advertiser, campaign, last_day from alerting.campaign_coverage
    where last_day < source_last_day
),

-- A campaign whose file ends early has not lost its traffic, and nor has a subject that may be partly in it.
covered as (
    select a.*  -- noqa: AM04
    from alerting.attributions as a
    anti join ended_campaigns as e
        on
            a.metric in ('cost', 'impressions') and a.amount < a.expected_amount
            and days_between(a.week, e.last_day) between -7 and 5
            and (a.campaign is null or (a.campaign = e.campaign and a.advertiser is not distinct from e.advertiser))
),

scaled as (
    select
        *,
        case when metric = 'ctr' then impressions when metric in ('cpc', 'conversion_rate') then clicks else 1 end
            as denominator,
        (amount - expected_amount) * unit_cost as cost_impact
    from covered
)

select
    a.week,  -- First day of the week.
    row_number() over (
        partition by a.week
        order by round(abs(a.cost_impact), 6) desc nulls last, a.p_value asc, a.metric asc, a.subject_id asc
    ) as rank,  -- 1 has the largest cost impact that week; without costs, the lowest p-value.
    a.metric,  -- ctr, cpc, conversion_rate, cost or impressions (lost ones only).
    case when a.level = 0 then 'term' when a.level = campaign_level() then 'campaign' else 'cluster' end
        as subject,  -- term, cluster or campaign.
    coalesce(a.term, c.label, a.campaign) as label,  -- The term, what the cluster is about, or the campaign.
    a.term,  -- Null unless the subject is a term.
    c.cluster,  -- Null unless the subject is a cluster.
    a.campaign,  -- The campaign itself, or any one with 80% of the term's or cluster's cost, now and in its baseline.
    a.advertiser,  -- That campaign's advertiser.
    if(a.amount > a.expected_amount, 'up', 'down') as direction,  -- up or down.
    rate(a.amount, a.denominator) as observed,  -- The metric's value in the week.
    rate(a.expected_amount, a.denominator) as expected,  -- Its value as earlier weeks predicted it.
    a.cost_impact,  -- The extra cost; or the clicks, conversions or impressions gained, at their usual cost.
    a.is_new and a.history_weeks = 0 as is_new,  -- A cost alert on a subject with next to no traffic in eight weeks.
    a.terms,  -- How many terms with impressions a cluster holds.
    a.impressions,  -- In the week.
    a.clicks,  -- In the week.
    a.cost,  -- In the week, in the reporting currency.
    a.conversions,  -- In the week.
    a.p_value,  -- The chance of so large a gap, either way, from noise alone.
    a.q_value,  -- The lowest false discovery rate at which it would be listed.
    a.echo,  -- Whether it repeats other alerts: three narrower ones make 70% of its gap, or its campaign has the same.
    a.level,  -- 0 for a term, 1 to 4 for a cluster, 5 for a campaign.
    a.subject_id  -- The term_id, the cluster_id, or a hash of the campaign.
from scaled as a
left join clusters as c on a.level = c.level and a.subject_id = c.cluster_id
