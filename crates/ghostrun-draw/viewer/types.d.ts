// What the viewer is given. `src/scene.rs` writes a Scene and each Story, `ghostrun analyze --json` an Analysis,
// and `ghostrun simulate --json` a Replay.

type Point = [number, number];

/** From and to in time, from and to in place, the heading at the start, the turn, and 1 for a laser that is off. */
type Leg = [number, number, number, number, number, number, number, number, number];

interface Routine {
  /** It replaces the one before from this time on. */
  from: number;
  legs: Leg[];
  cycleStart: number;
  /** 0 if he stands after his last leg. */
  period: number;
}

interface Sense {
  class: string;
  label: string;
  aim: number;
  halfAngle: number;
  range: number;
  /** How far ahead a triangle's base is. */
  depth: number | null;
  polygon: Point[] | null;
}

interface Guard {
  id: string;
  badge: string;
  invulnerable: boolean;
  senses: Sense[];
  routines: Routine[];
}

/** A door, an item, a laser or the like. */
interface Prop {
  class: string;
  label: string;
  glyph: string | null;
  shape: "area" | "line" | "spot";
  points: Point[];
  name: string | null;
  /** The fact that it is open, off or used up. */
  spentBy: number | null;
  routine: Routine | null;
}

/** What a route does to the scene. */
interface Story {
  /** When each fact comes to hold. */
  facts: Record<string, number>;
  /** Each with the index of its guard. */
  routines: [number, Routine][];
  lines: { class: string; points: Point[] }[];
  marks: Mark[];
}

interface Scene {
  bounds: [number, number, number, number];
  start: Point;
  goal: Point;
  goalRadius: number;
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

interface Step {
  t: number;
  at: Point;
}

/** All that the map needs of a route. */
interface Course {
  takedowns: string[];
  tightest: { margin: number; t: number; at: Point; guard: string } | null;
  plan: { steps: Step[] };
  story: Story;
}

interface Route extends Course {
  name: string;
  duration: number;
  margin_unbounded: boolean;
  risk: { dist: number; los: number; nm: number; curve: [number, number, number, number][] };
  review: { detection: string } | null;
}

interface Ground {
  columns: number;
  rows: number;
  watched: (number | null)[];
  never_seen: (number | null)[];
  body_safe: (number | null)[];
  heat: number[];
}

interface Analysis {
  verdict: string;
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
  takedown_order: [string, string][];
  plans: Record<string, Route | null>;
  route_count: number;
  route_groups: { share: number; typical: Route; paths: Point[][] }[];
  recorded_routes: Route[];
  ground: Ground | null;
  reachable_ground: Point[][];
}

interface Track {
  role: "guard" | "player" | "companion" | "walker" | "passer_by" | "character";
  name: string;
  /** Time, place and facing in degrees. */
  points: [number, number, number, number][];
  states: [number, string][];
}

interface Replay {
  duration: number;
  events: { t: number; text: string }[];
  /** The guards come first, in the level's order. */
  tracks: Track[];
  noises: [number, Point][];
  openings: { ends: Point[]; kind: string }[];
}

/** Something that happens on a route. */
interface Mark {
  kind: "takedown" | "drop" | "use" | "fight" | "tightest";
  t: number;
  at: Point;
  label: string;
}

/** A part of the viewer that follows the chosen route and the time. */
interface Part<Shown = Route> {
  element: Element;
  showRoute(route: Shown | undefined): void;
  showTime(time: number): void;
}
