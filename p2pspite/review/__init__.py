"""What a record tells after the game: its checks, deal, timeline, mistakes and luck, the history, and the export."""
