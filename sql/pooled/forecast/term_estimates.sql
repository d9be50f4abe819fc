-- Method 11's forecast for each term that has had impressions in scope. A cell is a term in one context, such as a
-- campaign and a match type. The steps, under pooled/steps, run in this order:
-- 1. history/decayed_sums: each cell's decayed clicks and impressions.
-- 2. regression: the effects of words and contexts, and every factor's variance. `pooled.scores` saves these.
-- 3. credibility/prior_rates, node_sums, node_posteriors and cell_posteriors: each cell's long-run rate.
-- 4. history/recent_evidence and recent_rates: each cell's CTR, allowing for its last weeks and days.
-- 5. forecast/cell_forecasts and term_forecasts: the impressions to expect, and the term's mean over its cells.
-- grain: term_id
-- kind: table
-- schema: pooled
-- when: pooled_enabled
-- driver: ctrwh.estimation.forecast.compute_forecast
-- steps: pooled/steps/history, pooled/steps/regression, pooled/steps/credibility, pooled/steps/forecast
-- input forecasts: pooled/steps/forecast/term_forecasts
select
    cast(term_id as bigint) as term_id,
    cast(ctr as float) as ctr,
    cast(relative_variance as float) as relative_variance,  -- Of the true rate.
    cast(prior_ctr as float) as prior_ctr,  -- From its words, its contexts and the other terms of its clusters.
    cast(credibility as float) as credibility,  -- The weight of its own history.
    cast(expected_impressions as float) as expected_impressions,  -- 0 if it has no recent traffic.
    cast(expected_clicks as float) as expected_clicks,
    cast(volume_variance as float) as volume_variance  -- The impressions' relative variance, beyond Poisson noise.
from inputs.forecasts
