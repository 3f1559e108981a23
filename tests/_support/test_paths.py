import pytest

pytestmark = pytest.mark.usefixtures("in_an_empty_folder")
"""A slip in a path is one line on standard error."""


def test_a_tilde_that_names_no_user_is_a_missing_folder(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("HOGFACE_DATA", str(tmp_path))
    results = [cli("data", *names, "--from", "~Downloads/a.zip") for names in ([], ["lfw"])]
    monkeypatch.setenv("HOGFACE_DATA", "~Downloads")
    for result in [*results, cli("data")]:
        assert (result.status, result.err.count("\n")) == (1, 1)
        assert "~Downloads" in result.err
