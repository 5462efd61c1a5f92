/* Self-play that notes a lesson at each choice.
 *
 * A game's result says little about which of two close lines was better. So at some choices other lines are played
 * too, on the same hidden cards, until the mover's next turn. What luck they have in common drops out of the difference.
 */

/* The seat's chance as its turn comes round for the last of `rounds` times, or the result. */
static Odds play_on(Game *game, int seat, int rounds) {
    Ending *best;
    for (int count = 0, last = seat; game->winner == PLAYING && count < LONGEST_GAME && (best = choice_of_expert(game)); count++) {
        if (game->turn == seat && last != seat && !--rounds) return best->odds;
        last = game->turn;
        follow_line(game, best, LONGEST_LINE);
    }
    return (Odds){game->winner == team_of(game, seat), game->winner >= 0};
}

static float gumbel(void) { return -logf(-logf((random_below(1 << 20) + 0.5f) / (1 << 20))); }

/* A good ending of the same table or of another, as asked, or else any. Now and then it is a poor one: a review has to
 * know what those cost. */
static Ending *rival_of(const Ending *best, const Ending *taken, int same_table) {
    Ending *rival = NULL;
    float most = -1e9f, looseness = random_below(4) ? 0.004f : 0.03f;
    judge(&endings[random_below(found)]);
    for (Ending *ending = endings; ending < endings + found; ending++) {
        if (!ending->judged || ending == best || ending == taken) continue;
        float appeal = ending->odds.won + looseness * gumbel() + ((ending->node == best->node) == same_table);
        if (appeal > most) most = appeal, rival = ending;
    }
    return rival;
}

/* Also makes the chosen line. */
static void try_rivals(Game *game, const Ending *best, Lesson *lesson) {
    static Game branches[RIVALS];
    Ending *rival = NULL;
    for (int at = 0; at < RIVALS && (rival = rival_of(best, rival, at == 1)); at++) {
        Odds odds;
        if (is_settled(rival, &odds)) continue;
        Alternative *other = &lesson->others[lesson->rivals];
        describe(rival, &other->example);
        other->weight = rival->node == best->node ? SAME_TABLE : OTHER_TABLE;
        branches[lesson->rivals] = *game;
        follow_line(&branches[lesson->rivals++], rival, LONGEST_LINE);
    }
    int seat = game->turn;
    follow_line(game, best, LONGEST_LINE);
    for (int at = 0; at < lesson->rivals; at++) lesson->others[at].lead = play_on(&branches[at], seat, 1);
}

/* Plays a game and adds its lessons to the memory. Returns the team that won, or -1.
 *
 * In `stray` of a thousand choices the ending is chosen at random, for tables such as a weak player leaves.
 */
int practise(const Rules *rules, int stray, float lambda) {
    static Game game;
    static struct { Lesson lesson; int seat, settled, strayed, opens; Odds chosen; } choices[LONGEST_GAME];
    int count = 0;
    Ending *best;
    for (deal(&game, rules); game.winner == PLAYING && count < LONGEST_GAME && (best = choice_of_expert(&game)); count++) {
        __auto_type choice = &choices[count];
        Ending *chosen = (int)random_below(1000) < stray ? &endings[random_below(found)] : best;
        judge(chosen);
        describe(chosen, &choice->lesson.chosen);
        describe(&(Ending){0, START, -1}, &choice->lesson.start);
        choice->seat = game.turn, choice->opens = !count || choice[-1].seat != game.turn;
        choice->lesson.best = best->odds, choice->chosen = chosen->odds;
        choice->settled = is_settled(chosen, &choice->chosen), choice->strayed = chosen != best;
        choice->lesson.rivals = 0;
        if (choice->settled || random_below(rules->players)) follow_line(&game, chosen, LONGEST_LINE);
        else try_rivals(&game, chosen, &choice->lesson);
    }
    int winner = max(game.winner, DRAWN), strayed[4] = {0};
    long next[4] = {-1, -1, -1, -1}, number = __atomic_fetch_add(&school->begun, count, __ATOMIC_RELAXED);
    Odds regret[4] = {0}, result[4], next_turn[4];
    for (int seat = 0; seat < 4; seat++) next_turn[seat] = result[seat] = (Odds){winner == team_of(&game, seat), winner != DRAWN};
    for (int at = count - 1; at >= 0; at--, number++) {
        __auto_type choice = &choices[at];
        int seat = choice->seat;
        Lesson *lesson = &choice->lesson;
        if (strayed[seat]) lesson->rivals = 0; /* the game went on worse than the other lines did */
        for (Alternative *other = lesson->others; other < lesson->others + lesson->rivals; other++)
            other->lead.won -= next_turn[seat].won, other->lead.decided -= next_turn[seat].decided;
        lesson->settled = choice->settled, lesson->next = next[seat], lesson->regret = regret[seat];
        lesson->target = lesson->result = result[seat];
        school->memory[number % MEMORY] = *lesson;
        set_target(number, lambda);
        if (!choice->settled) {
            next[seat] = number;
            regret[seat] = (Odds){choice->lesson.best.won - choice->chosen.won, choice->lesson.best.decided - choice->chosen.decided};
        }
        for (int other = 0; other < 4; other++) strayed[other] |= choice->strayed;
        if (choice->opens) next_turn[seat] = choice->lesson.best, strayed[seat] = 0;
    }
    return winner;
}
