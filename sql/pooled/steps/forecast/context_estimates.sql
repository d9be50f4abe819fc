-- Each context's effect, and its share of the traffic.
-- input cells: pooled/steps/forecast/cell_forecasts
-- input contexts: pooled/steps/history/contexts
with sums as (
    select context_id, sum(impressions) as impressions, max(context_effect) as effect from inputs.cells
    group by context_id
)

select
    sums.context_id, contexts.campaign, contexts.ad_group, contexts.match_type, contexts.in_scope, sums.impressions,
    sums.effect
from sums
inner join inputs.contexts as contexts on sums.context_id = contexts.context_id
