-- The discoveries, each with its main campaign, and with whether it only repeats others.
-- Left out are a change in CPC that is mostly one of campaign mix, and an automatic target in several campaigns.
-- grain: week, metric, level, subject_id
-- kind: by week
-- schema: alerting
-- looks back: performance 8
with discoveries as (
    select
        *,
        row_number() over (order by week, metric, level, subject_id) as alert_id,
        amount - expected_amount as gap
    from alerting.discoveries
),

members as (
    select alert_id, week, metric, level, subject_id as term_id from discoveries
    where level = 0
    union all
    select d.alert_id, d.week, d.metric, d.level, p.term_id
    from hierarchy.term_paths as p
    cross join (values (1), (2), (3), (4)) as l (level)
    inner join discoveries as d
        on
            l.level = d.level
            and cluster_at_level(l.level, p.cluster1, p.cluster2, p.cluster3, p.cluster4) = d.subject_id
),

member_rows as (
    select
        m.alert_id, p.advertiser, p.campaign, p.impressions, p.clicks, p.main_cost,
        if(m.level = 0, p.term, null) as term,
        p.week = m.week as is_current,
        days_between(p.week, m.week) <= 7 as is_recent,
        if(p.week < m.week, power(0.5, days_between(p.week, m.week) / 7), 0) as weight
    from members as m
    inner join performance as p on m.term_id = p.term_id and days_between(p.week, m.week) between 0 and 56
    where p.in_main_channel
),

campaign_sums as (
    select
        alert_id, advertiser, campaign,
        max(term) as term,
        sum(if(is_current, impressions, 0)) as impressions,
        sum(if(is_recent, impressions, 0)) as recent_impressions,
        sum(if(is_recent, main_cost, null)) as recent_cost,
        sum(weight * impressions) as baseline_impressions,
        sum(weight * main_cost) as baseline_cost,
        -- The cost beyond this campaign's own baseline CPC. Null if it has none.
        sum(if(is_current, main_cost, 0))
        - sum(if(is_current, clicks, 0)) * rate(sum(weight * main_cost), sum(weight * clicks)) as cpc_gap
    from member_rows
    group by alert_id, advertiser, campaign
),

main_campaigns as (
    select
        alert_id, advertiser, campaign, term,
        sum(impressions) over by_alert as all_impressions,
        coalesce(sum(cpc_gap) over by_alert, 0) as within_campaign_gap,
        coalesce(
            rate(recent_cost, sum(recent_cost) over by_alert),
            rate(recent_impressions, sum(recent_impressions) over by_alert)
        ) as recent_share,
        coalesce(
            rate(baseline_cost, sum(baseline_cost) over by_alert),
            rate(baseline_impressions, sum(baseline_impressions) over by_alert), 1
        ) as baseline_share,
        row_number() over (
            partition by alert_id
            order by round(recent_cost, 6) desc nulls last, recent_impressions desc, advertiser asc, campaign asc
        ) as campaign_rank
    from campaign_sums
    window by_alert as (partition by alert_id)
),

with_campaigns as (
    select
        d.*, c.term, c.all_impressions, parent.alert_id as campaign_alert_id,
        if(is_main_campaign(c.recent_share, c.baseline_share, d.is_new), c.advertiser, d.advertiser) as main_advertiser,
        if(is_main_campaign(c.recent_share, c.baseline_share, d.is_new), c.campaign, d.campaign) as main_campaign
    from discoveries as d
    left join main_campaigns as c on d.alert_id = c.alert_id and c.campaign_rank = 1
    left join discoveries as parent
        on
            d.week = parent.week and d.metric = parent.metric and sign(d.gap) = sign(parent.gap)
            and campaign_subject_id(c.advertiser, c.campaign) = parent.subject_id
    where
        (d.metric <> 'cpc' or coalesce(rate(c.within_campaign_gap * sign(d.gap), abs(d.gap)), 1) >= 0.5)
        and (
            c.term is null or not is_automatic_target(c.term)
            or is_main_campaign(c.recent_share, c.baseline_share, d.is_new)
        )
),

containments as (
    select wide.alert_id, narrow.alert_id as inner_alert_id
    from members as wide
    inner join members as narrow
        on wide.week = narrow.week and wide.metric = narrow.metric and wide.term_id = narrow.term_id
    where wide.level > narrow.level
    union distinct
    select campaign_alert_id as alert_id, alert_id as inner_alert_id from with_campaigns
    where level = 0 or metric = 'ctr'
),

inner_gaps as (
    select
        c.alert_id, n.level,
        sum(n.gap / w.gap) over largest_first as explained_share,
        row_number() over largest_first as gap_rank
    from containments as c
    inner join discoveries as w on c.alert_id = w.alert_id and w.gap <> 0
    inner join discoveries as n on c.inner_alert_id = n.alert_id
    window largest_first as (partition by c.alert_id, n.level order by n.gap / w.gap desc, n.alert_id asc)
),

explained as (
    select distinct alert_id from inner_gaps
    where gap_rank <= 3 and explained_share >= 0.7
)

select
    d.week, d.metric, d.level, d.subject_id, d.term, d.main_advertiser as advertiser, d.main_campaign as campaign,
    d.terms, d.is_new, d.history_weeks,
    -- `alerting.subject_weeks` lacks a term's week of under 10 impressions.
    cast(coalesce(d.all_impressions, d.impressions) as bigint) as impressions,
    d.clicks, d.cost, d.conversions,
    if(d.metric = 'impressions', coalesce(d.all_impressions, d.amount), d.amount) as amount,
    d.expected_amount, d.unit_cost, d.click_variance, d.p_value, d.q_value,
    e.alert_id is not null or (d.level > 0 and d.metric <> 'ctr' and d.campaign_alert_id is not null) as echo
from with_campaigns as d
left join explained as e on d.alert_id = e.alert_id
