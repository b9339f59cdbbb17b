// What the viewer is given. `src/scene.rs` writes a Scene, and `ghostrun analyze --json` an Analysis.

type Point = [number, number];

/** From and to in time, from and to in place, the heading at the start, and the turn. */
type Leg = [number, number, number, number, number, number, number, number];

interface Guard {
  id: string;
  invulnerable: boolean;
  halfAngle: number;
  range: number;
  /** How far ahead a triangle's base is. */
  depth: number | null;
  legs: Leg[];
  cycleStart: number;
  /** 0 if he stands after his last leg. */
  period: number;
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
}

interface Step {
  t: number;
  at: Point;
  action?: string;
  guard?: string;
}

interface Route {
  name: string;
  duration: number;
  takedowns: string[];
  tightest: { margin: number; t: number; at: Point; guard: string } | null;
  margin_unbounded: boolean;
  risk: { dist: number; los: number; nm: number; curve: [number, number, number, number][] };
  plan: { steps: Step[] };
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

/** Something that happens on a route. */
interface Mark {
  kind: "takedown" | "drop" | "tightest";
  t: number;
  at: Point;
  label: string;
}

/** A part of the viewer that follows the chosen route and the time. */
interface Part {
  element: Element;
  showRoute(route: Route | undefined): void;
  showTime(time: number): void;
}
