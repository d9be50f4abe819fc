-- The matched slices of the loads $load_ids whose overlap is one of $overlaps.
-- input matched_slices: the step matched_slices
select * from inputs.matched_slices  -- noqa: AM04
where list_contains($overlaps, overlap) and list_contains($load_ids, load_id)
