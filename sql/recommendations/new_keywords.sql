-- Search terms that convert within the target and that no exact keyword matches, each in its best ad group.
-- grain: advertiser_id, variant_key
-- kind: table
-- schema: recommend
with terms as (
    select
        account_id, advertiser_id, ad_group_id, campaign, ad_group, term,
        bool_and(regexp_matches(keyword, '^([*]|close-match|loose-match|substitutes|complements|.*=".*)$'))
            as is_automatic,
        -- Whether an exact keyword already serves the term, in any ad group.
        bool_or(bool_or(
            term_status = 'excluded' or (has_exact_match and coalesce(keyword_match_type, 'exact') = 'exact')
        )) over (partition by account_id, term) as is_served,
        min(age) as age,
        sum(clicks) as clicks,
        sum(cost) as cost,
        sum(conversions) as conversions,
        sum(clicks / week_count) as weekly_clicks,
        sum(cost) / sum(clicks) as cpc,
        sum(min_allowable_cost) / sum(clicks) as observed_allowable_cpc,
        max(conversion_rate * min_allowable_cpa) as estimated_allowable_cpc,
        rate(sum(min_allowable_cost), sum(conversions)) as observed_cpa,
        max(min_allowable_cpa) as estimated_cpa,
        max(posterior_shape) as posterior_shape
    from recommend.traffic
    where report_kind = 'search_terms' and clicks > 0
    group by account_id, advertiser_id, ad_group_id, campaign, ad_group, term
),

scored as (
    select
        *,
        variant_key(term) as variant_key,
        least(observed_allowable_cpc, estimated_allowable_cpc) as allowable_cpc,
        if(observed_allowable_cpc < estimated_allowable_cpc, observed_cpa, estimated_cpa) as priced_cpa,
        limit_bid_step(least(observed_allowable_cpc, estimated_allowable_cpc), cpc) as suggested_bid,
        1 - gamma_cdf(rate(cpc, estimated_allowable_cpc), posterior_shape) as probability
    from terms
    where
        conversions >= 3 and age < 28 and cpc > 0 and observed_allowable_cpc > cpc and not coalesce(is_served, false)
        and has_enough_clicks(clicks) and is_valid_keyword(term) and not is_product_id(term)
)

select
    t.account_id, t.advertiser_id, t.ad_group_id, t.campaign, t.ad_group, t.term, t.variant_key, t.is_automatic,
    t.clicks, t.cost, t.conversions, t.cpc, t.allowable_cpc, t.priced_cpa, t.suggested_bid, t.probability,
    bid_increase_gain(t.weekly_clicks, t.cpc, t.suggested_bid, t.allowable_cpc) as weekly_impact
from scored as t
cross join settings as s
anti join recommend.protected_texts as k
    on t.advertiser_id = k.advertiser_id and t.variant_key = k.variant_key and k.is_exact_keyword
where t.probability >= s.recommend_min_probability
qualify row_number() over (
    partition by t.advertiser_id, t.variant_key
    order by t.conversions desc, t.clicks desc, t.term asc, t.ad_group_id asc
) = 1
