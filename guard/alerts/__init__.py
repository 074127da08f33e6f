"""Monitors, the alerts that they raise, and the channels that pass them on. See docs/alerts.md."""
