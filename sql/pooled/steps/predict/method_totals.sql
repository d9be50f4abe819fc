-- Stands for `rollups.term_totals` so that the ten methods score the requested terms in the week $week.
-- input terms: the terms to estimate
select
    week,
    term_id,
    impressions,
    clicks
from rollups.term_totals
where week = add_days($week, -7)
union all
select
    cast($week as date) as week,
    term_id,
    1 as impressions,
    0 as clicks
from inputs.terms
