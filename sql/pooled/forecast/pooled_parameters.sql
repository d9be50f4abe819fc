-- The parameters of method 11 that the forecast uses, as fitted from the data.
-- grain: parameter
-- kind: view
select
    parameter,  -- Its name.
    value,  -- The fitted value.
    value_low,  -- The lower end of its 90% interval.
    value_high,  -- The upper end.
    starting_value,  -- What holds until the data says otherwise.
    meaning  -- What it does.
from pooled.fitted_parameters
