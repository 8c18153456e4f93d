// Shows a test's input: its lines with their labels, and its trees, graphs and grids as SVG.

/** @typedef {{x: number, y: number}} Point */

const NODE_RADIUS = 14;
const CHARACTER_WIDTH = 7.5;

/**
 * @param {Excerpt} input
 * @param {Outline} outline
 */
function inputView(input, outline) {
  return [excerptView("Input", input, outline.labels), ...outline.figures.map(figureView)];
}

/**
 * @param {string} caption
 * @param {Excerpt} excerpt
 * @param {string[]} labels
 */
function excerptView(caption, excerpt, labels = []) {
  const rows = excerpt.lines.map((line, index) =>
    html("tr", {},
      html("td", {}, line),
      labels.length > 0 && html("td", { class: "label" }, labels[index] && `← ${labels[index]}`)));
  const leftOut = excerpt.lines_left_out;
  const remark = leftOut > 0 ? `… ${counted(leftOut, "more line")}` : rows.length === 0 && "(nothing)";
  return captioned(caption,
    html("div", { class: "code excerpt" },
      html("table", { role: "presentation" }, rows),
      remark && html("p", { class: "muted" }, remark)));
}

/**
 * @param {string} caption
 * @param {Element} content
 */
function captioned(caption, content) {
  return html("figure", {}, html("figcaption", {}, caption), content);
}

/** @param {Outline["figures"][number]} figure */
function figureView(figure) {
  switch (figure.kind) {
    case "tree": return captioned(figure.name, drawTree(figure));
    case "graph": return captioned(figure.name, drawGraph(figure));
    case "grid": return captioned(figure.name, drawGrid(figure));
  }
}

/**
 * An image just large enough for `points` and a margin around them.
 * @param {string} kind
 * @param {string} description
 * @param {Point[]} points
 * @param {number} margin
 * @param {SVGElement[]} shapes
 */
function drawing(kind, description, points, margin, shapes) {
  const xs = points.length > 0 ? points.map(({ x }) => x) : [0];
  const ys = points.length > 0 ? points.map(({ y }) => y) : [0];
  const left = Math.min(...xs) - margin;
  const top = Math.min(...ys) - margin;
  const width = Math.max(...xs) + margin - left;
  const height = Math.max(...ys) + margin - top;
  return svg("svg", {
    class: `drawing ${kind}`, role: "img", "aria-label": description,
    viewBox: `${left} ${top} ${width} ${height}`, width, height,
  }, shapes);
}

/**
 * @param {number} node
 * @param {Point} at
 * @param {boolean} isRoot
 */
function drawNode(node, { x, y }, isRoot = false) {
  return svg("g", { class: isRoot ? "node root" : "node" },
    svg("circle", { cx: x, cy: y, r: NODE_RADIUS }),
    svg("text", { x, y }, String(node)));
}

/** @typedef {{shapes: SVGElement[], weight: string | null, weightAt: Point}} DrawnEdge */

/**
 * Weights go over every edge, so that none is struck through.
 * @param {string} kind
 * @param {string} description
 * @param {Map<number, Point>} places
 * @param {DrawnEdge[]} edges
 * @param {number | null} root
 */
function drawNetwork(kind, description, places, edges, root) {
  const weights = edges.flatMap(({ weight, weightAt }) =>
    weight === null ? [] : [svg("text", { class: "weight", ...weightAt }, weight)]);
  const weightEnds = edges.flatMap(({ weight, weightAt: { x, y } }) =>
    [-1, 1].map((side) => ({ x: x + (side * textWidth(weight)) / 2, y })));
  const nodes = [...places].map(([node, at]) => drawNode(node, at, node === root));
  return drawing(kind, description, [...places.values(), ...weightEnds], NODE_RADIUS + 8,
    [...edges.flatMap((edge) => edge.shapes), ...weights, ...nodes]);
}

/** @param {string | null} text */
function textWidth(text) {
  return (text ?? "").length * CHARACTER_WIDTH;
}

/** @param {string | null} weight */
function weightWords(weight) {
  return weight === null ? "" : ` with weight ${weight}`;
}

/**
 * The point `distance` along the way from one point to another.
 * @param {Point} from
 * @param {Point} to
 * @param {number} distance
 */
function towards(from, to, distance) {
  return between(from, to, distance / Math.hypot(to.x - from.x, to.y - from.y));
}

/**
 * @param {Point} from
 * @param {Point} to
 * @param {number} share
 */
function between(from, to, share) {
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

/**
 * @param {Point} from
 * @param {number} angle
 * @param {number} distance
 */
function atAngle(from, angle, distance) {
  return { x: from.x + Math.cos(angle) * distance, y: from.y + Math.sin(angle) * distance };
}

/** @param {...Point} points */
function coordinates(...points) {
  return points.map(({ x, y }) => `${x.toFixed(1)},${y.toFixed(1)}`).join(" ");
}

/**
 * Each leaf has a column of its own, and a parent is centred over its children.
 * @param {TreeFigure} tree
 */
function drawTree({ root, edges }) {
  const widestWeight = Math.max(0, ...edges.map((edge) => textWidth(edge.weight)));
  const columnWidth = Math.max(44, widestWeight * 1.6 + 12);
  const rowHeight = widestWeight > 0 ? 64 : 48;
  /** @type {Map<number, Point>} */
  const places = new Map();
  /** @type {DrawnEdge[]} */
  const drawn = [];
  let leaves = 0;

  /** @type {(node: number, depth: number) => Point} */
  const place = (node, depth) => {
    const below = edges.filter((edge) => edge.parent === node);
    const children = below.map((edge) => place(edge.child, depth + 1));
    const x = children.length === 0
      ? columnWidth * leaves++
      : (children[0].x + children[children.length - 1].x) / 2;
    const at = { x, y: depth * rowHeight };
    places.set(node, at);
    drawn.push(...children.map((child, index) => ({
      shapes: [svg("path", { class: "edge", d: `M${coordinates(at, child)}` })],
      weight: below[index].weight,
      weightAt: between(at, child, 0.58),
    })));
    return at;
  };
  place(root, 0);

  const words = edges.map((edge) => ` ${edge.child} is a child of ${edge.parent}${weightWords(edge.weight)}.`);
  const description = `A tree of ${counted(places.size, "node")} with root ${root}.${words.join("")}`;
  return drawNetwork("tree", description, places, drawn, root);
}

/**
 * The nodes stand on a circle, where no straight edge passes through a third node.
 * @param {GraphFigure} graph
 */
function drawGraph({ first, nodes, directed, edges }) {
  const radius = Math.max(nodes > 2 ? 72 : 56, nodes * 10);
  const start = nodes === 2 ? Math.PI : -Math.PI / 2;
  const angleOf = (/** @type {number} */ node) => start + (2 * Math.PI * (node - first)) / nodes;
  const placeOf = (/** @type {number} */ node) => atAngle({ x: 0, y: 0 }, angleOf(node), radius);
  const places = new Map(Array.from({ length: nodes }, (_, index) => [first + index, placeOf(first + index)]));

  const pairs = edges.map(({ from, to }) => `${Math.min(from, to)} ${Math.max(from, to)}`);
  const drawn = edges.map(({ from, to, weight }, index) => {
    const parallel = pairs.filter((pair) => pair === pairs[index]).length;
    const earlier = pairs.slice(0, index).filter((pair) => pair === pairs[index]).length;
    if (from === to) return drawLoop(placeOf(from), angleOf(from), earlier, directed, weight);
    const bend = (earlier - (parallel - 1) / 2) * (from < to ? 40 : -40);
    return drawArc(placeOf(from), placeOf(to), bend, directed, weight);
  });

  const words = edges.map(({ from, to, weight }) => ` ${from} ${directed ? "to" : "and"} ${to}${weightWords(weight)}.`);
  const size = `${counted(nodes, "node")} and ${counted(edges.length, "edge")}`;
  return drawNetwork("graph", `A ${directed ? "directed " : ""}graph of ${size}.${words.join("")}`, places, drawn, null);
}

/**
 * @param {Point} from
 * @param {Point} to
 * @param {number} bend Sideways, to keep parallel edges apart.
 * @param {boolean} directed
 * @param {string | null} weight
 * @returns {DrawnEdge}
 */
function drawArc(from, to, bend, directed, weight) {
  const control = atAngle(between(from, to, 0.5), Math.atan2(to.y - from.y, to.x - from.x) + Math.PI / 2, bend);
  const tip = towards(to, control, NODE_RADIUS);
  const d = `M${coordinates(towards(from, control, NODE_RADIUS))}Q${coordinates(control, tip)}`;
  // Off the middle, where the circle's diameters all cross.
  const share = bend === 0 ? 0.4 : 0.5;
  return {
    shapes: [svg("path", { class: "edge", d }), ...(directed ? [drawArrowhead(control, tip)] : [])],
    weight,
    weightAt: between(between(from, control, share), between(control, to, share), share),
  };
}

/**
 * @param {Point} node
 * @param {number} outwards
 * @param {number} earlier How many loops this one has to go around.
 * @param {boolean} directed
 * @param {string | null} weight
 * @returns {DrawnEdge}
 */
function drawLoop(node, outwards, earlier, directed, weight) {
  const reach = 60 + earlier * 26;
  const [leaving, returning] = [-0.55, 0.55].map((turn) => atAngle(node, outwards + turn, reach));
  const tip = towards(node, returning, NODE_RADIUS);
  const d = `M${coordinates(towards(node, leaving, NODE_RADIUS))}C${coordinates(leaving, returning, tip)}`;
  return {
    shapes: [svg("path", { class: "edge", d }), ...(directed ? [drawArrowhead(returning, tip)] : [])],
    weight,
    weightAt: atAngle(node, outwards, reach * 0.7),
  };
}

/**
 * @param {Point} from
 * @param {Point} tip
 */
function drawArrowhead(from, tip) {
  const backwards = Math.atan2(from.y - tip.y, from.x - tip.x);
  const barbs = [-0.4, 0.4].map((turn) => atAngle(tip, backwards + turn, 10));
  return svg("polygon", { class: "arrowhead", points: coordinates(tip, ...barbs) });
}

/** @param {GridFigure} grid */
function drawGrid({ rows }) {
  const columns = Math.max(0, ...rows.map((row) => row.length));
  const height = 26;
  const width = Math.max(height, ...rows.flat().map((text) => textWidth(text) + 10));
  // A maze or a bitmap is easier to read with one of its two symbols shaded.
  const symbols = new Set(rows.flat());
  const shaded = symbols.has("#") ? "#" : symbols.size === 2 && [...symbols].sort()[1];

  const cells = rows.flatMap((row, y) => row.map((text, x) =>
    svg("g", { class: text === shaded ? "square shaded" : "square" },
      svg("rect", { x: x * width, y: y * height, width, height }),
      svg("text", { x: (x + 0.5) * width, y: (y + 0.5) * height }, text))));
  const rowNumbers = rows.map((_, y) =>
    svg("text", { class: "index", x: -12, y: (y + 0.5) * height }, String(y + 1)));
  const columnNumbers = Array.from({ length: columns }, (_, x) =>
    svg("text", { class: "index", x: (x + 0.5) * width, y: -10 }, String(x + 1)));

  const words = rows.map((row, y) => ` Row ${y + 1}: ${row.join(" ")}.`);
  const description = `A grid of ${counted(rows.length, "row")} and ${counted(columns, "column")}.${words.join("")}`;
  const corners = [{ x: -18, y: -16 }, { x: columns * width, y: rows.length * height }];
  return drawing("grid", description, corners, 4, [...cells, ...rowNumbers, ...columnNumbers]);
}
