-- A slice's own main channel and currency: paid if it has paid rows, and the reporting currency if it has cost in it.
-- input rows: The slice's rows of `performance`.
with costs as (
    select
        if(r.main_cost is null, r.currency, m.currency) as currency,
        bool_or(r.main_cost is not null) as is_main,
        sum(r.clicks) as clicks
    from inputs.rows as r
    cross join staging.reporting_currency as m
    where r.cost is not null
    group by all
    order by is_main desc, clicks desc, currency asc
    limit 1
)

select
    (select max(r.channel) from inputs.rows as r) as channel,
    max(currency) as currency,
    coalesce(bool_or(is_main), true) as is_main_currency
from costs
