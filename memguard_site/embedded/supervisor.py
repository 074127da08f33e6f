"""Keep children running: restart the dead with back-off, and report those that keep dying."""

import time
from collections.abc import Callable
from dataclasses import dataclass

import psutil

from memguard_site.embedded import logs, processes
from memguard_site.embedded.errors import StartError
from memguard_site.embedded.terminal import say
from memguard_site.home import Home

STEADY_SECONDS = 30  # a child that lives this long starts with a clean record
DEATHS_BEFORE_REPORT = 3


@dataclass
class Child:
    name: str
    start: Callable[[], psutil.Process]
    after_death: Callable[[], None] = lambda: None
    process: psutil.Process | None = None
    started_at: float = 0
    due_at: float = 0
    deaths: int = 0


def back_off(deaths: int) -> float:
    return min(0.25 * 2.0 ** min(deaths, 10), 30)


class Supervisor:
    def __init__(self, home: Home) -> None:
        self.home = home
        self.children: list[Child] = []

    def add(self, child: Child) -> None:
        child.process, child.started_at = child.start(), time.monotonic()
        self.children.append(child)

    def failing(self) -> list[str]:
        return [child.name for child in self.children if child.deaths >= DEATHS_BEFORE_REPORT]

    def tick(self) -> None:
        for child in self.children:
            try:
                self._tend(child)
            except (StartError, OSError) as error:  # a full disk must not end the supervision
                self._note_death(child, f"{child.name}: {error}")

    def _tend(self, child: Child) -> None:
        now = time.monotonic()
        if child.process is None:
            if now >= child.due_at:
                child.process, child.started_at = child.start(), now
        elif not processes.is_alive(child.process):
            self._note_death(child, self._obituary(child))
            child.after_death()
        else:
            if now - child.started_at > STEADY_SECONDS:
                child.deaths = 0
            logs.rotate(self.home, child.name)

    def _obituary(self, child: Child) -> str:
        # The log is shown once: it would scroll the first, most telling, error out of sight.
        if child.deaths + 1 == DEATHS_BEFORE_REPORT:
            return f"{child.name} keeps dying. {logs.excerpt(self.home, child.name)}"
        return f"{child.name} died. Its log is {logs.path(self.home, child.name)}."

    def _note_death(self, child: Child, message: str) -> None:
        if child.process is not None and processes.is_alive(child.process):
            return
        child.process = None
        child.deaths += 1
        child.due_at = time.monotonic() + back_off(child.deaths)
        say(f"{message}\nRestarting {child.name} in {back_off(child.deaths):g} s.")
