-- Each method's scores in each week and bucket.
-- grain: week, method, bucket
-- kind: view
select
    pairs.week,  -- The week predicted.
    pairs.method,  -- See `methods`.
    pairs.bucket,  -- See `method_errors`.
    pairs.error / pairs.terms as mean_error,  -- The paper's error, averaged over the terms.
    pairs.deviance / pairs.terms as deviance,  -- Poisson deviance, averaged over the terms.
    pairs.difference / pairs.terms as difference,  -- That less the reference method's on the same terms.
    pairs.predicted_clicks,  -- Predicted rate times impressions, summed.
    pairs.clicks,  -- Clicks observed.
    pairs.terms  -- Terms scored.
from evaluation.weekly_pairs as pairs
semi join methods on pairs.versus = methods.method and methods.is_reference
