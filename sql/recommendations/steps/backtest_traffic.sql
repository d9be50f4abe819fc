-- Each week's clicked traffic, with the week's target and what the naive rules knew of the term in its ad group.
-- History has a half-life of 12 weeks. With no target set, the target is the advertiser's CPA over that history.
-- input rows: `recommend.tracked_rows`
with weekly as (
    select
        r.source, r.advertiser, r.report_kind, r.campaign, r.ad_group, r.term, r.keyword, r.keyword_match_type,
        r.week,
        dense_rank() over (partition by r.source, r.advertiser order by r.week) as week_number,
        sum(r.clicks) as clicks,
        sum(r.cost) as cost,
        sum(r.conversions) as conversions,
        sum(r.conversion_value) as conversion_value
    from inputs.rows as r
    inner join sources on r.source = sources.source and r.report_kind = sources.report_kind
    where r.week is not null
    group by
        r.source, r.advertiser, r.report_kind, r.campaign, r.ad_group, r.term, r.keyword, r.keyword_match_type, r.week
    having sum(r.clicks) > 0
),

weighted as (
    select
        *,
        power(2, week_number / 12) as weight,
        power(2, (week_number - 1) / 12) as previous_weight
    from weekly
),

histories as (
    select
        *,
        sum(clicks * weight) over term_history / previous_weight as past_clicks,
        sum(cost * weight) over term_history / previous_weight as past_cost,
        sum(conversions * weight) over term_history / previous_weight as past_conversions,
        rate(sum(cost * weight) over account_history, sum(conversions * weight) over account_history) as past_cpa,
        rate(sum(conversion_value * weight) over account_history, sum(conversions * weight) over account_history)
            as past_order_value
    from weighted
    window
        term_history as (
            partition by source, advertiser, campaign, ad_group, term
            order by week_number range between unbounded preceding and 1 preceding
        ),
        account_history as (
            partition by source, advertiser order by week_number range between unbounded preceding and 1 preceding
        )
)

select
    h.*,
    coalesce(nullif(s.recommend_target_cpa, 0), if(s.recommend_target_roas = 0, h.past_cpa, null)) as target_cpa,
    nullif(s.recommend_target_roas, 0) as target_roas
from histories as h
cross join settings as s
where h.week_number > 3 and h.past_cpa > 0
