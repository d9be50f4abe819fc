-- `recommend.targets` for one week of the backtest.
-- input traffic: backtest_traffic
select
    source,
    advertiser,
    max(target_cpa) as target_cpa,
    max(target_roas) as target_roas
from inputs.traffic
where week = $week
group by source, advertiser
