import shutil
import stat
import zipfile

from tests.corpora import QUAKE, SAMPLE, as_jsonl, from_jsonl


def test_a_site_is_replaced_only_when_asked_by_a_whole_backup_and_is_kept(eventx, tmp_path):
    assert "There is no site to back up" in eventx("backup", "-o", "site.zip", status=1).stderr
    eventx("import", "old", SAMPLE)
    assert "Projects: 1. Documents: 12." in eventx("backup", "-o", "site.zip").stdout
    assert stat.S_IMODE((tmp_path / "site.zip").stat().st_mode) == 0o600
    (tmp_path / "new.jsonl").write_text(as_jsonl(QUAKE), "utf-8")
    eventx("import", "new", "new.jsonl")
    assert "is no backup" in eventx("backup", "-o", "new.jsonl", status=1).stderr
    assert "--replace" in eventx("restore", "site.zip", status=1).stderr

    damaged = bytearray((tmp_path / "site.zip").read_bytes())
    damaged[zipfile.ZipFile(tmp_path / "site.zip").getinfo("tables/annotate_work.jsonl").header_offset + 200] ^= 1
    (tmp_path / "damaged.zip").write_bytes(damaged)
    assert "Nothing was restored" in eventx("restore", "damaged.zip", "--replace", status=1).stderr

    eventx("restore", "site.zip", "--replace")
    assert "Projects: old." in eventx("schema", "new", status=1).stderr
    [kept] = tmp_path.glob("home/backups/before-restore-*.zip")
    assert b'"new"' in zipfile.ZipFile(kept).read("tables/annotate_project.jsonl")


def test_an_upgrade_backs_the_site_up_first_and_that_backup_restores(eventx, tmp_path):
    eventx("import", "news", SAMPLE)
    eventx("migrate", "annotate", "0001")
    assert "It is backed up in" in eventx("schema", "news").stderr
    [backup] = tmp_path.glob("home/backups/before-upgrade-*.zip")
    eventx("restore", shutil.move(backup, tmp_path / "before.zip"), "--replace")
    eventx("export", "news", "--to", "jsonl", "-o", "gold.jsonl")
    assert from_jsonl(tmp_path / "gold.jsonl") == from_jsonl(SAMPLE)[:8]
