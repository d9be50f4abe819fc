-- `recommend.targets` in a currency other than the reporting one. A target ROAS is a ratio, so it still applies.
select distinct
    t.source,
    t.advertiser,
    nullif(cast($target_cpa as double), 0) as target_cpa,
    nullif(s.recommend_target_roas, 0) as target_roas
from account_totals as t
cross join settings as s
