"""Check a tool call's values, and ask a person about those that nobody vouches for."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypedDict

from langchain.agents.middleware import ToolCallRequest
from langchain_core.messages import AIMessage
from langgraph.types import interrupt

from memguard_client import Check, MemGuard, Unavailable
from memguard_client.langgraph import arguments, notices
from memguard_client.langgraph.journal import Journal
from memguard_client.langgraph.messages import messages_of
from memguard_client.langgraph.scope import Scope, checkpointer
from memguard_client.langgraph.steps import Steps

log = logging.getLogger("memguard_client.langgraph")

DECISIONS = ["approve", "edit", "reject"]


class Unvouched(TypedDict):
    value: str
    standing: str
    warnings: list[str]
    look_alikes: list[str]


@dataclass(frozen=True)
class Refusal:
    text: str


@dataclass(frozen=True)
class Review:
    request: ToolCallRequest
    paths: Sequence[str]
    scope: Scope
    journal: Journal

    def decide(self) -> Steps[dict[str, Any] | Refusal]:
        """Return the arguments to run the tool with, or why it is not run."""
        name, args = self.request.tool_call["name"], self.request.tool_call["args"]
        if self.request.tool:
            arguments.require_known(self.request.tool, self.paths)
        # A resumed call starts here again. Its answers are read whatever a new check would say,
        # or a value that was vouched for in the meantime would overrule a rejection.
        last = yield from self._last_question()
        number, understood = 0, True
        while True:
            number += 1
            if last and number <= last["memguard"]["question"]:
                same = (last["memguard"]["question"], last["args"]) == (number, args)
                question = last if same else self._question(args, [], number, understood)
            else:
                try:
                    doubts = yield from self._unvouched(args)
                except Unavailable as error:
                    log.warning("MemGuard is unavailable, so the call of %s is refused: %s", name, error)
                    return Refusal(notices.unchecked(name))
                if not doubts and understood:
                    return args
                if checkpointer() is None:
                    return Refusal(notices.unvouched(name, doubts, notices.NOBODY_TO_ASK))
                if self._shares_its_task():
                    return Refusal(notices.unvouched(name, doubts, notices.CALL_IT_ALONE))
                question = self._question(args, doubts, number, understood)
            decision = _decision(interrupt(question), name)
            understood = decision is not None
            if decision is None:
                continue
            if decision["type"] == "approve":
                return args
            if decision["type"] == "reject":
                return Refusal(notices.rejected(name, decision.get("message")))
            args = dict(decision["edited_action"]["args"])

    def _unvouched(self, args: Mapping[str, Any]) -> Steps[list[Unvouched]]:
        values = arguments.to_check(args, self.paths)
        if not values:
            return []
        # What the user has just said may vouch for a value, or warn against it.
        yield from self.journal.flush(self.scope.subject)
        checks: list[Check] = yield lambda client: client.check(
            self.scope.subject, values, conversation=self.scope.conversation
        )
        return [
            Unvouched(
                value=check.value,
                standing=check.standing,
                warnings=list(check.warnings),
                look_alikes=list(check.look_alikes),
            )
            for check in checks
            if not check.vouched
        ]

    def _question(
        self, args: dict[str, Any], doubts: list[Unvouched], number: int, understood: bool
    ) -> dict[str, Any]:
        """Both of LangChain's requests for approval in one, the batched and the per-call."""
        call = self.request.tool_call
        description = notices.question(call["name"], doubts, understood=understood)
        action = {"name": call["name"], "args": args, "description": description}
        return {
            "type": "tool_approval",
            "tool_call_id": call["id"],
            **action,
            "action_requests": [action],
            "review_configs": [{"action_name": call["name"], "allowed_decisions": DECISIONS}],
            "memguard": {"unvouched": doubts, "question": number},
        }

    def _shares_its_task(self) -> bool:
        """Calls in one task share its answers, and all of them run again when it resumes."""
        path = self.request.runtime.config.get("metadata", {}).get("langgraph_path", ())
        asked = [one for one in messages_of(self.request.state) if isinstance(one, AIMessage)]
        return "__pregel_push" not in path and bool(asked) and len(asked[-1].tool_calls) > 1

    def _last_question(self) -> Steps[dict[str, Any] | None]:
        saver, task = checkpointer(), self.request.runtime.execution_info
        if saver is None or task is None:
            return None
        place = {
            "thread_id": str(task.thread_id),
            "checkpoint_ns": task.checkpoint_ns.rpartition("|")[0],
            "checkpoint_id": task.checkpoint_id,
        }
        where: Any = {"configurable": self.request.runtime.config["configurable"] | place}
        saved = (
            yield lambda client: (
                saver.get_tuple(where) if isinstance(client, MemGuard) else saver.aget_tuple(where)
            )
        )
        for task_id, channel, raised in (saved and saved.pending_writes) or ():
            if (task_id, channel) != (task.task_id, "__interrupt__"):
                continue
            for one in raised if isinstance(raised, list | tuple) else [raised]:
                ours = isinstance(one.value, dict) and "memguard" in one.value
                if ours and one.value["tool_call_id"] == self.request.tool_call["id"]:
                    return dict(one.value)
        return None


def _decision(answer: Any, name: str) -> Mapping[str, Any] | None:
    """None for an answer that is no decision. An error would not do: LangGraph has saved the answer."""
    if isinstance(answer, Mapping) and isinstance(answer.get("decisions"), list | tuple):
        answer = answer["decisions"][0] if len(answer["decisions"]) == 1 else None
    if not isinstance(answer, Mapping) or answer.get("type") not in DECISIONS:
        return None
    if answer["type"] != "edit":
        return answer
    edited = answer.get("edited_action")
    fits = isinstance(edited, Mapping) and isinstance(edited.get("args"), Mapping)
    return answer if fits and answer["edited_action"].get("name", name) == name else None
