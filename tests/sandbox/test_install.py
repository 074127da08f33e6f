from memguard_site.embedded import bubblewrap, installer
from memguard_site.home import Home


def test_a_failed_install_is_not_fatal_and_is_not_repeated(tmp_path, monkeypatch):
    attempts = []

    async def offline(_packages, scratch, _target):
        attempts.append(scratch.mkdir())
        raise ConnectionError

    monkeypatch.setattr(installer, "fetch", offline)
    monkeypatch.setenv("MEMGUARD_PROGRAMS_DIR", str(tmp_path))
    for _ in range(2):
        bubblewrap.ensure_installed(Home(tmp_path))
    assert len(attempts) == 1
    assert {entry.name for entry in tmp_path.iterdir()} == {"install.lock", bubblewrap.FAILED}
