"""The labelled writes that the screening benchmark scores. See README.md beside this file."""
