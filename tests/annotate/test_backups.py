import pytest
from django.core.files.storage import default_storage
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from annotate.backups import writing
from annotate.backups.layouts import Layout
from annotate.services.files import discard_upload
from eventx.messages import EventXError
from tests.annotate.team import in_another_thread
from tests.corpora import QUAKE


@pytest.mark.django_db(transaction=True)
def test_a_file_that_is_deleted_during_a_backup_is_in_neither_its_rows_nor_its_files(upload, tmp_path):
    uploads = sorted((upload(QUAKE).upload for _ in range(2)), key=lambda own: own.files[0][1])

    def delete_the_second(stage, done, total):
        if stage == writing.COPYING_FILES:
            in_another_thread(lambda: discard_upload(upload=uploads[1]))

    manifest = writing.back_up(tmp_path / "site.zip", delete_the_second)
    assert (manifest.files, manifest.lost_files) == ([uploads[0].files[0][1]], [])
    assert manifest.tables["annotate_upload"].rows == 1


@pytest.mark.django_db(transaction=True)
def test_a_file_that_the_storage_has_lost_is_named_and_the_rest_is_backed_up(upload, tmp_path):
    default_storage.delete(lost := upload(QUAKE).upload.files[0][1])
    assert writing.back_up(tmp_path / "site.zip").lost_files == [lost]


def test_a_database_of_a_later_release_is_refused(db):
    MigrationRecorder(connection).record_applied("annotate", "9999_later")
    with pytest.raises(EventXError, match="from a later EventX"):
        Layout.of_database()
