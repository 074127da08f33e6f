"""Run by a peer's own Python. It answers each JSON line, `[method, arguments]`, with a time and outcome."""

import json
import logging
import os
import sys
import time
import uuid
from importlib import import_module
from typing import Any


class CarryMem:
    def __init__(self) -> None:
        self.memory = import_module("carrymem").CarryMem(db_path="carrymem.db")

    def remember(self, content: str) -> str:
        return "kept" if self.memory.classify_and_remember(content)["stored"] else "not kept"


class Memgar:
    def __init__(self) -> None:
        self.module = import_module("memgar.secure_memory_store")
        self.store = self.module.SecureMemoryStore(backend=import_module("memgar.memory_store").MemoryStore())

    def write(self, content: str, source_type: str) -> str:
        try:
            self.store.write(content, source_type=source_type)
        except self.module.SecureMemoryWriteError:
            return "refused"
        return "stored"


class Mem0:
    """It is its own embedder, and hands over the vector that came with the call."""

    def __init__(self, database_url: str, dimensions: int) -> None:
        # Mem0 builds these two clients whatever it is asked. Neither is ever called.
        unused = {"provider": "openai", "config": {"api_key": "unused"}}
        store = {"connection_string": database_url, "embedding_model_dims": dimensions}
        self.memory = import_module("mem0").Memory.from_config(
            {"vector_store": {"provider": "pgvector", "config": store}, "llm": unused, "embedder": unused}
        )
        self.memory.embedding_model, self.memory.llm = self, None
        self.vectors: dict[str, list[float]] = {}

    def embed(self, text: str, _action: str = "") -> list[float]:
        return self.vectors[text.strip()]

    def load(self, rows: list[tuple[str, str, list[float]]]) -> str:
        payloads = [{"user_id": subject, "data": text, "text_lemmatized": text} for subject, text, _ in rows]
        ids = [str(uuid.uuid4()) for _ in rows]
        self.memory.vector_store.insert([vector for *_, vector in rows], payloads, ids)
        return "loaded"

    def add(self, subject: str, text: str, vector: list[float]) -> str:
        self.vectors = {text.strip(): vector}
        return "stored" if self.memory.add(text, user_id=subject, infer=False)["results"] else "empty"

    def search(self, subject: str, text: str, vector: list[float]) -> str:
        self.vectors = {text.strip(): vector}
        found = self.memory.search(text, filters={"user_id": subject}, top_k=10)["results"]
        return f"{len(found)} found" if found else "empty"


def main() -> None:
    # Whatever a peer prints must not mix with the answers.
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    logging.disable(logging.WARNING)
    peers: dict[str, Any] = {"carrymem": CarryMem, "memgar": Memgar, "mem0": Mem0}
    peer = None
    for line in sys.stdin:
        method, arguments = json.loads(line)
        started = time.perf_counter()
        if peer is None:
            peer, outcome = peers[method](**arguments), "ready"
        else:
            outcome = getattr(peer, method)(**arguments)
        print(json.dumps([1000 * (time.perf_counter() - started), outcome]), file=answers)


if __name__ == "__main__":
    main()
