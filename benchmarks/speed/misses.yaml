# For a row that misses a target: the profile that shows why, and what was tried. Keys are the names of rows, and
# values are Markdown (`write: |`). The page shows an entry only while its row misses. `--page` writes it again.
