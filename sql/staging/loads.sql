-- Every file that was loaded, what was understood of it, and how much of it is in use.
-- grain: load_id
-- kind: table
with used as (
    select
        load_id,
        sum(row_count) as row_count,
        sum(impressions) as impressions
    from staging.week_totals
    group by load_id
),

files as (
    select
        *,
        max(case when replaces_all and not unloaded then load_id else 0 end) over (partition by kind) as first_in_use
    from stored.loads
)

select
    files.load_id,  -- Increases with each load; `ctrwh unload` takes it.
    files.file,  -- The name of the file or directory.
    files.loaded_at,  -- In UTC.
    files.kind,  -- performance, bids, hierarchy or predictions.
    files.platform,  -- Whose layout the file has.
    files.report_kind,  -- search_terms or keywords.
    files.source,  -- Several are joined by commas.
    files.period_start,  -- First day covered; null if the file gave no date.
    files.period_end,  -- Last day covered.
    files.row_count,  -- Rows of data in the file.
    files.impressions,  -- In those rows.
    files.clicks,  -- In those rows.
    files.hidden_impressions,  -- Of traffic whose terms the platform withheld.
    files.hidden_clicks,  -- Of the same traffic.
    files.clicked_only,  -- Whether the file seems to leave out rows with no click.
    files.agreement,  -- Which of the file's own totals its rows add up to, if any.
    case
        when files.kind = 'performance' then used.load_id is not null
        else not files.unloaded and files.load_id >= files.first_in_use
    end as in_use,  -- Whether any of the file counts.
    cast(case when files.kind = 'performance' then coalesce(used.row_count, 0) end as bigint)
        as rows_in_use,  -- Its rows in `performance`.
    cast(case when files.kind = 'performance' then coalesce(used.impressions, 0) end as bigint)
        as impressions_in_use,  -- The impressions in those rows.
    files.unloaded,  -- Whether it was withdrawn.
    files.notices  -- The notes that `ctrwh load` printed.
from files
left join used on files.load_id = used.load_id
