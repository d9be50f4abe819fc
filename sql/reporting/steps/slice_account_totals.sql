-- A slice's `account_totals`. Hidden traffic has no campaign, so a campaign's totals are those of its own rows.
-- input rows: The slice's rows of `performance`.
with parts as (
    select
        source, channel, advertiser, week, period_start, period_end, currency, impressions, clicks, cost, conversions,
        main_cost, main_conversion_value, false as is_hidden
    from inputs.rows
    union all
    select
        source, channel, advertiser, week, period_start, period_end, currency, hidden_impressions, hidden_clicks,
        hidden_cost, hidden_conversions,
        case
            when $is_main_currency then hidden_main_cost
            when currency is not distinct from $currency then hidden_cost
        end as main_cost,
        case
            when $is_main_currency then hidden_main_conversion_value
            when currency is not distinct from $currency then hidden_conversion_value
        end as main_conversion_value,
        true as is_hidden
    from account_totals
    where
        $campaign is null and ($source is null or source = $source)
        and ($advertiser is null or advertiser = $advertiser)
        and (hidden_impressions > 0 or hidden_clicks > 0 or hidden_cost > 0)
)

select
    source, channel, channel = $channel as in_main_channel, advertiser, week, period_start, period_end, currency,
    cast(sum(impressions) as bigint) as impressions,
    cast(sum(clicks) as bigint) as clicks,
    sum(cost) as cost,
    sum(conversions) as conversions,
    sum(main_cost) as main_cost,
    sum(main_conversion_value) as main_conversion_value,
    cast(sum(if(is_hidden, impressions, 0)) as bigint) as hidden_impressions,
    cast(sum(if(is_hidden, clicks, 0)) as bigint) as hidden_clicks,
    sum(if(is_hidden, conversions, null)) as hidden_conversions,
    sum(if(is_hidden, main_cost, null)) as hidden_main_cost,
    sum(if(is_hidden, main_conversion_value, null)) as hidden_main_conversion_value
from parts
group by source, channel, advertiser, week, period_start, period_end, currency
