-- One row: what the tree was built from.
-- kind: source
select
    cast(null as bigint[]) as loads,  -- The ids of the loads then in force.
    cast(null as double[]) as sizes,  -- The setting hierarchy.sizes.
    cast(null as varchar) as prefix  -- How the names of built clusters begin.
