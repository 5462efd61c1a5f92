/* p2pspite/bots/network_view.py and reach.py again, under the same names. The reasons are given there. */

enum { PAYOFF_END, REFILL_END, DISCARD_END, START };
enum { MOST_ON = 256, SEEN_DEEP = 6 };

typedef struct { int size; uint16_t on[MOST_ON]; } Inputs;
typedef uint16_t Supply __attribute__((vector_size(32))); /* by height */
typedef struct { const uint8_t *cards; int size; } Stack;
typedef struct { int seat, goal, left, hand, wilds; Supply supply; } Rival;
typedef struct { int lacking, second, missing; } Way;

typedef struct {
    Game *game;
    int top, wild, stacks, sides, rivals, their_left, next_draw, unseen[RANKS], total;
    Rival rival[3];
    Supply of_rank[RANKS];
} Sight;

/* What differs between the kinds of ending. `frame` is the two ranks from which the others are counted. */
typedef struct { int end, left, goals, goal[2], frame[2]; } Aim;

#define ON(number) (inputs->on[inputs->size++] = (number))
#define COUNT __builtin_popcount

static int clip(int number, int low, int high) { return max(low, min(number, high)) - low; }
static int wrap(const Sight *s, int number) { return number < 0 ? number + s->top : number >= s->top ? number - s->top : number; }
static int gap_to(const Sight *s, int height, int rank) { return wrap(s, rank - 1 - height); }
static int below(const Sight *s, int rank, int goal) { return rank == s->wild ? 13 : wrap(s, goal - rank); }
static int as_ranks(const Sight *s, int steps, int height) { return (steps << height | steps >> (s->top - height)) & ((1 << s->top) - 1); }
static int step_of(const Sight *s, int over, int under) { return over == s->wild ? 13 : under == s->wild ? 14 : wrap(s, under - over); }
static int plain(const Sight *s, int rank) { return rank == s->wild ? 0 : rank; }

static int wait_of(const Sight *s, const uint8_t *heights, int rank) {
    int least = 13;
    for (int at = 0; at < s->stacks && rank != s->wild; at++) least = min(least, gap_to(s, heights[at], rank));
    return least;
}

static Supply supply_of(const Sight *s, Stack stack, int *wilds) {
    int at = stack.size - 1;
    for (; at >= 0 && stack.cards[at] == s->wild; at--) ++*wilds;
    Supply supply = {0}, last = {0}, alive = ~supply;
    for (int deep = 0; at >= 0 && stack.cards[at] != s->wild && deep < SEEN_DEEP; at--, deep++) {
        Supply bit = s->of_rank[stack.cards[at]];
        alive &= (Supply)(bit > last);
        supply |= bit & alive;
        last = bit;
    }
    return supply;
}

static int lacking_from(const Supply *supply, int height, int gap) { return ~(*supply)[height] & ((1 << gap) - 1); }

static Way way_to(const Sight *s, const Supply *supply, const uint8_t *heights, int goal) {
    Way way = {99, 99, 0};
    for (int at = 0; at < s->stacks; at++) {
        int steps = lacking_from(supply, heights[at], gap_to(s, heights[at], goal)), lacking = COUNT(steps);
        if (lacking < way.lacking) way = (Way){lacking, way.lacking, as_ranks(s, steps, heights[at])};
        else way.second = min(way.second, lacking);
    }
    return way;
}

static int cover(const Sight *s, const Supply *supply, const uint8_t *heights, int spare) {
    int ranks = 0;
    for (int at = 0; at < s->stacks; at++) {
        int have = (*supply)[heights[at]];
        for (int used = 0; used < spare; used++) have |= have + 1;
        ranks |= as_ranks(s, (have ^ (have + 1)) & ((1 << s->top) - 1), heights[at]);
    }
    return ranks;
}

static int bridge(const Sight *s, int missing, int wilds, int draws) {
    int lacking = COUNT(missing), barred = COUNT(missing & s->game->rules.barred), need = max(lacking - wilds, barred);
    if (!need) return 23;
    if (need > draws) return 0;
    int copies = 0;
    for (int rest = missing; rest; rest &= rest - 1) copies += s->unseen[__builtin_ctz(rest) + 1];
    int64_t whole = lacking * s->total, all = 1, ways[HAND_SIZE + 1] = {1};
    int wild = need > barred ? s->unseen[s->wild] * lacking : 0;
    for (int drawn = 0; drawn < draws; drawn++, all *= whole) {
        ways[need] *= whole;
        for (int got = need - 1; got >= 0; got--) {
            int useful = (lacking - got) * copies + wild;
            ways[got + 1] += ways[got] * useful;
            ways[got] *= whole - useful;
        }
    }
    return min(22, (int)(23 * sqrt((double)ways[need] / all)));
}

static Stack stack_of(const Pile *pile) { return (Stack){pile->cards, pile->size}; }

static void look(Sight *s, Game *game) {
    const Rules *rules = &game->rules;
    int seat = game->turn, next = (seat + 1) % rules->players;
    *s = (Sight){game, rules->top, rules->top + 1, rules->stacks, SIDES << rules->partners, .their_left = 99};
    s->next_draw = HAND_SIZE - game->hands[next].size;
    likely_draws(game, s->unseen);
    for (int rank = 1; rank < RANKS; rank++) s->total += s->unseen[rank];
    s->total = max(s->total, 1);
    for (int rank = 1; rank <= s->top; rank++)
        for (int height = 0; height < s->top; height++) s->of_rank[rank][height] = 1 << gap_to(s, height, rank);
    for (int other = next; other != seat; other = (other + 1) % rules->players) {
        if (team_of(game, other) == team_of(game, seat) || !game->payoffs[other].size) continue;
        Rival *rival = &s->rival[s->rivals++];
        rival->seat = other;
        rival->goal = top_of(&game->payoffs[other]);
        rival->left = left_of(game, other);
        rival->hand = game->hands[rules->partners ? next : other].size;
        for (int at = 0; at < s->sides; at++) rival->supply |= supply_of(s, stack_of(side_of(game, other, at)), &rival->wilds);
        s->their_left = min(s->their_left, rival->left);
    }
}

/* `played` is the pay-off pile that a card came from, 0 for one's own and 1 for the partner's, or else -1. */
static Aim aim_of(const Sight *s, int end, int played) {
    Game *game = s->game;
    Aim aim = {end, left_of(game, game->turn) - (end == PAYOFF_END)};
    for (int pile = 0; pile <= game->rules.partners; pile++) {
        int goal = top_of(&game->payoffs[game->turn ^ pile * 2]);
        if (goal && pile != played) aim.goal[aim.goals++] = goal;
    }
    aim.frame[0] = plain(s, aim.goal[0]);
    aim.frame[1] = plain(s, s->rival[0].goal);
    return aim;
}

static void framed(const Sight *s, const Aim *aim, int first, int rank, Inputs *inputs) {
    for (int at = 0; at < 2; at++)
        if (aim->frame[at]) ON(first + at * 14 + below(s, rank, aim->frame[at]));
}

static void of_race(const Sight *s, const Aim *aim, Inputs *inputs) {
    const Rules *r = &s->game->rules;
    ON(END + aim->end);
    ON(LEFT + min(aim->left, 20));
    ON(THEIR_LEFT + min(s->their_left, 20));
    ON(LEAD + clip(s->their_left - aim->left, -8, 8));
    ON(SEATS + r->players - 2 + r->partners);
    int flags[] = {r->stacks == 4, r->stacks == 5, r->completed == INTO, r->completed == ASIDE, r->fewest, r->top == 13,
                   r->forced_aces, r->forced_hand_aces, r->barred & 1, r->barred > 1, r->jokers};
    for (int at = 0; at < 11; at++)
        if (flags[at]) ON(RULE + at);
    ON(WILD_SHARE + min(9, 40 * s->unseen[s->wild] / s->total));
    ON(GOAL + (aim->goal[0] == s->wild ? 14 : aim->goal[0]));
    ON(THEIR_GOAL + (aim->frame[1] ? aim->frame[1] : 14));
    if (aim->frame[0] && aim->frame[1]) ON(APART + below(s, aim->frame[0], aim->frame[1]));
    if (r->partners) {
        ON(GOALS + aim->goals);
        ON(PARTNERS_HAND + s->game->hands[s->game->turn ^ 2].size);
        if (aim->goals > 1 && aim->frame[0]) ON(OTHER_APART + below(s, aim->goal[1], aim->frame[0]));
    }
    for (int at = 0; at < s->rivals; at++) {
        ON(THEIR_HAND + at * 6 + s->rival[at].hand);
        if (at) {
            Aim later = {.frame = {aim->frame[0], plain(s, s->rival[at - 1].goal)}};
            framed(s, &later, LATER_APART + (at - 1) * 28, s->rival[at].goal, inputs);
        }
        if (teams(s->game) == 2) continue;
        ON(RIVAL_LEFT + at * 9 + min(s->rival[at].left, 8));
        ON(RIVAL_LEAD + at * 13 + clip(s->rival[at].left - aim->left, -6, 6));
    }
    int cards = 0, tops = 0;
    for (int at = 0; at < s->sides; at++) {
        const Pile *pile = side_of(s->game, (s->game->turn + 1) % r->players, at);
        if (!pile->size) continue;
        cards += pile->size;
        tops |= 1 << top_of(pile);
        framed(s, aim, THEIR_TOP, top_of(pile), inputs);
        for (int over = pile->size - 1; over > max(0, pile->size - 4); over--)
            ON(THEIR_STEP + step_of(s, pile->cards[over], pile->cards[over - 1]));
    }
    ON(THEIR_CARDS + min(cards / 2, 12));
    ON(THEIR_TOPS + COUNT(tops));
}

static int due_after(const Sight *s, int end) { return end == DISCARD_END ? s->next_draw : end == REFILL_END ? HAND_SIZE : 0; }

static int block(const Sight *s, const Supply *supply, int wilds, const uint8_t *heights, int goal) {
    int gap = wait_of(s, heights, goal);
    return clip(COUNT(lacking_from(supply, wrap(s, goal - 1 - gap), gap + 1)) - wilds, -2, 4);
}

static void of_centre(const Sight *s, const Aim *aim, const uint8_t *heights, int stock, Inputs *inputs) {
    int distinct = 0, sum = 0, over = aim->end == DISCARD_END, spare = max(0, stock - due_after(s, aim->end));
    for (int at = 0; at < s->stacks; at++) {
        ON(HEIGHT + heights[at]);
        distinct |= 1 << heights[at];
        sum += heights[at];
    }
    ON(DISTINCT + COUNT(distinct));
    ON(STOCK + min(min(spare, 6 + spare / 4), 19));
    ON(RESERVE + min((stock + sum) / 6, 15));
    for (int side = 0; side < 2; side++)
        for (int gap = 0, order = 0; gap < s->top && aim->frame[side]; gap++)
            for (int at = 0; at < s->stacks; at++)
                if (gap_to(s, heights[at], aim->frame[side]) == gap) ON(GAP + (side * 3 + min(order++, 2)) * 13 + gap);
    if (aim->goals > 1) ON(OTHER_GAP + wait_of(s, heights, aim->goal[1]));
    if (aim->frame[0]) ON(THEIR_BLOCK + over * 7 + block(s, &s->rival[0].supply, s->rival[0].wilds, heights, aim->frame[0]));
    for (int at = 0; at < s->rivals; at++) {
        const Rival *rival = &s->rival[at];
        Way way = rival->goal == s->wild ? (Way){0} : way_to(s, &rival->supply, heights, rival->goal);
        int threat = bridge(s, way.missing, rival->wilds, HAND_SIZE);
        ON(THEIR_LACKING + (at * 2 + over) * 7 + min(way.lacking, 6));
        ON(THREAT + (at * 2 + over) * 24 + threat);
        if (over) ON(THREAT_BY_LEFT + (at * 5 + min(rival->left, 5) - 1) * 8 + threat / 3);
        if (at) ON(LATER_GAP + (at - 1) * 14 + wait_of(s, heights, rival->goal));
        if (at) continue;
        if (over) ON(THREAT_BY_HAND + rival->hand * 8 + threat / 3);
        ON(THEIR_SECOND + min(way.second, 6));
        for (int more = 0; more < 2; more++)
            ON(THEIR_COVER + more * 14 + COUNT(cover(s, &rival->supply, heights, rival->wilds + more)));
    }
}

static void of_hand(const Sight *s, const Aim *aim, const uint8_t *heights, Stack hand, Inputs *inputs) {
    int wilds = 0, ranks = 0;
    for (int at = 0; at < hand.size; at++) {
        int rank = hand.cards[at];
        wilds += rank == s->wild;
        if (rank == s->wild) continue;
        ranks |= 1 << rank;
        framed(s, aim, HELD, rank, inputs);
        ON(HELD_WAIT + wait_of(s, heights, rank));
        ON(HELD_RANK + rank);
    }
    ON(HAND + aim->end * 6 + hand.size);
    ON(WILDS + aim->end * 5 + min(wilds, 4));
    ON(PAIRS + hand.size - wilds - COUNT(ranks));
}

static void of_side(const Sight *s, const Aim *aim, const uint8_t *heights, Stack stack, Inputs *inputs) {
    ON(DEPTH + min(stack.size, 8));
    if (!stack.size) return;
    const uint8_t *top = stack.cards + stack.size - 1;
    framed(s, aim, TOP, *top, inputs);
    ON(TOP_WAIT + wait_of(s, heights, *top));
    if (stack.size > 1) ON(BURIED_WAIT + wait_of(s, heights, top[-1]));
    int span = 0;
    for (int deep = 1; deep < min(stack.size, SEEN_DEEP); deep++) {
        int step = step_of(s, top[1 - deep], top[-deep]);
        ON(STEP + min(deep - 1, 2) * 15 + step);
        if (aim->frame[0] && deep < 4) ON(BURIED + (deep > 1) * 14 + below(s, top[-deep], aim->frame[0]));
        span += step < 13 ? step : 0;
    }
    ON(SPAN + min(span / 3, 11));
}

static void of_means(const Sight *s, const Aim *aim, const uint8_t *heights, Stack hand, const Stack *sides, Inputs *inputs) {
    Supply supply = {0}, lying = {0};
    int wilds = 0, wilds_lying = 0, held = 0, tops = 0, under = 0, over = aim->end == DISCARD_END, theirs = aim->frame[1];
    for (int at = 0; at < hand.size; at++) {
        if (hand.cards[at] == s->wild) wilds++;
        else held |= 1 << (hand.cards[at] - 1), supply |= s->of_rank[hand.cards[at]];
    }
    for (int at = 0; at < s->sides; at++) {
        if (!sides[at].size) continue;
        lying |= supply_of(s, sides[at], &wilds_lying);
        tops |= 1 << (sides[at].cards[sides[at].size - 1] - 1) & ((1 << s->top) - 1);
        if (sides[at].size > 1) under |= 1 << (sides[at].cards[sides[at].size - 2] - 1) & ((1 << s->top) - 1);
    }
    supply |= lying, wilds += wilds_lying;
    int ready = held | tops, now = cover(s, &supply, heights, 0), covered = wilds ? cover(s, &supply, heights, wilds) : now;
    ON(READY + aim->end * 14 + COUNT(ready));
    ON(RUNS + COUNT(ready & as_ranks(s, ready, 1)));
    ON(DOUBLED + COUNT(held & tops));
    ON(TOPS + COUNT(tops));
    ON(STUCK + aim->end * 6 + COUNT(held & ~now));
    ON(STILL_STUCK + COUNT(held & ~covered));
    ON(LOOSE + COUNT(tops & now));
    ON(NEAT + COUNT(as_ranks(s, held, 1) & tops));
    ON(HIDDEN + COUNT(under & ~ready));
    ON(COVER + over * 14 + COUNT(now));
    ON(COVER + (2 + over) * 14 + COUNT(covered));
    ON(COVER + (4 + over) * 14 + COUNT(cover(s, &supply, heights, wilds + 1)));
    for (int at = 0; at < aim->goals; at++) {
        int goal = aim->goal[at];
        Way way = goal == s->wild ? (Way){0} : way_to(s, &supply, heights, goal);
        ON(LACKING + (at * 7 + min(way.lacking, 6)) * 4 + min(wilds, 3));
        if (aim->end == START) ON(SHORT_NOW + at * 5 + clip(way.lacking - wilds, -2, 2));
        else ON(BRIDGE + (at * 2 + over) * 24 + bridge(s, way.missing, wilds, HAND_SIZE - hand.size));
        if (over && s->game->rules.partners) {
            int missing = goal == s->wild ? 0 : way_to(s, &lying, heights, goal).missing;
            ON(PARTNERS_BRIDGE + at * 24 + bridge(s, missing, wilds_lying, HAND_SIZE));
        }
        if (goal == s->wild) continue;
        ON(APPROACH + at * 32 + (supply[wrap(s, goal - 6)] & 31));
        if (at) continue;
        ON(SHORT + clip(way.lacking - wilds, -2, 4) * 6 + hand.size);
        ON(SECOND + min(way.second, 6));
        ON(AFTER_GOAL + COUNT(lacking_from(&supply, wrap(s, goal), 6)));
        for (int place = 0; place < s->rivals; place++) {
            if (s->rival[place].goal == s->wild) continue;
            int height = wrap(s, s->rival[place].goal), lacking = COUNT(lacking_from(&supply, height, gap_to(s, height, goal)));
            ON(AFTER_THEM + (place * 7 + min(lacking, 6)) * 4 + min(wilds, 3));
        }
    }
    if (theirs) ON(BLOCK + over * 7 + block(s, &supply, wilds, heights, theirs));
}
