import os

import pytest

from . import servers


def started(server):
    try:
        with server() as engine:
            yield engine
    except servers.NotInstalled as missing:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(str(missing))


@pytest.fixture(scope="package")
def opensearch():
    yield from started(servers.opensearch)


@pytest.fixture(scope="package")
def meilisearch():
    yield from started(servers.meilisearch)


@pytest.fixture(scope="package")
def solr():
    yield from started(servers.solr)


@pytest.fixture(scope="package")
def postgresql():
    yield from started(servers.postgresql)
