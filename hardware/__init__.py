"""What is wired to the Pi. It knows nothing of coups or bets, and only `api` is public."""
