-- The terms to estimate that the warehouse has never seen.
-- input terms: pooled/steps/predict/read_terms
select term_id, term from inputs.terms
where not is_known
