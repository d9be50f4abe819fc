-- Each term's traffic in each week, within the scope.
-- grain: week, term
-- kind: view by week
select
    sums.week,  -- First day of the week.
    terms.term,  -- The search term or keyword.
    sums.impressions,  -- Times that an ad was shown.
    sums.clicks,  -- May exceed impressions: platforms count the two separately.
    sums.cost,  -- In the reporting currency.
    sums.conversions,  -- As the platform counts them.
    rate(sums.clicks, sums.impressions) as ctr,  -- Clicks over impressions.
    if(sums.impressions > 0, rate_low(sums.clicks, sums.impressions), null) as ctr_low,  -- Wilson's 90% interval.
    if(sums.impressions > 0, rate_high(sums.clicks, sums.impressions), null) as ctr_high,  -- Its upper end.
    sums.term_id  -- Joins faster than the text.
from rollups.term_sums as sums
left join terms on sums.term_id = terms.term_id
