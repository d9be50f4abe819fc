-- Each keyword's allowable CPC, from its traffic that no negative blocks. Brand traffic is left out.
-- grain: ad_group_id, keyword, keyword_match_type
-- kind: inline
-- schema: recommend
with sums as (
    select
        t.account_id, t.ad_group_id, t.campaign, t.ad_group, t.keyword, t.keyword_match_type,
        bool_or(t.has_broad_match) as has_broad_match,
        min(t.age) as age,
        max(t.bid) as bid,
        sum(t.impressions) as impressions,
        sum(t.clicks) as clicks,
        sum(t.cost) as cost,
        sum(t.conversions) as conversions,
        sum(t.clicks - t.mature_clicks) as immature_clicks,
        sum(t.conversions - t.mature_conversions) as immature_conversions,
        rate(sum(t.recent_cost), sum(t.recent_clicks)) as cpc,
        sum(t.recent_clicks / least(t.week_count, 4)) as weekly_clicks,
        sum(if(n.term is null, t.recent_clicks, 0) / least(t.week_count, 4)) as remaining_weekly_clicks,
        sum(t.max_allowable_cost) as max_allowable_cost,
        sum(t.min_allowable_cost) as min_allowable_cost,
        rate(sum(t.clicks * t.max_allowable_cpa), sum(t.clicks)) as allowable_cpa,
        rate(sum(t.clicks * t.min_allowable_cpa), sum(t.clicks)) as min_allowable_cpa,
        sum(t.clicks * t.conversion_rate * t.max_allowable_cpa) as max_estimate,
        sum(t.clicks * t.conversion_rate * t.min_allowable_cpa) as min_estimate,
        -- Its terms share most of their prior, which therefore counts once.
        sum(t.conversions) + rate(sum(t.clicks * (t.posterior_shape - t.conversions)), sum(t.clicks)) as shape
    from recommend.traffic as t
    anti join recommend.blocked_traffic as b on t.row_id = b.row_id
    left join recommend.new_keywords as n on t.ad_group_id = n.ad_group_id and t.term = n.term
    where t.is_in_use and t.keyword is not null and not t.is_brand
    group by t.account_id, t.ad_group_id, t.campaign, t.ad_group, t.keyword, t.keyword_match_type
    having sum(t.clicks) > 0
),

-- The observed allowable cost that limits a cut credits immature clicks with at least the account's conversion rate.
credited as (
    select
        s.*,
        s.clicks - s.immature_clicks * (1 - a.completeness) as effective_clicks,
        s.max_allowable_cost + s.allowable_cpa
        * greatest(s.immature_clicks * coalesce(a.conversion_rate, 1) - s.immature_conversions, 0)
            as credited_allowable_cost
    from sums as s
    inner join recommend.accounts as a on s.account_id = a.account_id
),

-- The kind of report that `performance` does not hold. A keyword report adds match types, bids and hidden traffic.
other_report as (
    select
        t.ad_group_id,
        t.keyword,
        if(min(t.keyword_match_type) = max(t.keyword_match_type), max(t.keyword_match_type), null) as match_type,
        max(t.bid) as bid,
        rate(sum(if(b.row_id is null, t.max_allowable_cost, 0)), sum(if(b.row_id is null, t.clicks, 0)))
            as allowable_cpc,
        sum(if(b.row_id is null, 0, t.recent_clicks) / least(t.week_count, 4)) as blocked_weekly_clicks
    from recommend.traffic as t
    left join recommend.blocked_traffic as b on t.row_id = b.row_id
    where not t.is_in_use
    group by t.ad_group_id, t.keyword
)

select
    s.account_id, s.campaign, s.ad_group, s.keyword,
    coalesce(s.keyword_match_type, o.match_type, if(s.has_broad_match, 'broad', null)) as match_type,
    nullif(coalesce(s.bid, o.bid), 0) as bid,
    s.clicks, s.cost, s.conversions,
    rate(s.clicks, s.impressions) as ctr,
    s.cpc,  -- Over the last 28 days.
    s.weekly_clicks - coalesce(o.blocked_weekly_clicks, 0) as weekly_clicks,
    s.remaining_weekly_clicks,  -- Without those of its terms that are to become keywords.
    s.cost >= s.allowable_cpa as has_own_evidence,
    sum(s.cost) over ad_group_rows > 1.25 * sum(s.credited_allowable_cost) over ad_group_rows as is_ad_group_costly,
    s.age < 14 and s.cpc > 0 as is_active,
    greatest(s.shape, 0.5) as shape,
    -- The posterior means. The one that decides cuts is raised by the conversions that the account still lacks.
    rate(s.max_estimate, s.effective_clicks) as max_estimate,
    s.min_estimate / s.clicks as min_estimate,
    greatest(o.allowable_cpc, s.credited_allowable_cost / s.clicks) as max_observed,
    s.min_allowable_cost / s.clicks as min_observed,
    -- The allowable cost of one conversion in each of those four.
    s.allowable_cpa as max_estimate_cpa,
    s.min_allowable_cpa as min_estimate_cpa,
    coalesce(rate(s.max_allowable_cost, s.conversions), s.allowable_cpa) as max_observed_cpa,
    rate(s.min_allowable_cost, s.conversions) as min_observed_cpa
from credited as s
left join other_report as o on s.ad_group_id = o.ad_group_id and s.keyword = o.keyword
window ad_group_rows as (partition by s.ad_group_id)
