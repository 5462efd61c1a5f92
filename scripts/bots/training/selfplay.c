/* Games for the scripts in scripts/bots. simulator.py compiles this, and defines the sizes and the inputs' numbers.
 *
 * It is the engine, the search and the inputs over again, many times as fast.
 * tests/bots/test_training.py holds each to its original.
 */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "game.h"
#include "inputs.h"
#include "network.h"
#include "hard.h"
#include "search.h"

enum { LONGEST_GAME = 1000 };

#include "lessons.h"

void seed(uint64_t number) { random_state = number * 0x9E3779B97F4A7C15u + 1; }

/* Plays a game of `expert`, and returns the team that won, or -1. In `stray` of a thousand choices it plays at random.
 * `chances` gets the mover's team and chance at each choice, and then a -1. */
int play(const Rules *rules, int stray, double *chances) {
    static Game game;
    Ending *best;
    deal(&game, rules);
    for (int count = 0; game.winner == PLAYING && count < LONGEST_GAME && (best = choice_of_expert(&game)); count++) {
        if (turn_log.room) note_endings();
        *chances++ = team_of(&game, game.turn), *chances++ = best->odds.won;
        follow_line(&game, (int)random_below(1000) < stray ? &endings[random_below(found)] : best, LONGEST_LINE);
    }
    *chances = -1;
    return max(game.winner, DRAWN);
}

/* Plays `expert` as one team against `hard`, a move at a time as the product does. Returns the team that won, or -1. */
int contest(const Rules *rules, int team) {
    static Game game;
    deal(&game, rules);
    for (int moves = 0; game.winner == PLAYING && moves < 10000; moves++) {
        int is_expert = team_of(&game, game.turn) == team;
        look(&sight, &game);
        search(&game, is_expert ? MOST_TABLES : HARD_TABLES, is_expert ? MOST_DISCARDING : HARD_DISCARDING);
        if (!found) break;
        if (is_expert) judge_the_promising();
        follow_line(&game, is_expert ? likeliest() : choice_of_hard(), 1);
    }
    return max(game.winner, DRAWN);
}

/* Deals afresh all that the mover has not seen. The last `known` cards of the stock stay with their completed stacks. */
static void redeal(Game *game, int known) {
    uint8_t *places[MOST_CARDS];
    Pile cards = {0};
    for (int seat = 0; seat < game->rules.players; seat++) {
        for (int at = 0; at < game->payoffs[seat].size - 1; at++) places[cards.size++] = &game->payoffs[seat].cards[at];
        for (int at = 0; at < game->hands[seat].size && seat != game->turn; at++) places[cards.size++] = &game->hands[seat].cards[at];
    }
    for (int at = known; at < game->stock.size; at++) places[cards.size++] = &game->stock.cards[at];
    for (int at = 0; at < cards.size; at++) cards.cards[at] = *places[at];
    shuffle(&cards);
    for (int at = 0; at < cards.size; at++) *places[at] = cards.cards[at];
    for (int at = 0; at < known; at += game->rules.top) {
        memcpy(cards.cards, game->stock.cards + at, cards.size = min(game->rules.top, known - at));
        shuffle(&cards);
        memcpy(game->stock.cards + at, cards.cards, cards.size);
    }
}

/* Makes the moves of a line on a new deal, and lets `expert` play on in every seat until the mover has had `rounds` more
 * turns, or to the end. Returns the mover's chance then. */
double play_out(const Game *start, int known, const Play *line, int length, int rounds) {
    static Game game;
    game = *start;
    redeal(&game, known);
    for (int at = 0; at < length && game.winner == PLAYING; at++) make(&game, line[at]);
    return play_on(&game, start->turn, rounds).won;
}
