// The figures of `draw`, as points in space. A plane's points have z = 0.

/** @import { Run } from "../motion/run.js" */

/** @typedef {number[]} Point */

/**
 * @typedef {object} Shape
 * @property {"dot" | "line" | "body" | "spring" | "ground" | "trace" | "arrow"} kind
 * @property {Point[]} points
 * @property {Point[]} [mark]  A part of a body that shows how it has turned.
 */

const ROUND = 72;

/**
 * The shapes at the time of a row.
 * @param {Run} run
 * @param {Float64Array} row
 */
export function shapesAt({ mechanism }, row) {
  const numbers = mechanism.drawings(row);
  let end = 0;
  return mechanism.outline.drawings.map(({ figure, sizes }) =>
    FIGURES[figure](sizes.map((size) => numbers.slice(end, (end += size)))),
  );
}

/**
 * Where the point of a trace is at the time of a row.
 * @param {Run} run
 * @param {number} drawing  Its place among the drawings.
 */
export function tracer({ mechanism }, drawing) {
  const { drawings } = mechanism.outline;
  const first = drawings
    .slice(0, drawing)
    .flatMap(({ sizes }) => sizes)
    .reduce((a, b) => a + b, 0);
  const end = first + drawings[drawing].sizes[0];
  return (/** @type {Float64Array} */ row) => inSpace(mechanism.drawings(row).slice(first, end));
}

/** @param {number[]} point */
function inSpace([x, y, z = 0]) {
  return [x, y, z];
}

/**
 * Maps a body's own plane into space.
 * @param {number[]} centre
 * @param {number[]} turn  An angle, or a rotation matrix row by row.
 * @returns {(a: number, b: number) => Point}
 */
function planeOf(centre, turn = [0]) {
  const [cos, sin] = [Math.cos(turn[0]), Math.sin(turn[0])];
  const rotation = turn.length === 9 ? turn : [cos, -sin, 0, sin, cos, 0, 0, 0, 1];
  const [x, y, z] = inSpace(centre);
  const [ax, bx, , ay, by, , az, bz] = rotation;
  return (a, b) => [x + a * ax + b * bx, y + a * ay + b * by, z + a * az + b * bz];
}

/**
 * @param {(a: number, b: number) => Point} plane
 * @param {number} radius
 * @param {number} from
 * @param {number} to
 */
function arcPoints(plane, radius, from, to, pieces = ROUND) {
  const points = [];
  for (let i = 0; i <= pieces; i++) {
    const angle = from + ((to - from) * i) / pieces;
    points.push(plane(radius * Math.cos(angle), radius * Math.sin(angle)));
  }
  return points;
}

/** @type {(kind: Shape["kind"]) => (points: number[][]) => Shape} */
const through = (kind) => (points) => ({ kind, points: points.map(inSpace) });

/** @type {Record<string, (values: number[][]) => Shape>} From the numbers of each argument. */
const FIGURES = {
  point: through("dot"),
  line: through("line"),
  polygon: through("body"),
  spring: through("spring"),
  ground: through("ground"),
  trace: through("trace"),
  arrow: ([from, vector]) => through("arrow")([from, from.map((at, i) => at + vector[i])]),

  circle([centre, [radius], turn]) {
    const plane = planeOf(centre, turn);
    const mark = turn && [plane(0, 0), ...arcPoints(plane, radius, -0.35, 0.35, 8)];
    return { kind: "body", points: arcPoints(plane, radius, 0, 2 * Math.PI), mark };
  },

  arc([centre, [radius], [from], [to], width]) {
    const plane = planeOf(centre);
    const inner = arcPoints(plane, radius, from, to);
    if (!width) return { kind: "line", points: inner };
    return { kind: "body", points: [...inner, ...arcPoints(plane, radius + width[0], to, from)] };
  },

  box([centre, [width, height], turn]) {
    const plane = planeOf(centre, turn);
    const [a, b] = [width / 2, height / 2];
    return { kind: "body", points: [plane(-a, -b), plane(a, -b), plane(a, b), plane(-a, b)] };
  },
};
