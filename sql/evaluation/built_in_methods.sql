-- The methods whose rates evaluation.scored_rows computes side by side, numbered from 0 with no gap. Any other method
-- is one model with the header line `method: NAME`, and needs no entry here.
-- grain: method
-- kind: inline
-- schema: evaluation
with registry as (
    select * from (
        values
            (0, 'always zero', 'No clicks at all. It shows how far the paper''s error rewards guessing low.'),
            (1, 'overall', 'The rate of all terms together.'),
            (2, 'volume decile', 'The rate of the terms in the same tenth of the volume.'),
            (3, 'levels 1-2, no term', 'Levels 1 and 2, with the term''s own counts taken out.'),
            (4, 'levels 1-3, no term', 'Levels 1 to 3, with the term''s own counts taken out.'),
            (5, 'levels 1-4, no term', 'Levels 1 to 4, with the term''s own counts taken out.'),
            (6, 'term', 'The term''s own rate.'),
            (7, 'term + level 1', 'The term''s rate and its cluster''s.'),
            (8, 'term + levels 1-2', 'The term''s rate and those of levels 1 and 2.'),
            (9, 'term + levels 1-3', 'The term''s rate and those of levels 1 to 3.'),
            (10, 'term + levels 1-4', 'The term''s rate and those of levels 1 to 4.'),
            (11, 'pooled', 'A mixed model of words, contexts and the tree. It reads the week''s impressions.')
    ) as listed (method, name, description)
)

select
    registry.method,
    registry.name,
    registry.description,
    registry.name != 'pooled' or settings.pooled_enabled as is_enabled
from registry
cross join settings
