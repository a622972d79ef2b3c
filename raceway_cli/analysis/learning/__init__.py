"""Learning winning chances by self-play, in any game that has features."""
