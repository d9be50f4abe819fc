-- For each method `versus`, all methods in order of deviance on the term-weeks that it covers. A method that covers
-- only some of those is ranked after as many methods as do at least as well as it on its own term-weeks.
-- grain: bucket, versus, method
-- kind: view
with standings as (
    select
        bucket,
        versus as method,
        sum(if(coverage = 1 and method != versus and round(difference, 9) <= 0, 1, 0)) as unbeaten_count
    from evaluation.pair_scores
    group by bucket, versus
),

positions as (
    select
        scores.*,
        if(
            scores.coverage = 1,
            row_number() over (
                partition by scores.bucket, scores.versus, scores.coverage = 1
                order by round(scores.difference, 9), scores.method
            ),
            standings.unbeaten_count + 0.5
        ) as sort_key
    from evaluation.pair_scores as scores
    inner join standings on scores.bucket = standings.bucket and scores.method = standings.method
)

select
    positions.bucket,  -- See `method_errors`.
    cast(row_number() over (
        partition by positions.bucket, positions.versus
        order by positions.sort_key, round(positions.difference, 9), positions.method
    ) as int) as rank,  -- 1 is best. Equal methods are in the order of their numbers.
    positions.method,  -- See `methods`.
    methods.name,  -- Its name.
    positions.deviance,  -- Its mean Poisson deviance on the term-weeks that both methods cover. Lower is better.
    positions.versus,  -- The method that it is compared with.
    positions.difference,  -- This method's deviance less that of `versus`, on those term-weeks.
    positions.difference - positions.margin as difference_low,  -- The lower end of its 90% interval. Null for one week.
    positions.difference + positions.margin as difference_high,  -- The upper end.
    positions.calibration,  -- Predicted over observed clicks. 1 is best.
    positions.mean_error,  -- The paper's error, which rewards guessing low.
    positions.term_weeks,  -- The term-weeks that both methods cover.
    positions.coverage,  -- Their share of those that `versus` covers.
    positions.weeks  -- The weeks that have any.
from positions
inner join methods on positions.method = methods.method
