// Fixes what `Math.random` and `crypto.randomInt` return, as LEASTCASE_RANDOM says. Node loads it by `--require`.
"use strict";

const crypto = require("crypto");
const { writeSync } = require("fs");

const [kind, setting] = (process.env.LEASTCASE_RANDOM ?? "").split(":");

/** @type {Set<string>} */
const noted = new Set();

/**
 * @param {number[]} values
 * @returns {() => number}
 */
function inTurn(values) {
    let next = 0;
    return () => values[next++ % values.length];
}

/**
 * JavaScript has no seeded generator. This is a counter, mixed by MurmurHash3's last step.
 * @param {bigint} seed
 * @returns {() => number}
 */
function seeded(seed) {
    let state = Number(BigInt.asIntN(32, seed ^ (seed >> 32n)));
    return () => {
        state = (state + 0x9e3779b9) | 0;
        let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
        bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
        return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
    };
}

/**
 * Has a function that cannot be fixed say so when it is first called.
 * @param {any} owner
 * @param {string} name
 * @returns {void}
 */
function noteCalls(owner, name) {
    const original = owner?.[name];
    if (!original) return;
    owner[name] = (/** @type {unknown[]} */ ...given) => {
        if (!noted.has(name)) writeSync(2, `\nleastcase-random: crypto.${name}\n`);
        noted.add(name);
        return original.apply(owner, given);
    };
}

/**
 * @param {() => number} draw
 * @returns {void}
 */
function install(draw) {
    Math.random = draw;
    const { randomInt } = crypto;
    Object.assign(crypto, {
        randomInt(/** @type {any[]} */ ...given) {
            const callback = typeof given.at(-1) === "function" ? given.pop() : undefined;
            const [least, end] = given[1] === undefined ? [0, given[0]] : given;
            randomInt(least, end); // It throws the usual errors.
            const number = least + Math.floor(draw() * (end - least));
            return callback ? process.nextTick(callback, undefined, number) : number;
        },
    });
    for (const name of ["randomBytes", "randomFill", "randomFillSync", "randomUUID"]) noteCalls(crypto, name);
    for (const name of ["getRandomValues", "randomUUID"]) noteCalls(crypto.webcrypto, name);
}

if (kind === "seed") install(seeded(BigInt(setting)));
if (kind === "values") install(inTurn(setting.split(",").map(Number)));
