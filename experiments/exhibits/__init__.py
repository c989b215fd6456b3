"""Tables and figures, each a function of stored rows."""
