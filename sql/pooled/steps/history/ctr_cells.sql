-- The decayed sums with their `covariate`, the volume: the impression-weighted mean log of the cell's weekly
-- impressions. With $includes_current, the mean takes in the impressions of the week to predict.
-- input decayed_sums: pooled/steps/history/decayed_sums
-- noqa: disable=AM04
select
    *,
    (log_volume_sum + if($includes_current, current_impressions * ln(greatest(current_impressions, 1)), 0))
    / greatest(impressions + if($includes_current, current_impressions, 0), 1e-300) as covariate
from inputs.decayed_sums
