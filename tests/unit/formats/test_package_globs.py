"""The globs of a package's submissions.yaml."""

from judge.formats.icpc.submissions import glob_matches


def test_globs():
    assert glob_matches("accepted", "accepted/a.py") and glob_matches("*/{a,b}.py", "x/b.py")
    assert not glob_matches("*.py", "accepted/a.py") and not glob_matches("secret/1", "secret/10")
