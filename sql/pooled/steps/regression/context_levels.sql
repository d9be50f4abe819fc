-- The level of each crossed factor in each context. An ad group is nested in its campaign, as names repeat.
-- input contexts: context_id and a column for each factor
with levels as (
    select
        context_id,
        unnest(['source', 'advertiser', 'campaign', 'ad_group', 'match_type', 'device', 'position']) as factor,
        unnest([
            source, advertiser, campaign, coalesce(campaign || ' > ', '') || ad_group, match_type, device,
            cast(position as varchar)
        ]) as level
    from inputs.contexts
)

select context_id, factor, level from levels
where level is not null
