-- For each requested combination of campaign, ad group and match type: the contexts in scope that it names, the mean
-- effect of those that share its campaign and ad group, and what its match type adds to that.
-- input requests: pooled/steps/predict/requests
with requested as (
    select distinct campaign, ad_group, match_type, replace(lower(match_type), ' match', '') as match_level
    from inputs.requests
    where coalesce(campaign, ad_group, match_type) is not null
),

match_effects as (
    select level, effect from pooled.forecast_effects
    where factor = 'match_type'
),

contexts as materialized (
    select
        estimates.*,
        coalesce(match_effects.effect, 0) as match_effect,
        estimates.impressions * if(estimates.in_scope, 1, 1e-9) + 1e-30 as weight
    from pooled.context_estimates as estimates
    left join match_effects on estimates.match_type = match_effects.level
),

account as (
    select sum(weight * match_effect) / sum(weight) as match_effect, list(distinct match_type) as match_types
    from contexts
),

matches as (
    select
        requested.*,
        list(contexts.context_id) filter (
            where contexts.in_scope and (requested.match_type is null or contexts.match_type = requested.match_level)
        ) as context_ids,
        if(
            coalesce(requested.campaign, requested.ad_group) is null, null,
            sum(contexts.weight * contexts.effect) / sum(contexts.weight)
        ) as context_effect,
        sum(contexts.weight * contexts.match_effect) / sum(contexts.weight) as mean_match_effect
    from requested
    left join contexts
        on
            (requested.campaign is null or lower(requested.campaign) = lower(contexts.campaign))
            and (requested.ad_group is null or lower(requested.ad_group) = lower(contexts.ad_group))
    group by requested.campaign, requested.ad_group, requested.match_type, requested.match_level
)

select
    matches.campaign, matches.ad_group, matches.match_type, matches.context_ids, matches.context_effect,
    coalesce(match_effects.effect - coalesce(matches.mean_match_effect, account.match_effect), 0) as match_effect,
    matches.mean_match_effect is null as is_unknown_campaign,
    not list_contains(account.match_types, matches.match_level) as is_unknown_match_type
from matches
cross join account
left join match_effects on matches.match_level = match_effects.level
