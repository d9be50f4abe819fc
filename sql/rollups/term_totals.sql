-- The term-weeks that have a rate. A click can be booked in a week with no impression, and then it has none.
-- grain: week, term_id
-- kind: view by week
-- schema: rollups
select
    week,
    term_id,
    impressions,
    clicks,
    cost,
    conversions
from rollups.term_sums
where impressions > 0
