-- The new slices that share days with an old one which stays in use.
-- input new_slices: the step keyed_slices, for the new load
-- input old_slices: the matched slices that stay in use
select distinct on (newer.slice_id) newer.*  -- noqa: AM04
from inputs.new_slices as newer
semi join inputs.old_slices as older
    on
        newer.match_key = older.match_key
        and newer.period_start <= older.period_end
        and newer.period_end >= older.period_start
