from collections import Counter

from django.conf import settings
from django.core.management.base import CommandError

from guard.management.base import Options, Subcommands
from guard.management.progress import working
from guard.upkeep import resealing, rotation
from guard.workspaces import crypto


class Command(Subcommands):
    help = "Rotate the encryption key."

    def add_subcommands(self) -> None:
        for action in (self.status, self.rotate, self.reseal, self.prune):
            self.subcommand(action, in_workspace=False)

    def status(self, options: Options) -> None:
        """List the encryption keys by fingerprint, with how many values each opens."""
        with working("Trying the keys"):
            counts = resealing.census()
        self._report(counts)

    def rotate(self, options: Options) -> None:
        """Make a new key and encrypt everything with it. The server may be running."""
        with working("Encrypting with the new key"):
            counts = rotation.rotate()
        self._conclude(counts)

    def reseal(self, options: Options) -> None:
        """Encrypt everything with the current key: after a crash, or a change of the environment's key."""
        with working("Encrypting with the current key"):
            counts = rotation.reseal()
        self._conclude(counts)

    def prune(self, options: Options) -> None:
        """Delete the old keys if nothing needs them. Backups made before the rotation still do."""
        dropped = rotation.prune()
        self.tell(f"Deleted: {', '.join(dropped)}." if dropped else "The home holds no old key.")

    def _conclude(self, counts: Counter[str]) -> None:
        self._report(counts)
        old = crypto.encryption_keys()[1:]
        if any(counts[key] for key in old):
            raise CommandError("Some rows were in use. Run `memguard secrets reseal` to finish.")
        if old:
            way = (
                "remove MEMGUARD_OLD_ENCRYPTION_KEYS"
                if settings.HOME.encryption_key_is_given
                else "run `memguard secrets prune`"
            )
            self.tell(f"Done. Earlier backups need the old key: make a new backup, then {way}.")

    def _report(self, counts: Counter[str]) -> None:
        self.table(
            ["Key", "Use", "Values"],
            (
                [settings.HOME.fingerprint(key), "old" if at else "current", f"{counts[key]:,}"]
                for at, key in enumerate(crypto.encryption_keys())
            ),
        )
        if lost := counts[resealing.UNREADABLE]:
            raise CommandError(
                f"None of these keys opens {lost:,} of the values. They were left as they are."
            )
