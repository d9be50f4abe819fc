-- The tables and views of the default schema, with their comments.
with objects as (
    select database_name, schema_name, table_name as name, 'table' as kind, comment from duckdb_tables()
    union all
    select database_name, schema_name, view_name as name, 'view' as kind, comment from duckdb_views()
    where not internal
)

select
    name,
    kind,
    comment as description
from objects
where database_name = 'warehouse' and schema_name = 'main' and name != 'settings'
order by name
