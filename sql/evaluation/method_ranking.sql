-- The methods in order of deviance within each bucket: the rows of `method_comparisons` for the reference method. The
-- interval takes each week as one observation.
-- grain: bucket, method
-- kind: view
select
    ranking.bucket,  -- See `method_errors`.
    ranking.rank,  -- 1 is best. Equal methods are in the order of their numbers.
    ranking.method,  -- See `methods`.
    ranking.name,  -- Its name.
    ranking.deviance,  -- Mean Poisson deviance of a term-week. Lower is better.
    ranking.versus,  -- The reference: the pooled method, or method 10 where that is switched off.
    ranking.difference,  -- This method's deviance less the reference's, on the same term-weeks.
    ranking.difference_low,  -- The lower end of its 90% interval. Null for one week.
    ranking.difference_high,  -- The upper end.
    ranking.calibration,  -- Predicted over observed clicks. 1 is best.
    ranking.mean_error,  -- The paper's error, which rewards guessing low.
    ranking.term_weeks,  -- Term-weeks scored.
    ranking.coverage,  -- Their share of the bucket's. It is under 1 only for a method that you added.
    ranking.weeks  -- Weeks in which the bucket had terms.
from method_comparisons as ranking
semi join methods on ranking.versus = methods.method and methods.is_reference
