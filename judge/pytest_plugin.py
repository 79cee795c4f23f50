"""`pytest --judge`. pytest always loads this module, so it loads the rest only when asked."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("judge")
    group.addoption(
        "--judge", action="store_true", help="Test each solution on each case and part."
    )
    group.addoption(
        "--judge-project", metavar="DIR", help="Default: at or above the current folder."
    )
    group.addoption(
        "--judge-allow",
        metavar="KIND",
        action="append",
        default=[],
        help="Accept one kind of gap, as `judge run --allow` does.",
    )


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("judge"):
        from judge.pytest_items import JudgePlugin

        config.pluginmanager.register(JudgePlugin(config), "judge-items")
