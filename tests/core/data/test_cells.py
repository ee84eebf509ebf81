import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from practilab.core.base.numbers import parse_number, set_usual_mark
from practilab.core.base.text import InputError, decimal_mark, show_number


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2.5", 2.5),
        (" 2,5 ", 2.5),
        ("0,234", 0.234),
        ("1.234", 1.234),
        (",5", 0.5),
        ("+7.", 7),
        ("−3,5", -3.5),
        ("– 3", -3),
        ("1 234 567,5", 1234567.5),
        ("1\u00a0234", 1234),
        ("1\u202f234.5", 1234.5),
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1,5E+02", 150),
        ("2е−3", 0.002),
        ("2·10⁻³", 0.002),
        ("2*10^3", 2000),
    ],
)
def test_number_as_people_write_it(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize(
    "text",
    ["", "-", "17o.5", "inf", "nan", "1e999", "1_000", "1 2", "1,2,3", "12.05.2024", "5%", "2*105", "1e"],
)
def test_what_is_not_a_number(text):
    with pytest.raises(InputError, match="is not a number"):
        parse_number(text)


@settings(derandomize=True, deadline=None)
@given(st.floats(allow_nan=False, allow_infinity=False), st.sampled_from(["en", "ru"]))
def test_reads_back_what_the_program_shows(value, language):
    set_usual_mark(decimal_mark(language))
    assert parse_number(show_number(value, language, digits=17)) == value
