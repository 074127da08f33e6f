from django.apps import AppConfig


class LearningConfig(AppConfig):
    name = "guard.learning"

    def ready(self) -> None:
        from guard.learning import regressions, runs
        from guard.policy import versions
        from guard.screening.custom import terms
        from guard.workspaces.crypto import fingerprint

        terms.use_fingerprint(fingerprint)
        versions.use_hooks(versions.Hooks(regressions.let_through, runs.rescan_after))
