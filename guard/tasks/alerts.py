"""The scheduled monitors."""

from celery import shared_task

from guard.alerts import chains, monitoring, records
from guard.memories.locks import alone


@shared_task(name="guard.monitor")
def monitor() -> None:
    monitoring.check_all()


# A long chain outlasts the usual limit.
@shared_task(name="guard.verify_chains", time_limit=3000)
def verify_chains() -> None:
    with alone("verify_chains") as free:
        if free:
            chains.verify_due()


@shared_task(name="guard.forget_alerts")
def forget_alerts() -> None:
    records.forget_old()
