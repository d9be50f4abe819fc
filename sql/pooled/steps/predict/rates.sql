-- The rate of each request. With no context given, it is the term's forecast. With one, it is that of the term's cells
-- there, or if it has none, its estimate with that context's effect in place of the usual one. For a position, the rate
-- is multiplied by $position_factor, which adds the relative variance $position_variance.
-- input requests: pooled/steps/predict/requests
-- input spellings: pooled/steps/predict/spellings
-- input contexts: pooled/steps/predict/requested_contexts
-- input priors: pooled.unseen_estimates, on the terms to estimate
with requests as materialized (
    select
        texts.*,
        spellings.reading, spellings.reading_id, spellings.is_known, spellings.is_variant,
        contexts.context_ids, contexts.context_effect, contexts.match_effect,
        coalesce(contexts.context_effect is not null or contexts.match_effect != 0, false) as has_context
    from inputs.requests as texts
    inner join inputs.spellings as spellings on texts.term_id = spellings.term_id
    left join inputs.contexts as contexts
        on
            texts.campaign is not distinct from contexts.campaign
            and texts.ad_group is not distinct from contexts.ad_group
            and texts.match_type is not distinct from contexts.match_type
),

cell_rates as (
    select
        requests.line,
        sum(cells.mix_weight * cells.ctr) / sum(cells.mix_weight) as ctr,
        sum(cells.mix_weight * cells.relative_variance) / sum(cells.mix_weight) as relative_variance,
        sum(cells.mix_weight * cells.credibility) / sum(cells.mix_weight) as credibility
    from requests
    inner join pooled.cell_estimates as cells on requests.reading_id = cells.term_id
    where requests.has_context and list_contains(requests.context_ids, cells.context_id)
    group by requests.line
),

-- A variant may differ from its term by half as much as the terms of a cluster do.
variants as (
    select value / 2 as variance from pooled.fitted_parameters
    where parameter = 'term_variance'
),

rates as (
    select
        requests.*,
        priors.has_node,
        priors.has_words,
        coalesce(cell_rates.ctr, if(requests.has_context, null, estimates.ctr), least(priors.ctr * exp(
            coalesce(requests.context_effect - priors.context_effect, 0) + coalesce(requests.match_effect, 0)
        ), 0.99)) as scope_ctr,
        coalesce(
            cell_rates.relative_variance, if(requests.has_context, null, estimates.relative_variance),
            priors.relative_variance
        )
        + if(requests.is_variant, variants.variance, 0) + $position_variance as relative_variance,
        coalesce(cell_rates.credibility, if(requests.has_context, null, estimates.credibility), priors.credibility)
            as credibility
    from requests
    cross join variants
    inner join inputs.priors as priors on requests.reading_id = priors.term_id
    left join cell_rates on requests.line = cell_rates.line
    left join pooled.term_estimates as estimates on requests.reading_id = estimates.term_id
)

select
    line, text, term, campaign, ad_group, match_type, reading, reading_id, is_known, relative_variance, credibility,
    least(scope_ctr * $position_factor, greatest(scope_ctr, 0.99)) as ctr,
    case
        when is_variant then 'close variant'
        when credibility > 0 then 'own history'
        when has_node then 'cluster'
        when has_words then 'words'
        when has_context then 'context'
        else 'overall rate'
    end as basis
from rates
