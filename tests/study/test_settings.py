import pytest

from flashgen.core.errors import FlashgenError
from flashgen.study.settings import Settings, get_settings_path, load_settings
from flashgen.study.settings_writer import save_settings


def test_options_override_the_file():
    text = '\ufeffnew = 5\r\nRetention = 85\r\nlearning_steps = ["30s", "2H"]\r\ntyping = false\r\n'
    get_settings_path().write_bytes(text.encode())
    expected = Settings(new=7, retention=0.85, learning_steps=(30, 7200), typing=False)
    assert load_settings({"new": "7"}) == expected


def test_saving_keeps_the_other_lines():
    get_settings_path().write_text(
        "# mine\nNew = 5 # few\nday-starts = 2\nrelearning_steps = [\n'1m',\n]"
    )
    save_settings({"new": "9", "relearning_steps": "", "typing": "False", "retention": "80%"})
    assert get_settings_path().read_text().startswith("# mine\nNew = 9 # few\nday-starts = 2\n")
    assert load_settings({}) == Settings(9, 0.8, (60, 600), (), 2, False)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("neww = 5", "`neww` is not a setting"),
        ("new = -1", "`new` must be an integer"),
        ("retention = 1", "from 0.7 to 0.99"),
        ("retention = nan", "from 0.7 to 0.99"),
        ('learning-steps = "1 10"', "such as `30s 10m 2h`"),
        ('learning-steps = "1d"', "under a day"),
        ("parameters = [1, 2]", "21 parameters"),
        ("new: 5", "line 1"),
    ],
)
def test_an_invalid_setting_is_reported(text, message):
    get_settings_path().write_text(text)
    with pytest.raises(FlashgenError, match=message) as error:
        load_settings({})
    assert "settings.toml" in str(error.value)


@pytest.mark.parametrize("arguments", [["stats"], ["quiz"], ["quiz", "--new", "3", "--save"]])
def test_an_invalid_byte_is_an_error_and_the_file_is_unchanged(project, arguments):
    get_settings_path().write_bytes(data := b"\xef\xbb\xbfnew = 5\n# caf\xe9\n")
    result = project.run(*arguments)
    assert result.exit_code == 2
    assert "settings.toml:2: the byte 0xe9 is not valid UTF-8" in result.stderr
    assert get_settings_path().read_bytes() == data
