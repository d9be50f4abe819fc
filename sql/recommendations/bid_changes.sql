-- Keywords whose allowable CPC is at least 10% below, or above, their actual CPC or bid.
-- The bid moves towards the allowable CPC, by a factor of 1.5 at most in either direction.
-- grain: account_id, campaign, ad_group, keyword, match_type
-- kind: inline
-- schema: recommend
with compared as (
    select
        *,
        max_estimate < cpc as is_cut,
        if(max_estimate < cpc, greatest(max_estimate, max_observed), least(min_estimate, min_observed))
            as allowable_cpc,
        case
            when max_estimate < cpc then if(max_observed > max_estimate, max_observed_cpa, max_estimate_cpa)
            else if(min_observed < min_estimate, min_observed_cpa, min_estimate_cpa)
        end as priced_cpa,
        coalesce(bid, cpc) as old_bid
    from recommend.allowable_bids
    where is_active and min_estimate > 0 and has_enough_clicks(clicks)
),

changes as (
    select
        *,
        limit_bid_step(allowable_cpc, old_bid) as suggested_bid,
        gamma_cdf(if(is_cut, cpc / max_estimate, old_bid / min_estimate), shape) as loss_probability
    from compared
    where
        if(
            is_cut,
            allowable_cpc <= 0.9 * least(cpc, old_bid) and (has_own_evidence or is_ad_group_costly),
            -- An ad with a CTR of 20% is at the top already, where a higher bid buys no clicks.
            allowable_cpc >= 1.1 * old_bid and conversions >= 3 and coalesce(ctr, 0) < 0.2
            and remaining_weekly_clicks > 0
        )
)

select
    c.account_id,
    if(c.is_cut, 'lower_bid', 'raise_bid') as action,
    c.campaign, c.ad_group, c.keyword, c.match_type, c.clicks, c.cost, c.conversions, c.cpc, c.allowable_cpc,
    c.priced_cpa, c.old_bid, c.suggested_bid,
    c.is_cut and not c.has_own_evidence as uses_ad_group_evidence,
    if(c.is_cut, c.loss_probability, 1 - c.loss_probability) as probability,
    if(
        c.is_cut,
        c.weekly_clicks * least(
            bid_cut_gain(c.cpc, c.allowable_cpc, c.suggested_bid / c.old_bid), c.cpc - c.allowable_cpc
        ),
        bid_increase_gain(c.remaining_weekly_clicks, c.old_bid, c.suggested_bid, c.allowable_cpc)
    ) as weekly_impact
from changes as c
cross join settings as s
where if(c.is_cut, c.loss_probability, 1 - c.loss_probability) >= s.recommend_min_bid_probability
