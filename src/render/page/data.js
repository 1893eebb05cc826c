/**
 * What page.c and its helpers write. A `TextNumber` is a place in `texts`, and a `stack` one in
 * `stacks`. A thread has the same `key` in all dumps of its JVM; and the same `shape` while its
 * state and frames stay. An `unselected` one is there only for a finding or a wait.
 * @typedef {number} TextNumber
 * @typedef {{key: number, name: TextNumber, id: ?number, nid: ?number, state: TextNumber,
 *   virtual?: boolean, idle?: boolean, unselected?: boolean, inCycle?: boolean, cpu?: ?number,
 *   doing?: TextNumber, place: TextNumber, head: TextNumber, stack: number, shape: number}} Thread
 * @typedef {{kind: ?string, label: TextNumber, detail: TextNumber, process?: TextNumber,
 *   guessed?: boolean, waiters: number[], holders: number[]}} Wait
 * @typedef {{time: ?string, origin: ?string, threadCount: number, partial: boolean,
 *   notes: string[], alone: {kind: string, summary: string}[], waits: Wait[], threads: Thread[],
 * flame: number[]}} Dump
 * @typedef {{kind: string, severity: string, proven: boolean, summary: string, frames: string,
 *   evidence: string[], advice: string, culprits: number, threads: number[]}} Finding
 * @typedef {{title: string, lifelines?: string, verdict: ?string, unseen: string[],
 *   vitals: {text: string, alarming: boolean}[], findings: Finding[], dumps: Dump[],
 *   judged: number}} Jvm
 * @typedef {{summary: string, severity: string, jvms: number[],
 *   example: {jvm: number, summary: string}}} Trouble
 * @typedef {{summary: string, troubles: Trouble[], healthy: number[], inconclusive: number[],
 *   unreached: {origin: string, cause: string}[]}} Fleet
 * @typedef {{title: string, notes: string[], flame: number[]}} Recording
 */

/**
 * @type {{jvms?: Jvm[], fleet?: Fleet, narrowing?: string, recording?: Recording, stacks:
 *     TextNumber[][],
 *   texts: string[]}}
 */
const {jvms = [], fleet, narrowing, recording, stacks, texts} =
    JSON.parse(byId("data").textContent ?? "");
const lowerTexts = texts.map((text) => text.toLowerCase());

/**
 * @template {object} Key @template Value
 * @param {(key: Key) => Value} compute @returns {(key: Key) => Value}
 */
function remembered(compute) {
  /** @type {WeakMap<Key, Value>} */
  const known = new WeakMap();
  return (key) => known.get(key) ?? /** @type {Value} */ (known.set(key, compute(key)).get(key));
}

/** @type {(dump: Dump) => Map<number, Thread>} */
const threadsByKey = remembered((dump) => new Map(dump.threads.map((it) => [it.key, it])));
/** @type {(dump: Dump) => Thread[]} */
const selectedThreads = remembered((dump) => dump.threads.filter((it) => !it.unselected));

/**
 * For each key, the number of the first finding that has the thread, from 1.
 * @type {(jvm: Jvm) => Map<number, number>}
 */
const findingNumbers =
    remembered((jvm) => new Map(
                   jvm.findings
                       .flatMap((finding, index) => finding.threads.map(
                                    (key) => /** @type {[number, number]} */ ([ key, index + 1 ])))
                       .reverse()));

/** @param {Thread} thread @returns {string} */
function jstackEntry(thread) {
  return texts[thread.head] + stacks[thread.stack].map((line) => `${texts[line]}\n`).join("");
}
