-- The methods that files and models now provide, each with its stored number or, if it is new, the next unused one.
-- grain: method
with provided as (
    select distinct method_name, 'file' as origin from staging.user_predictions
    union all
    select distinct method_name, 'model' as origin from evaluation.model_predictions
),

taken as (
    select method from evaluation.built_in_methods
    union all
    select method from stored.method_numbers
),

highest as (
    select max(method) as method from taken
),

matched as (
    select provided.method_name as name, max(provided.origin) as origin, numbers.method
    from provided
    left join stored.method_numbers as numbers on provided.method_name = numbers.name
    group by provided.method_name, numbers.method
)

select
    cast(coalesce(
        matched.method, highest.method + row_number() over (partition by matched.method is null order by matched.name)
    ) as int) as method,
    matched.name,
    matched.origin,
    matched.method is null as is_new
from matched
cross join highest
