// ChaCha20-Poly1305, as RFC 8439 has it. A page from plain http is not given the browser's own cryptography.

const TAG = 16;
const ROUNDS = [[0, 4, 8, 12], [1, 5, 9, 13], [2, 6, 10, 14], [3, 7, 11, 15], [0, 5, 10, 15], [1, 6, 11, 12], [2, 7, 8, 13], [3, 4, 9, 14]];
const PRIME = (1n << 130n) - 5n;

const viewOf = (bytes) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
const wordsOf = (bytes) => Array.from({ length: bytes.length / 4 }, (_, at) => viewOf(bytes).getUint32(4 * at, true));
const padded = (bytes, length) => joined(bytes, new Uint8Array(length - bytes.length));

export function joined(...parts) {
  const whole = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  parts.reduce((at, part) => (whole.set(part, at), at + part.length), 0);
  return whole;
}

export function chacha20(key, counter, nonce, bytes) {
  const start = Uint32Array.of(0x61707865, 0x3320646e, 0x79622d32, 0x6b206574, ...wordsOf(key), counter, ...wordsOf(nonce));
  const x = new Uint32Array(16), result = Uint8Array.from(bytes);
  const mix = (a, b, d, turn) => {
    x[a] += x[b];
    x[d] ^= x[a];
    x[d] = (x[d] << turn) | (x[d] >>> (32 - turn));
  };
  for (let at = 0; at < bytes.length; at += 64, start[12]++) {
    x.set(start);
    for (let round = 0; round < 10; round++) {
      for (const [a, b, c, d] of ROUNDS) {
        mix(a, b, d, 16);
        mix(c, d, b, 12);
        mix(a, b, d, 8);
        mix(c, d, b, 7);
      }
    }
    for (let n = 0; n < 64 && at + n < bytes.length; n++) result[at + n] ^= (x[n >> 2] + start[n >> 2]) >>> (8 * (n & 3));
  }
  return result;
}

export function poly1305(key, bytes) {
  const number = (view, at) => view.getBigUint64(at, true) | (view.getBigUint64(at + 8, true) << 64n);
  const r = number(viewOf(key), 0) & 0x0ffffffc0ffffffc0ffffffc0fffffffn;
  const blocks = viewOf(padded(bytes, bytes.length + TAG)), tag = new Uint8Array(TAG);
  let sum = 0n;
  for (let at = 0; at < bytes.length; at += 16) {
    sum = ((sum + number(blocks, at) + (1n << BigInt(8 * Math.min(16, bytes.length - at)))) * r) % PRIME;
  }
  sum += number(viewOf(key), 16);
  viewOf(tag).setBigUint64(0, sum, true);
  viewOf(tag).setBigUint64(8, sum >> 64n, true);
  return tag;
}

function tagOf(key, nonce, cipher, extra) {
  const whole = (bytes) => padded(bytes, 16 * Math.ceil(bytes.length / 16)), lengths = new Uint8Array(16);
  viewOf(lengths).setUint32(0, extra.length, true);
  viewOf(lengths).setUint32(8, cipher.length, true);
  return poly1305(chacha20(key, 0, nonce, new Uint8Array(32)), joined(whole(extra), whole(cipher), lengths));
}

export function seal(key, nonce, plain, extra = new Uint8Array()) {
  const cipher = chacha20(key, 1, nonce, plain);
  return joined(cipher, tagOf(key, nonce, cipher, extra));
}

// Null unless it was sealed with this key and nonce.
export function unseal(key, nonce, sealed, extra = new Uint8Array()) {
  if (sealed.length < TAG) return null;
  const cipher = sealed.subarray(0, -TAG), given = sealed.subarray(-TAG);
  const differences = tagOf(key, nonce, cipher, extra).reduce((found, byte, at) => found | (byte ^ given[at]), 0);
  return differences ? null : chacha20(key, 1, nonce, cipher);
}

// Each part is a nonce, under which the cipher's stream is the next key.
export function derive(key, ...parts) {
  return parts.reduce((last, part) => chacha20(padded(last, 32), 1, padded(part, 12), new Uint8Array(32)), key);
}
