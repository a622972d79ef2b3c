# Monza in professional mode: accelerator tiles, an extra roll and the turbo.
extends: monza
board: grand-prix
accelerators: true
rerolls: 1
turbo_dice: 2
