-- The columns of every table and view in the warehouse, with their comments.
select
    if(schema_name = 'main', table_name, schema_name || '.' || table_name) as table_name,
    column_name,
    data_type,
    comment
from duckdb_columns()
where database_name = 'warehouse' and not internal
order by table_oid, column_index
