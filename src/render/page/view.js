/**
 * All that the reader has chosen is in the address, after the #, and the page is drawn from that
 * alone. So reload, Back and a link all show the same. Numbers count from 1, as on the page.
 *
 *   jvm, dump         which is shown
 *   q, state, change  filters of the threads; so are the next three
 *   finding           the threads of that finding
 *   box               "DUMP.NUMBER": those of a box in that dump's picture of waits
 *   thread            a key
 *   open              the threads whose stacks are shown: KEY in the list, FINDING.KEY in a finding
 *   frame, zoom, sum, by   the flame graph: its search, its focus, all dumps, the table's order
 *   at                the part to scroll to
 * @typedef {Object<string, string | number | null>} Changes
 */

const OPEN_LIMIT = 30;
// Among many JVMs, the first one is nothing in particular.
const firstShown = jvms.length > 4 ? fleet?.troubles[0]?.example.jvm ?? 0 : 0;

const view = {
  choices : new URLSearchParams(),
  /** @type {(name: string) => string} */
  get : (name) => view.choices.get(name) ?? "",
  /** @type {(name: string) => string[]} */
  list : (name) => view.get(name).split(",").filter(Boolean),
  /** @returns {Jvm} */
  get jvm() { return jvms[Number(view.get("jvm")) - 1] ?? jvms[firstShown]; },
  /** @returns {number} from 0 */
  get step() {
    const step = Number(view.get("dump")) - 1;
    return view.jvm.dumps[step] ? step : view.jvm.judged;
  },
  /** @returns {Dump} */
  get dump() { return view.jvm.dumps[view.step]; },
};

/** @param {Changes} changes @returns {string} */
function addressWith(changes) {
  const choices = new URLSearchParams(view.choices);
  for (const [name, value] of Object.entries(changes))
    if (value === null || value === "")
      choices.delete(name);
    else
      choices.set(name, String(value));
  return `#${choices}`;
}

/** @returns {string} where the reader is at work: at the focus, or else at the top of the window */
function partInSight() {
  const top = document.querySelector("nav")?.offsetHeight ?? 0;
  const visible = [...document.querySelectorAll("section") ].find(
      (it) => it.getBoundingClientRect().bottom > top + 40);
  const part = document.activeElement?.closest("section") ?? (scrollY ? visible : null);
  return part?.id.replace("-part", "") ?? "";
}

/** @param {string} name @param {boolean} isOpen @param {string} at @returns {void} */
function noteOpen(name, isOpen, at) {
  const others = view.list("open").filter((it) => it !== name);
  if (isOpen === view.list("open").includes(name))
    return;
  const open = [...others, ...(isOpen ? [ name ] : []) ].slice(-OPEN_LIMIT).join();
  history.replaceState("own", "", addressWith({open, at : isOpen ? at : partInSight()}));
  noteDrawn();
}

/**
 * @param {Changes} changes
 * @param {boolean} [isSlight] it makes no step for Back, as a further letter of a search does not
 * @returns {void}
 */
function choose(changes, isSlight = false) {
  const address = addressWith({at : partInSight(), ...changes});
  if (isSlight || address === location.hash)
    history.replaceState("own", "", address);
  else
    history.pushState("own", "", address);
  show(Boolean(changes.at));
}

/**
 * A real link, so that it can be copied. `changes` apply to the view as it is when it is used.
 * @param {HTMLElement} link @param {Changes} changes @returns {HTMLElement}
 */
function linkTo(link, changes) {
  link.onpointerenter = link.onfocus = () => link.setAttribute("href", addressWith(changes));
  link.setAttribute("href", addressWith(changes));
  link.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey)
      return;
    event.preventDefault();
    choose(changes);
  };
  return link;
}

/** @param {string} name @param {string} value @returns {string} that list, with or without it */
function toggled(name, value) {
  const values = view.list(name);
  return (values.includes(value) ? values.filter((it) => it !== value) : [...values, value ])
      .join(",");
}

/** @param {string} id @param {string} name @returns {void} */
function bindSearch(id, name) {
  byId(id).oninput = () =>
      choose({[name] : byId(id).value}, Boolean(view.get(name) && byId(id).value));
}
