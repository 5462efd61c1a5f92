// The sealed channel to the laptop, which finds its way back by itself. device.py is the other end.

import { derive, joined, seal, unseal } from "./seal.js";

const SILENCE = 8000, PAUSES = [250, 500, 1000, 2000], PAUSE_IF_REFUSED = 4000, PADDED = 256;
const utf8 = (text) => new TextEncoder().encode(text);
const asText = (bytes) => btoa(String.fromCharCode(...bytes)).replace(/\+/g, "-").replace(/\//g, "_").replace(/=/g, "");
const asBytes = (text) => {
  const chars = atob(text.replace(/-/g, "+").replace(/_/g, "/"));
  return new Uint8Array(chars.length).map((_, at) => chars.charCodeAt(at));
};

function nonceOf(counter) {
  const nonce = new Uint8Array(12);
  new DataView(nonce.buffer).setUint32(8, counter);
  return nonce;
}

// A link's key is spent on first use, so the page keeps the one that was agreed, under a name that the link gives.
// The address then has only that name: two tabs can have two seats, and the history has no key.
class Keys {
  constructor() {
    const given = location.hash.slice(1);
    this.link = /^[\w-]{22}$/.test(given) ? asBytes(given) : null;
    this.name = this.link ? `~${asText(derive(this.link, utf8("name")).subarray(0, 6))}` : given || this.kept("last");
    this.key = this.name?.startsWith("~") ? this.kept(this.name) : null;
    if (this.key && this.key === this.kept(`${this.name} works`)) this.link = null; // or it would replace that key
  }

  kept(name) {
    try {
      return localStorage.getItem(`p2pspite ${name}`);
    } catch {
      return null; // storage is turned off, so the seat lasts only as long as the page
    }
  }

  keep(name, value) {
    try {
      localStorage.setItem(`p2pspite ${name}`, value);
    } catch {
      // as above
    }
  }

  // The key that a link would give is kept before it is used, since the answer may be lost.
  propose(key) {
    this.keep(this.name, (this.key = asText(key)));
  }

  confirm() {
    this.link = null;
    this.keep(`${this.name} works`, this.key);
    this.keep("last", this.name);
    history.replaceState(null, "", `#${this.name}`);
  }
}

export class Wire {
  // `onState` is told "connecting", "open", "lost", "missing" or "refused".
  constructor(onView, onState) {
    Object.assign(this, { onView, onState, keys: new Keys(), failures: 0, unanswered: 0 });
    if (!this.keys.link && !this.keys.key) {
      onState(location.hash ? "refused" : "missing");
      return;
    }
    // iOS drops a sleeping page's sockets without a word.
    document.addEventListener("visibilitychange", () => document.hidden || this.connect());
    addEventListener("online", () => this.connect());
    onState("connecting");
    this.connect();
  }

  connect(byLink = !this.keys.key) {
    this.hangUp();
    const source = (this.source = new EventSource("/events"));
    let channel;
    this.after(SILENCE, () => this.fail(source));
    source.onerror = () => this.fail(source);
    source.onmessage = ({ data }) => {
      this.after(SILENCE, () => this.fail(source));
      if (!channel) {
        channel = this.greet(source, asBytes(data), byLink);
        return;
      }
      const view = unseal(channel.down, nonceOf(channel.received++), asBytes(data));
      if (!view) {
        this.fail(source);
        return;
      }
      if (!this.channel) {
        this.keys.confirm();
        this.unanswered = 0;
      }
      Object.assign(this, { channel, failures: 0 });
      if (view.length) this.deliver(JSON.parse(new TextDecoder().decode(view)));
      this.onState("open");
      if (Date.now() - channel.lastSent > 2000) this.post(channel, new Uint8Array());
    };
  }

  // A view is behind if it was made before the last message was heard.
  deliver(view) {
    this.onView(view, view.heard < this.unanswered);
  }

  greet(source, theirs, byLink) {
    const key = byLink ? this.keys.link : asBytes(this.keys.key), ours = crypto.getRandomValues(new Uint8Array(12));
    const [up, down, device] = ["up", "down", "device"].map((label) => derive(key, theirs, ours, utf8(label)));
    const channel = { source, path: `/say/${asText(theirs)}`, up, down, sent: 0, received: 0, byLink, queue: Promise.resolve() };
    if (byLink) this.keys.propose(device);
    this.post(channel, new Uint8Array(), ours);
    return channel;
  }

  // Whether it is on its way. Nothing is kept for later: the table may have changed by then.
  send(message) {
    this.unanswered = Math.max(Date.now(), this.unanswered + 1);
    const bytes = utf8(JSON.stringify({ ...message, number: this.unanswered }));
    const spaces = new Uint8Array(PADDED - (bytes.length % PADDED)).fill(32);
    if (this.channel) this.post(this.channel, joined(bytes, spaces));
    return Boolean(this.channel);
  }

  post(channel, bytes, greeting = new Uint8Array()) {
    const body = joined(greeting, seal(channel.up, nonceOf(channel.sent++), bytes));
    channel.lastSent = Date.now();
    channel.queue = channel.queue
      .then(() => fetch(channel.path, { method: "POST", body }))
      .then(({ ok, status }) => ok || (status === 403 ? this.refused(channel) : this.fail(channel.source)))
      .catch(() => this.fail(channel.source));
  }

  // Another table may have the address for now, so even a key that is refused is tried again.
  refused({ source, byLink }) {
    if (source !== this.source) return;
    if (!byLink && this.keys.link) {
      this.connect(true);
      return;
    }
    this.hangUp();
    this.onState("refused");
    if (!byLink) this.after(PAUSE_IF_REFUSED, () => this.connect());
  }

  fail(source) {
    if (source !== this.source) return;
    this.hangUp();
    if (this.failures) this.onState("lost"); // the first try is too quick to be worth a word
    this.after(PAUSES[this.failures++] ?? PAUSES.at(-1), () => this.connect());
  }

  hangUp() {
    clearTimeout(this.timer);
    this.source?.close();
    this.source = this.channel = null;
  }

  after(milliseconds, act) {
    clearTimeout(this.timer);
    this.timer = setTimeout(act, milliseconds);
  }
}
