-- Each method's prediction for each scored term-week, and what happened. It is computed when read, so filter it by
-- week: a filter on the term alone still sums the clusters of every week.
-- grain: week, term, method
-- kind: view by week
with long_form as (
    select
        scores.week,
        scores.term_id,
        scores.impressions,
        scores.clicks,
        scores.reference_impressions,
        methods.method,
        scores.built_in_ctrs[methods.method + 1] as predicted_ctr
    from evaluation.scored_rows as scores
    inner join methods on methods.origin = 'built-in'
    union all
    select week, term_id, impressions, clicks, reference_impressions, method, predicted_ctr from evaluation.user_scores
)

select
    scores.week,  -- The week predicted.
    terms.term,  -- The search term or keyword.
    scores.method,  -- See `methods`.
    scores.predicted_ctr,  -- From earlier weeks only.
    scores.impressions,  -- In the week predicted, within the scope.
    scores.clicks,  -- In the week predicted, within the scope.
    scores.reference_impressions,  -- The term's impressions in the week before.
    volume_bucket(scores.reference_impressions) as bucket,  -- By those: novel 0, B1 1-10, B2 11-50, B3 over 50.
    click_error(scores.predicted_ctr, scores.impressions, scores.clicks)
        as error,  -- |predicted - clicks| / (clicks + 1).
    scores.term_id  -- Joins faster than the text.
from long_form as scores
left join terms on scores.term_id = terms.term_id
