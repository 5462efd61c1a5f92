"""Plain mode: sentences, one after another, with no colour or cursor movement. It suits a screen reader or a pipe."""
