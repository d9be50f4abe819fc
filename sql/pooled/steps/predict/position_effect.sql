-- What turns a rate in scope into one in position $position, and the relative variance that this adds.
-- The scope's own mean bias is 1 unless it takes in several positions.
with scope as (
    select
        sum(contexts.impressions * coalesce(fitted.bias, assumed_bias(contexts.position))) / sum(contexts.impressions)
            as bias
    from pooled.context_counts as contexts
    left join position_bias as fitted on contexts.position = fitted.position
    where contexts.in_scope
)

select
    fitted.bias / coalesce(scope.bias, 1) as factor,
    power(ln(fitted.bias_high / fitted.bias) / z_90(), 2) as relative_variance
from position_bias as fitted
cross join scope
where fitted.position = $position and fitted.bias is not null  -- noqa: RF02
