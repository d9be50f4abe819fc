-- Properties of a load that follow from its platform's label.

-- The channel of the rows that name none.
create macro default_channel(platform, source_name) as case
    when platform = 'Google Search Console' or source_name like '%search_console' then 'organic'
    else 'paid'
end;

-- Null for a layout that can hold any platform's traffic.
create macro ad_platform(platform) as case
    when platform not in ('plain columns', 'Fivetran ad reporting') then platform
end;
