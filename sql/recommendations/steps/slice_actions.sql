-- A slice's actions, without the columns that describe traffic outside it.
-- input actions: The slice's rows of `recommendations`.
select
    * replace (  -- noqa: AM04
        row_number() over (order by rank) as rank,
        if($is_campaign, null, evidence) as evidence
    )
from inputs.actions
order by rank
