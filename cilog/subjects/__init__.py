"""Search, game and constraint algorithms: plain Python over callables, with no engine."""
