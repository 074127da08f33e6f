"""Ask about each case and conflict in turn. Answers are whole lines, so a stray key decides nothing."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from rich.columns import Columns
from rich.console import Console
from rich.rule import Rule
from rich.text import Text

from memguard_site.display import counted, plain
from memguard_site.review import deciding, showing
from memguard_site.review.server import Json, Refused, Server, is_conflict, path_of
from memguard_site.review.worklist import Worklist

_RULINGS = {"a": "approve", "k": "keep", "r": "reject"}
_FOR_A_CASE = _RULINGS | {"e": "edit", "x": "escalate", "g": "group", "c": "claim"}
_FOR_A_CONFLICT = {"o": "old", "n": "new", "b": "both", "m": "merge"}
_ALWAYS = {"s": "skip", "l": "next-list", "u": "undo", "q": "quit", "?": "help"}
_HELP = {
    "approve": "make it active, as verified; or allow the deletion",
    "keep": "make it active, as untrusted evidence",
    "reject": "it is never recalled; or refuse the deletion",
    "edit": "approve your own wording instead",
    "escalate": "leave it to an admin",
    "group": "read all of its group, then decide or skip them together",
    "claim": "keep other reviewers off it for 30 minutes",
    "second": "agree with the first approval, and its wording",
    "old": "keep only the old",
    "new": "keep only the new",
    "both": "keep both",
    "merge": "replace both with a text of yours",
    "skip": "leave it open, and go on",
    "next-list": "leave the rest of this list open",
    "undo": "take back your last decision",
    "quit": "leave, as Ctrl-D does",
}


class _Cancelled(Exception):
    pass


class Sitting:
    def __init__(self, server: Server, work: Worklist, console: Console) -> None:
        self.server, self.work, self.console = server, work, console
        # What undo can take back: each item, with the others that its decision covered.
        self.decided: list[tuple[Json, Sequence[Json]]] = []

    def run(self) -> None:
        try:
            while self._step():
                pass
        except EOFError:
            self.console.print()
        except KeyboardInterrupt:
            self.console.print()
            raise
        self._tell(f"You made {counted(len(self.decided), 'decision')}.")

    def _step(self) -> bool:
        """Show one item and ask until something is done. Return whether to go on."""
        if turn := self.work.next():
            self.console.print(Rule(Text(turn.heading), align="left", style="dim"), showing.whole(turn.item))
            self.console.print()
        else:
            self._tell("Nothing more waits here.")
            if not self.decided:
                return False
        item = turn.item if turn else {}
        while (choice := self._choose(_choices(item))) != "quit":
            try:
                with suppress(_Cancelled):
                    self._do(choice, item)
                    return True
                self._tell("Nothing was changed.")
            except Refused as refusal:
                self._tell(refusal.detail, "red")
        return False

    def _do(self, choice: str, item: Json) -> None:
        if choice == "skip":
            self.work.pass_over(item)
        elif choice == "next-list":
            self.work.pass_over_list()
        elif choice == "undo":
            self._undo()
        elif choice == "claim":
            self._tell(showing.news(self.server.post(f"{path_of(item)}claim/")))
        elif choice == "escalate":
            reason = self._require("Why")
            self._tell(showing.news(self.server.post(f"{path_of(item)}escalate/", reason=reason)), "green")
            self.work.pass_over(item)
        elif choice == "group":
            self._decide_group(item)
        elif choice == "merge":
            self._send(item, "settle", {"resolution": "merge", "content": self._require("The merged text")})
        elif is_conflict(item):
            self._send(item, "settle", {"resolution": f"keep_{choice}"})
        else:
            self._decide(item, choice)

    def _decide(self, case: Json, action: str) -> None:
        body: Json = {}
        if action == "edit":
            action, body = "approve", {"content": deciding.edited(case, self._require("Your wording"))}
        elif action == "second":
            action, body = deciding.seconding(case)
        self._send(case, action, body | {"reason": self._reason(action, case["needs_check"])})

    def _decide_group(self, case: Json) -> None:
        cases = self.server.cases(case["group"])
        self.console.print(*showing.distinct_texts(cases), Text())
        self._tell(f"For all of its {counted(len(cases), 'case')}:")
        action = self._choose(_RULINGS | {"s": "skip", "b": "back"})
        if action == "back" or not cases:
            raise _Cancelled
        if action == "skip":
            self.work.pass_over_group(case)
            return
        # A case that joined the group after it was listed has not been read.
        body = {"whole_group": True, "seen_at": cases[-1]["created_at"]}
        self._send(case, action, body | {"reason": self._reason(action, False)}, cases)

    def _send(self, item: Json, action: str, body: Json, covered: Sequence[Json] = ()) -> None:
        try:
            done = self.server.post(f"{path_of(item)}{action}/", **body)
        except Refused as refusal:
            if refusal.code != "would_replace" or body.get("replace_more_trusted"):
                raise
            self._tell(refusal.detail, "yellow")
            if self._choose({"y": "yes", "n": "no"}) == "no":
                raise _Cancelled from None
            self._send(item, action, body | {"replace_more_trusted": True}, covered)
            return
        self._tell(showing.news(done), "green")
        self.decided.append((done, covered))
        # With one approval of two they are still open.
        for one in (done, *covered):
            self.work.pass_over(one)

    def _undo(self) -> None:
        if not self.decided:
            raise Refused(
                "not_decided", "Nothing to undo. `memguard review undo ID` reaches earlier decisions."
            )
        item, covered = self.decided[-1]
        try:
            # The route undoes whatever stands now, which may be what somebody else decided since.
            if _standing(self.server.get(path_of(item))) != _standing(item):
                raise Refused("moved_on", "Somebody has changed that since, so it was left as it is.", 409)
            self.server.post(f"{path_of(item)}undo/")
        except Refused as refusal:
            if refusal.status in (404, 409):
                self.decided.pop()
            raise
        self.decided.pop()
        self.work.bring_back(item, covered)

    def _reason(self, action: str, needs_check: bool) -> str:
        if action == "reject":
            return self._require("Why")
        if action == "approve" and needs_check:
            return self._require("How did you check these details")
        return self._ask("A note, or Enter for none: ")

    def _choose(self, choices: Mapping[str, str]) -> str:
        while True:
            menu = [Text.assemble((key, "bold cyan"), f" {word}") for key, word in choices.items()]
            self.console.print(Columns(menu, padding=(0, 2)))
            answer = self._ask("> ").lower()
            choice = choices.get(answer, answer)
            if choice == "help":
                for key, word in choices.items():
                    if word in _HELP:
                        self._tell(f"  {key}  {word:<9} {_HELP[word]}")
            elif choice in choices.values():
                return choice
            else:
                self._tell("Type one of these, then Enter.")

    def _require(self, question: str) -> str:
        if answer := self._ask(f"{question} (Enter cancels): "):
            return answer
        raise _Cancelled

    def _ask(self, prompt: str) -> str:
        return input(prompt).strip()

    def _tell(self, message: str, style: str = "") -> None:
        self.console.print(Text(plain(message), style))


def _choices(item: Json) -> dict[str, str]:
    if not item:
        return {"u": "undo", "q": "quit"}
    if is_conflict(item):
        return _FOR_A_CONFLICT | _ALWAYS
    offered = ({"2": "second"} if item["signature"] else {}) | _FOR_A_CASE
    barred = ["keep", "edit"] if item["kind"] == "deletion" else []
    barred += ["approve", "keep", "edit", "second"] if item["withheld"] else []
    return {key: word for key, word in offered.items() if word not in barred} | _ALWAYS


def _standing(item: Json) -> object:
    return item["history"] if is_conflict(item) else (item["decision"], item["signature"])
