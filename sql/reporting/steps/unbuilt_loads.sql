-- How many files were loaded or withdrawn since the published build.
select count(*) as files
from stored.loads as kept
left join loads as built on kept.load_id = built.load_id
where coalesce(kept.unloaded, false) <> coalesce(built.unloaded, built.load_id is null)
