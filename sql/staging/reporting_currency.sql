-- The one currency in which money is summed: the setting, or else the first that was loaded.
-- kind: table
-- schema: staging
with first_loaded as (
    select currency
    from staging.loaded_periods
    where currency is not null and cost is not null
    group by currency
    order by min(load_id) asc, sum(impressions) desc, currency asc
    limit 1
)

select
    coalesce(nullif(upper(settings.load_currency), ''), first_loaded.currency) as currency,
    first_loaded.currency is not null as is_named_in_data  -- Whether any file names the currency of its cost.
from settings
left join first_loaded on true
