-- The accounts that have any of the given rows.
-- input accounts: `recommendation_status`
-- input rows: Some rows of `performance`.
select a.*  -- noqa: AM04
from inputs.accounts as a
semi join inputs.rows as r on a.source = r.source and a.advertiser is not distinct from r.advertiser
order by a.source, a.advertiser
