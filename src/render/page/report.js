/** @returns {void} */
function showHead() {
  const title = recording?.title ?? view.jvm.title;
  byId("title").textContent = title;
  document.title = `hotstack: ${title}`;
  const notes = emptied("notes");
  for (const note of recording?.notes ?? view.dump.notes)
    if (recording || view.step !== view.jvm.judged || !view.jvm.unseen.includes(note))
      add(notes, "li", note);
  if (recording)
    return;
  byId("jvm").value = String(jvms.indexOf(view.jvm) + 1);
  byId("narrowing").hidden = !narrowing;
  byId("narrowing").textContent =
      `This page was made with ${narrowing}: its list and its flame graph have ` +
      `${selectedThreads(view.dump).length} of the JVM's ${
          counted(view.dump.threadCount, "thread")}. ` +
      "The findings and the waits are those of all its threads.";
  showStepper();
}

/** Each part is drawn again only when one of its choices changes. */
const PARTS = [
  {draw : showHead, choices : [ "jvm", "dump" ], drawn : ""},
  {draw : showFleet, choices : [ "jvm" ], drawn : ""},
  {draw : showSeries, choices : [ "jvm", "dump", "change" ], drawn : ""},
  {draw : showFindings, choices : [ "jvm", "dump", "open" ], drawn : ""},
  {draw : showWaits, choices : [ "jvm", "dump" ], drawn : ""},
  {
    draw : showThreads,
    choices : [ "jvm", "dump", "open", ...Object.keys(noFilters()) ],
    drawn : ""
  },
  {draw : showFlame, choices : [ "jvm", "dump", "frame", "zoom", "sum", "by" ], drawn : ""},
].filter(({draw}) => !recording || draw === showHead || draw === showFlame);

/** @param {() => void} draw @returns {void} */
function keepingFocus(draw) {
  const before = /** @type {?HTMLElement} */ (document.activeElement);
  const part = before?.closest("section");
  draw();
  if (before?.isConnected && !before.hidden)
    return;
  const name = before?.dataset.name === "frame" || before === byId("reset-zoom")
                   ? "focus"
                   : before?.dataset.name;
  const named = /** @type {HTMLElement[]} */ ([...(part?.querySelectorAll("[data-name]") ?? []) ]);
  (named.find((it) => it.dataset.name === name) ?? part)?.focus({preventScroll : true});
}

/** The page shows what the address says. @returns {void} */
function noteDrawn() {
  view.choices = new URLSearchParams(location.hash.slice(1));
  for (const part of PARTS)
    part.drawn = JSON.stringify(part.choices.map(view.get));
}

/** @param {boolean} scrolls to the part that the address names @returns {void} */
function show(scrolls) {
  view.choices = new URLSearchParams(location.hash.slice(1));
  const target = `${view.get("at")}-part`;
  keepingFocus(() => {
    for (const part of PARTS) {
      const chosen = JSON.stringify(part.choices.map(view.get));
      if (chosen !== part.drawn || (part.draw === showFindings && view.get("at") && !byId(target)))
        part.draw();
    }
  });
  noteDrawn();
  document.documentElement.style.scrollPaddingTop =
      `${(document.querySelector("nav")?.offsetHeight ?? 0) + 8}px`;
  if (scrolls) {
    byId(target)?.scrollIntoView();
    byId(target)?.focus({preventScroll : true});
  }
}

/** @param {KeyboardEvent} event @returns {void} */
function takeShortcut(event) {
  const isTyping = /** @type {Element} */ (event.target).matches("input, select");
  if (isTyping || event.metaKey || (event.ctrlKey && !event.altKey))
    return;
  if (event.key === "/") {
    event.preventDefault();
    byId(recording ? "highlight" : "search").focus();
  } else if (!recording && (event.key === "[" || event.key === "]")) {
    stepBy(event.key === "[" ? -1 : 1);
  }
}

/** @param {string} id @param {() => void} raiseLimit @param {() => void} draw @returns {void} */
function bindMore(id, raiseLimit, draw) {
  byId(id).onclick = () => {
    raiseLimit();
    keepingFocus(draw);
  };
}

/** @returns {void} */
function bindControls() {
  const classes = document.documentElement.classList;
  classes.toggle("dark", matchMedia("(prefers-color-scheme: dark)").matches);
  byId("theme").onclick = () => classes.toggle("dark");
  for (const part of document.querySelectorAll(".of-dump"))
    part.toggleAttribute("hidden", Boolean(recording));
  for (const part of ["findings", "graph", "threads", "flame"])
    linkTo(byId(`to-${part}`), {at : part});
  jvms.forEach(({title, findings}, index) =>
                   add(byId("jvm"), "option",
                       `JVM ${index + 1} of ${jvms.length}, ${
                           counted(findings.length, "finding")}: ${title}`)
                       .setAttribute("value", String(index + 1)));
  byId("jvm").hidden = jvms.length < 2;
  byId("jvm").onchange = () => choose(choiceOfJvm(Number(byId("jvm").value) - 1));
  byId("dump").onchange = () => choose({dump : byId("dump").value});
  byId("previous").onclick = () => stepBy(-1);
  byId("next").onclick = () => stepBy(1);
  bindSearch("search", "q");
  bindSearch("highlight", "frame");
  byId("clear").onclick = () => {
    byId("search").focus();
    choose(noFilters());
  };
  bindMore("more-troubles", () => (troubleLimit += TROUBLE_PAGE), showFleet);
  bindMore("more", () => (threadLimit += PAGE_SIZE), showThreads);
  bindMore("more-findings", () => (findingLimit += FINDING_PAGE), showFindings);
  bindMore("more-waits", () => (partLimit += 3 * PART_PAGE), showWaits);
  byId("reset-zoom").onclick = () => choose({zoom : null});
  byId("add-up").onclick = () => choose({sum : view.get("sum") ? null : 1});
  byId("by-own").onclick = () => choose({by : null});
  byId("by-total").onclick = () => choose({by : "total"});
  document.onkeydown = takeShortcut;
  // After Back the browser restores the scrolling, but not after a link that was pasted in.
  window.onpopstate = (event) => show(!event.state);
}

bindControls();
show(true);
history.replaceState("own", "");
