-- How many terms had each volume in a week, and the rank of that frequency: the 2006 paper's figure 1.
-- grain: week, volume
-- kind: by week
with volumes as (
    select week, volume, count(*) as terms from paper.term_volumes
    group by week, volume
)

select
    week,  -- First day of the week. Null for the rows that fit no one week, taken together.
    volume,  -- A term's impressions within the scope.
    terms,  -- How many terms had that volume.
    cast(row_number() over (partition by week order by terms desc, volume asc) as int)
        as frequency_rank,  -- 1 for the commonest volume. Among equals the smaller volume comes first.
    cast(
        1 + 10 * (sum(volume * terms) over (partition by week order by volume) - volume * terms)
        // sum(volume * terms) over (partition by week) as int
    ) as decile  -- The tenth of the week's volume in which these terms lie, as in method 2.
from volumes
