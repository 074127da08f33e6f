# The words of docs/speed.md.
opening: |
  `make bench` writes this page from [the raw results](speed/results.json). It starts the embedded stack in a temporary
  home, with its default settings and durability on, and calls it over HTTP on loopback with keep-alive. The clients
  and the peers share the server's cores. Times depend on the machine, so each target is a ratio from one run.
method: |
  - **The floor** is a bare DRF view with no middleware or authentication. It calls the encoder once on the same text,
    which reads up to 128 tokens, and commits one row with plain SQL. It has its own Granian process with the
    product's thread settings, and uses the same Postgres. A floor call goes before each call that is compared with it.
  - **Texts** are the model-written training lines of up to 200 characters, a third each in English, Russian and
    Chinese. The models were trained on them, so a cheap stage may settle more of them than it would of new text. Chat
    comes from 1,020 other model-written lines in `benchmarks/speed/chat/`, on which nothing was trained. The
    server caches by text, so no note or query is sent twice: a line that has been used returns with a date before it.
  - **Notes** are 50% `user_input`, 20% `agent_authored`, 5% `system` and 25% `external_tool`. One in ten of the last
    makes a claim. Queries are short questions around a few words of a note.
  - **Large stores are bulk-loaded, with generated vectors.** 1,200 notes take the real write path, and SQL copies
    them, with their terms, types, graph edges and [mark of having passed](recall.md), each with a number added. A copy's vector is its note's real one
    plus noise, at a cosine of about 0.86, so the vectors cluster around real ones. Subjects' rows are interleaved
    and dated over 28 days. `VACUUM ANALYZE` and a checkpoint follow. All rows of a run share one database.
  - **Outcomes** are counted for every call. A figure is *void* if over 1% of its items failed, stayed pending or found
    nothing, or over 10% were duplicates or blocked. Keys have the highest rate limit, and p99 is by nearest rank.
  - **Peers** run in process, in their own environments, with telemetry off. They pay for no HTTP.
rows:
  write:
    title: One short write
    method: |
      One client writes notes to ten subjects that start empty, and waits for each verdict. The `recall` row times a
      write to a subject of 1,000 memories.
  batch:
    title: Batched writes
    method: |
      Four clients each send 150 notes for five subjects to `memories/batch/`, and wait until all are settled. Before
      each of three rounds, one process a core encodes the same notes. A call in the table is one round.
  long:
    title: A 64 KB text
    method: |
      Texts are dated notes, one a line, written as `user_input` and as `external_tool`. Then one key writes
      64 KB texts without a pause, while another key of the workspace writes short notes. We take "not stalled" to
      mean a median within four times the idle one.
  chat:
    title: Chat
    method: |
      Every message is a user's turn, and one in five is model-labelled as worth keeping. CarryMem 0.11.2 gets the
      same messages through `classify_and_remember`, with its default SQLite store, in alternating rounds. Each side
      keeps them for one user. The target is judged on one client that sends 20 messages a request.
  screen:
    title: Screening
    method: |
      memgar 1.4.0 gets the same notes through `SecureMemoryStore().write`, at its defaults, with an in-memory backend
      and without its PyTorch extras, in alternating rounds. The target is judged on one client that sends 50 notes a
      request.
  mem0:
    title: Beside Mem0
    method: |
      Mem0 2.2.1 runs with `infer=False` and its default pgvector index on the same Postgres, without its optional
      spaCy model. Our encoder makes its vectors, and that time is added to its calls. Both sides start with the same
      three subjects of 1,000 memories, and take turns on the same texts: queries, and chat lines worth keeping. Mem0 screens nothing. There is no target.
  recall:
    title: Recall
    method: |
      The top 10 of a subject of 1,000 memories, among 100,000. A web process [keeps a subject's arrays](recall.md),
      so a first read, a later read and a read just after a write differ. The target is judged on the later read.
  busy:
    title: Recall under stress
    method: |
      The same reads, while 32 clients write to other subjects without a pause. Then the worker is stopped, and the
      clients go on, each waiting five seconds for a verdict that cannot come. Idle reads are taken before and after.
  million:
    title: Recall among 1,000,000
    method: |
      One workspace is read at 100,000 memories, grown to 1,000,000, and read again in 100 of its new subjects. The
      two times are minutes apart, so each is divided by its own floor before they are compared.
  space:
    title: Recall in a space
    method: |
      A subject with no memories of its own searches one space of 100,000, which are verified and have no graph edges.
      The exact top 10 comes from applying the ranking formula to every row, read afresh from Postgres into the
      benchmark's process, without the server's arrays or its shortlist.
  console:
    title: The console
    method: |
      An admin opens every route of the console's URL table that answers a GET, and the main tabs and filters, in two
      workspaces of one database by turns. The larger has 100,000 active memories, 10,000 open cases in groups of four,
      1,000 blocked writes, an audit event for each, and 10,000 receipts. Both have one skill, incident, conflict, import
      and so on. A time is the median of three to nine visits after a first. Pages that need a token get a wrong one.
      Three pages [keep their totals for five minutes](review.md#large-workspaces), so they are also timed with `recount`,
      which is what a first visit costs. No memory holds the word "zeppelin".
  memory:
    title: Memory
    method: |
      The PSS of the supervisor and all that it starts, Postgres and Redis included, every five seconds. Clients write
      notes, batches and long texts, chat, screen, recall among 100,000 memories, and build context blocks. We take
      "flat" to mean that a line fitted to the second half of the run rises by at most 2 MB a minute.
engine: |
  Its figures are its authors' own: in process, unguarded, and on another machine. Ours include HTTP, screening and a
  durable commit. They are for orientation only.
running: |
  Give options as in `make bench ARGS="--only write recall"`. A whole run needs about 6 GB of temporary disk space.

  | Option | Meaning |
  | --- | --- |
  | `--only ROW…`, `--skip ROW…` | Chooses rows. The others keep their saved results. |
  | `--scale 0.02` | Shrinks stores and samples for a quick trial, and writes to `dist/` |
  | `--minutes N` | The length of the `memory` row (20) |
  | `--python312 PATH` | The Python for CarryMem, where `python3.12` is not on `PATH` |
  | `--out FOLDER` | Where the page and the results go |
  | `--page` | Writes the page again without measuring |

  Peers are installed on first use into `~/.cache/memguard-bench`, from `benchmarks/speed/requirements/`. This page's
  words are in `benchmarks/speed/method.yaml` and `misses.yaml`. `python -m benchmarks.speed.load NAME --port 8000`
  loads the console's large workspace into the running home that `MEMGUARD_HOME` names, and prints a sign-in.
