-- The fitted position biases as an auction needs them: at most 1, never rising, and with no position missing.
-- grain: position
with fitted as (
    select
        position,
        least(min(bias) over (order by position), 1) as bias,
        row_number() over (order by position) as slot
    from position_bias
    where bias > 0
)

select
    position,
    bias
from fitted
where position = slot
order by position
