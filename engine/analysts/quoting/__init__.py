"""The analyst that needs no chat model: it ranks passages, and quotes them."""
