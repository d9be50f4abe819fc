-- Method 11's prediction for each term in each week that it was shown. It reads the clicks of earlier weeks and periods
-- only, and of its own week the impressions of each context. In a clicked-only report it is conditional on the listing.
-- grain: week, term_id
-- kind: by week
-- schema: pooled
-- when: pooled_enabled
-- looks back: pooled.scores all
-- driver: ctrwh.estimation.weekly.predict_weeks
-- steps: pooled/steps/history, pooled/steps/regression, pooled/steps/credibility, pooled/steps/weekly
-- input predictions: pooled/steps/weekly/term_predictions
select
    cast(week as date) as week,
    cast(term_id as bigint) as term_id,
    cast(ctr as float) as ctr,  -- In scope. Null if the term had no impression there.
    cast(relative_variance as float) as relative_variance,  -- Of the true rate in scope.
    cast(impressions as bigint) as impressions,  -- In scope.
    cast(all_impressions as bigint) as all_impressions,
    cast(all_clicks as bigint) as all_clicks,
    cast(expected_clicks as float) as expected_clicks,  -- Of all impressions.
    cast(expected_variance as float) as expected_variance
from inputs.predictions
