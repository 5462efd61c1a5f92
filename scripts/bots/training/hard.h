/* The judge of `hard` (p2pspite/bots/heuristic.py, features.py and search_context.py), as a yardstick that is fast enough for
 * thousands of games. It takes no part in training. */

double (*weight_named)(const char *); /* set by simulator.py */

/* A weight, by a name with room for a number from -2 up. Each place in the code asks for it only once. */
#define WEIGHT(prefix, name, number) ({ \
    static double weights[3][20]; \
    static char known[3][20]; \
    int n_ = (number); \
    if (!known[end][n_ + 2]) { \
        char text[64]; \
        snprintf(text, sizeof text, "%s" name, prefix, n_); \
        known[end][n_ + 2] = 1, weights[end][n_ + 2] = weight_named(text); \
    } \
    weights[end][n_ + 2]; })
#define W(name, number) WEIGHT("", name, number)
#define BY_END(name, number) WEIGHT(end == PAYOFF_END ? "payoff " : end == REFILL_END ? "refill " : "discard ", name, number)

static int is_barred(const Sight *s, int rank) { return (s->game->rules.barred & ~1) >> (rank - 1) & 1; }
static int as_tuned(const Sight *s, int rank) { return rank == s->wild ? 13 : min(rank, 12); }
static int top_card(Stack stack) { return stack.size ? stack.cards[stack.size - 1] : 0; }
static int bit_below(const Sight *s, int rank, int goal) { return 1 << (goal - 1 - rank + s->top) % s->top; }

static int distance(const Sight *s, int height, int goal) {
    if (goal != s->wild) return gap_to(s, height, goal);
    int gap = 0;
    while (is_barred(s, (height + gap) % s->top + 1)) gap++;
    return gap;
}

static int two_nearest(const Sight *s, const uint8_t *heights, int goal, int *second) {
    int first = *second = 99;
    for (int at = 0; at < s->stacks; at++) {
        int gap = distance(s, heights[at], goal);
        *second = min(*second, max(first, gap));
        first = min(first, gap);
    }
    return first;
}

static double chance_of_none(const Sight *s, int rank) {
    if (s->total < HAND_SIZE) return !s->unseen[rank];
    double chance = 1;
    for (int at = 0; at < HAND_SIZE; at++) chance *= max(0, s->total - s->unseen[rank] - at) / (double)(s->total - at);
    return chance;
}

/* The ranks of a chain that the side stacks cannot give, as bits. */
static int not_dug_out(const Sight *s, const int *chain, int length, Stack *sides) {
    if (!length) return 0;
    int tops[2 * SIDES], count = 0, best = -1;
    for (int at = 0; at < s->sides; at++)
        if (top_card(sides[at]) == *chain) tops[count++] = at;
    for (int at = 0; at < s->sides && !count && !is_barred(s, *chain); at++)
        if (top_card(sides[at]) == s->wild) tops[count++] = at;
    if (!count) return 1 << *chain | not_dug_out(s, chain + 1, length - 1, sides);
    for (int at = 0; at < min(count, 2); at++) {
        sides[tops[at]].size--;
        int missing = not_dug_out(s, chain + 1, length - 1, sides);
        sides[tops[at]].size++;
        if (best < 0 || COUNT(missing) < COUNT(best)) best = missing;
    }
    return best;
}

static double worth_of_rival(const Sight *s, const Rival *rival, int end, const uint8_t *heights) {
    int second, gap = two_nearest(s, heights, rival->goal, &second), chain[RANKS], fitting = 0;
    for (int at = 0, barred = 1; at < gap; at++) {
        while (rival->goal == s->wild && !is_barred(s, ++barred)) {}
        chain[at] = rival->goal == s->wild ? barred : wrap(s, rival->goal - 1 - gap + at) + 1;
    }
    Stack sides[2 * SIDES];
    for (int at = 0; at < s->sides; at++) {
        sides[at] = stack_of(side_of(s->game, rival->seat, at));
        fitting += sides[at].size && memchr(heights, top_card(sides[at]) - 1, s->stacks);
    }
    int missing = not_dug_out(s, chain, gap, sides);
    double lacks[3] = {COUNT(missing) <= HAND_SIZE}, wild = 1 - chance_of_none(s, s->wild);
    for (int rest = missing; rest; rest &= rest - 1) {
        int rank = __builtin_ctz(rest);
        double absent = chance_of_none(s, rank), excused = is_barred(s, rank) ? 0 : absent;
        for (int at = 2; at >= 0; at--) lacks[at] = lacks[at] * (1 - absent) + (at ? lacks[at - 1] * excused : 0);
    }
    double threat = lacks[0] + lacks[1] * wild;
    return BY_END("threat", 0) * lacks[0] + BY_END("threat with a wild", 0) * lacks[1] * wild
         + BY_END("threat with two", 0) * lacks[2] * wild + BY_END("threat near their end", 0) * threat / rival->left
         + BY_END("threat from a kept hand", 0) * threat * rival->hand / HAND_SIZE
         + BY_END("their lacking %d", min(COUNT(missing), 5)) + W("their gap %d", min(gap, 8))
         + W("their second gap %d", min(second, 8)) + BY_END("their fitting", 0) * fitting;
}

/* Without the features that are the same for all of a turn's endings. */
static double worth_of_centre(const Sight *s, const Aim *all, int end, const uint8_t *heights, int stock) {
    static const double heed[3][3] = {{1}, {0.7, 0.3}, {0.6, 0.25, 0.15}};
    int lead = s->their_left - all->left + (end == PAYOFF_END), distinct = 0, second, theirs = s->rival[0].goal;
    double worth = W("lead near the end", 0) * lead / (1 + min(s->their_left - lead, s->their_left));
    for (int at = 0; at < s->rivals; at++)
        worth += worth_of_rival(s, &s->rival[at], end, heights) * (s->game->rules.partners ? 1.0 / s->rivals : heed[s->rivals - 1][at]);
    for (int at = 0; at < s->stacks; at++) distinct |= 1 << heights[at], worth += W("height %d", min(heights[at], 11));
    worth += BY_END("different heights", 0) * COUNT(distinct);
    for (int at = 0; at < all->goals && end != PAYOFF_END; at++) {
        two_nearest(s, heights, all->goal[at], &second);
        worth += BY_END("second gap %d", min(second, 8));
        if (all->goal[at] != s->wild && theirs != s->wild) worth += W("goals apart %d", wrap(s, theirs - all->goal[at]));
    }
    int spare = stock - due_after(s, end), draws = !s->game->rules.fewest;
    worth += draws * (spare < 0 ? W("stock out", 0) : W("stock %d", min(spare / 4, 5)));
    return worth + (draws ? max(0, lead) : -lead) * (spare < 0 ? W("lead with stock out", 0) : W("lead with stock %d", min(spare / 4, 5)));
}

static double worth_of_side(const Sight *s, int end, Stack stack) {
    double worth = W("side depth %d", min(stack.size, 4)) + W("side card", 0) * stack.size;
    for (int at = stack.size - 1, highest = 0; at >= 0; at--) {
        int rank = stack.cards[at], under = at ? stack.cards[at - 1] : 0, step = under - rank;
        worth += W("side rank %d", as_tuned(s, rank)) + W("side blocked", 0) * (highest > rank);
        highest = max(highest, plain(s, rank));
        if (!at) break;
        if (under == s->wild) worth += W("side wild buried", 0);
        else if (rank == s->wild) worth += W("side wild on top", 0);
        else worth += abs(step) < 3 ? W("side step %d", step) : step > 0 ? W("side step down", 0) : W("side step up", 0);
    }
    return worth + W("side top wild", 0) * (top_card(stack) == s->wild);
}

static double worth_of_goal(const Sight *s, int goal, int end, const uint8_t *heights, Stack hand, const Stack *sides) {
    int ready = 0, wilds = 0, fitting = 0, barred = 0, second, gap = two_nearest(s, heights, goal, &second);
    for (int at = 0; at < hand.size; at++) {
        if (hand.cards[at] == s->wild) wilds++;
        else ready |= bit_below(s, hand.cards[at], goal);
    }
    for (int at = 0; at < s->sides; at++) {
        int rank = top_card(sides[at]);
        wilds += rank == s->wild;
        for (int deep = sides[at].size - 1; deep >= 0 && sides[at].cards[deep] == rank && rank != s->wild; deep--)
            ready |= bit_below(s, rank++, goal);
    }
    for (int at = 0; at < s->stacks; at++) fitting |= bit_below(s, heights[at] + 1, goal);
    for (int rank = 2; rank <= s->top; rank++) barred |= is_barred(s, rank) ? bit_below(s, rank, goal) : 0;
    int lacking = ~ready & ((1 << gap) - 1);
    if (lacking & barred) wilds = min(wilds, COUNT(lacking & ~barred));
    double worth = BY_END("ready ranks", 0) * COUNT(ready) + BY_END("ready runs", 0) * COUNT(ready & ready >> 1)
                 + BY_END("fitting", 0) * COUNT(ready & fitting);
    if (end == PAYOFF_END) return worth;
    for (int at = 0; at < 12; at++) worth += W("ready %d below", at + 1) * (ready >> at & 1);
    int short_by = max(-1, min(COUNT(lacking) - wilds, 4));
    return worth + W("ready run to goal %d", min(__builtin_ctz(~ready), 5)) + BY_END("gap %d", min(gap, 8))
         + BY_END("lacking %d", min(COUNT(lacking), 5)) + BY_END("short %d", short_by)
         + BY_END("short %d per draw", short_by) * (end == DISCARD_END) * (HAND_SIZE - hand.size) / HAND_SIZE;
}

static double worth_of_own(const Sight *s, const Aim *all, int end, const uint8_t *heights, Stack hand, const Stack *sides) {
    double worth = 0;
    int wilds = 0, ranks = 0;
    for (int at = 0; at < hand.size; at++) {
        if (hand.cards[at] == s->wild) wilds++;
        else ranks |= 1 << hand.cards[at], worth += W("hand rank %d", as_tuned(s, hand.cards[at]));
    }
    worth += BY_END("hand %d", hand.size) + BY_END("wilds %d", min(wilds, 3)) + W("hand wild", 0) * wilds
           + W("hand pair", 0) * (hand.size - wilds - COUNT(ranks));
    for (int at = 0; at < s->sides; at++) worth += worth_of_side(s, end, sides[at]);
    for (int at = 0; at < all->goals; at++) worth += worth_of_goal(s, all->goal[at], end, heights, hand, sides);
    return worth;
}
