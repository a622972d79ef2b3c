# Monza in professional mode, with tiles and the turbo.
game: monza
board: grand-prix
players: {min: 2, max: 4}  # from 1 to the number of colors
colors: [red, blue, green, yellow, white, purple]  # one die face each; seat i drives color i
dice: 6
path: free  # or longest: drive as many steps as the dice allow
accelerators: true  # one tile of each color, which pays like a die
rerolls: 1  # extra-roll tiles
turbo_dice: 2  # rolled by a player who used all the dice
bonus_move: false  # a step for the car whose color a move ends on
max_rounds: 1000
