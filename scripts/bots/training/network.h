/* The network of p2pspite/bots/network.py in floating point, and its training by Adam on remembered endings. */

enum { BATCH = 256, MEMORY = 1 << 21, WARM_UP = 1 << 18 };

typedef struct {
    float first[INPUTS][WIDE], second[WIDE][NARROW], bias[NARROW], last[2][NARROW];
} __attribute__((aligned(64))) Network;
enum { WEIGHTS = sizeof(Network) / sizeof(float) };

typedef struct { float won, decided; } Odds;
typedef struct { float scale, offset; } Prior; /* the log-odds of winning are offset + scale * the first output */
typedef struct {
    Inputs inputs;
    Prior prior;
    Odds value, target;
    long next;   /* the seat's next ending in `memory`, or -1 if the target is the game's result */
    Odds regret; /* what the best ending was worth above that one, if it was chosen at random */
} Example;

/* `player` is a running average of `learner`. It makes the moves and the targets, and is what is kept. */
Network player, learner;
static Network gradient, momentum, variance;
static Example *memory;
static long remembered, steps;

static float logistic(float x) { return 1 / (1 + expf(-x)); }

/* Written out in vectors, since the compiler does not keep the sums in registers by itself. */
typedef float Lanes __attribute__((vector_size(32), aligned(4), may_alias));

static void add_rows(const Network *net, const float *start, const Inputs *inputs, float *sums) {
    for (int part = 0; part < WIDE; part += 64) {
        Lanes sum[8];
#pragma GCC unroll 8
        for (int i = 0; i < 8; i++) sum[i] = start ? ((const Lanes *)(start + part))[i] : (Lanes){0};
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

/* Of the cross-entropy over won, lost and drawn. */
static void add_gradient(const Example *example) {
    float sums[WIDE], narrow[NARROW], back[NARROW], wide[WIDE] = {0};
    add_rows(&learner, NULL, &example->inputs, sums);
    Odds odds = finish(&learner, sums, example->prior, narrow), target = example->target;
    /* An early or one-sided position says as much about the worth of a card as a close finish, so it is scaled up. */
    float scale = example->prior.scale, share = example->value.won / (example->value.decided + 1e-9f);
    float weight = 0.02f / (scale * scale * share * (1 - share) + 0.006f);
    float error[2] = {(odds.won / (odds.decided + 1e-9f) * target.decided - target.won) * scale * weight,
                      (odds.decided - target.decided) * 0.15f};
    for (int j = 0; j < NARROW; j++) {
        gradient.last[0][j] += error[0] * narrow[j];
        gradient.last[1][j] += error[1] * narrow[j];
        back[j] = narrow[j] > 0 ? error[0] * learner.last[0][j] + error[1] * learner.last[1][j] : 0;
        gradient.bias[j] += back[j];
    }
    int active[WIDE], count = list_active(sums, active);
    for (int at = 0; at < count; at++) {
        int i = active[at];
        float sum = 0;
        for (int j = 0; j < NARROW; j++) sum += back[j] * learner.second[i][j];
        for (int j = 0; j < NARROW; j++) gradient.second[i][j] += back[j] * sums[i];
        wide[i] = sum;
    }
    for (int at = 0; at < example->inputs.size; at++)
        for (int i = 0; i < WIDE; i++) gradient.first[example->inputs.on[at]][i] += wide[i];
}

static float bounded(float chance, float most) { return fminf(fmaxf(chance, 0), most); }

/* TD(lambda). The next ending lies earlier in `memory`, so going forwards finds it fresh. */
static void set_target(long number, float lambda) {
    Example *example = &memory[number % MEMORY];
    float sums[WIDE], narrow[NARROW];
    add_rows(&player, NULL, &example->inputs, sums);
    example->value = finish(&player, sums, example->prior, narrow);
    if (example->next < 0 || example->next < remembered - MEMORY) return;
    const Example *next = &memory[example->next % MEMORY];
    Odds ahead = {next->value.won + lambda * (next->target.won - next->value.won),
                  next->value.decided + lambda * (next->target.decided - next->value.decided)};
    example->target.decided = bounded(ahead.decided + example->regret.decided, 1);
    example->target.won = bounded(ahead.won + example->regret.won, example->target.decided);
}

static void learn(float rate, float follow) {
    for (int at = 0; at < BATCH; at++) add_gradient(&memory[random_below(remembered < MEMORY ? remembered : MEMORY)]);
    float *g = (float *)&gradient, *m = (float *)&momentum, *v = (float *)&variance;
    float *w = (float *)&learner, *p = (float *)&player;
    rate *= sqrtf(1 - powf(0.999f, ++steps));
    for (int i = 0; i < WEIGHTS; i++) {
        m[i] = 0.9f * m[i] + 0.1f * g[i] + 1e-20f; /* the last term keeps clear of slow subnormal numbers */
        v[i] = 0.999f * v[i] + 0.001f * g[i] * g[i] + 1e-12f;
        w[i] -= rate * (m[i] / sqrtf(v[i]) + 0.15f * w[i]);
        p[i] += follow * (w[i] - p[i]);
        g[i] = 0;
    }
}
