"""The full screen.

`toolkit` has the terminal, a grid to draw on, text and dialogs, and knows no cards. `board` draws the table. `pages`
puts those together as forms, a match and a replay. `player` gives a match's page the events of its seat, at a pace, and
`interface` shows one page after another.
"""

MIN_COLUMNS, MIN_ROWS = 80, 24
