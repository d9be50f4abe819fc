-- The terms that only performance rows name, each under the first week that has it.
-- grain: term_id
-- kind: by week
-- schema: rollups
-- looks back: rollups.unlisted_terms all
-- driver: ctrwh.hierarchy.new_terms.find_new_terms
-- steps: terms/steps/new_terms
-- input new_terms: from steps/new_terms
select
    cast(week as date) as week,
    cast(term_id as bigint) as term_id,
    cast(term as varchar) as term
from inputs.new_terms
