-- The rates of the unseen terms.
select term_id, ctr from pooled.unseen_estimates
