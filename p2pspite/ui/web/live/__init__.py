"""A seat in a browser.

`server` speaks HTTP, and `device` the sealed channel inside it. `interface` is the `Interface` of whoever holds one
link, and sends its page whole at each change. The scripts draw that, and know no rule and no word.
"""
