// The deal again, from the seeds alone, by section 4 of protocol.md.
//
// No list of cards is taken on trust. This makes a fresh deck, shuffles and deals it, and then follows the replay's
// moves with those cards, shuffling whatever the rules send back. After every step, its table must be the one that
// the replay draws. Whether a move was legal is not its business.

class Mismatch extends Error {}

const ascii = (text) => new TextEncoder().encode(text);
const u16 = (number) => [number >> 8, number & 255];
const joined = (...parts) => Uint8Array.from(parts.flatMap((part) => [...part]));
const isHash = (hex) => /^[0-9a-f]{64}$/.test(hex); // or a seed, or an id. Anything else would be read as some other value.
const fromHex = (hex) => Uint8Array.from(hex.match(/../g), (pair) => parseInt(pair, 16));
const toHex = (bytes) => Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, "0")).join("");
const sha256 = async (...parts) => new Uint8Array(await crypto.subtle.digest("SHA-256", joined(...parts)));

function freshDeck() {
  const pack = [..."SHDC"].flatMap((suit) => RANKS.map((rank) => rank + suit));
  return [...Array(rules.packs).fill(pack).flat(), ...Array(rules.jokers ? 2 * rules.packs : 0).fill("JK")];
}

// One seat's part in a shuffle. The list is top first.
async function sortedBySeed(cards, seed, salt, shuffle) {
  const secret = await crypto.subtle.importKey("raw", fromHex(seed), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  const key = (i) => crypto.subtle.sign("HMAC", secret, joined(ascii("p2pspite/1/order"), salt, u16(shuffle), u16(i)));
  const keys = (await Promise.all(cards.map((_, i) => key(i)))).map(toHex);
  return [...cards.keys()].sort((a, b) => (keys[a] > keys[b]) - (keys[a] < keys[b])).map((i) => cards[i]);
}

// Its piles are bottom first, like the replay's.
class Dealer {
  constructor(sealed, salt) {
    Object.assign(this, { shufflers: sealed, salt, shuffles: 0, tied: [], piles: {} });
  }

  pile(place) {
    return (this.piles[place] ??= []);
  }

  async shuffled(list) {
    for (const { seed } of this.shufflers) list = await sortedBySeed(list, seed, this.salt, this.shuffles);
    this.shuffles += 1;
    return list.reverse();
  }

  async follow(step) {
    // The deal and the shuffles after a tie show nothing, so they have no step of their own.
    if (step.shuffles && !this.shuffles) {
      const deck = (this.piles.stock = await this.shuffled(freshDeck()));
      for (const { seat } of this.shufflers) this.piles[`payoff-${seat}`] = deck.splice(-(rules.payoffs?.[seat] ?? rules.payoff));
    }
    while (this.tied.length && this.shuffles < step.shuffles) {
      const place = `payoff-${this.tied.shift()}`;
      this.piles[place] = await this.shuffled(this.pile(place).reverse());
    }
    for (const event of step.events) await this.apply(event);
  }

  async apply({ kind, from, to, card, count, seats }) {
    const source = from && this.pile(from), stock = this.pile("stock");
    if (kind === "tie") this.tied = [...seats];
    if (kind === "withdraw") this.shufflers = this.shufflers.filter(({ seat }) => !seats.includes(seat));
    if (kind === "draw") this.pile(to).push(...stock.splice(-count).reverse());
    if (kind === "move") this.pile(to).push(...source.splice(kindOf(from) === "hand" ? source.indexOf(card) : -1, 1));
    if (kind === "aside") this.pile(to).push(...source.splice(0));
    if (kind === "return" && rules.completed === "into") {
      this.piles.stock = await this.shuffled([...stock.reverse(), ...source.splice(0)]);
    } else if (kind === "return") {
      stock.unshift(...(await this.shuffled(source.splice(0))));
    }
  }

  // Of two equal cards in a hand either may have been played, so a hand is compared without its order.
  agrees(place, cards) {
    const inOrder = (pile) => (kindOf(place) === "hand" ? [...pile].sort() : pile);
    const shown = inOrder(cards.map(faceOf)), dealt = inOrder(this.pile(place));
    return shown.length === dealt.length && shown.every((face, at) => face === UNKNOWN || face === dealt[at]);
  }
}

// Gives what it has checked, or throws a Mismatch.
async function checkGame(game) {
  const about = { game: game.number + 1 };
  for (const { seat, seed, commitment } of game.sealed) {
    const isSound = [data.id, seed, commitment].every(isHash);
    const hash = isSound && (await sha256(ascii("p2pspite/1/commit"), fromHex(data.id), u16(game.number), [seat], fromHex(seed)));
    if (!hash || toHex(hash) !== commitment) throw new Mismatch(say(words.wrong_seed, { ...about, name: data.seats[seat].name }));
  }
  const dealer = new Dealer(game.sealed, await sha256(...game.sealed.map(({ commitment }) => fromHex(commitment))));
  for (const [at, table] of tablesOf(game).entries()) {
    await dealer.follow(game.steps[at]);
    const wrong = Object.keys({ ...table, ...dealer.piles }).find((place) => !dealer.agrees(place, table[place] ?? []));
    if (wrong) throw new Mismatch(say(words.wrong_card, { ...about, step: at + 1, place: words.places[wrong] }));
  }
  return say(words.game_matches, { ...about, seeds: game.sealed.length, shuffles: dealer.shuffles, steps: game.steps.length });
}

// For each game, what was found and a sentence about it.
async function checkGames() {
  const checked = [];
  for (const game of data.games) {
    const about = { game: game.number + 1 };
    try {
      if (game.open) checked.push(["passed", await checkGame(game)]);
      else if (game.sealed.every(({ seed }) => seed)) checked.push(["passed", `${await checkGame(game)} ${say(words.face_up_only, about)}`]);
      else checked.push(["impossible", say(words.no_seeds, about)]);
    } catch (error) {
      checked.push(["failed", error instanceof Mismatch ? error.message : say(words.broken, about)]);
    }
  }
  return checked;
}

// A failure takes the place of the verdict at the top, which then cannot be believed.
async function showCheck() {
  const report = filled(byId("checked"), { class: "" });
  report.replaceChildren(...lines([words.checking]));
  const checked = globalThis.crypto?.subtle ? await checkGames() : [["impossible", words.how_to_check]];
  const kinds = new Set(checked.map(([found]) => found)), failures = checked.filter(([found]) => found === "failed");
  const worst = failures.length ? "failed" : kinds.size > 1 ? "partly" : checked[0][0];
  const told = checked.map(([found, sentence]) => html("p", { class: found }, sentence));
  filled(report, { class: `verdict ${worst}` }).replaceChildren(...lines([words.found[worst]]), ...told);
  byId("alarm").replaceChildren(...lines(failures.length ? [words.found.failed, ...failures.map(([, sentence]) => sentence)] : []));
  byId("alarm").hidden = !(byId("verdict").hidden = failures.length > 0);
}

// What a player can compare with their own screen. These are the very values that the check uses, and no copies.
function listValues() {
  const values = [[words.id, data.id], ...data.seats.map(({ name, key }) => [say(words.key, { name }), key])];
  for (const { number, sealed } of data.games) {
    for (const { seat, commitment, seed } of sealed) {
      const about = { game: number + 1, name: data.seats[seat].name };
      values.push([say(words.commitment, about), commitment]);
      if (seed) values.push([say(words.seed, about), seed]);
    }
  }
  byId("values").replaceChildren(...values.flatMap(([name, value]) => [html("dt", {}, name), html("dd", { dir: "ltr" }, value)]));
  byId("sealed").hidden = false;
}
