-- The periods that each source has rows for, from which a report's periods are chosen.
select
    source,
    week,
    period_start,
    period_end,
    bool_or(impressions > hidden_impressions or clicks > hidden_clicks) as has_terms,
    cast(sum(clicks) as bigint) as clicks,
    cast(sum(hidden_clicks) as bigint) as hidden_clicks,
    bool_or(hidden_impressions > 0 or hidden_clicks > 0) as has_hidden,
    [min(advertiser), max(advertiser)] as advertisers,
    coalesce(
        list(distinct coalesce(currency, 'an unnamed currency')) filter (where cost > 0 and main_cost is null), []
    ) as other_currencies
from account_totals
where in_main_channel
group by source, week, period_start, period_end
