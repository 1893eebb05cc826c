const TROUBLE_PAGE = 10;
const REPLICA_PAGE = 40;

let troubleLimit = TROUBLE_PAGE;

/**
 * Keys and numbers mean nothing in another JVM; searches and states do.
 * @param {number} index @returns {Changes}
 */
function choiceOfJvm(index) {
  const {q, state, ...others} = noFilters();
  return {...others, jvm : index + 1, dump : null, open : null, zoom : null, at : null};
}

/** @param {HTMLElement} item @param {number[]} members @returns {void} */
function addReplicas(item, members) {
  const list = add(item, "div", "", "buttons");
  /** @type {(index: number) => HTMLElement} */
  const addLink = (index) => {
    const jvm = jvms[index];
    const link = add(list, "a", jvm.dumps[jvm.judged].origin ?? `JVM ${index + 1}`);
    link.toggleAttribute("aria-current", jvm === view.jvm);
    return linkTo(link, {...choiceOfJvm(index), at : "findings"});
  };
  members.slice(0, REPLICA_PAGE).forEach(addLink);
  if (members.length <= REPLICA_PAGE)
    return;
  const more = addButton(list, "replicas", `Show all ${members.length}`, () => {
    more.remove();
    members.slice(REPLICA_PAGE).map(addLink)[0].focus();
  });
}

/** @param {string} title @param {string} tone @returns {HTMLElement} */
function addFleetEntry(title, tone) {
  const item = add(byId("fleet"), "li", "", tone);
  add(item, "b", title);
  return item;
}

/** @returns {void} */
function showFleet() {
  if (!fleet)
    return;
  byId("fleet-part").hidden = false;
  emptied("fleet");
  add(emptied("fleet-summary"), "span", fleet.summary);
  for (const trouble of fleet.troubles.slice(0, troubleLimit)) {
    const item = addFleetEntry(trouble.summary, trouble.severity === "critical" ? "grave" : "");
    add(item, "p", trouble.example.summary, "quiet");
    addReplicas(item, trouble.jvms);
  }
  if (fleet.unreached.length) {
    const item = addFleetEntry(`${fleet.unreached.length} could not be read`, "");
    for (const {origin, cause} of fleet.unreached)
      add(item, "p", `${origin}: ${cause}`, "quiet");
  }
  if (fleet.inconclusive.length)
    addReplicas(addFleetEntry(`${fleet.inconclusive.length} inconclusive`, ""), fleet.inconclusive);
  if (fleet.healthy.length)
    addReplicas(addFleetEntry(`${fleet.healthy.length} healthy`, "calm"), fleet.healthy);
  const left = fleet.troubles.length - troubleLimit;
  byId("more-troubles").hidden = left <= 0;
  byId("more-troubles").textContent = `Show more: ${counted(left, "trouble")} left`;
}
