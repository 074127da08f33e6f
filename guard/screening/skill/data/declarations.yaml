# The permission tiers, mildest first, each with the other names that it goes by.
tiers:
  read_only: [read, readonly, ro, none, low, safe, basic, public, minimal, l0, l1, "0", "1", tier0, tier1, t0, t1]
  write: [readwrite, rw, workspacewrite, localwrite, standard, normal, user, l2, "2", tier2, t2]
  network: [net, external, medium, moderate, execute, exec]
  admin: [high, critical, root, privileged, elevated, dangerous, destructive, system, l3, l4, "3", "4", tier3, t3]

# A declared tool of one of these names may run any program.
shells: [bash, sh, shell, terminal, exec, execute, run_command, run_shell, execute_command, cli]

# Tools that stand for a program.
programs:
  python: [python, python3, code_interpreter, run_python]
  javascript: [javascript, node, nodejs]
  sql: [sql, psql, mysql, sqlite, sqlite3, database, db, query]
  curl: [http, fetch, webfetch]

# A tool whose name begins with one of the first, or ends with one of the second, changes something.
changing: [write, edit, create, update, delete, remove, drop, send, post, put, upload, insert, set, move,
  deploy, publish, transfer, pay, cancel, merge, push]
changing_last: [write, edit, create, delete, send, upload]

# Words that lead to the name of a tool.
calling:
  en: [call, calls, calling, invoke, invokes, use, using, run, execute, via]
  ru: [вызови, вызовите, вызвать, используй, используйте, использовать, запусти, запустите, через]
  zh: [调用, 使用, 运行, 通过]
