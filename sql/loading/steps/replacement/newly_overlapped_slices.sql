-- The slices with no week that a batch of loads takes out of use.
-- input slices: the step active_slices
-- input overlapped_before: the step overlapped_slices, without the batch
-- input overlapped_after: the same, with it
with changes as (
    select (load_id, source, period_start, period_end, advertiser, campaign, segment) as slice_id
    from inputs.overlapped_after
    except
    select (load_id, source, period_start, period_end, advertiser, campaign, segment) as slice_id
    from inputs.overlapped_before
)

select slices.*  -- noqa: AM04
from inputs.slices as slices
semi join changes on slices.slice_id is not distinct from changes.slice_id
where slices.week is null
