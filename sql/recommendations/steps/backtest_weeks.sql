-- The weeks that can be scored: with a target ROAS, those that have conversion values.
-- input traffic: backtest_traffic
select distinct week
from inputs.traffic
where target_roas is null or past_order_value > 0
order by week
