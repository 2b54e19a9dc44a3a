import logging

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_tactic_crashes(caplog):
    """The prover survives a fault in a tactic and only logs it; a test must not."""
    yield
    crashes = [
        record.getMessage() for record in caplog.get_records("call") if record.levelno >= logging.ERROR
    ]
    assert not crashes
