from tests.docs.reference import PATH, generate_reference


def test_the_reference_is_current():
    assert PATH.read_text(encoding="utf-8") == generate_reference(), "run `make reference`"
