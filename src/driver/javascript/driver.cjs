// Makes the calls of one case in a JavaScript program. `driver/protocol.rs` gives the format.
"use strict";

const fs = require("fs");
const path = require("path");

const MAX_DEPTH = 500;
const MARK = "\x1e\x1f";
const ENDLESS = Symbol("a value has a cycle, or nests too deeply");
const MISSING = Symbol("the program has nothing of that name");

const exit = process.exit.bind(process);
const results = fs.openSync(".leastcase-results", "w");
const words = fs.readFileSync(".leastcase-calls", "latin1").trim().split(/\s+/);
let position = 0;
const next = () => words[position++];

/** The program's names at the top level, each with a way to read it. Its last line fills this in. */
const scope = /** @type {{leastcaseNames: [string, () => any][]} & Record<string, any>} */ (/** @type {unknown} */ (globalThis));
scope.leastcaseNames = [];

/** @type {[number, boolean, string, string | null, [string[], boolean, boolean[]][], string[], string[]]} */
const [, hasMarks, start, className, members, linkedNames, treeNames] = read();
/** @type {any} */
let exported = {};
/** @type {any[]} */
const objects = [];
/** @type {any[]} */
const found = [];

/** @param {string} name */
function plain(name) {
  return name.replaceAll("_", "").toLowerCase();
}

/** @param {string} text */
function hex(text) {
  return Buffer.from(text, "utf8").toString("hex");
}

/** @returns {any} */
function read() {
  const word = next();
  const rest = word.slice(1);
  const several = (/** @type {() => any} */ each) => Array.from({ length: Number(rest) }, each);
  switch (word[0]) {
    case "i": case "f": return Number(rest);
    case "n": return BigInt(rest);
    case "b": return rest === "1";
    case "c": return String.fromCodePoint(Number(rest));
    case "s": return Buffer.from(rest, "hex").toString("utf8");
    case "[": case "(": return several(read);
    case "{": return new Set(several(read));
    case ":": return new Map(several(() => [read(), read()]));
    case "o": return Object.fromEntries(several(() => [read(), read()]));
    case "^": return makeNode(treeNames, [read(), read(), read()]);
    case ">": {
      const values = [read()];
      while (next() === ">") values.push(read());
      return values.reduceRight((tail, value) => makeNode(linkedNames, [value, tail]), null);
    }
    default: return null;
  }
}

/**
 * @param {string[]} names Of the class, and of its fields.
 * @param {unknown[]} values
 */
function makeNode([name, ...fields], values) {
  const Own = lookUp([plain(name)]);
  const node = Own ? new Own(values[0]) : {};
  fields.forEach((field, index) => (node[field] = values[index]));
  return node;
}

/**
 * @param {string[]} names Of the class, and of its fields.
 * @param {any} value
 */
function isNode(names, value) {
  return typeof value === "object" && value !== null && names.slice(1).every((field) => field in value);
}

/**
 * @param {any} value
 * @param {string[]} out
 */
function write(value, out, depth = 0) {
  if (depth > MAX_DEPTH) throw ENDLESS;
  const each = (/** @type {string} */ word, /** @type {unknown[]} */ parts) => {
    out.push(word);
    for (let index = 0; index < parts.length; index++) write(parts[index], out, depth + 1);
  };
  if (typeof value === "number") out.push((Number.isSafeInteger(value) ? "i" : "f") + value);
  else if (typeof value === "bigint") out.push("i" + value);
  else if (typeof value === "boolean") out.push(value ? "b1" : "b0");
  else if (typeof value === "string") out.push("s" + hex(value));
  else if (value === null || value === undefined) out.push("z");
  else if (Array.isArray(value) || ArrayBuffer.isView(value)) each("[" + /** @type {any} */ (value).length, /** @type {any} */ (value));
  else if (value instanceof Set) each("{" + value.size, [...value]);
  else if (value instanceof Map) each(":" + value.size, [...value].flat());
  else if (isNode(treeNames, value)) each("^", treeNames.slice(1).map((field) => value[field]));
  else if (isNode(linkedNames, value)) {
    const seen = new Set();
    for (; isNode(linkedNames, value); value = value[linkedNames[2]]) {
      if (seen.has(value)) throw ENDLESS;
      seen.add(value);
      each(">", [value[linkedNames[1]]]);
    }
    write(value, out, depth + 1);
  } else if ([Object.prototype, null].includes(Object.getPrototypeOf(value))) each(":" + Object.keys(value).length, Object.entries(value).flat());
  else out.push("?" + hex(`an object of type ${value.constructor?.name}`));
}

/**
 * @param {any} owner
 * @param {string[]} names Plain ones, the likeliest first.
 */
function findKey(owner, names) {
  /** @type {string[]} */
  const keys = [];
  for (let own = owner; own && own !== Function.prototype; own = Object.getPrototypeOf(own)) {
    keys.push(...Object.getOwnPropertyNames(own).filter((key) => !key.startsWith("_")));
  }
  return names.map((name) => keys.find((key) => plain(key) === name)).find((key) => key !== undefined);
}

/** Every value that the program exports or declares, with its name. */
function everything() {
  const declared = scope.leastcaseNames.map(([name, get]) => /** @type {[string, any]} */ ([name, get()]));
  const alone = [exported, exported?.default].filter((value) => typeof value === "function");
  return [...Object.entries(exported ?? {}), ...declared, ...alone.map((value) => /** @type {[string, any]} */ ([value.name, value]))];
}

/** @param {string[]} names */
function lookUp(names) {
  return everything().find(([name, value]) => names.includes(plain(name)) && typeof value === "function")?.[1];
}

/**
 * It may also be a method of one of the program's classes or objects.
 * @param {string[]} names
 */
function findFunction(names) {
  const direct = lookUp(names);
  if (direct || className) return direct;
  for (const [, value] of everything()) {
    const owner = findKey(value?.prototype, names) ? new value() : value;
    const key = Object(owner) === owner && !Array.isArray(owner) && findKey(owner, names);
    if (key && typeof owner[key] === "function") return owner[key].bind(owner);
  }
  return undefined;
}

/**
 * @param {number} member
 * @param {number} slot
 * @param {unknown[]} given
 */
function invoke(member, slot, given) {
  const [names] = members[member];
  const Own = (found[member] ??= member ? findKey(objects[slot], names) : findFunction(names));
  if (Own === undefined) return MISSING;
  if (!member) return className && Own.prototype ? new Own(...given) : Own(...given);
  const value = objects[slot][Own];
  const isMethod = typeof Object.getOwnPropertyDescriptor(Object.getPrototypeOf(objects[slot]), Own)?.value === "function";
  return typeof value === "function" || isMethod || given.length ? objects[slot][Own](...given) : value;
}

/** @param {any} error */
function errorLine(error) {
  const frames = String(error?.stack ?? "").split("\n").flatMap((line) => line.match(/^\s+at .*?([/\\][^():]+:\d+):\d+/)?.[1] ?? []);
  const names = [];
  for (let own = error instanceof Error && Object.getPrototypeOf(error); own; own = Object.getPrototypeOf(own)) names.push(own.constructor.name);
  const message = String(error instanceof Error ? error.message : error).slice(0, 500);
  return ["e", ...[names.join(" ") || "Error", message, frames.join("\n")].map((text) => "s" + hex(text))].join(" ");
}

/**
 * @param {number} member
 * @param {number} slot
 * @param {unknown[]} given
 */
function call(member, slot, given) {
  if (member && !objects[slot]) return "-";
  if (!member) objects[slot] = null;
  try {
    const result = invoke(member, slot, given);
    if (result === MISSING) return "m";
    if (className && !member) objects[slot] = result;
    const [, returns, watched] = members[member];
    const out = ["r"];
    write(returns ? result : null, out);
    given.forEach((argument, index) => (watched[index] ? write(argument, out) : out.push("-")));
    return out.join(" ");
  } catch (error) {
    return error === ENDLESS ? "o" : errorLine(error);
  }
}

/** @param {string} line */
function report(line) {
  if (hasMarks) fs.writeSync(1, MARK);
  fs.writeSync(results, line + "\n");
}

async function load() {
  const file = path.join(__dirname, start);
  // A program may take the classes of its nodes for granted.
  for (const [name, ...fields] of [linkedNames, treeNames]) {
    scope[name] ??= function (/** @type {unknown[]} */ ...values) {
      return Object.fromEntries(fields.map((field, index) => [field, values[index] ?? null]));
    };
  }
  process.exit = () => {
    throw new Error("it called `process.exit`");
  };
  const isModule = file.endsWith(".mjs") || (file.endsWith(".js") && fs.existsSync(path.join(__dirname, "package.json")));
  exported = isModule ? await import(require("url").pathToFileURL(file).href) : require(file);
}

function run() {
  report("l");
  let [mayCall, total, line] = [true, 0, ""];
  while (position < words.length) {
    const word = next();
    if (word === "call") {
      const [member, slot, given] = [Number(next()), Number(next()), read()];
      line = mayCall ? call(member, slot, given) : "-";
      report(line);
    } else if (word === "weigh") {
      mayCall &&= /^r [ib]/.test(line);
      total += Number(next()) * (mayCall ? parseInt(line.slice(3)) : 0);
    } else if (word === "test") {
      const [least, most, isInside] = [Number(next()), Number(next()), next() === "1"];
      [mayCall, total] = [mayCall && (least <= total && total <= most) === isInside, 0];
    } else {
      mayCall = true;
    }
  }
}

// The program may have left timers or readers, which would keep it alive.
load().then(run, (error) => report(errorLine(error))).then(() => exit(0));
