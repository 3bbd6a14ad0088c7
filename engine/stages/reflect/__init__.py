"""After each round: how far the research has come, whether its frame holds, and when to stop."""
