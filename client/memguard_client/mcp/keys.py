"""Which keys the server and the hooks accept, and making them with the local `memguard` command."""

import shutil
import subprocess
import sysconfig
from collections.abc import Mapping
from typing import Any

from memguard_client.mcp.files import SetupError
from memguard_client.mcp.profile import Access, Holder

CEILINGS: dict[Holder, str] = {"server": "agent_authored", "hooks": "user_input"}
PREFIX_LENGTH = 11
# The command may have to start an embedded database.
COMMAND_SECONDS = 180


def require_fit(holder: Holder, described: Mapping[str, Any], subject: str) -> str:
    """Judge a reply of `GET key/`. Return the subject, which is the key's only one if none is given."""
    ceiling, subjects = CEILINGS[holder], described["subjects"]
    if described["role"] != "agent" or described["max_source"] != ceiling:
        raise SetupError(
            f"The {holder} key has the role {described['role']} and the ceiling {described['max_source']}, "
            f"and must have agent and {ceiling}. "
            f"Make one with `memguard key create --workspace NAME --name NAME --max-source {ceiling}`."
        )
    if "confirm" in described["grants"]:
        raise SetupError(f"The {holder} key has the confirm grant, which an agent must not get near.")
    if not subject and len(subjects) != 1:
        raise SetupError("Say whose memory this is: give --subject, or a key that is limited to one subject.")
    if subject and subjects and subject not in subjects:
        raise SetupError(f"The {holder} key is limited to other subjects than {subject!r}.")
    return subject or str(subjects[0])


def create(holder: Holder, url: str, subject: str, workspace: str) -> Access:
    options = {
        "workspace": workspace,
        "name": f"mcp-{holder}-{subject}"[:100],
        "max-source": CEILINGS[holder],
        "subject": subject,
    }
    key = _key_command("create", *(f"--{name}={value}" for name, value in options.items()))
    return Access(url, subject, key, workspace)


def revoke(access: Access) -> str:
    """Revoke a key that `setup` made, and say what became of it."""
    prefix = access.key[:PREFIX_LENGTH]
    if not access.workspace:
        return f"The key {prefix} was given to setup, so it was not revoked."
    try:
        _key_command("revoke", f"--workspace={access.workspace}", prefix)
    except SetupError as error:
        return f"The key {prefix} was NOT revoked: do that on the console's API keys page. {error}"
    return f"Revoked the key {prefix}."


def _key_command(*arguments: str) -> str:
    program = shutil.which("memguard") or shutil.which("memguard", path=sysconfig.get_path("scripts"))
    if program is None:
        raise SetupError("There is no `memguard` command here. Give setup --server-key and --hooks-key.")
    try:
        done = subprocess.run(
            [program, "key", *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=COMMAND_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise SetupError(f"`memguard key {arguments[0]}` did not finish.") from None
    if done.returncode:
        raise SetupError(f"`memguard key {arguments[0]}` failed: {done.stderr.strip()[-500:]}")
    return done.stdout.strip()
