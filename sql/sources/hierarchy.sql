-- Every hierarchy file that is not unloaded.
-- grain: load_id, term_id
-- kind: source
select
    cast(null as int) as load_id,
    cast(null as boolean) as replaces_all,  -- Whether the file was loaded with --replace.
    cast(null as bigint) as term_id,
    cast(null as varchar) as term,
    cast(null as varchar) as level1,
    cast(null as varchar) as level2,
    cast(null as varchar) as level3,
    cast(null as varchar) as level4  -- The broadest.
