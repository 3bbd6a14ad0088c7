"""Anyone's report, held to the sources that it cites."""
