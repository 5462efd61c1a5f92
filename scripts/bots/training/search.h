/* The search of a turn, and the choice among its endings by `expert` and by `hard`. */

enum { LONGEST_LINE = 128, QUEUE = HARD_TABLES + 128, SLOTS = 8192 };

typedef struct { uint8_t heights[5], hand[HAND_SIZE], depths[2 * SIDES], held, unused[5]; } Table;
typedef struct { Table table; int stock, parent; Play play; } Node;
typedef struct { int node, end, played; Play last; Odds odds; int judged; } Ending;

static Node queue[QUEUE];
static Ending endings[QUEUE * 20];
static int nodes, found;
static Sight sight;

/* The search, as search.py has it */

static void raise_stack(Node *node, int height) {
    uint8_t *heights = node->table.heights;
    int at = sight.stacks - 1;
    while (heights[at] != height) at--;
    if (++heights[at] < sight.top) return;
    memmove(heights + 1, heights, at);
    heights[0] = 0;
    node->stock += sight.top;
}

static void take_from_hand(Table *table, int at) {
    memmove(table->hand + at, table->hand + at + 1, HAND_SIZE - 1 - at);
    table->hand[HAND_SIZE - 1] = 0;
    table->held--;
}

static int takes(const Table *table, int at, int rank) {
    int height = table->heights[at];
    if (at && height == table->heights[at - 1]) return 0;
    return rank == sight.wild ? !(sight.game->rules.barred >> height & 1) : rank == height + 1;
}

static Stack side_at(const Table *table, int at) {
    return (Stack){side_of(sight.game, sight.game->turn, at)->cards, table->depths[at]};
}

static void visit(const Node *node) {
    static uint16_t slots[SLOTS]; /* a slot is in use if the node that it names points back to it */
    static uint16_t slot_of[QUEUE];
    uint64_t words[3];
    memcpy(words, &node->table, sizeof words);
    int slot = ((words[0] * 0x9E3779B97F4A7C15u + words[1]) * 0xC2B2AE3D27D4EB4Fu + words[2]) * 0x9E3779B97F4A7C15u >> 51;
    for (; slots[slot] < nodes && slot_of[slots[slot]] == slot; slot = (slot + 1) % SLOTS)
        if (!memcmp(&queue[slots[slot]].table, &node->table, sizeof(Table))) return;
    slot_of[slots[slot] = nodes] = slot;
    queue[nodes++] = *node;
}

static void expand(int number) {
    const Table *table = &queue[number].table;
    for (int source = 0; source < sight.sides + table->held; source++) {
        int slot = source - sight.sides, rank;
        if (slot >= 0) rank = slot && table->hand[slot] == table->hand[slot - 1] ? 0 : table->hand[slot];
        else rank = table->depths[source] ? side_at(table, source).cards[table->depths[source] - 1] : 0;
        for (int at = 0; at < sight.stacks && rank; at++) {
            if (!takes(table, at, rank)) continue;
            Node next = {*table, queue[number].stock, number, {slot < 0 ? FROM_SIDE + source : rank, table->heights[at]}};
            if (slot < 0) next.table.depths[source]--;
            else take_from_hand(&next.table, slot);
            raise_stack(&next, table->heights[at]);
            visit(&next);
        }
    }
}

static int ace_is_forced(const Table *table) {
    if (table->heights[0]) return 0;
    for (int at = 0; at < sight.sides && sight.game->rules.forced_aces; at++)
        if (table->depths[at] && side_at(table, at).cards[table->depths[at] - 1] == 1) return 1;
    return sight.game->rules.forced_hand_aces && table->hand[0] == 1;
}

static void add_discards(int number) {
    const Table *table = &queue[number].table;
    int twins = 0;
    for (int to = 0; to < SIDES; to++)
        for (int at = 0; at < to; at++)
            twins |= (table->depths[at] == table->depths[to] &&
                      !memcmp(side_at(table, at).cards, side_at(table, to).cards, table->depths[to])) << to;
    for (int at = 0; at < table->held; at++)
        for (int to = 0; to < SIDES && (!at || table->hand[at] != table->hand[at - 1]); to++)
            if (!(twins >> to & 1)) endings[found++] = (Ending){number, DISCARD_END, -1, {table->hand[at], TO_SIDE + to}};
}

static void sort(uint8_t *numbers, int count) {
    for (int at = 1; at < count; at++)
        for (int to = at; to && numbers[to] < numbers[to - 1]; to--) {
            uint8_t moved = numbers[to];
            numbers[to] = numbers[to - 1], numbers[to - 1] = moved;
        }
}

static void search(Game *game, int most_tables, int most_discarding) {
    Node start = {.stock = game->stock.size + game->aside.size, .parent = -1};
    memcpy(start.table.hand, game->hands[game->turn].cards, start.table.held = game->hands[game->turn].size);
    for (int at = 0; at < sight.stacks; at++) start.table.heights[at] = game->centre[at].size;
    for (int at = 0; at < sight.sides; at++) start.table.depths[at] = side_of(game, game->turn, at)->size;
    sort(start.table.hand, start.table.held);
    sort(start.table.heights, sight.stacks);
    nodes = found = 0;
    visit(&start);
    for (int number = 0; number < nodes; number++) {
        const Table *table = &queue[number].table;
        int before = found;
        if (!table->held) endings[found++] = (Ending){number, REFILL_END, -1};
        for (int pile = 0; pile <= game->rules.partners && table->held; pile++)
            for (int at = 0; at < sight.stacks; at++)
                if (takes(table, at, top_of(&game->payoffs[game->turn ^ pile * 2])))
                    endings[found++] = (Ending){number, PAYOFF_END, pile, {FROM_PAYOFF + pile, table->heights[at]}};
        if (found > before) continue;
        if (!ace_is_forced(table) && (number < most_discarding || !found)) add_discards(number);
        if (nodes < most_tables) expand(number);
    }
}

/* Judging the endings, as win_chance.py does */

static Node after(const Ending *ending) {
    Node node = queue[ending->node];
    if (ending->end == PAYOFF_END) raise_stack(&node, ending->last.to);
    if (ending->end == DISCARD_END)
        take_from_hand(&node.table, (uint8_t *)memchr(node.table.hand, ending->last.from, HAND_SIZE) - node.table.hand);
    return node;
}

/* `grown` is room for the stack that is discarded on. */
static void sides_after(const Ending *ending, const Table *table, Stack *sides, uint8_t *grown) {
    for (int at = 0; at < sight.sides; at++) {
        sides[at] = side_at(table, at);
        if (ending->end == DISCARD_END && at == ending->last.to - TO_SIDE) {
            memcpy(grown, sides[at].cards, sides[at].size);
            grown[sides[at].size] = ending->last.from;
            sides[at] = (Stack){grown, sides[at].size + 1};
        }
    }
}

static void of_own(const Ending *ending, const Aim *aim, const Table *table, Inputs *inputs) {
    Stack sides[2 * SIDES], hand = {table->hand, table->held};
    uint8_t grown[MOST_CARDS];
    sides_after(ending, table, sides, grown);
    for (int at = 0; at < sight.sides; at++) of_side(&sight, aim, table->heights, sides[at], inputs);
    of_hand(&sight, aim, table->heights, hand, inputs);
    of_means(&sight, aim, table->heights, hand, sides, inputs);
}

static Prior prior_of(const Aim *aim) {
    float scale = 1.4f / sqrtf(aim->left + sight.their_left + 1);
    return (Prior){scale, scale * (sight.their_left - aim->left) - logf(teams(sight.game) - 1)};
}

/* Whether the game is over at this ending, and if so how. */
static int is_settled(const Ending *ending, Odds *odds) {
    Game *game = sight.game;
    int team = team_of(game, game->turn), winner = team;
    int reached = ending->end == PAYOFF_END;
    for (int pile = 0; pile <= game->rules.partners && ending->end == REFILL_END; pile++)
        for (int at = 0; at < sight.stacks; at++)
            reached |= takes(&queue[ending->node].table, at, top_of(&game->payoffs[game->turn ^ pile * 2]));
    if (queue[ending->node].stock < due_after(&sight, ending->end)) winner = winner_without_stock(game);
    else if (!reached || left_of(game, game->turn) > 1) return 0;
    *odds = (Odds){winner == team, winner != DRAWN};
    return 1;
}

/* The sums that several endings share. The discards of one table differ in just one of its side stacks. */
static struct { Sums race[4], table, sides[SIDES]; Aim aims[4]; Prior priors[4]; int node; } shared;

static void judge(Ending *ending) {
    if (ending->judged++ || is_settled(ending, &ending->odds)) return;
    int kind = ending->played == 1 ? 3 : ending->end, discards = ending->end == DISCARD_END;
    Aim *aim = &shared.aims[kind];
    Inputs inputs;
    if (!aim->left) {
        *aim = aim_of(&sight, ending->end, ending->played);
        shared.priors[kind] = prior_of(aim);
        inputs.size = 0;
        of_race(&sight, aim, &inputs);
        add_whole_rows(&NO_SUMS, &inputs, &shared.race[kind]);
    }
    Node node = after(ending);
    const uint8_t *heights = node.table.heights;
    if (!discards || ending->node != shared.node) {
        inputs.size = 0;
        of_centre(&sight, aim, heights, node.stock, &inputs);
        for (int at = discards ? SIDES : 0; at < sight.sides; at++) of_side(&sight, aim, heights, side_at(&node.table, at), &inputs);
        add_whole_rows(&shared.race[kind], &inputs, &shared.table);
        for (int at = 0; at < SIDES && discards; at++) {
            inputs.size = 0;
            of_side(&sight, aim, heights, side_at(&node.table, at), &inputs);
            add_whole_rows(&NO_SUMS, &inputs, &shared.sides[at]);
            for (int i = 0; i < PARTS; i++) shared.table.parts[i] += shared.sides[at].parts[i];
        }
        shared.node = discards ? ending->node : -1;
    }
    Stack sides[2 * SIDES], hand = {node.table.hand, node.table.held};
    uint8_t grown[MOST_CARDS];
    Sums sums;
    sides_after(ending, &node.table, sides, grown);
    inputs.size = 0;
    if (discards) of_side(&sight, aim, heights, sides[ending->last.to - TO_SIDE], &inputs);
    of_hand(&sight, aim, heights, hand, &inputs);
    of_means(&sight, aim, heights, hand, sides, &inputs);
    add_whole_rows(&shared.table, &inputs, &sums);
    for (int i = 0; i < PARTS && discards; i++) sums.parts[i] -= shared.sides[ending->last.to - TO_SIDE].parts[i];
    ending->odds = odds_of(&sums, shared.priors[kind]);
}

static void judge_the_promising(void) {
    memset(shared.aims, 0, sizeof shared.aims);
    shared.node = -1;
    float liked[RANKS][SIDES] = {0};
    int first = -1, tables = 0;
    Ending *trials[QUEUE];
    for (Ending *ending = endings; ending < endings + found; ending++) {
        if (ending->end == DISCARD_END && first < 0) first = ending->node;
        float *liking = ending->end == DISCARD_END ? &liked[ending->last.from][ending->last.to - TO_SIDE] : NULL;
        if (!liking || ending->node == first) {
            judge(ending);
            if (liking) *liking = ending->odds.won;
        } else if (!tables || trials[tables - 1]->node != ending->node) {
            trials[tables++] = ending;
        } else if (*liking > liked[trials[tables - 1]->last.from][trials[tables - 1]->last.to - TO_SIDE]) {
            trials[tables - 1] = ending;
        }
    }
    for (int at = 0; at < tables; at++) judge(trials[at]);
    for (int round = 0; round < SHORTLIST && tables; round++) {
        int best = 0;
        for (int at = 1; at < tables; at++)
            if (trials[at]->odds.won > trials[best]->odds.won) best = at;
        Ending *ending = trials[best];
        int node = ending->node;
        while (ending[-1].node == node) ending--;
        for (; ending < endings + found && ending->node == node; ending++) judge(ending);
        trials[best] = trials[--tables];
    }
}

static void describe(const Ending *ending, Example *example) {
    Aim aim = aim_of(&sight, ending->end, ending->played);
    Node node = after(ending);
    example->prior = prior_of(&aim);
    example->inputs.size = 0;
    of_race(&sight, &aim, &example->inputs);
    of_centre(&sight, &aim, node.table.heights, node.stock, &example->inputs);
    of_own(ending, &aim, &node.table, &example->inputs);
}

/* Choosing */

static void note_endings(void) {
    Example example;
    note(&turn_log, found);
    for (int at = 0; at < found; at++) {
        describe(&endings[at], &example);
        note(&turn_log, endings[at].odds.won * 1e6);
        note(&turn_log, example.inputs.size);
        for (int i = 0; i < example.inputs.size; i++) note(&turn_log, example.inputs.on[i]);
    }
}

/* Makes the first `most` moves of a line. */
static void follow_line(Game *game, const Ending *ending, int most) {
    Play line[LONGEST_LINE];
    int length = 0;
    if (ending->end != REFILL_END) line[length++] = ending->last;
    for (int at = ending->node; at; at = queue[at].parent) line[length++] = queue[at].play;
    note(&turn_log, min(length, most));
    while (length-- && most--) {
        note(&turn_log, line[length].from);
        note(&turn_log, line[length].to);
        make(game, line[length]);
    }
}

static Ending *likeliest(void) {
    Ending *best = endings;
    for (int at = 1; at < found; at++)
        if (endings[at].odds.won > best->odds.won) best = &endings[at];
    return best;
}

static Ending *choice_of_expert(Game *game) {
    look(&sight, game);
    search(game, MOST_TABLES, MOST_DISCARDING);
    judge_the_promising();
    return found ? likeliest() : NULL;
}

/* As search.best_plan. */
static Ending *choice_of_hard(void) {
    Aim all = aim_of(&sight, DISCARD_END, -1);
    Ending *best = endings;
    double most = -1e9, centre = 0;
    for (Ending *ending = endings; ending < endings + found; ending++) {
        Odds odds;
        int end = ending->end, plays = 1;
        if (is_settled(ending, &odds) && queue[ending->node].stock >= due_after(&sight, end)) return ending;
        Node node = after(ending);
        Stack sides[2 * SIDES], hand = {node.table.hand, node.table.held};
        uint8_t grown[MOST_CARDS];
        sides_after(ending, &node.table, sides, grown);
        if (end != DISCARD_END || ending == endings || ending[-1].node != ending->node)
            centre = worth_of_centre(&sight, &all, end, node.table.heights, node.stock);
        for (int at = ending->node; at; at = queue[at].parent) plays++;
        double worth = centre + worth_of_own(&sight, &all, end, node.table.heights, hand, sides);
        if (end == PAYOFF_END) worth += 1 - 0.04 * plays;
        if (worth > most + 1e-9) most = worth, best = ending;
    }
    return best;
}
