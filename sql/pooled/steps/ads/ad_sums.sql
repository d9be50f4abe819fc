-- The checkpoint plus the weeks from $since until $as_of, and with $includes_weekless the rows that have no week.
-- input checkpoint: these sums as of $since
with counts as (
    select
        term_id, advertiser, ad, match_type, position, impressions, clicks, first_clicks, first_click_impressions, cost,
        costed_clicks, dated_bid
    from inputs.checkpoint
    where as_of = $since
    union all
    select
        term_id, advertiser, ad, match_type, position, impressions, clicks,
        first_clicks(clicked_only, clicks) as first_clicks,
        first_click_impressions(clicked_only, clicks, impressions) as first_click_impressions,
        main_cost as cost,
        if(main_cost is null, 0, clicks) as costed_clicks,
        pack_bid(period_end, bid) as dated_bid
    from staging.rows_in_use
    where (week >= $since and week < $as_of) or ($includes_weekless and week is null)
)

select
    cast($as_of as date) as as_of,
    term_id, advertiser, ad, match_type, position,
    cast(sum(impressions) as bigint) as impressions,
    cast(sum(clicks) as bigint) as clicks,
    cast(sum(first_clicks) as bigint) as first_clicks,
    cast(sum(first_click_impressions) as double) as first_click_impressions,
    sum(cost) as cost,
    cast(sum(costed_clicks) as bigint) as costed_clicks,
    max(dated_bid) as dated_bid,
    cast($fingerprint as varchar) as fingerprint
from counts
group by term_id, advertiser, ad, match_type, position
