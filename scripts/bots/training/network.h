/* The network of p2pspite/bots/network.py, and its training by Adam on remembered lessons. */

enum { BATCH = 128, MEMORY = 1 << 21, WARM_UP = 1 << 16, RIVALS = 2, ROUND_EVERY = 32 };

/* How much an error counts, beside one in a chance itself. Two discards at one table have the most luck in common. */
#define SAME_TABLE 3.0f
#define OTHER_TABLE 1.0f
#define AT_START 0.7f
#define FROM_RESULT 0.03f /* the share of a target that is the game's result, lest a small bias add up over the turns */

typedef struct {
    float first[INPUTS][WIDE], second[WIDE][NARROW], bias[NARROW], last[2][NARROW];
} __attribute__((aligned(64))) Network;
enum { WEIGHTS = sizeof(Network) / sizeof(float), PARTS = WIDE / 16 };

typedef int16_t Whole __attribute__((vector_size(32)));
typedef union { Whole parts[PARTS]; int16_t each[WIDE]; } Sums;
static const Sums NO_SUMS;

typedef struct { float won, decided; } Odds;
typedef struct { float scale, offset; } Prior; /* the log-odds of winning are offset + scale * the first output */
typedef struct { Inputs inputs; Prior prior; } Example;
typedef struct { Example example; Odds lead; float weight; } Alternative; /* its lead over the chosen line, a turn later */
typedef struct {
    Example start, chosen;
    Alternative others[RIVALS];
    int rivals, settled;
    Odds best;                  /* what the search found from `start` */
    Odds value, target, result; /* of the chosen line */
    long next;                  /* the seat's next lesson in the memory, or -1 if the target is the game's result */
    Odds regret;                /* what the best ending was worth above that one's, if it was chosen at random */
} Lesson;

/* Shared with forked processes, which only add lessons. Nothing is locked: a rare torn lesson is noise among noise.
 * `player` is a running average of `learner`. It makes the moves and the targets, and is what is kept. */
static struct { Network player; Sums rounded[INPUTS]; long begun; Lesson memory[]; } *school;
Network learner;
static Network gradient, momentum, variance;
static long steps;

Network *open_school(int training) {
    size_t size = sizeof *school + (size_t)training * MEMORY * sizeof(Lesson);
    school = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return school == MAP_FAILED ? NULL : &school->player;
}

/* The first layer is played in whole numbers, as in the product. That halves what has to be fetched. */
void round_weights(void) {
    for (int row = 0; row < INPUTS; row++)
        for (int i = 0; i < WIDE; i++) school->rounded[row].each[i] = rintf(school->player.first[row][i] * ONE);
}

static float logistic(float x) { return 1 / (1 + expf(-x)); }

/* Written out in vectors, since the compiler does not keep the sums in registers by itself. */
typedef float Lanes __attribute__((vector_size(32), aligned(4), may_alias));

static void add_whole_rows(const Sums *start, const Inputs *inputs, Sums *sums) {
    Whole sum[PARTS];
#pragma GCC unroll 16
    for (int i = 0; i < PARTS; i++) sum[i] = start->parts[i];
    for (int at = 0; at < inputs->size; at++) {
        const Whole *row = school->rounded[inputs->on[at]].parts;
#pragma GCC unroll 16
        for (int i = 0; i < PARTS; i++) sum[i] += row[i];
    }
#pragma GCC unroll 16
    for (int i = 0; i < PARTS; i++) sums->parts[i] = sum[i];
}

static void add_rows(const Network *net, const Inputs *inputs, float *sums) {
    for (int part = 0; part < WIDE; part += 64) {
        Lanes sum[8];
#pragma GCC unroll 8
        for (int i = 0; i < 8; i++) sum[i] = (Lanes){0};
        for (int at = 0; at < inputs->size; at++) {
            const Lanes *row = (const Lanes *)(net->first[inputs->on[at]] + part);
#pragma GCC unroll 8
            for (int i = 0; i < 8; i++) sum[i] += row[i];
        }
#pragma GCC unroll 8
        for (int i = 0; i < 8; i++) ((Lanes *)(sums + part))[i] = sum[i];
    }
}

static int list_active(const float *sums, int *active) {
    int count = 0;
    for (int i = 0; i < WIDE; i++) active[count] = i, count += sums[i] > 0;
    return count;
}

static Odds finish(const Network *net, const float *sums, Prior prior, float *narrow) {
    int active[WIDE], count = list_active(sums, active);
    float sum[NARROW], out[2] = {0};
    Lanes lanes[NARROW / 8] = {0};
    for (int at = 0; at < count; at++) {
#pragma GCC unroll 8
        for (int j = 0; j < NARROW / 8; j++) lanes[j] += sums[active[at]] * ((const Lanes *)net->second[active[at]])[j];
    }
    for (int j = 0; j < NARROW / 8; j++) ((Lanes *)sum)[j] = lanes[j] + ((const Lanes *)net->bias)[j];
    for (int j = 0; j < NARROW; j++) {
        narrow[j] = sum[j] > 0 ? sum[j] : 0;
        out[0] += narrow[j] * net->last[0][j];
        out[1] += narrow[j] * net->last[1][j];
    }
    float decided = logistic(out[1] + 3);
    return (Odds){logistic(prior.offset + prior.scale * out[0]) * decided, decided};
}

static Odds odds_of(const Sums *whole, Prior prior) {
    float sums[WIDE], narrow[NARROW];
    /* 16 bits hold a span of 16. Sums lie far more above 0 than below, so that span is read as -3 to 13. */
    for (int i = 0; i < WIDE; i++) sums[i] = (uint16_t)(whole->each[i] + 3 * ONE) * (1.0f / ONE) - 3;
    return finish(&school->player, sums, prior, narrow);
}

typedef struct { const Example *example; float sums[WIDE], narrow[NARROW]; Odds odds; } Pass;

static void forwards(const Example *example, Pass *pass) {
    add_rows(&learner, &example->inputs, pass->sums);
    pass->example = example, pass->odds = finish(&learner, pass->sums, example->prior, pass->narrow);
}

/* Adds the gradient of the cross-entropy over won, lost and drawn, for odds that are too high by `excess`. */
static void backwards(const Pass *pass, Odds excess, float share) {
    /* An early or one-sided position says as much about the worth of a card as a close finish, so it is scaled up. */
    float scale = pass->example->prior.scale, weight = 0.02f / (scale * scale * share * (1 - share) + 0.006f);
    float error[2] = {(excess.won - share * excess.decided) * scale * weight, excess.decided * 0.15f};
    float back[NARROW], wide[WIDE] = {0};
    for (int j = 0; j < NARROW; j++) {
        gradient.last[0][j] += error[0] * pass->narrow[j];
        gradient.last[1][j] += error[1] * pass->narrow[j];
        back[j] = pass->narrow[j] > 0 ? error[0] * learner.last[0][j] + error[1] * learner.last[1][j] : 0;
        gradient.bias[j] += back[j];
    }
    int active[WIDE], count = list_active(pass->sums, active);
    for (int at = 0; at < count; at++) {
        int i = active[at];
        float sum = 0;
        for (int j = 0; j < NARROW; j++) sum += back[j] * learner.second[i][j];
        for (int j = 0; j < NARROW; j++) gradient.second[i][j] += back[j] * pass->sums[i];
        wide[i] = sum;
    }
    const Inputs *inputs = &pass->example->inputs;
    for (int at = 0; at < inputs->size; at++)
        for (int i = 0; i < WIDE; i++) gradient.first[inputs->on[at]][i] += wide[i];
}

static Odds gap(Odds one, Odds other, float weight) {
    return (Odds){(one.won - other.won) * weight, (one.decided - other.decided) * weight};
}

static float share_of(Odds odds) { return fminf(odds.won / (odds.decided + 1e-9f), 1); }

static void add_gradient(const Lesson *lesson) {
    Pass chosen, pass;
    if (!random_below(2)) { /* this target has no luck in it, so half as many do */
        forwards(&lesson->start, &pass);
        backwards(&pass, gap(pass.odds, lesson->best, 2 * AT_START), share_of(pass.odds));
    }
    if (lesson->settled) return;
    forwards(&lesson->chosen, &chosen);
    Odds excess = gap(chosen.odds, lesson->target, 1);
    float share = share_of(lesson->value);
    for (const Alternative *other = lesson->others; other < lesson->others + lesson->rivals; other++) {
        forwards(&other->example, &pass);
        Odds error = gap(gap(pass.odds, chosen.odds, 1), other->lead, other->weight);
        backwards(&pass, error, share);
        excess = gap(excess, error, 1);
    }
    backwards(&chosen, excess, share);
}

static float bounded(float chance, float most) { return fminf(fmaxf(chance, 0), most); }

/* TD(lambda). The next lesson lies earlier in the memory, so going forwards finds it fresh. */
static void set_target(long number, float lambda) {
    Lesson *lesson = &school->memory[number % MEMORY];
    Sums sums;
    add_whole_rows(&NO_SUMS, &lesson->chosen.inputs, &sums);
    lesson->value = odds_of(&sums, lesson->chosen.prior);
    if (lesson->next < 0 || lesson->next < school->begun - MEMORY) return;
    const Lesson *next = &school->memory[lesson->next % MEMORY];
    Odds ahead = {next->value.won + lambda * (next->target.won - next->value.won) + lesson->regret.won,
                  next->value.decided + lambda * (next->target.decided - next->value.decided) + lesson->regret.decided};
    ahead = gap(ahead, gap(ahead, lesson->result, FROM_RESULT), 1);
    lesson->target.decided = bounded(ahead.decided, 1);
    lesson->target.won = bounded(ahead.won, lesson->target.decided);
}

static void learn(float rate, float follow) {
    long known = school->begun < MEMORY ? school->begun : MEMORY;
    for (int at = 0; at < BATCH; at++) add_gradient(&school->memory[random_below(known)]);
    float *g = (float *)&gradient, *m = (float *)&momentum, *v = (float *)&variance;
    float *w = (float *)&learner, *p = (float *)&school->player;
    rate *= sqrtf(1 - powf(0.999f, ++steps));
    for (int i = 0; i < WEIGHTS; i++) {
        m[i] = 0.9f * m[i] + 0.1f * g[i] + 1e-20f; /* the last term keeps clear of slow subnormal numbers */
        v[i] = 0.999f * v[i] + 0.001f * g[i] * g[i] + 1e-12f;
        w[i] -= rate * (m[i] / sqrtf(v[i]) + 0.15f * w[i]);
        p[i] += follow * (w[i] - p[i]);
        g[i] = 0;
    }
    if (steps % ROUND_EVERY == 0) round_weights();
}

/* Learns `replays` lessons for each that is new, and returns how many there have been.
 * The memory is long, so its targets are renewed in turn by the latest network. */
long study(float lambda, float rate, float follow, float replays) {
    static long renewed;
    long begun = school->begun;
    while (steps * BATCH < (begun - WARM_UP) * replays) {
        for (int at = 0; at < BATCH; at++) {
            if (++renewed >= begun) renewed = begun > MEMORY ? begun - MEMORY : 0;
            set_target(renewed, lambda);
        }
        learn(rate, follow);
    }
    return begun;
}
