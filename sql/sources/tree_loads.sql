-- One row: the loads whose terms all have a path.
-- kind: source
select
    cast(null as bigint[]) as loads,  -- Their ids.
    cast(null as int) as first_overlapped,  -- The oldest with a period that was overlapped, and so was not read.
    cast(null as varchar) as reports  -- A fingerprint of which report of each source counted.
