-- Each account's totals by period, with the traffic whose terms are hidden, so that they equal what the platform shows.
-- A total less its hidden part is the sum over `performance`.
-- grain: source, channel, advertiser, period_start, period_end, currency
-- kind: table
with traffic as (
    select
        source, channel, advertiser, week, period_start, period_end, currency,
        impressions, clicks, cost, conversions, conversion_value,
        status = 'main' as is_main_report, status = 'main' as is_listed
    from staging.period_totals
    -- The other report kind may list more of the same traffic. It counts only where no file states what is hidden.
    where
        status = 'main' or (status = 'secondary' and source not in (
            select stated.source from staging.hidden_traffic as stated
            where stated.origin <> 'rows'
        ))
    union all
    select
        source, channel, advertiser, week, period_start, period_end, currency,
        impressions, clicks, cost, conversions, conversion_value,
        true as is_main_report, false as is_listed
    from staging.hidden_traffic
),

totals as (
    select
        source, channel, advertiser, week, period_start, period_end, currency,
        greatest(sum(impressions) filter (where is_main_report), sum(impressions) filter (where not is_main_report))
            as impressions,
        greatest(sum(clicks) filter (where is_main_report), sum(clicks) filter (where not is_main_report)) as clicks,
        greatest(sum(cost) filter (where is_main_report), sum(cost) filter (where not is_main_report)) as cost,
        greatest(sum(conversions) filter (where is_main_report), sum(conversions) filter (where not is_main_report))
            as conversions,
        greatest(
            sum(conversion_value) filter (where is_main_report), sum(conversion_value) filter (where not is_main_report)
        ) as conversion_value,
        coalesce(sum(impressions) filter (where is_listed), 0) as listed_impressions,
        coalesce(sum(clicks) filter (where is_listed), 0) as listed_clicks,
        coalesce(sum(cost) filter (where is_listed), 0) as listed_cost,
        coalesce(sum(conversions) filter (where is_listed), 0) as listed_conversions,
        coalesce(sum(conversion_value) filter (where is_listed), 0) as listed_value
    from traffic
    group by all
    having bool_or(is_main_report)
),

converted as (
    select
        totals.*,
        totals.channel = rules.main_channel as in_main_channel,
        case when coalesce(totals.currency = rules.main_currency, rules.is_unnamed_main) then 1 end as main_rate
    from totals
    inner join staging.sources_in_use as rules on totals.source = rules.source
)

select
    source,  -- A platform, or the name given at load.
    channel,  -- paid or organic.
    in_main_channel,  -- False for organic rows where paid ones are loaded.
    advertiser,  -- The advertiser, or the account.
    week,  -- First day of the period's week; null where the period fits no one week.
    period_start,  -- First day covered; null if the file gave no date.
    period_end,  -- Last day covered.
    currency,  -- Null where the file did not say.
    cast(impressions as bigint) as impressions,  -- With hidden traffic, as are the other totals.
    cast(clicks as bigint) as clicks,  -- May exceed impressions.
    round(cost, 6) as cost,  -- In `currency`. Sum main_cost instead.
    round(conversions, 6) as conversions,  -- Null where none are loaded.
    round(conversion_value, 6) as conversion_value,  -- In `currency`. Sum main_conversion_value instead.
    round(cost * main_rate, 6) as main_cost,  -- The cost if it is in the reporting currency, else null.
    round(conversion_value * main_rate, 6) as main_conversion_value,  -- The same for the conversion value.
    cast(impressions - listed_impressions as bigint) as hidden_impressions,  -- The part that is not in `performance`.
    cast(clicks - listed_clicks as bigint) as hidden_clicks,  -- The same for clicks.
    round(cost - listed_cost, 6) as hidden_cost,  -- The same for cost.
    round(conversions - listed_conversions, 6) as hidden_conversions,  -- The same for conversions.
    round(conversion_value - listed_value, 6) as hidden_conversion_value,  -- The same for conversion value.
    round((cost - listed_cost) * main_rate, 6) as hidden_main_cost,  -- The same for main_cost.
    round((conversion_value - listed_value) * main_rate, 6)
        as hidden_main_conversion_value  -- The same for main_conversion_value.
from converted
