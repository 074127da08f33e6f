from concurrent.futures import ThreadPoolExecutor

import pytest

from memguard_site.home import Home


def test_the_default_home_follows_xdg(monkeypatch, tmp_path):
    monkeypatch.delenv("MEMGUARD_HOME", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    assert Home.from_environment().path == tmp_path / "data/memguard"
    monkeypatch.setenv("XDG_DATA_HOME", "relative")
    assert Home.from_environment().path == tmp_path / ".local/share/memguard"


def test_racing_callers_get_one_private_secret(home):
    with ThreadPoolExecutor(16) as pool:
        [secret] = set(pool.map(home.secret, ["audit_key"] * 16))
    [file] = (home.path / "secrets").iterdir()
    assert len(secret) >= 50
    assert file.stat().st_mode & 0o777 == 0o600
    assert secret != home.secret("secret_key")


def test_a_secret_from_the_environment_is_not_stored(home, monkeypatch):
    monkeypatch.setenv("MEMGUARD_AUDIT_KEY", "given")
    assert home.secret("audit_key") == "given"
    assert not home.path.exists()


def test_an_emptied_secret_is_neither_used_nor_replaced(home):
    home.secret("audit_key")
    (home.path / "secrets/audit_key").write_text("")
    with pytest.raises(ValueError, match="empty"):
        home.secret("audit_key")
