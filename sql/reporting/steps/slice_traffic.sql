-- A slice's rows of `performance`, or of a table like it, restated in the slice's own channel and currency.
-- input rows: The slice's rows.
select
    * replace (  -- noqa: AM04
        channel = $channel as in_main_channel,
        case when $is_main_currency then main_cost when currency is not distinct from $currency then cost end
            as main_cost,
        case
            when $is_main_currency then main_conversion_value
            when currency is not distinct from $currency then conversion_value
        end as main_conversion_value
    )
from inputs.rows
