"""From a tournament file, a roster, hand-ins and flags to a plan.

This is the only package that knows a course platform. A course goes through it in three steps:

1. `roster` reads the class list, and `downloads` finds the uploads and who owns them.
2. `teams` groups the students, and `intake` and `handins` keep each team's hand-ins in order.
3. `scheme` and `marking` turn the criteria into a plan whose entrants share their dice.

`experiments.grade` then plays that plan, and `reports.grades` works out the marks.
"""
