-- The kind of report that was chosen when each source was first loaded.
-- grain: source
-- kind: source
select
    cast(null as varchar) as source,
    cast(null as varchar) as report_kind  -- search_terms or keywords.
