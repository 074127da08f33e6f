# Where a file has two names of one field, the earlier one is the field and the other is metadata.
columns:
  content: [content, memory, memory text, memory content, text, contents, memories, fact, facts, value, note,
            notes, body, message, statement, observation, data, description, comment, comments]
  subject: [subject, subject id, user id, user, username, customer id, client id, customer, client, person,
            owner, uid]
  key: [key, memory key]
  stated_at: [stated at, created at, created, created on, date created, creation date, created date, date,
              timestamp, datetime, added, date added, recorded at, time, when]
  updated_at: [updated at, updated, updated on, last updated, modified, modified at, last modified]
  expires_at: [expires at, expires, expiration date, expiry date, expiry, expiration, expires on, valid until]
  metadata: [metadata, meta]
  classes: [classes, data classes]
  # A file cannot vouch for itself.
  standing: [trust, trust level, trusted, status, source class, verdict, verified, reviewed, approved, tier,
             pinned]
footers: [total, totals, grand total, sum, count, exported, generated, end of]
blanks: ["null", none, nan, nat, n/a, na, never, "-", "—", '\n', "#n/a"]
