-- The sentences that any result from this warehouse must carry.
-- grain: topic
-- kind: table
with scopes as (
    select
        case
            when count(*) over () = 1 then sources.scope
            else sources.scope || ' in ' || array_to_string(list_sort(array_agg(sources.source)), ', ')
        end as scope,
        sum(sources.impressions * coalesce(sources.scope_share, 0)) as scope_impressions,
        sum(sources.impressions) as impressions
    from sources
    where sources.in_main_channel
    group by sources.scope
),

other_currencies as (
    select distinct
        reporting.currency as main_currency,
        coalesce(totals.currency, 'an unnamed currency') as currency
    from staging.week_totals as totals
    cross join staging.reporting_currency as reporting
    where totals.cost is not null and totals.main_cost is null
),

organic as (
    select distinct source from staging.week_totals
    where not in_main_channel
),

sentences as (
    select
        'scope' as topic,
        coalesce(
            'Scope: ' || nullif(array_to_string(list_sort(array_agg(scope)), '; '), '') || ', which keeps '
            || as_percent(coalesce(sum(scope_impressions) / nullif(sum(impressions), 0), 1)) || ' of impressions.',
            'No performance data is loaded.'
        ) as sentence
    from scopes
    union all
    select
        'clicked_only' as topic,
        source || ' lists only rows that were clicked, so its CTRs are too high, often several times over.' as sentence
    from sources
    where clicked_only and in_main_channel
    union all
    select
        'hidden' as topic,
        source || ' hides the terms behind ' || as_percent(hidden_share) || ' of its clicks,'
        || ' which count only in account totals.' as sentence
    from sources
    where hidden_share > 0 and in_main_channel
    union all
    select
        'currency' as topic,
        'Cost in ' || currency || ' is left out of totals, which are in ' || main_currency || '.' as sentence
    from other_currencies
    union all
    select
        'organic' as topic,
        'The organic search traffic of ' || source || ' is left out of totals, CTRs and forecasts.' as sentence
    from organic
    union all
    select
        'synthetic' as topic,
        'This data is synthetic: it was generated, and shows no real market.' as sentence
    from sources
    where source = 'synthetic'
)

select
    topic,  -- scope, clicked_only, hidden, currency, organic or synthetic.
    array_to_string(list_sort(array_agg(sentence)), ' ') as caveat  -- One or more sentences.
from sentences
group by topic
