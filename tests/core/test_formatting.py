from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctrwh.core.formatting import CHANGE, MONEY, RATE, format_count, format_date_range, format_money, format_number


@given(st.floats(-1e12, 1e12), st.integers(0, 3), st.booleans())
def test_number_parses_back_to_rounded_value(value, decimals, signed):
    text = format_number(value, decimals, signed)
    assert float(text.replace("−", "-").replace(",", "")) == round(value, decimals)
    assert text.startswith("−") == (round(value, decimals) < 0)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (format_count(1, "term"), "1 term"),
        (format_count(1.02, "conversion"), "1 conversion"),
        (format_count(2.5, "conversion"), "2.5 conversions"),
        (format_count(1200, "search", "searches"), "1,200 searches"),
        (format_money(15369.68), "15,370"),
        (format_money(4), "4.00"),
        (MONEY(float("nan")), "–"),
        (RATE(1e-6), "<0.01%"),
        (CHANGE(-0.043), "−4.3%"),
        (CHANGE(2.48), "+248%"),
        (format_date_range(date(2026, 1, 5), date(2026, 1, 11)), "5–11 January 2026"),
        (format_date_range(date(2026, 12, 28), date(2027, 1, 3)), "28 December 2026 – 3 January 2027"),
    ],
)
def test_value_is_formatted(text, expected):
    assert text == expected
