-- The rows to add to stored.method_numbers.
-- input added_methods: from added_methods
-- grain: method
select method, name from inputs.added_methods
where is_new
