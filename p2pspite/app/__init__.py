"""What every interface does. An interface draws and takes input, and decides nothing.

In a match, `model` holds what the events have told, `narration` and `prompts` put it into words, and `moves`, `turn`
and `typed` make commands of gestures and lines. Outside one, a flow asks `forms` of an `Interface`.
"""
