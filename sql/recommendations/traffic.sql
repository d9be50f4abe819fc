-- The window's traffic of each term through each keyword, with its conversion estimate, in the accounts that are ready.
-- grain: row_id
-- kind: table
-- schema: recommend
with sums as (
    select
        p.account_id, r.campaign, r.ad_group, r.term, r.keyword, r.keyword_match_type,
        bool_or(r.match_type like 'exact%') as has_exact_match,
        bool_or(r.match_type = 'broad') as has_broad_match,
        max(r.term_status) as term_status,
        min(p.age) as age,
        max(p.age + days_between(r.period_start, r.period_end) + 1) as day_count,
        coalesce(max(if(p.age < 7, r.bid, null)), max(r.bid)) as bid,
        cast(sum(r.impressions) as double) as impressions,
        cast(sum(r.clicks) as double) as clicks,
        sum(r.cost) as cost,
        sum(r.conversions) as conversions,
        coalesce(sum(r.conversion_value), 0) as conversion_value,
        sum(if(r.conversion_value is null, r.conversions, 0)) as unvalued_conversions,
        sum(r.clicks * p.mature_share) as mature_clicks,
        sum(r.cost * p.mature_share) as mature_cost,
        sum(if(p.mature_share > 0, r.conversions, 0)) as mature_conversions,
        sum(r.clicks * p.recent_share) as recent_clicks,
        sum(r.cost * p.recent_share) as recent_cost
    from recommend.tracked_rows as r
    inner join recommend.periods as p
        on
            r.source = p.source and r.advertiser is not distinct from p.advertiser and r.report_kind = p.report_kind
            and r.period_start = p.period_start and r.period_end = p.period_end
    group by all
),

brand as (
    select brand_patterns(report_brand) as patterns from settings
)

select
    row_number() over (
        order by s.account_id, s.campaign, s.ad_group, s.term, s.keyword, s.keyword_match_type
    ) as row_id,
    s.account_id,
    a.advertiser_id,
    compound_key(cast(a.advertiser_id as varchar), s.campaign, s.ad_group) as ad_group_id,
    a.report_kind, a.is_in_use, s.campaign, s.ad_group, s.term, s.keyword,
    s.keyword_match_type,  -- Null where the file gives only the delivered match type.
    s.has_exact_match,
    s.has_broad_match,
    s.term_status,
    is_brand_term(s.term, brand.patterns) or is_brand_name(s.campaign) or is_brand_name(s.ad_group) as is_brand,
    s.age,  -- Days from its last row to the account's last day.
    min(s.age) over ad_group_rows as ad_group_age,
    greatest(max(s.day_count) over ad_group_rows, 7) / 7 as week_count,  -- Since the ad group's first row.
    s.bid, s.impressions, s.clicks, s.cost, s.conversions, s.mature_clicks, s.mature_cost,
    s.mature_conversions, s.recent_clicks, s.recent_cost,
    -- The ad group's conversion rate, shrunk to the account's by 10 conversions.
    (sum(s.conversions) over ad_group_rows + 10)
    / (sum(s.mature_clicks) over ad_group_rows + 10 / a.conversion_rate) as baseline_rate,
    e.conversion_rate,
    e.posterior_shape,
    -- `conversion_estimates` has no value for a source in another currency, so the account's mean is the fallback.
    max_allowable_cost(1, coalesce(e.value_per_conversion, a.value_per_conversion), a.max_cpa, a.min_roas)
        as max_allowable_cpa,
    min_allowable_cost(1, coalesce(e.value_per_conversion, a.value_per_conversion), a.min_cpa, a.max_roas)
        as min_allowable_cpa,
    -- As observed. Conversions from a file with no values take the estimated value.
    max_allowable_cost(
        s.conversions, s.conversion_value + s.unvalued_conversions * coalesce(e.value_per_conversion, 0),
        a.max_cpa, a.min_roas
    ) as max_allowable_cost,
    min_allowable_cost(
        s.conversions, s.conversion_value + s.unvalued_conversions * coalesce(e.value_per_conversion, 0),
        a.min_cpa, a.max_roas
    ) as min_allowable_cost
from sums as s
inner join recommend.accounts as a on s.account_id = a.account_id
cross join brand
-- Where `performance` holds the keyword report, a search term takes its keyword's estimate.
left join conversion_estimates as e
    on
        a.source = e.source and a.advertiser is not distinct from e.advertiser
        and s.campaign is not distinct from e.campaign and s.ad_group is not distinct from e.ad_group
        and if(a.is_in_use, s.term, s.keyword) = e.term
where a.status = 'ready'
window ad_group_rows as (partition by s.account_id, s.campaign, s.ad_group)
