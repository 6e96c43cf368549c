// Paints a puzzle's drawing as a board. Text from a puzzle or an input only ever becomes a text node.

function svg(tag, attributes = {}, parent = null, text = null) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  if (text !== null) element.textContent = text;
  parent?.append(element);
  return element;
}

function html(tag, parent, text = "") {
  const element = document.createElement(tag);
  element.textContent = text;
  parent.append(element);
  return element;
}

const PALETTE = ["#4f7fe0", "#2fa58b", "#e39b2d", "#9163d6", "#3aa3c9", "#d8679f", "#7ba33c",
  "#b9804d", "#5f6fc4", "#c7a91f", "#3f8f6a", "#a565a8", "#6b8aa6"];
const ROLE_COLOURS = { hero: "#e0453f", player: "#4059d9", box: "#c98a3c", disc: "#3f8fdc" };
const GROUND_ROLES = ["wall", "floor", "target"];
const DEFAULT_LEGEND = [["#", "wall"], [".", "floor"]];
const MOST_PIECES = 5000;

// How many characters a cell takes: more than one if blank columns part all the cells.
function findPitch(lines) {
  const width = Math.max(...lines.map((line) => line.length));
  for (let pitch = 2; pitch <= 8 && pitch < width; pitch++) {
    const isParted = (line) => line.every((symbol, at) => at % pitch < pitch - 1 || symbol === " ");
    if (lines.every(isParted)) return pitch;
  }
  return 1;
}

// Neighbouring cells with one symbol, as lists of [x, y].
function findGroups(rows, isPiece) {
  const groups = [], seen = rows.map(() => []);
  rows.forEach((row, top) => row.forEach((symbol, left) => {
    if (seen[top][left] || !isPiece(symbol)) return;
    const cells = [[left, top]];
    seen[top][left] = true;
    for (const [x, y] of cells) {
      for (const [nx, ny] of [[x + 1, y], [x - 1, y], [x, y + 1], [x, y - 1]]) {
        if (rows[ny]?.[nx] !== symbol || seen[ny][nx]) continue;
        seen[ny][nx] = true;
        cells.push([nx, ny]);
      }
    }
    groups.push({ symbol, cells });
  }));
  return groups;
}

function makePiece(symbol, cells) {
  const x = Math.min(...cells.map((cell) => cell[0])), y = Math.min(...cells.map((cell) => cell[1]));
  const inside = cells.map((cell) => [cell[0] - x, cell[1] - y]).sort();
  return { symbol, x, y, cells: inside, shape: inside.join(" ") };
}

// What is learnt of a case's drawings from a sample of them, so that all are painted alike.
class Style {
  constructor(samples, legend, isDrawn) {
    const drawings = samples.map((lines) => lines.map((line) => [...line]));
    this.roles = new Map([...DEFAULT_LEGEND, ...Object.entries(legend)]);
    this.namesDiscs = [...this.roles.keys()].filter((symbol) => this.rolesOf(symbol).includes("disc")).length > 1;
    this.pitch = findPitch(drawings.flat());
    const hasWords = samples[0].some((line) => /[a-z]{3}|[=:]/.test(line) && line.includes(" "));
    this.isText = !isDrawn || (this.pitch === 1 && hasWords && !Object.keys(legend).length);
    const grids = samples.map((lines) => this.cellsOf(lines));
    this.height = Math.max(1, ...grids.map((rows) => rows.length));
    this.width = Math.max(1, ...grids.flat().map((row) => row.length));
    this.learnPieces(grids.map((rows) => findGroups(rows, (symbol) => this.isPiece(symbol))));
  }

  // Equal neighbours are one piece if a symbol is never in two places. Where the same shapes take
  // other symbols from one drawing to the next, those only tell pieces apart, so colours go by shape.
  learnPieces(drawings) {
    const shapes = new Map();
    this.scattered = new Set();
    for (const groups of drawings) {
      const seen = new Set();
      if (groups.length > MOST_PIECES) this.isText = true;
      for (const { symbol, cells } of groups) {
        if (seen.has(symbol) || cells.length > 16 || this.pitch > 1) this.scattered.add(symbol);
        if (this.rolesOf(symbol).some((role) => role !== "hero")) this.scattered.add(symbol);
        seen.add(symbol);
        if (!shapes.has(symbol)) shapes.set(symbol, new Set());
        shapes.get(symbol).add(cells.length > 16 ? "" : makePiece(symbol, cells).shape);
      }
    }
    const loose = [...this.scattered].filter((symbol) => !this.rolesOf(symbol).length);
    this.merges = !loose.length;
    const stockOf = (groups) => groups.filter(({ symbol }) => !this.scattered.has(symbol))
      .map(({ symbol, cells }) => makePiece(symbol, cells).shape).sort().join("|");
    this.byShape = this.merges && new Set(drawings.map(stockOf)).size === 1 &&
      [...shapes].some(([symbol, seen]) => seen.size > 1 && !this.scattered.has(symbol));
    const kinds = this.byShape ? [...shapes.values()].flatMap((seen) => [...seen])
      : [...shapes.keys()].map((symbol) => symbol.toLowerCase());
    this.kinds = [...new Set(kinds)].sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  }

  cellsOf(lines) {
    return lines.map((line) => {
      const symbols = [...line], cells = [];
      if (this.pitch === 1) return symbols;
      for (let at = 0; at < symbols.length; at += this.pitch)
        cells.push(symbols.slice(at, at + this.pitch).join("").trim() || " ");
      return cells;
    });
  }

  rolesOf(symbol) {
    return this.roles.get(symbol)?.split(" ") ?? [];
  }

  colourOf(symbol) {
    return this.rolesOf(symbol).find((role) => /^#[0-9a-f]{6}$/i.test(role));
  }

  isPiece(symbol) {
    const roles = this.rolesOf(symbol);
    if (roles.some((role) => Object.hasOwn(ROLE_COLOURS, role))) return true;
    return symbol !== " " && !roles.some((role) => GROUND_ROLES.includes(role));
  }

  piecesOf(rows) {
    return findGroups(rows, (symbol) => this.isPiece(symbol)).flatMap(({ symbol, cells }) =>
      this.merges && !this.scattered.has(symbol) ? [makePiece(symbol, cells)]
        : cells.map((cell) => makePiece(symbol, [cell])));
  }

  // Pieces of one kind look alike, so one of them can slide to where another is next.
  describe(piece) {
    const role = this.rolesOf(piece.symbol).find((name) => Object.hasOwn(ROLE_COLOURS, name));
    const name = this.byShape ? piece.shape : piece.symbol.toLowerCase();
    if (!this.kinds.includes(name)) this.kinds.push(name);
    const isHome = role === "box" && this.rolesOf(piece.symbol).includes("target");
    const chosen = this.colourOf(piece.symbol);
    const isNamed = !role || role === "hero" || (role === "disc" && this.namesDiscs);
    const label = isNamed && !this.byShape && !chosen ? piece.symbol : "";
    const usual = role === "disc" && label ? undefined : ROLE_COLOURS[role];
    const colour = chosen ?? (isHome ? "var(--goal)" : usual) ??
      PALETTE[this.kinds.indexOf(name) % PALETTE.length];
    return { role, label, colour, kind: [role, label, chosen, piece.shape].join("|") };
  }
}

// Blank cells that the border reaches lie outside the board, even where a blank is floor.
function markOutside(rows, style) {
  if (!style.rolesOf(" ").length) return;
  for (const { cells } of findGroups(rows, (symbol) => symbol === " ")) {
    const isOpen = cells.some(([x, y]) =>
      !x || x === rows[y].length - 1 || rows[y - 1]?.[x] === undefined || rows[y + 1]?.[x] === undefined);
    if (isOpen) for (const [x, y] of cells) rows[y][x] = null;
  }
}

function paintGround(rows, style, layer) {
  const paths = new Map(), isTiled = style.width * style.height <= 4096;
  const add = (role, colour, outline) => {
    const key = `${role} ${colour ?? ""}`;
    paths.set(key, (paths.get(key) ?? "") + outline);
  };
  add("floor", null, isTiled ? "" : `M0 0h${style.width}v${style.height}H0z`);
  rows.forEach((row, y) => row.forEach((symbol, x) => {
    const roles = style.rolesOf(symbol), colour = style.isPiece(symbol) ? null : style.colourOf(symbol);
    if (symbol === null || (symbol === " " && !roles.length)) return;
    if (roles.includes("wall")) add("wall", colour, `M${x} ${y}h1v1h-1z`);
    else if (isTiled || colour) add("floor", colour, `M${x + 0.03} ${y + 0.03}h.94v.94h-.94z`);
    if (roles.includes("target"))
      add("target", null, `M${x + 0.28} ${y + 0.5}a.22 .22 0 1 0 .44 0a.22 .22 0 1 0-.44 0`);
  }));
  layer.replaceChildren();
  for (const [key, d] of [...paths].sort()) {
    const [role, colour] = key.split(" ");
    svg("path", { class: role, d }, layer).style.fill = colour;
  }
}

// Rounded blocks that overlap, one for each cell and each pair or square of neighbours.
function outlineOf({ cells }) {
  const has = (x, y) => cells.some((cell) => cell[0] === x && cell[1] === y);
  const corner = "a.16 .16 0 0 1";
  return cells.flatMap(([x, y]) => [[1, 1], [2, 1], [1, 2], [2, 2]]
    .filter(([w, h]) => has(x + w - 1, y) && has(x, y + h - 1) && has(x + w - 1, y + h - 1))
    .map(([w, h]) => `M${x + 0.23} ${y + 0.07}h${w - 0.46}${corner} .16 .16v${h - 0.46}${corner} -.16 .16` +
      `h${0.46 - w}${corner} -.16 -.16v${0.46 - h}${corner} .16 -.16z`)).join("");
}

function paintPiece(piece, { role, label }, span) {
  const group = svg("g", { class: piece.cells.length > 1 ? "piece" : "piece single" });
  const isRound = role === "player" || role === "disc";
  if (role === "player" && span > 50) svg("circle", { class: "halo", cx: 0.5, cy: 0.5, r: span / 40 }, group);
  if (isRound) svg("circle", { cx: 0.5, cy: 0.5, r: 0.37 }, group);
  if (isRound && !label) svg("circle", { class: "detail", cx: 0.5, cy: 0.5, r: 0.2 }, group);
  if (!isRound) svg("path", { d: outlineOf(piece) }, group);
  if (role === "box") svg("path", { class: "detail", d: "M.27 .27h.46v.46h-.46zl.46 .46m0-.46l-.46 .46" }, group);
  const middle = (axis) => piece.cells.reduce((sum, cell) => sum + cell[axis], 0) / piece.cells.length + 0.5;
  const size = Math.min(0.42, 1.1 / [...label].length);
  if (label) svg("text", { x: middle(0), y: middle(1), "font-size": size }, group, label);
  return group;
}

class Board {
  constructor(holder, style) {
    this.style = style;
    this.pieces = [];
    holder.replaceChildren();
    if (style.isText) {
      this.text = html("pre", holder);
      return;
    }
    this.picture = svg("svg", { viewBox: `0 0 ${style.width} ${style.height}`, role: "img" }, holder);
    this.picture.style.maxWidth = `${style.width * 110}px`;
    this.ground = svg("g", {}, this.picture);
  }

  show(lines) {
    if (this.text) {
      this.text.textContent = lines.join("\n");
      return;
    }
    const rows = this.style.cellsOf(lines), pieces = this.style.piecesOf(rows);
    this.picture.setAttribute("aria-label", lines.join("\n"));
    markOutside(rows, this.style);
    paintGround(rows, this.style, this.ground);
    for (const piece of pieces) piece.look = this.style.describe(piece);
    this.handOver(pieces, (piece) => `${piece.look.kind}|${piece.x},${piece.y}`);
    this.handOver(pieces, (piece) => piece.look.kind);
    for (const gone of this.pieces) gone.element?.remove();
    const span = Math.max(this.style.width, this.style.height);
    for (const piece of pieces) {
      piece.element ??= this.picture.appendChild(paintPiece(piece, piece.look, span));
      piece.element.style.fill = piece.look.colour;
      piece.element.style.transform = `translate(${piece.x}px, ${piece.y}px)`;
    }
    this.pieces = pieces;
  }

  // Gives each piece that has no element yet that of an old piece with the same key.
  handOver(pieces, keyOf) {
    const spare = new Map(this.pieces.filter((old) => old.element).map((old) => [keyOf(old), old]));
    for (const piece of pieces) {
      const old = piece.element ? null : spare.get(keyOf(piece));
      if (old?.element) [piece.element, old.element] = [old.element, null];
    }
  }
}
