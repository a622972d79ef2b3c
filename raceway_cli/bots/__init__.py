"""Finding, building, checking and submitting bots; and the starter bots."""
