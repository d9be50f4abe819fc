-- The rules for reading each source: its report kind in `performance`, its scope, and its currency.
-- A keyword report and a search-term report show the same traffic, so they are never added.
-- grain: source
-- kind: table
-- schema: staging
with reports as (
    select
        source,
        report_kind,
        sum(positioned_rows) > 0 as has_positions,
        bool_or(channel = 'paid') as is_paid,
        min(currency) as min_currency,
        max(currency) as max_currency
    from staging.loaded_periods
    group by source, report_kind
),

requested as (
    select ',' || replace(load_report_kind, ' ', '') || ',' as kinds from settings
),

ranked as (
    select
        reports.source,
        reports.report_kind,
        reports.has_positions,
        bool_or(reports.is_paid) over () as has_paid_rows,
        min(reports.min_currency) over (partition by reports.source) as min_currency,
        max(reports.max_currency) over (partition by reports.source) as max_currency,
        row_number() over (
            partition by reports.source
            order by
                reports.is_paid desc,
                contains(requested.kinds, ',' || replace(reports.source, ' ', '') || '=' || reports.report_kind || ',')
                desc,
                contains(requested.kinds, ',' || reports.report_kind || ',') desc,
                reports.report_kind = first_choice.report_kind desc
        ) as preference
    from reports
    inner join stored.report_kinds as first_choice on reports.source = first_choice.source
    cross join requested
)

select
    ranked.source,
    ranked.report_kind,
    ranked.has_positions,
    case when ranked.has_positions then nullif(settings.scope_max_position, 0) end as max_position,  -- Null for all.
    case
        when settings.scope_match_type <> 'auto' then nullif(settings.scope_match_type, 'all')
        when ranked.has_positions then 'exact'
    end as scope_match_type,  -- Null for all.
    case when ranked.has_paid_rows then 'paid' else 'organic' end as main_channel,
    money.currency as main_currency,
    coalesce(ranked.min_currency = money.currency and ranked.max_currency = money.currency, not money.is_named_in_data)
        as is_unnamed_main  -- Money with no currency counts if its source names only the main one, or none is named.
from ranked
cross join settings
cross join staging.reporting_currency as money
where ranked.preference = 1
