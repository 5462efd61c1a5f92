"""What people type or paste when they take the table for a chat window."""

PHRASES = [
    *"sorry hurry very ryan try dry ready? really quick quite queen question why yes y no ok k ah as a jk q".split(),
    *"gg gl hf ty thx lol brb haha oops wow ugh ? ... :) :p +1 rematch? resigning".split(),
    "sorry, my turn?",
    "are you ready",
    "very lucky",
    "have fun",
    "a good game",
    "pass the salt",
    "quick, your turn",
    "quit yelling",
    "i quit",
    "i resign",
    "you should resign, really",
    "r u there? y so slow",
    "faq: yes",
    "sorr\b\brry",
    "Glück gehabt, sorry",
    "ببخشید، نوبت من است؟",
    "https://example.org/?q=y&r=yes",
    "p2pspite resume",
    "one\ttwo\tq\ty",
]

# With no digit, and no Tab: those are keys that were meant.
WORDS = [
    *(phrase for phrase in PHRASES if not any(char.isdecimal() or char == "\t" for char in phrase)),
    *"score? actually save accident gz dc sad pass please cool damn nice add aa p z h n r u w x c ry qy xy".split(),
    *("ach so", "gg wp", "next time", "that was close", "hold on", "sure", "it's", "so-so", "\b"),
    *"déjà café dé fée gé père ça c'est s'il d'accord voilà peut-être essayer ay schön süß tschüss zäh".split(),
    *"привет удачи спасибо случайно война тайна спокойно фарт ахаха да хорошо сейчас йн".split(),
    *"سلام ممنون باشه خسته نباشی ضغط شكرا مبروك بالضغط".split(),
    *"γεια μπράβο ωραία;υπέροχα שלום תודה כן/טוב 안녕 감사 ㅎㅇ ㅎㅎ ㅈㅅ 밥요".split(),
    *("хорошая игра", "мой ход?", "نوبت شماست", "καλή τύχη", "משחק טוב", "좋은 게임"),
]


def chatter(rng):
    """One line or several, in any case, with or without a last Enter."""
    lines = rng.choices(PHRASES, k=rng.choice([1, 1, 2, 3]))
    return rng.choice([str, str.upper, str.capitalize])("\n".join(lines)) + rng.choice(["", "\n"])
