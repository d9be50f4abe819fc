-- The terms in the checkpoint, or with counts dated from $since or undated.
-- input checkpoint: decayed sums as of $since
select term_id from inputs.checkpoint
where as_of = $since
union all
select term_id from pooled.cell_counts
where reference_date >= $since or reference_date is null
