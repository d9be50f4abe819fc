-- The cells' forecasts, as they are kept.
-- input cells: pooled/steps/forecast/cell_forecasts
select
    term_id,
    context_id,
    cast(ctr as float) as ctr,
    cast(relative_variance as float) as relative_variance,
    cast(credibility as float) as credibility,
    cast(mix_weight as float) as mix_weight
from inputs.cells
