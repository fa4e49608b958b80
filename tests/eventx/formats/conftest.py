import pytest

from eventx.formats.reading import read_documents
from eventx.formats.report import BadInputError, Report


@pytest.fixture
def report():
    return Report()


@pytest.fixture
def read(tmp_path, monkeypatch, report):
    """Reads content as a file of the given name."""
    monkeypatch.chdir(tmp_path)

    def read_file(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_documents(name, report=report)

    return read_file


@pytest.fixture
def refusal(read):
    def refusal_of(name, content):
        with pytest.raises(BadInputError) as refused:
            read(name, content)
        return str(refused.value)

    return refusal_of
