-- Each current cell's CTR, with its traffic in the week to predict.
-- input cells: pooled/steps/history/recent_rates, on the current cells
select
    as_of, term_id, context_id, in_scope, current_impressions, current_clicks,
    ctr, relative_variance, unshared_relative_variance
from inputs.cells
