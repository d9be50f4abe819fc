-- Each source of traffic: what it reports, which of its rows are in scope, and what it leaves out.
-- grain: source
-- kind: table
with by_load as (
    select
        source,
        load_id,
        cast(sum(impressions) as double) as impressions,
        sum(clicks) as clicks,
        sum(case when in_scope then impressions else 0 end) as scope_impressions,
        sum(case when in_main_channel then impressions end) as main_channel_impressions
    from staging.week_totals
    group by source, load_id
),

totals as (
    select
        by_load.source,
        sum(by_load.impressions) as impressions,
        sum(by_load.clicks) as clicks,
        sum(by_load.scope_impressions) as scope_impressions,
        sum(by_load.main_channel_impressions) as main_channel_impressions,
        array_to_string(list_sort(array_agg(distinct loads.platform)), ', ') as platform,
        bool_or(files.clicked_only) as clicked_only,
        -- A file's hidden clicks count in proportion to how much of the file is in use.
        sum(files.hidden_clicks * coalesce(by_load.impressions / nullif(files.impressions, 0), 1)) as hidden_clicks
    from by_load
    left join stored.load_sources as files on by_load.load_id = files.load_id and by_load.source = files.source
    left join stored.loads as loads on by_load.load_id = loads.load_id
    group by by_load.source
),

money as (
    select
        source,
        array_to_string(list_sort(array_agg(distinct currency)), ', ') as currencies
    from staging.week_totals
    where currency is not null
    group by source
)

select
    rules.source,  -- A platform, or the name given at load.
    rules.report_kind,  -- The kind in use: search_terms or keywords.
    rules.has_positions,  -- Whether its rows have true ranks.
    coalesce(nullif(concat_ws(
        ' and ',
        case
            when rules.max_position = 1 then 'position 1'
            else 'positions 1 to ' || cast(rules.max_position as varchar)
        end,
        rules.scope_match_type || ' match'
    ), ''), 'all rows') as scope,  -- Which rows methods 0 to 10 read.
    cast(totals.impressions as bigint) as impressions,  -- Of all rows in use.
    cast(totals.clicks as bigint) as clicks,  -- Of all rows in use.
    totals.scope_impressions / nullif(totals.main_channel_impressions, 0)
        as scope_share,  -- The share of impressions in scope.
    totals.clicked_only,  -- Whether a file in use leaves out rows with no click, which overstates CTR.
    round(coalesce(totals.hidden_clicks / nullif(totals.hidden_clicks + totals.clicks, 0), 0), 12)
        as hidden_share,  -- The share of clicks whose terms the platform withheld.
    money.currencies,  -- Those named in its rows, joined by commas.
    case when totals.main_channel_impressions is null then 'organic' else rules.main_channel end
        as channel,  -- paid, or organic if it has no paid row.
    totals.main_channel_impressions is not null as in_main_channel,  -- False for an organic source beside paid ones.
    totals.platform  -- Whose layout its files have. Several are joined by commas.
from staging.sources_in_use as rules
inner join totals on rules.source = totals.source
left join money on rules.source = money.source
