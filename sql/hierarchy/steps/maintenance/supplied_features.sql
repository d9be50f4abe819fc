-- One row if the features of the supplied terms are stored, and none otherwise.
select term_id from stored.tree_evidence
where is_supplied
limit 1  -- noqa: AM09
