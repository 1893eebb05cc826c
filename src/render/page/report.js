const PAGE_SIZE = 200;

/**
 * A recording has neither findings nor threads.
 * @typedef {{kind: string, severity: string, proven: boolean, summary: string, frame: number,
 * evidence: string[], advice: string, threads: number[]}} Finding
 * @typedef {{title: number, notes: string[], flame: number[], findings?: Finding[], verdict?:
 * number, unseen?: string[], threads?: Thread[]}} Jvm
 */

/** @param {string} id @returns {HTMLInputElement} */
function byId(id) { return /** @type {HTMLInputElement} */ (document.getElementById(id)); }

/** @type {{jvms: Jvm[], texts: string[]}} */
const {jvms, texts} = JSON.parse(byId("data").textContent ?? "");
const lowerTexts = texts.map((text) => text.toLowerCase());
/** @type {{threads: Thread[], state: ?string, chosen: ?number[], limit: number}} */
const list = {
  threads : [],
  state : null,
  chosen : null,
  limit : PAGE_SIZE
};

/** @param {Thread} thread @returns {string} */
function stateOf(thread) { return thread.state ?? "no state"; }

/** @param {Thread} thread @returns {void} */
function addThread(thread) {
  const entry = add(byId("threads"), "details");
  const summary = add(entry, "summary");
  entry.dataset.state = stateOf(thread);
  add(summary, "b", thread.name);
  const facts = [
    stateOf(thread), thread.virtual && "virtual", thread.idle && "idle",
    thread.id != null && `#${thread.id}`, thread.nid != null && `nid ${thread.nid}`,
    texts[thread.place], thread.wait != null && texts[thread.wait]
  ];
  add(summary, "span", facts.filter(Boolean).join(" · ")).className = "quiet";
  add(entry, "pre", thread.stack.map((line) => texts[line]).join("\n") || "No frames.");
}

/** @returns {void} */
function showThreads() {
  const wanted = byId("search").value.trim().toLowerCase();
  const inText = lowerTexts.map((text) => text.includes(wanted));
  const found =
      (list.chosen?.map((index) => list.threads[index]) ?? list.threads)
          .filter(
              (thread) => (!list.state || stateOf(thread) === list.state) &&
                          (thread.name.toLowerCase().includes(wanted) ||
                           [ thread.id, thread.nid ].includes(Number(wanted.replace("#", ""))) ||
                           thread.stack.some((line) => inText[line])),
          );
  found.sort((a, b) => +!!a.idle - +!!b.idle);
  byId("threads").replaceChildren();
  found.slice(0, list.limit).forEach(addThread);
  byId("count").textContent = `${found.length} of ${list.threads.length} threads`;
  byId("more").hidden = found.length <= list.limit;
  byId("clear").hidden = found.length === list.threads.length;
  for (const button of byId("states").querySelectorAll("button"))
    button.setAttribute("aria-pressed", String(button.dataset.state === list.state));
}

/** @param {?number[]} chosen @param {?string} state @returns {void} */
function narrow(chosen, state = null) {
  Object.assign(list, {chosen, state, limit : PAGE_SIZE});
  byId("search").value = "";
  showThreads();
  if (chosen || state)
    byId("threads-part").scrollIntoView();
}

/** @param {Jvm} jvm @returns {void} */
function showFindings({findings = [], verdict = 0, unseen = []}) {
  byId("findings").replaceChildren();
  for (const finding of findings.slice(0, PAGE_SIZE)) {
    const item = add(byId("findings"), "li");
    const count = finding.threads.length;
    item.className = finding.severity === "critical" ? "grave" : "";
    if (count)
      add(item, "button", `${count} thread${count === 1 ? "" : "s"}`).onclick = () =>
          narrow(finding.threads);
    add(item, "b", finding.kind.replaceAll("_", " "));
    add(item, "span", finding.summary);
    add(item, "code", texts[finding.frame]);
    for (const fact of finding.evidence)
      add(item, "p", fact).className = "quiet";
    add(item, "p",
        `${finding.severity}, ${finding.proven ? "proved" : "likely"}. ${finding.advice}`);
  }
  const rest = findings.length - PAGE_SIZE;
  if (!findings.length || rest > 0)
    add(byId("findings"), "li", rest > 0 ? `${rest} more.` : texts[verdict]).className = "none";
  for (const sentence of unseen)
    add(byId("findings"), "li", `Not seen: ${sentence}`).className = "none";
}

/** @param {Thread[]} threads @returns {void} */
function showStates(threads) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const state of threads.map(stateOf))
    counts.set(state, (counts.get(state) ?? 0) + 1);
  byId("bar").replaceChildren();
  byId("states").replaceChildren();
  for (const [state, count] of [...counts].sort((a, b) => b[1] - a[1])) {
    const part = add(byId("bar"), "div");
    const button = add(byId("states"), "button", `${state} ${count}`);
    part.style.flexGrow = String(count);
    part.dataset.state = button.dataset.state = state;
    button.onclick = () => narrow(null, list.state === state ? null : state);
  }
}

/** @param {Call} root @param {Call} focus @returns {void} */
function showFlame(root, focus) {
  const wanted = byId("highlight").value.trim().toLowerCase();
  const matched = drawFlame(byId("flame"), root, focus, wanted, (call) => showFlame(root, call));
  byId("highlight").oninput = () => showFlame(root, focus);
  byId("flame-status").textContent =
      wanted ? `${matched} of ${focus.total} stacks match`
             : `${focus.total} stacks, callers on top. Click a frame to zoom.`;
}

/** @param {Jvm} jvm @returns {void} */
function showJvm(jvm) {
  byId("title").textContent = texts[jvm.title];
  document.title = `hotstack: ${texts[jvm.title]}`;
  byId("notes").replaceChildren();
  for (const note of jvm.notes.filter(it => !jvm.unseen?.includes(it)))
    add(byId("notes"), "li", note);
  for (const part of document.querySelectorAll(".of-dump"))
    part.toggleAttribute("hidden", !jvm.threads);
  const root = buildCalls(jvm.flame, texts);
  showFlame(root, root);
  list.threads = jvm.threads ?? [];
  showFindings(jvm);
  showStates(list.threads);
  byId("graph-part").hidden = !drawGraph(byId("graph"), list.threads, texts, narrow);
  narrow(null);
}

const pageClasses = document.documentElement.classList;
pageClasses.toggle("dark", matchMedia("(prefers-color-scheme: dark)").matches);
byId("theme").onclick = () => pageClasses.toggle("dark");
byId("search").oninput = showThreads;
byId("clear").onclick = () => narrow(null);
byId("more").onclick = () => {
  list.limit += PAGE_SIZE;
  showThreads();
};
jvms.forEach((jvm, index) =>
                 add(byId("jvm"), "option", texts[jvm.title]).setAttribute("value", String(index)));
byId("jvm").hidden = jvms.length < 2;
byId("jvm").onchange = () => showJvm(jvms[Number(byId("jvm").value)]);
showJvm(jvms[0]);
