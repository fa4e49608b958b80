"""Every format's one reader and one writer."""

from eventx.formats.reading import read_documents
from eventx.formats.writing import write_documents

__all__ = ["read_documents", "write_documents"]
