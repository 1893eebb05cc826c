const NODE = {
  width : 230,
  height : 42,
  gapX : 60,
  gapY : 14,
  margin : 4,
  arc : 26
};
const NODE_LIMIT = 150;

/**
 * `owner` is a place in the list of threads; `lock`, `place` and `stack` are places among the
 * texts.
 * @typedef {{name: string, id: ?number, nid: ?number, state: ?string, virtual?: boolean,
 *   idle?: boolean, owner?: ?number, lock?: number, place: number, wait?: number, stack: number[]}}
 * Thread
 * @typedef {{members: number[], owner: ?WaitNode, waiters: WaitNode[], column: number, row: number,
 *   inCycle: boolean}} WaitNode
 */

/**
 * A node for each holder, and one for all the threads that only wait for one of its locks.
 * @param {Thread[]} threads @returns {WaitNode[]}
 */
function findWaitNodes(threads) {
  const holders = new Set(threads.map((thread) => thread.owner));
  /** @type {Map<number | string, WaitNode>} */
  const nodes = new Map();
  threads.forEach((thread, index) => {
    if (thread.owner == null && !holders.has(index))
      return;
    const key = holders.has(index) ? index : `${thread.owner} ${thread.lock}`;
    const node = nodes.get(key) ??
                 {members : [], owner : null, waiters : [], column : -1, row : 0, inCycle : false};
    node.members.push(index);
    nodes.set(key, node);
  });
  for (const node of nodes.values()) {
    node.owner = nodes.get(threads[node.members[0]].owner ?? -1) ?? null;
    node.owner?.waiters.push(node);
  }
  return [...nodes.values() ];
}

/**
 * Puts each root on the left, and those that wait for it to its right. Cycles come first.
 * @param {WaitNode[]} nodes @returns {WaitNode[]} those that have found room
 */
function arrange(nodes) {
  const roots = [];
  /** @type {Map<WaitNode, WaitNode>} */
  const reachedFrom = new Map();
  for (const start of nodes) {
    let node = start;
    for (; node.owner && !reachedFrom.has(node); node = node.owner)
      reachedFrom.set(node, start);
    if (reachedFrom.get(node) !== start)
      continue;
    roots.push(node);
    for (let link = node; !link.inCycle; link = link.owner ?? link)
      link.inCycle = true;
  }
  /** @type {WaitNode[]} */
  const placed = [];
  let row = 0;
  /** @type {(node: WaitNode, column: number) => void} */
  const put = (node, column) => {
    placed.push(Object.assign(node, {column, row}));
    const first = row;
    for (const waiter of node.waiters.sort((a, b) => +b.inCycle - +a.inCycle))
      if (waiter.column < 0 && placed.length < NODE_LIMIT)
        put(waiter, column + 1);
    row = Math.max(row, first + 1);
  };
  for (const root of roots.concat(nodes.filter((node) => !node.owner))) {
    row += root.inCycle ? 0.4 : 0;
    if (placed.length < NODE_LIMIT)
      put(root, 0);
  }
  return placed;
}

/**
 * @param {Element} parent @param {string} tag @param {Object<string, string | number>}
 *     attributes @returns {SVGElement}
 */
function addShape(parent, tag, attributes) {
  const shape = /** @type {SVGElement} */ (document.createElementNS(parent.namespaceURI, tag));
  for (const [name, value] of Object.entries(attributes))
    shape.setAttribute(name, String(value));
  return parent.appendChild(shape);
}

/**
 * @param {HTMLElement} box @param {Thread[]} threads @param {string[]} texts
 * @param {(members: number[]) => void} onChoice @returns {boolean} whether any thread waits
 */
function drawGraph(box, threads, texts, onChoice) {
  const all = findWaitNodes(threads);
  const nodes = arrange(all);
  /** @type {(node: WaitNode) => number} */
  const x = (node) => NODE.margin + node.column * (NODE.width + NODE.gapX);
  /** @type {(node: WaitNode) => number} */
  const y = (node) => NODE.margin + node.row * (NODE.height + NODE.gapY);
  /** @type {(text: string, room: number) => string} */
  const fit = (text, room) => (text.length > room ? `…${text.slice(1 - room)}` : text);
  box.innerHTML =
      '<svg role="img" aria-label="Each arrow leads from a thread to the holder of the lock that it waits for"></svg>';
  const picture = box.children[0];
  picture.setAttribute("width", String(Math.max(0, ...nodes.map(x)) + NODE.width + NODE.margin));
  picture.setAttribute("height", String(Math.max(0, ...nodes.map(y)) + NODE.height + NODE.margin));
  for (const id of ["arrow", "cycle-arrow"]) {
    const marker =
        addShape(picture, "marker",
                 {id, markerWidth : 6, markerHeight : 6, refX : 6, refY : 3, orient : "auto"});
    addShape(marker, "path", {d : "M0 0L6 3L0 6z"});
  }
  for (const node of nodes) {
    const {owner, members} = node;
    if (owner && owner.column >= 0) {
      const [fromX, fromY, toX, toY] = [ x(node), y(node), x(owner), y(owner) ];
      const [middle, half, bend] = [ NODE.height / 2, NODE.width / 2, NODE.gapX / 2 ];
      const d = owner.column < node.column
                    ? `M${fromX} ${fromY + middle}C${fromX - bend} ${fromY + middle} ${
                          fromX - bend} ${toY + middle} ${toX + NODE.width} ${toY + middle}`
                    : `M${fromX + half} ${fromY}C${fromX + half} ${fromY - NODE.arc} ${
                          toX + half} ${toY - NODE.arc} ${toX + half} ${toY}`;
      addShape(picture, "path", {
        d,
        class : node.inCycle ? "cycle" : "",
        "marker-end" : `url(#${node.inCycle ? "cycle-" : ""}arrow)`
      });
    }
    const thread = threads[members[0]];
    const group = addShape(
        picture, "g",
        {transform : `translate(${x(node)} ${y(node)})`, "data-state" : thread.state ?? ""});
    group.onclick = () => onChoice(members);
    addShape(group, "title", {}).textContent =
        thread.lock == null ? thread.name : `${thread.name} waits for a ${texts[thread.lock]}`;
    addShape(group, "rect", {width : NODE.width, height : NODE.height, rx : 6});
    const others = members.length > 1 ? ` and ${members.length - 1} more` : "";
    addShape(group, "text", {x : 8, y : 17}).textContent =
        fit(thread.name, 29 - others.length) + others;
    addShape(group, "text", {x : 8, y : 34}).textContent = fit(texts[thread.place], 35);
  }
  if (nodes.length < all.length)
    add(box, "p", `${all.length - nodes.length} more are not drawn.`);
  return nodes.length > 0;
}
