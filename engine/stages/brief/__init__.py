"""What the user asks for: checking it, asking about it, and changing it while the run goes on."""
