-- The clicks that method 11 expected of each term's impressions, in scope or not. In a clicked-only report, that is
-- given that each row was listed.
-- grain: week, term_id
-- kind: view by week
-- schema: pooled
select
    week,  -- The week predicted.
    term_id,  -- See `terms`.
    all_impressions as impressions,  -- Over all rows, in scope or not.
    all_clicks as clicks,  -- Over all rows.
    cast(expected_clicks as double) as expected_clicks,  -- From earlier weeks' clicks.
    cast(expected_variance as double) as expected_variance  -- Without Poisson noise.
from pooled.scores
