"""From a tournament file, a roster, hand-ins and flags to a plan."""
