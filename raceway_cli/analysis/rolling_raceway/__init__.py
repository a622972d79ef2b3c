"""Rolling Raceway solved, where no cards are in play, and estimated for the rest."""
