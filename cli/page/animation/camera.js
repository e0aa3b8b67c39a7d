// What the animation looks at, and from where.

import { clamp } from "../format.js";
import { shapesAt } from "./figures.js";

/** @import { Run } from "../motion/run.js" */
/** @import { Point, Shape } from "./figures.js" */

/** @typedef {{yaw: number, pitch: number}} Bearing  Of the eye, for a scene in space. */

/** How many moments of a run the view is fitted to. */
const MOMENTS = 80;

/** The camera follows a mechanism that ranges over more than so many times its own size. */
const ROAMING = 6;

/** It stays with scenery that is at least this share of that range. */
const SCENERY = 0.5;

/** How far beyond the mechanism the ground is shown, as a share of its range. */
const GROUND_REACH = 0.12;

/** Pixels around the picture. */
const BORDER = 22;

/** A rectangle that grows around what it is given. */
class Bounds {
  least = [Infinity, Infinity];
  most = [-Infinity, -Infinity];

  /** @param {number[]} point */
  add(point) {
    if (!Number.isFinite(point[0] + point[1])) return;
    for (let axis = 0; axis < 2; axis++) {
      this.least[axis] = Math.min(this.least[axis], point[axis]);
      this.most[axis] = Math.max(this.most[axis], point[axis]);
    }
  }

  /** @param {Bounds} other */
  cover(other) {
    this.add(other.least);
    this.add(other.most);
  }

  get size() {
    return [0, 1].map((axis) => Math.max(0, this.most[axis] - this.least[axis]));
  }

  get middle() {
    return [0, 1].map((axis) => (this.least[axis] + this.most[axis]) / 2 || 0);
  }
}

/**
 * @param {Shape} one
 * @param {Shape} other
 */
function differ(one, other) {
  return one.points.some((point, i) => point.some((at, axis) => at !== other.points[i][axis]));
}

export class Camera {
  /** The height of the lowest point, in a scene in space. */
  floor = Infinity;
  #all = new Bounds();
  /** For each axis of the picture, whether the camera moves with the mechanism. */
  #follows;
  /** For each drawing, whether it moves. The others are scenery. */
  #moves;
  /** The extent to show. */
  #size;
  /** The directions in space of the picture's axes. */
  #axes = [
    [1, 0, 0],
    [0, 1, 0],
  ];

  /**
   * Fits the view to a run.
   * @param {Run} run
   * @param {Bearing | null} bearing  None for a scene in the plane.
   */
  constructor(run, bearing) {
    if (bearing) {
      const [[sy, sp], [cy, cp]] = [Math.sin, Math.cos].map((f) => [
        f(bearing.yaw),
        f(bearing.pitch),
      ]);
      this.#axes = [
        [cy, sy, 0],
        [-sy * sp, cy * sp, cp],
      ];
    }
    // The end of a run that blows up is no place to look.
    const moments = run.failure ? 1 : Math.min(MOMENTS, run.count);
    const scenes = Array.from({ length: moments }, (_, moment) => {
      // Steps of the golden ratio cannot fall in with a period.
      const fraction = moment === 1 ? 1 : (moment * 0.618_033_988_75) % 1;
      return shapesAt(run, run.sample(Math.round(fraction * (run.count - 1))));
    });
    this.#moves = scenes[0].map((first, i) => scenes.some((shapes) => differ(first, shapes[i])));
    const scenery = this.#boundsOf(scenes[0], (kind, i) => kind !== "ground" && !this.#moves[i]);
    this.#all.cover(scenery);
    const [roamed, grounds] = [new Bounds(), new Bounds()];
    let body = 0;
    for (const shapes of scenes) {
      const moving = this.#movingBounds(shapes);
      this.#all.cover(moving);
      grounds.cover(this.#boundsOf(shapes, (kind) => kind === "ground"));
      for (const { points } of bearing ? shapes : []) {
        this.floor = points.reduce((z, point) => (point[2] < z ? point[2] : z), this.floor);
      }
      body = Math.max(body, ...moving.size);
      roamed.add(moving.middle);
    }
    // A long floor may run out of the picture.
    const reach = GROUND_REACH * Math.max(...this.#all.size) || Infinity;
    for (const corner of [grounds.least, grounds.most].filter(([x]) => Number.isFinite(x))) {
      const { least, most } = this.#all;
      this.#all.add(corner.map((at, axis) => clamp(at, least[axis] - reach, most[axis] + reach)));
    }
    const roams = roamed.size.map(
      (range) => body > 0 && range > ROAMING * body && SCENERY * range > Math.max(...scenery.size),
    );
    this.#follows = bearing && roams.includes(true) ? [true, true] : roams;
    this.#size = this.#all.size.map((size, axis) => (this.#follows[axis] ? 4 * body : size));
  }

  /** @param {Point} point */
  #flatten(point) {
    const along = (/** @type {Point} */ axis) =>
      axis[0] * point[0] + axis[1] * point[1] + axis[2] * point[2];
    return [along(this.#axes[0]), along(this.#axes[1])];
  }

  /**
   * @param {Shape[]} shapes
   * @param {(kind: Shape["kind"], drawing: number) => boolean} isTaken
   */
  #boundsOf(shapes, isTaken) {
    const bounds = new Bounds();
    shapes.forEach(({ kind, points }, drawing) => {
      if (isTaken(kind, drawing)) points.forEach((point) => bounds.add(this.#flatten(point)));
    });
    return bounds;
  }

  /** @param {Shape[]} shapes */
  #movingBounds(shapes) {
    return this.#boundsOf(shapes, (kind, drawing) => kind !== "ground" && this.#moves[drawing]);
  }

  /**
   * The view of one moment.
   * @param {Shape[]} shapes
   * @param {number} width  Of the picture.
   * @param {number} height
   */
  view(shapes, width, height) {
    const fitted = Math.min(
      (width - 2 * BORDER) / this.#size[0],
      (height - 2 * BORDER) / this.#size[1],
    );
    /** Pixels for a unit of length. */
    const scale = Number.isFinite(fitted) ? fitted : 100;
    const [fixed, moving] = [this.#all.middle, this.#movingBounds(shapes).middle];
    const [across, up] = [0, 1].map((axis) => (this.#follows[axis] ? moving : fixed)[axis]);
    const project = (/** @type {Point} */ point) => {
      const [a, b] = this.#flatten(point);
      return [width / 2 + (a - across) * scale, height / 2 - (b - up) * scale];
    };
    return { scale, project, width, height };
  }
}

/** @typedef {ReturnType<Camera["view"]>} View */
