"""How the games look: their colors and pieces, and the board as a circuit in SVG."""
