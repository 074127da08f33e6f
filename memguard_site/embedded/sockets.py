"""The private folder that holds the servers' sockets."""

import os
import shutil
import stat

from memguard_site.embedded.errors import StartError
from memguard_site.home import Home


def create_folder(home: Home) -> None:
    home.socket_dir.mkdir(mode=0o700, exist_ok=True)
    # It may be in /tmp, where somebody else could have made it to collect the passwords.
    if not _is_ours(home):
        raise StartError(f"{home.socket_dir} must be a folder that belongs to you. Remove it.")
    home.socket_dir.chmod(0o700)


def remove_folder(home: Home) -> None:
    if home.socket_dir.exists() and _is_ours(home):
        shutil.rmtree(home.socket_dir)


def _is_ours(home: Home) -> bool:
    status = home.socket_dir.lstat()
    return stat.S_ISDIR(status.st_mode) and status.st_uid == os.geteuid()
