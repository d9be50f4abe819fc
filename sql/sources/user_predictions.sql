-- Every file of a user's own predictions that is not unloaded.
-- grain: load_id, week, term_id, method_name
-- kind: source
select
    cast(null as int) as load_id,
    cast(null as boolean) as replaces_all,  -- Whether the file was loaded with --replace.
    cast(null as date) as week,
    cast(null as bigint) as term_id,
    cast(null as varchar) as term,
    cast(null as varchar) as method_name,
    cast(null as double) as predicted_ctr
