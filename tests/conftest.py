import signal
from collections.abc import Iterator

import pytest
from programs import Scope
from workloads import Secrets

# So that a run that is stopped ends its servers too.
signal.signal(signal.SIGTERM, signal.default_int_handler)


@pytest.fixture
def scope() -> Iterator[Scope]:
    with Scope() as scope:
        yield scope


@pytest.fixture(scope="session")
def secrets(tmp_path_factory: pytest.TempPathFactory) -> Secrets:
    return Secrets.make(tmp_path_factory.mktemp("secrets") / ".env")
