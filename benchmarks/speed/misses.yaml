# For a row that misses a target: the profile that shows why, and what was tried. Keys are the names of rows, and
# values are Markdown (`write: |`). The page shows an entry only while its row misses. `--page` writes it again.
batch: |
  The target leaves a note about 13 ms of processor time. Its passes through networks alone take that long: besides
  the encoder, a note is screened if nobody vouches for it, typed, and compared with up to five neighbours.

  | Of a note's 23 ms, by pyinstrument with web and worker in one process | Share |
  | --- | ---: |
  | The encoder | 30% |
  | SQL: the search for neighbours, the commit and the chain | 20% |
  | The pair networks, which find duplicates and conflicts | 15% |
  | The learned screen | 11% |
  | Screening rules | 7% |
  | The web process: redaction, storing and the reply | 6% |
  | The type and the graph | 5% |
  | The rest | 6% |

  | Tried | Outcome |
  | --- | --- |
  | Prepared statements, and a chunk's rows in one statement | Kept |
  | A subject's writes go to one worker | Kept. Workers had waited for each other a fifth of the time. |
  | Six layers of the encoder for screening, not twelve | Kept, with the same answers |
  | Two readings of a pair in place of four, where they agree | Kept. It changed none of 559 answers. |
  | Encoding on a second thread | Kept for single writes. A batch already fills both cores. |
  | Comparing only from a cosine of 0.3 | Dropped: it loses 6 of 120 related `dev` pairs. |
  | No comparisons at all | About 42% by the profile, and no duplicate or conflict would be found |
chat: |
  The target leaves a message about 3 ms. The fifth that is kept takes more than that alone, since each is encoded,
  typed and then settled as a write. CarryMem, without its optional extras, encodes nothing.

  | Of a message's 12 to 14 ms, by pyinstrument with web and worker in one process | Share |
  | --- | ---: |
  | The encoder and the type network, for what the cheap model does not clear | 34% |
  | Settling what is kept | 22% |
  | SQL for echoes, replays and the previous answer, and storing the reading | 14% |
  | The web process: redaction, storing and the reply | 13% |
  | Rules, structure and the cheap model | 8% |
  | The rest | 9% |

  | Tried | Outcome |
  | --- | --- |
  | Reading and settling turns in chunks of 20 | Kept |
  | Fetching earlier turns only for a request | Kept. It saves a tenth. |
  | A linear model that clears [plain chatter](engine.md#plain-chatter) | Kept. It saves about a third of the encoder's time. |
  | A lower threshold for it | Dropped: clearing 59% of the chatter, not 38%, loses five times as many memories. |
  | Other features for it: n-grams alone, or word vectors alone | Dropped: they clear 28% and 18%. |
recall: |
  The encoder starts 2 ms into a request and runs beside the queries for the subject's rows. The target leaves
  about 5 ms for what follows it, and that takes a little more.

  | Step, by timers in the web process | ms |
  | --- | ---: |
  | Middleware, the key, the rate, and redacting the query | 2.2 |
  | The encoder | 8.0 |
  | Ranking | 0.9 |
  | Fetching ten memories | 1.2 |
  | Removing secrets from them again | 0.9 |
  | Committing the receipt | 1.0 |
  | The reply and the log | 1.0 |

  | Tried | Outcome |
  | --- | --- |
  | Ranking from arrays in the web process; not scanning what the same rules passed; the encoder on a second thread; a shorter shortlist; replies without a serializer | Kept |
  | A shorter interval for Python's thread switches | Dropped: the gain was within the noise. |
  | Keeping vectors at full precision | Dropped: the gain was within the noise, and it costs 75 MB. |
console: |
  The pages that miss answer a question about all of a workspace's rows, so their time follows its size.

  | Page | Reads |
  | --- | --- |
  | `audit-report` | Every event of the period, which here is all of them. Checking their digests takes 93% of the report's time, and counting 6%. |
  | `quality` and `decay`, counted afresh | Every memory of the period, and every one that may have faded |
  | `memories` with words and no subject | Memories until 1,000 match |
  | `incident-lesson` | Every vector of the workspace, for those near the poison |

  Counts that stop at 1,000, partial indexes and one query for the side bar brought the other pages within the target.
  Kept totals do so for later visits to Quality and Decay. Searching vectors without grouping made the lesson
  quicker, and checking the chain on plain rows gained little. Running totals, and indexes on terms and vectors,
  were not built: every write would pay for them.
memory: |
  What grows is in the worker's four processes and the web process. RE2 caches the states of 400 patterns as they meet
  new text: in a trial, 80 MB a process after 4,500 notes and 18 long texts. Each pattern's cache has a limit, so growth
  slows, but it has not stopped after 20 minutes.

  | Tried | Outcome |
  | --- | --- |
  | Two malloc arenas and a regular trim; a limit for each pattern by its size; one encoder shared by the forked processes; vectors at half precision; 128 MB of shared buffers | Kept. Without them the stack takes 3 GB. |
  | Lower limits for the patterns | Dropped: long texts took three times as long in the rules, for 4 MB less. |
  | Forking worker processes anew after so many tasks | Dropped: Celery then stalls some writes for 2 to 4 s. |
