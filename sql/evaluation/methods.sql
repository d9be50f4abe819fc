-- The ways of predicting a term's CTR. Methods 1 to 10 are Regelson and Fain's, and use only the week before. A method
-- that you add, by a file or a model, gets the next number and keeps it.
-- grain: method
-- kind: table
-- driver: ctrwh.prediction.method_numbers.assign_method_numbers
-- steps: evaluation/steps/added_methods, evaluation/steps/new_method_numbers
-- keeps: method_numbers
-- input added_methods: from steps/added_methods
select
    method,  -- The number by which other tables name it.
    name,  -- A short name.
    description,  -- What it predicts.
    'built-in' as origin,  -- built-in, file or model.
    method = max(method) over () as is_reference  -- Whether `method_ranking` compares the others with this one.
from evaluation.built_in_methods
where is_enabled
union all
select
    method,
    name,
    'From a ' || origin || ' of yours, and scored on the term-weeks that it covers.' as description,
    origin,
    false as is_reference
from inputs.added_methods
