-- Slices with a `match_key` of the dimensions that the other side has too: two slices with one key may hold the same
-- traffic. A slice has one key for each distinct set of dimensions on the other side. $old_values, each prefixed by
-- its load_id, are read as $new_values.
-- grain: slice_id, match_key
-- input slices: the step active_slices, for one side
-- input other_slices: the same, for the other side
with renamed as (
    select
        *,
        list_transform(dimensions, lambda pair: coalesce(map($old_values, $new_values)[load_id || ' ' || pair], pair))
            as current_dimensions
    from inputs.slices
),

other_side as (
    select distinct dimension_names from inputs.other_slices
)

select distinct
    renamed.* exclude (current_dimensions),  -- noqa: AM04, RF02
    renamed.current_dimensions[1] as source_key,
    concat_ws(chr(31), renamed.report_kind, renamed.channel, array_to_string(list_sort(list_filter(
        renamed.current_dimensions,
        lambda pair: list_contains(other_side.dimension_names, split_part(pair, '=', 1))  -- noqa: RF02
    )), chr(31))) as match_key
from renamed
cross join other_side
