"""From stored games to standings, combined races, statistics and checks of fairness."""
