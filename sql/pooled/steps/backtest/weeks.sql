-- The weeks that a forecast can be tested on: complete ones, whose week before has at least four days.
select weeks.week
from weeks
inner join weeks as previous on previous.week = add_days(weeks.week, -7)
where weeks.complete and previous.days_covered >= 4 and weeks.impressions > 0 and previous.impressions > 0
order by weeks.week
