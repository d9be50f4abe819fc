-- The stored rows that are not superseded, of both report kinds and both channels, with the columns of `performance`.
-- kind: inline by week
-- schema: staging
select
    loaded.week,
    case when loaded.period_start = loaded.period_end then loaded.period_start end as date,
    loaded.period_start,
    loaded.period_end,
    loaded.term_id,
    loaded.term,
    loaded.position,
    loaded.match_type,
    loaded.advertiser,
    loaded.campaign,
    loaded.ad_group,
    loaded.ad,
    loaded.ad_text,
    loaded.keyword,
    loaded.bid,
    loaded.cost,
    loaded.currency,
    case when coalesce(loaded.currency = rules.main_currency, rules.is_unnamed_main) then loaded.cost end as main_cost,
    loaded.conversions,
    loaded.impressions,
    loaded.clicks,
    loaded.source,
    loaded.load_id,
    rules.is_main_report
    and coalesce(loaded.channel, rules.file_channel) = rules.main_channel
    and (rules.max_position is null or coalesce(loaded.position <= rules.max_position, false))
    and (rules.scope_match_type is null or coalesce(loaded.match_type, 'exact') = rules.scope_match_type) as in_scope,
    loaded.conversion_value,
    case when coalesce(loaded.currency = rules.main_currency, rules.is_unnamed_main) then loaded.conversion_value end
        as main_conversion_value,
    loaded.device,
    loaded.country,
    loaded.network,
    coalesce(loaded.channel, rules.file_channel) as channel,
    coalesce(loaded.channel, rules.file_channel) = rules.main_channel as in_main_channel,
    loaded.attributes,
    loaded.keyword_match_type,
    loaded.term_status,
    rules.report_kind,
    rules.clicked_only,
    rules.is_main_report
from stored.performance as loaded
inner join staging.load_weeks as rules
    on loaded.load_id = rules.load_id and loaded.source = rules.source and loaded.week is not distinct from rules.week
anti join staging.superseded_slices as superseded
    on
        loaded.load_id = superseded.load_id
        and loaded.source = superseded.source
        and loaded.period_start is not distinct from superseded.period_start
        and loaded.period_end is not distinct from superseded.period_end
        and loaded.advertiser is not distinct from superseded.advertiser
        and loaded.campaign is not distinct from superseded.campaign
        and loaded.segment is not distinct from superseded.segment
where loaded.term_id is not null
