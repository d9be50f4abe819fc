-- Each cell's recent events beside those that its long-run rate expects, and its recent weekly means. `account_trend`
-- is that ratio for the whole account, and is invariant to the mix of cells. No cell counts for over 10 clicks.
-- input cells: pooled/steps/credibility/cell_posteriors, on the decayed sums
-- input contexts: pooled/steps/history/contexts
-- input coverage: pooled/steps/history/coverage
-- noqa: disable=AM04
with cells as (
    select
        posteriors.*,
        contexts.in_scope, coverage.medium_weeks, coverage.short_weeks,
        posteriors.medium_exposure * least(posteriors.long_rate, 0.99) as medium_expected,
        posteriors.short_exposure * least(posteriors.long_rate, 0.99) as short_expected
    from inputs.cells as posteriors
    inner join inputs.contexts as contexts on posteriors.context_id = contexts.context_id
    left join inputs.coverage as coverage on posteriors.as_of = coverage.as_of and contexts.source = coverage.source
)

select
    * replace (least(long_rate, 0.99) as long_rate),
    (sum(medium_events * prior_weight(0.1, medium_expected)) over same_date + 20)
    / (sum(medium_expected * prior_weight(0.1, medium_expected)) over same_date + 20) as account_trend,
    coalesce(ln((short_impressions / short_weeks + 10) / (medium_impressions / medium_weeks + 10)), 0) as volume_trend,
    -- Recent events show a change only in so far as there is older history to differ from.
    greatest(1 - medium_exposure / greatest(exposure, 1e-300), 0) as medium_contrast,
    greatest(1 - short_exposure / greatest(medium_exposure, 1e-300), 0) as short_contrast
from cells
window same_date as (partition by as_of)
