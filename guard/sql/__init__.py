"""The statements of the hot paths, where the ORM took several times as long as Postgres."""
