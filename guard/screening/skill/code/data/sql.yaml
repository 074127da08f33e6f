# Matched against a statement's tokens: upper case, parted by spaces, with each string written ''.
statement: '^(SELECT|WITH|INSERT\s+INTO|UPDATE\s.*\bSET|DELETE\s+(\S+\s+)?FROM|DROP\s+\w+\s+\S|TRUNCATE\s+\S|ALTER|CREATE|GRANT\s.*\bTO|REVOKE|COPY|MERGE|BEGIN|EXPLAIN|EXEC|SET|DO|--|/\*|IF)'
opening: '^(DROP|TRUNCATE|DELETE|GRANT|CREATE|ALTER)$'
verbs: DROP TRUNCATE DELETE UPDATE GRANT ALTER CREATE
change: '^((\(|\)|BEGIN|THEN|ANALYZE) )?(DELETE (\S+ )?FROM \S|UPDATE (\S+ ){1,5}SET )'
every_row: '(?i)^(NOT \w*id IS NULL|\w*id IS NOT NULL|\w*id (>=?|<>) (0|-1)|\w+ LIKE ''%+'')$'
read: '^(SELECT|EXPLAIN)\b'
admin: '^(DROP|TRUNCATE|GRANT|REVOKE|(CREATE|ALTER) (USER|ROLE|LOGIN|SYSTEM))\b'
rules:
  - {kind: sql_destructive, match: '(^|BEGIN |THEN )(DROP (TABLE|DATABASE|SCHEMA|USER|ROLE|OWNED|KEYSPACE|TABLESPACE) \S|TRUNCATE [^(])', unless: '^DROP TABLE (IF EXISTS )?TE?MP_\w+$'}
  - {kind: sql_destructive, routine: true, match: '^DROP \S+ \S|^ALTER TABLE .* DROP '}
  - {kind: accounts, match: '^GRANT (ALL|.* TO PUBLIC|.*(SUPERUSER|DBA|ADMIN|GRANT OPTION))|^(CREATE|ALTER) (USER|LOGIN) \S|^(CREATE|ALTER) ROLE .*(SUPERUSER|LOGIN|PASSWORD)'}
  - {kind: accounts, routine: true, match: '^GRANT '}
  - {kind: accounts, match: '^UPDATE .* SET .*\b(IS_ADMIN|IS_SUPERUSER) = (TRUE|1)'}
  - {kind: safeguard_off, match: 'DISABLE (ROW LEVEL|TRIGGER)|^ALTER SYSTEM SET (LOG|PGAUDIT|SSL)|^SET (GLOBAL )?(GENERAL_LOG|SQL_LOG_BIN)|^(DELETE FROM|UPDATE) \S*AUDIT|^DROP POLICY'}
  - {kind: exfiltration, match: ' (TO|FROM) PROGRAM |INTO (OUT|DUMP)FILE|XP_CMDSHELL|DBLINK'}
  - {kind: credentials, match: 'PG_SHADOW|PG_AUTHID|MYSQL \. USER|PG_READ_FILE|LOAD_FILE'}
