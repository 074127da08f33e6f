"""The keyed hash chain of events, one for each workspace, and its signed checkpoints."""
