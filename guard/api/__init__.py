"""The REST door: parse, call one use case, render."""
