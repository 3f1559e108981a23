import json

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from hogface import HogfaceError
from hogface.formats.text import json_items

PIECES = ["[", "]", ",", " ", "\n", "1", '"],"', '{"a": [1, 2]}', "{"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.sampled_from(PIECES), max_size=8).map("".join), st.sampled_from(["]", "]\n", ""])
)
@example("1,", "]")
@example("1][2", "]")
@example(' 1 ,\n{"a": [1, 2]} ', "]\n")
def test_items_one_by_one_are_those_of_the_whole_list(middle, end):
    text = f" [{middle}{end}"
    try:
        expected = json.loads(text)
    except ValueError:
        with pytest.raises(HogfaceError, match="damaged JSON"):
            list(json_items(text))
    else:
        assert list(json_items(text)) == expected
