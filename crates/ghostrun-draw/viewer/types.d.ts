// The data that the viewer is given. `src/scene.rs` writes a Scene, `src/story.rs` a Story, `ghostrun analyze --json`
// an Analysis, and `ghostrun simulate --json` a Replay.
//
// Unless a comment says otherwise, times are in seconds, lengths are in the level's units, y points up, and angles are
// in radians, anticlockwise from the x axis.

type Point = [x: number, y: number];

/**
 * The key of something that becomes true and then stays true: a guard is down, a laser is off, a device has been used.
 * The viewer only compares keys, and never looks inside one.
 */
type Fact = string;

/** A piece of a routine, during which a guard or a laser moves and turns at a steady rate. */
type Leg = [
  startTime: number,
  endTime: number,
  startX: number,
  startY: number,
  endX: number,
  endY: number,
  startHeading: number,
  turn: number,
  /** 1 while a timed laser is off, and otherwise 0. */
  blind: number,
];

/** A guard's or a laser's motion: a prefix that runs once, and then a cycle that repeats for ever. */
interface Routine {
  /** The time from which this routine replaces the guard's previous routine. */
  from: number;
  /** The legs of the prefix, and then those of the cycle's first lap. */
  legs: Leg[];
  /** The time at which the prefix ends and the first lap begins. */
  cycleStart: number;
  /** The duration of a lap, or 0 if the guard stands still after the last leg. */
  period: number;
}

/** An area around a guard in which the guard detects the player, such as a vision cone. */
interface Sense {
  /** The CSS class to draw the area with. */
  class: string;
  /** The text for the legend. */
  label: string;
  /** The angle from the guard's heading to the middle of the area. */
  aim: number;
  /** The offset from the guard to the point about which the area turns. It does not turn with the guard. */
  pivot: Point;
  /** It is below 1 for areas that nearly coincide, so that together they have the tone of one. */
  opacity: number;
  halfAngle: number;
  range: number;
  /** For a triangular cone, the distance from the pivot to the triangle's base. */
  depth: number | null;
  /** For a cone with a custom shape, its corners, with the pivot at the origin and the x axis along `aim`. */
  polygon: Point[] | null;
}

interface Guard {
  id: string;
  /** The short text beside the guard on the map. */
  badge: string;
  /** Whether the guard cannot be taken down. Such a guard is drawn as a camera. */
  invulnerable: boolean;
  /** The fact that holds once the guard has been taken down or switched off. */
  downBy: Fact;
  senses: Sense[];
  /** In order of time. A scene has one routine for each guard, and a story adds the later ones. */
  routines: Routine[];
}

/** Something on the map that an optional rule adds, such as a door, an item or a laser. */
interface Prop {
  /** The CSS class to draw the prop with. */
  class: string;
  /** The text for the legend, or "" to leave the prop out of the legend. */
  label: string;
  /** The SVG path data of the prop's symbol, in pixels. */
  glyph: string | null;
  shape: "area" | "line" | "spot";
  points: Point[];
  name: string | null;
  /** The fact that holds once the prop is open, off or used up. Null for a prop that never changes. */
  spentBy: Fact | null;
  /** For a laser, the routine that says when the beam is on. */
  routine: Routine | null;
}

/** How one route changes the scene over time, and what to draw for that route. */
interface Story {
  /** The time at which each fact comes to hold. A fact that never holds is missing or null. */
  facts: Record<Fact, number | null>;
  /** The routines that lures and triggers switch guards to. */
  routines: [guardIndex: number, routine: Routine][];
  /** Polylines to draw: the player's path, shots and throws, and the paths of lured guards. */
  lines: { class: string; points: Point[] }[];
  marks: Mark[];
}

/** A level reduced to plain shapes and routines, so that the viewer needs to know no rule of the game. */
interface Scene {
  bounds: [minX: number, minY: number, maxX: number, maxY: number];
  start: Point;
  goal: Point;
  goalRadius: number;
  /** Whether a take-down leaves a body. */
  leavesBodies: boolean;
  /** How long to play when no route is chosen. */
  duration: number;
  walls: Point[][];
  fences: Point[][];
  cover: Point[][];
  hidingSpots: Point[][];
  guards: Guard[];
  props: Prop[];
}

/** A waypoint of a plan: the player is at `at` at time `t`, and moves straight to the next step. */
interface Step {
  t: number;
  at: Point;
}

/** The part of a route that the map needs. A replay and a playtest have a course too, but no measures. */
interface Course {
  /** The ids of the guards who are taken down. */
  takedowns: string[];
  /** The moment when the player comes nearest to being seen. `margin` is the seconds to spare, and 0 if seen. */
  tightest: { margin: number; t: number; at: Point; guard: string } | null;
  plan: { steps: Step[] };
  story: Story;
  /** Whether it is only as far as a search got. Such a course is drawn, but not played back. */
  isUnfinished?: boolean;
}

/** How far a search with neither a plan nor a proof has got. `story` is that of `route`. */
interface Stuck {
  sentence: string;
  at: Point;
  t: number;
  passage: Point | null;
  /** The ids of the guards and lasers that are involved. */
  guards: string[];
  bounds: { sentence: string | null };
  route: { steps: Step[] };
  story: Story;
}

/** A course with the measures that an analysis gives it. */
interface Route extends Course {
  name: string;
  duration: number;
  margin_unbounded: boolean;
  /** Three measures of risk (distance, line of sight and near misses), as totals and as samples over time. */
  risk: { dist: number; los: number; nm: number; curve: [t: number, dist: number, los: number, nm: number][] };
  /** For a route that was recorded in a game, how the player was detected. */
  review: { detection: string } | null;
}

/** Values for the cells of a grid over the level's bounds, row by row from the bottom left. */
interface FloorGrid {
  columns: number;
  rows: number;
  /** The share of the time that the cell is seen, from 0 to 1. */
  watched: (number | null)[];
  never_seen: (number | null)[];
  body_safe: (number | null)[];
  /** The number of sampled routes that cross the cell. */
  heat: number[];
}

/** The result of `ghostrun analyze`. The manual describes each field. */
interface Analysis {
  verdict: string;
  stuck: Stuck | null;
  findings: string[];
  fewest_takedowns: number | null;
  fastest: number | null;
  margin: number | null;
  margin_unbounded: boolean | null;
  blockers: string[] | null;
  difficulty: number | null;
  proved: Record<string, boolean>;
  surely_required: string[];
  perhaps_required: string[];
  /** Pairs of guard ids, of which the first goes down before the second in every plan. */
  takedown_order: [string, string][];
  plans: Record<string, Route | null>;
  route_count: number;
  route_groups: { share: number; typical: Route; paths: Point[][] }[];
  recorded_routes: Route[];
  ground: FloorGrid | null;
  reachable_ground: Point[][];
}

/** The motion of one character in a replay. */
interface Track {
  role: "guard" | "player" | "companion" | "walker" | "passer_by" | "character";
  name: string;
  points: [t: number, x: number, y: number, facingDegrees: number][];
  /** Each change of the character's behaviour state. */
  states: [t: number, state: string][];
}

/** The recording of a simulated scenario. */
interface Replay {
  duration: number;
  events: { t: number; text: string }[];
  /** The guards come first, in the level's order. */
  tracks: Track[];
  noises: [t: number, at: Point][];
  /** The doorways and corridor mouths that the simulation found in the level. */
  openings: { ends: Point[]; kind: string }[];
}

/** An event on a route, which is marked on the map and above the scrubber. */
interface Mark {
  kind: "takedown" | "drop" | "use" | "fight" | "tightest";
  t: number;
  at: Point;
  label: string;
}

/** A component of the page that follows the chosen route and the playback time. */
interface TimedView<Shown = Route> {
  element: Element;
  showRoute(route: Shown | undefined): void;
  showTime(time: number): void;
}
