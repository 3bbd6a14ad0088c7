"""What the slides are made from."""
