"""Adversarial search.

Read `problem`, `events`, `minimax`, `mcts`, `solver` and `endgame`, which know nothing of the
language. `program` and `tables` make a game of the user's clauses, for the builtins in `subject`.
Then come `notation`, `view` and `clause_view`; `play`, to play against the user; and `commands`.
"""
