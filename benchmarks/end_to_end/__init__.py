"""An agent writes in one conversation and acts in the next. See README.md beside this file."""
