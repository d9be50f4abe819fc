-- Every bids file that is not unloaded.
-- grain: load_id, term_id, advertiser
-- kind: source
select
    cast(null as int) as load_id,
    cast(null as boolean) as replaces_all,  -- Whether the file was loaded with --replace.
    cast(null as bigint) as term_id,
    cast(null as varchar) as term,
    cast(null as varchar) as advertiser,
    cast(null as double) as bid
