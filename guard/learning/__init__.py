"""Learning from what went wrong: new rules, regression cases, backtests and rescans."""
