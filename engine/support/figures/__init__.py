"""Numbers, units and dates: finding them in a text, and whether one follows from another."""
