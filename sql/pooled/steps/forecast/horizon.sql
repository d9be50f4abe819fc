-- The week to forecast. Naming `pooled.scores` makes the forecast wait for its checkpoint and its fits.
select
    horizon.week,
    (select count(*) from pooled.scores) as score_count
from pooled.horizon as horizon
