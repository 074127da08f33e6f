"""Stored versions of each workspace's policy."""
