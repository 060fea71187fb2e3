"""What holds for every test: a scratch data folder, and no skipping in CI."""

import os

import pytest

pytest.register_assert_rewrite("tests.lan")
pytest_plugins = ["tests.lan.fixtures"]


@pytest.fixture(autouse=True)
def scratch_home(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("EIGHTS_HOME", str(tmp_path_factory.mktemp("home")))


def _refuse_skip(report):
    if report.skipped and os.environ.get("CI") == "true" and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"CI skips nothing, but: {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return _refuse_skip((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return _refuse_skip((yield))
