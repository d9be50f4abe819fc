-- The supplied terms whose cluster names have the form of built names that start with $prefix, as in an exported tree.
-- grain: term_id
select term_id
from staging.supplied_paths
where
    level1 like $prefix || '1-%' or level2 like $prefix || '2-%'
    or level3 like $prefix || '3-%' or level4 like $prefix || '4-%'
