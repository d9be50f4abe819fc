-- The row of stored.tree_loads that records $load_ids as processed.
select
    cast($load_ids as bigint[]) as loads,
    cast(min(load_id) as int) as first_overlapped,
    cast($report_fingerprint as varchar) as reports
from staging.overlapped_periods
