"""Rolling Raceway, and any other game that its squares and cards can spell."""
