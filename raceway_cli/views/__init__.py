"""Text, tables, pictures and pages; and the human player."""
