"""A text as sentences of tokens, each with its clause and role. There is no parser: function words show the shape."""
