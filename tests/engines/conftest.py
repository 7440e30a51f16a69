import os

import pytest

from . import servers


def started(server):
    try:
        with server() as engine:
            yield engine
    except servers.NotInstalled as missing:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(str(missing))


@pytest.fixture(scope="session")
def opensearch():
    yield from started(servers.opensearch)


@pytest.fixture(scope="session")
def meilisearch():
    yield from started(servers.meilisearch)


@pytest.fixture(scope="session")
def solr():
    yield from started(servers.solr)


@pytest.fixture(scope="session")
def postgresql():
    yield from started(servers.postgresql)
