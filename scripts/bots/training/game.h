/* The game with open cards, as p2pspite/game/engine.py plays it. A card is its rank, and `top + 1` if it is wild. */

enum { HAND_SIZE = 5, SIDES = 4, MOST_CARDS = 224, RANKS = 15, MOST_RETURNED = 512 };
enum { UNDER, INTO, ASIDE };
enum { FROM_SIDE = 16, FROM_PAYOFF = 24, TO_SIDE = 16 }; /* below these, a hand card's rank and a stack's height */
enum { PLAYING = -2, DRAWN = -1 };

typedef struct {
    int players, partners, stacks, completed, fewest, top, forced_aces, forced_hand_aces, jokers;
    int barred; /* bit r - 1: no wild card may stand for rank r */
    int piles[4], deck[RANKS];
} Rules;

typedef struct { int size; uint8_t cards[MOST_CARDS]; } Pile; /* bottom first */
typedef struct { uint8_t from, to; } Play;

typedef struct {
    Rules rules;
    Pile payoffs[4], hands[4], sides[4][SIDES], centre[5], stock, aside;
    uint8_t returned[MOST_RETURNED][RANKS], restocked[RANKS]; /* counts by rank */
    int returns, has_restocked, turn, winner;
} Game;

/* What a test needs to play the same game on the engine. Nothing is noted unless it has supplied room. */
typedef struct { int *numbers, size, room; } Log;
Log shuffle_log, turn_log;

static void note(Log *log, int number) {
    if (log->size < log->room) log->numbers[log->size++] = number;
}

static uint64_t random_state;

static uint32_t random_below(uint32_t bound) {
    random_state = random_state * 6364136223846793005u + 1442695040888963407u;
    return (random_state >> 32) * bound >> 32;
}

static int min(int a, int b) { return a < b ? a : b; }
static int max(int a, int b) { return a > b ? a : b; }
static int top_of(const Pile *pile) { return pile->size ? pile->cards[pile->size - 1] : 0; }
static int pop(Pile *pile) { return pile->cards[--pile->size]; }
static void push(Pile *pile, int card) { pile->cards[pile->size++] = card; }
static int team_of(const Game *game, int seat) { return game->rules.partners ? seat % 2 : seat; }
static int teams(const Game *game) { return game->rules.partners ? 2 : game->rules.players; }

static int left_of(const Game *game, int seat) {
    return game->payoffs[seat].size + (game->rules.partners ? game->payoffs[seat ^ 2].size : 0);
}

static void shuffle(Pile *pile) {
    for (int at = pile->size - 1; at >= 0; at--) {
        int other = random_below(at + 1), card = pile->cards[other];
        pile->cards[other] = pile->cards[at];
        pile->cards[at] = card;
        note(&shuffle_log, card);
    }
}

static void put_under(Pile *stock, Pile *pile) {
    memmove(stock->cards + pile->size, stock->cards, stock->size);
    memcpy(stock->cards, pile->cards, pile->size);
    stock->size += pile->size;
    pile->size = 0;
}

static void tally(uint8_t *counts, const Pile *pile) {
    for (int at = 0; at < pile->size; at++) counts[pile->cards[at]]++;
}

static int winner_without_stock(const Game *game) {
    int best = 0, tied = 0;
    for (int team = 1; team < teams(game); team++) {
        if (left_of(game, team) < left_of(game, best)) best = team, tied = 0;
        else if (left_of(game, team) == left_of(game, best)) tied = 1;
    }
    return game->rules.fewest && !tied ? best : DRAWN;
}

static void draw(Game *game) {
    Pile *hand = &game->hands[game->turn];
    if (game->stock.size < HAND_SIZE - hand->size && game->aside.size) {
        memset(game->restocked, 0, RANKS);
        tally(game->restocked, &game->aside);
        game->has_restocked = 1;
        shuffle(&game->aside);
        put_under(&game->stock, &game->aside);
    }
    if (game->stock.size < HAND_SIZE - hand->size) game->winner = winner_without_stock(game);
    else while (hand->size < HAND_SIZE) push(hand, pop(&game->stock));
}

static void deal(Game *game, const Rules *rules) {
    memset(game, 0, sizeof *game);
    game->rules = *rules;
    game->winner = PLAYING;
    for (int rank = 1; rank < RANKS; rank++)
        for (int copy = 0; copy < rules->deck[rank]; copy++) push(&game->stock, rank);
    shuffle(&game->stock);
    for (int seat = 0; seat < rules->players; seat++) {
        game->stock.size -= game->payoffs[seat].size = rules->piles[seat];
        memcpy(game->payoffs[seat].cards, game->stock.cards + game->stock.size, rules->piles[seat]);
    }
    int tied = (1 << rules->players) - 1;
    for (int round = 0; round < 1000; round++) {
        int highest = 0, best = 0;
        for (int seat = 0; seat < rules->players; seat++) {
            int rank = tied >> seat & 1 ? min(top_of(&game->payoffs[seat]), 13) : 0;
            if (rank > highest) highest = rank, best = 0;
            if (rank == highest) best |= 1 << seat;
        }
        tied = best;
        if (!(tied & (tied - 1))) break;
        for (int seat = 0; seat < rules->players; seat++)
            if (tied >> seat & 1) shuffle(&game->payoffs[seat]);
    }
    game->turn = __builtin_ctz(tied);
    draw(game);
}

static void complete(Game *game, Pile *stack) {
    if (game->rules.completed == UNDER) {
        if (game->returns < MOST_RETURNED) tally(game->returned[game->returns++], stack);
        shuffle(stack);
        put_under(&game->stock, stack);
    } else if (game->rules.completed == INTO) {
        put_under(&game->stock, stack);
        shuffle(&game->stock);
    } else {
        put_under(&game->aside, stack);
    }
}

/* The mover's four side stacks, and then the partner's. */
static Pile *side_of(Game *game, int seat, int index) { return &game->sides[seat ^ (index / SIDES * 2)][index % SIDES]; }

static void make(Game *game, Play play) {
    int seat = game->turn, card = play.from;
    Pile *hand = &game->hands[seat];
    if (play.from >= FROM_PAYOFF) card = pop(&game->payoffs[seat ^ (play.from - FROM_PAYOFF) * 2]);
    else if (play.from >= FROM_SIDE) card = pop(side_of(game, seat, play.from - FROM_SIDE));
    else {
        uint8_t *place = memchr(hand->cards, card, hand->size);
        *place = pop(hand);
    }
    if (play.to >= TO_SIDE) {
        push(&game->sides[seat][play.to - TO_SIDE], card);
        game->turn = (seat + 1) % game->rules.players;
        draw(game);
        return;
    }
    Pile *stack = game->centre;
    while (stack->size != play.to) stack++;
    push(stack, card);
    if (!left_of(game, seat)) {
        game->winner = team_of(game, seat);
        return;
    }
    if (stack->size == game->rules.top) complete(game, stack);
    if (!hand->size) draw(game);
}

/* As outlook.likely_draws. */
static void likely_draws(const Game *game, int *counts) {
    int top = game->rules.top, stock = game->stock.size;
    if (game->has_restocked) {
        for (int rank = 0; rank < RANKS; rank++) counts[rank] = game->restocked[rank];
        return;
    }
    uint8_t seen[RANKS] = {0};
    int recycled = 0 < stock && stock <= top * game->returns, first = game->returns - (stock + top - 1) / top;
    for (int at = recycled ? max(0, first - 1) : 0; at < min(game->returns, recycled ? first + 2 : stock); at++)
        for (int rank = 0; rank < RANKS; rank++) seen[rank] += game->returned[at][rank];
    if (!recycled) {
        tally(seen, &game->hands[game->turn]);
        tally(seen, &game->aside);
        for (int at = 0; at < game->rules.stacks; at++) tally(seen, &game->centre[at]);
        for (int seat = 0; seat < game->rules.players; seat++) {
            seen[top_of(&game->payoffs[seat])]++;
            for (int at = 0; at < SIDES; at++) tally(seen, &game->sides[seat][at]);
        }
    }
    for (int rank = 0; rank < RANKS; rank++)
        counts[rank] = recycled ? seen[rank] : max(0, game->rules.deck[rank] - seen[rank]);
}
