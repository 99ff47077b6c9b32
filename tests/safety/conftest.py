import pytest

pytest.register_assert_rewrite("tests.safety.sample", "tests.safety.machine")
