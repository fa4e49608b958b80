"""Files in S3."""

from typing import Any

from botocore.config import Config
from botocore.exceptions import ClientError
from storages.backends.s3 import S3Storage


class Bucket(S3Storage):  # type: ignore[misc]
    max_memory_size = 8 * 1024**2  # a larger download goes to disk
    # By default, a request would wait minutes for a server that has gone.
    client_config = Config(connect_timeout=2, read_timeout=20, retries={"mode": "standard", "total_max_attempts": 2})

    def open(self, name: str, mode: str = "rb") -> Any:
        """It is fetched at once, so that it cannot go missing between opening and reading, as a folder's cannot."""
        file = super().open(name, mode)
        try:
            file.read(0)
        except ClientError as error:
            if error.response["ResponseMetadata"]["HTTPStatusCode"] == 404:
                raise FileNotFoundError(name) from error
            raise
        return file
