import pytest

from synet.corpus.readers import Reading, read_file


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Write a file and read its documents. The last reading's report is `read.report`."""
    monkeypatch.chdir(tmp_path)

    def read(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        reading = Reading(**options)
        read.report = reading.report
        return list(read_file(path.relative_to(tmp_path), reading))

    return read


@pytest.fixture
def lines(read):
    """The paragraphs of a file, whichever documents and pages they are in."""

    def lines(name, content, **options):
        found = (line for document in read(name, content, **options) for line in document.text.splitlines())
        return [" ".join(line.split()) for line in found if line.strip()]

    return lines
