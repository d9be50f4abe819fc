-- What to change this week: negative keywords, new exact keywords and bids, per ad group, largest impact first.
-- `recommendation_status` says what target was used, or why an account has none.
-- grain: rank
-- kind: table
with actions as (
    select
        account_id,
        'add_negative' as action,
        negative as term,
        match_type, campaign, ad_group,
        cast(null as double) as old_bid,
        cast(null as double) as suggested_bid,
        max(probability) as probability,
        sum(weekly_saving) as weekly_impact,
        max(clicks) as clicks,
        max(cost) as cost,
        max(conversions) as conversions,
        cast(null as double) as cpc,
        cast(null as double) as allowable_cpc,
        cast(null as double) as priced_cpa,
        if(is_product_id(negative), 'Exclude it as a product target.', null) as detail,
        max(evidence) as evidence
    from recommend.blocked_traffic
    where is_active
    group by account_id, negative, match_type, campaign, ad_group
    union all
    select
        account_id,
        'add_keyword' as action,
        term,
        'exact' as match_type,
        campaign, ad_group,
        cast(null as double) as old_bid,
        suggested_bid, probability, weekly_impact, clicks, cost, conversions, cpc, allowable_cpc, priced_cpa,
        if(is_automatic, 'It came from automatic targeting, so add it to a manual campaign.', null) as detail,
        cast(null as varchar) as evidence
    from recommend.new_keywords
    union all
    select
        account_id,
        action,
        keyword as term,
        match_type, campaign, ad_group, old_bid, suggested_bid, probability, weekly_impact, clicks, cost, conversions,
        cpc, allowable_cpc, priced_cpa,
        if(uses_ad_group_evidence, 'Its whole ad group misses the target.', null) as detail,
        cast(null as varchar) as evidence
    from recommend.bid_changes
),

-- An action must gain at least the account's CPA in a year, and one unit of currency in a week.
limited as (
    select
        r.*,
        if(r.action = 'lower_bid', a.max_cpa, a.min_cpa) as cpa_limit,
        if(r.action = 'lower_bid', a.min_roas, a.max_roas) as roas_limit
    from actions as r
    inner join recommend.accounts as a on r.account_id = a.account_id
    where r.weekly_impact >= greatest(a.cpa / 52, 1)
)

select
    cast(row_number() over (
        order by
            round(r.weekly_impact, 6) desc, a.source asc, a.advertiser asc, r.campaign asc, r.ad_group asc,
            r.action asc, r.term asc, r.match_type asc
    ) as int) as rank,  -- 1 for the largest weekly impact.
    r.action,  -- add_negative, add_keyword, lower_bid or raise_bid.
    r.term,  -- The negative keyword, the new keyword, or the keyword whose bid changes.
    r.match_type,  -- exact or phrase for a negative. For a bid the keyword's own, or null if no file gives it.
    a.source,  -- As in `performance`.
    a.advertiser,  -- Null where the data names none.
    r.campaign,  -- Null where the data names none.
    r.ad_group,  -- Null where the data names none.
    round(r.old_bid, 6) as current_bid,  -- For a bid change: the file's bid, or else the CPC of the last 28 days.
    if(r.suggested_bid < 0.01, 0.01, round(r.suggested_bid, 2)) as suggested_bid,  -- Null for a negative.
    round(r.probability, 4) as probability,  -- That the traffic misses the target, or for an increase that it beats it.
    round(r.weekly_impact, 2) as weekly_impact,  -- The expected gain: conversions priced at the target, less cost.
    cast(r.clicks as bigint) as clicks,  -- Of the traffic concerned, within `recommend.window_days`.
    round(r.cost, 6) as cost,  -- Of that traffic, in the reporting currency.
    round(r.conversions, 6) as conversions,  -- Of that traffic.
    concat_ws(
        ' ',
        format_quantity(r.clicks, 'click') || ' cost ' || format_money(r.cost) || coalesce(' ' || a.currency, '')
        || ' for ' || format_quantity(r.conversions, 'conversion')
        || coalesce(' from ' || cast(a.first_day as varchar) || ' to ' || cast(a.last_day as varchar), '') || '.',
        'A click costs ' || format_money(r.cpc) || ' and is worth about ' || format_money(r.allowable_cpc)
        || if(a.is_target_assumed, ' at the assumed target ', ' at the target ')
        || case
            when r.roas_limit is null or abs(r.priced_cpa / r.cpa_limit - 1) < 1e-6
                then 'CPA of ' || format_money(r.cpa_limit)
            when a.platform like 'Amazon%' then 'ACOS of ' || printf('%.0f%%', 100 / r.roas_limit)
            else 'ROAS of ' || printf('%.2f', r.roas_limit)
        end || '.',
        if(r.suggested_bid > 1.001 * r.allowable_cpc, 'One cut is limited to a third of the bid.', null),
        r.detail
    ) as reason,  -- In one line, from the ad group's own traffic.
    r.evidence  -- For a negative: how the term or phrase compares in the whole account.
from limited as r
inner join recommend.accounts as a on r.account_id = a.account_id
order by rank
