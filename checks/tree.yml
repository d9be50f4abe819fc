name: tree
meta:
  table: hierarchy.term_paths
expectations:
  - type: unexpected_rows_expectation
    severity: critical
    description: No two known terms have the same id.
    notes: They would be counted as one term. Change or remove one of them in its file, unload that, and load it again.
    meta:
      name: unique_term_id
      table: terms
      problem: Two known terms have the same id.
    kwargs:
      unexpected_rows_query: |
        select term_id, term
        from {batch}
        where term_id in (select term_id from {batch} group by term_id having count(*) > 1)

  - type: unexpected_rows_expectation
    severity: critical
    description: Each term has one path up the tree.
    notes: Give each term one row and each cluster one parent in the hierarchy file, or run `ctrwh build --recluster`.
    meta:
      name: one_path
      problem: A term (level 0) or a cluster has more than one parent.
    kwargs:
      unexpected_rows_query: |
        with paths as (
            select distinct cluster1, cluster2, cluster3, cluster4 from {batch}
        ),

        links as (
            select 1 as level, cluster1 as id, cluster2 as parent from paths
            union all
            select distinct 2, cluster2, cluster3 from paths
            union all
            select distinct 3, cluster3, cluster4 from paths
        )

        select 0 as level, term_id as id, count(*) as parents
        from {batch}
        group by term_id
        having count(*) > 1
        union all
        select level, id, count(parent)
        from links
        where id is not null
        group by level, id
        having min(parent) != max(parent)
