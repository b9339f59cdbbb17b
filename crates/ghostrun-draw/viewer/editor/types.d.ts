// What the editor's server sends, and what the page's parts share. `docs/editor.md` lists the routes.

/** A level as the user has it, which may not be valid, or any part of one. */
type Json = any;
type Path = (string | number)[];
/** The least and the most of x and y. */
type Box = [number, number, number, number];

interface Failure {
  error: string;
  help?: string;
  element?: string | null;
  line?: number | null;
}

/** The file as it is on disk. Only the stamp is sent while that has not changed. */
interface News {
  stamp: string;
  /** The last good one. */
  level?: Json;
  is_gone?: boolean;
  failure?: Failure | null;
  account?: { text: string; warnings: Warning[] };
}

interface Draft {
  level: Json;
  /** Of the file that it was made from. */
  stamp: string;
  /** In milliseconds since 1970. */
  at: number;
}

interface Opened {
  subject: { name: string; kind: "own" | "watched" | "loose"; key: string; drafts: Record<string, Draft>; news: News };
  schema: Json;
  /** Names and descriptions: the scenarios, and then the rules. */
  examples: [string, string][][];
  glyphs: Record<string, string>;
}

interface Warning {
  severity: string;
  element: string;
  message: string;
}

/** What is known so far of one version of the level. */
interface Found {
  failure?: Failure;
  outcome?: { verdict: string; sentence: string; course: (Course & { words: string }) | null };
  causes?: { blockers: string[] | null; sentences: string[] };
  warnings?: Warning[];
  checks?: { claim: string; status: string; message: string; element: string }[];
  analysis?: Analysis;
  is_whole?: boolean;
}

/** One frame of a game. */
interface Frame {
  time: number;
  /** Place, facing in degrees, state and meter. Lasers follow the guards. */
  guards: [Point, number, string, number][];
  facts: number[];
  player: { at: Point; is_carrying: boolean; bodies: Point[]; prompt: string | null; errand: string | null; is_fighting: boolean; health: number | null } | null;
  events: string[];
  refusal: string | null;
  noticed: number;
  /** A run is "refused" if it reaches the goal but fails the exact check. */
  ending: "escaped" | "refused" | "caught" | "late" | null;
  /** The first rule that a finished run breaks. */
  fault: string | null;
}

interface Tree {
  /** From, to, and whether with a body. */
  branches: [Point, Point, boolean][];
  samples: number;
  plan: { steps: Step[] } | null;
  safe: Point[];
  exposed: Point[];
  radius: number;
  /** How many trees there will be. */
  of: number;
}

/** A kind of thing in a level. */
interface Kind {
  /** Where its list is, or if `isSingle` the thing itself. */
  path: Path;
  isSingle?: boolean;
  name: string;
  about: string;
  /** The toolbar's heading. Without one it has no tool. */
  group?: string;
  key?: string;
  form: "area" | "frame" | "spot" | "line";
  class: string;
  /** Its type in the schema. */
  type?: string;
  /** A new one, from its shape, its place or its two ends. */
  make?: (figure: Json, given: { id: string; unit: number; level: Json }) => Json;
}

/** One thing in a level. */
interface Thing {
  kind: Kind;
  path: Path;
  value: Json;
}

/** What becomes of a press of the pointer. */
interface Gesture {
  move?(at: Point, event: PointerEvent): void;
  end?(at: Point, hasMoved: boolean): void;
}

/** One of the editor's tabs. */
interface Mode {
  name: string;
  panel: HTMLElement;
  /** In place of the map. */
  cover?: HTMLElement;
  hasTimeline?: boolean;
  hint(): string;
  enter?(): void;
  leave?(): void;
  press?(at: Point, event: PointerEvent): Gesture | void;
  hover?(at: Point, event: PointerEvent): void;
  doubleClick?(at: Point): void;
  /** Says whether it was used. */
  key?(event: KeyboardEvent): boolean;
}

interface App {
  opened: Opened;
  desk: ReturnType<typeof import("./desk.js").createDesk>;
  stage: ReturnType<typeof import("./stage.js").createStage>;
  answers: ReturnType<typeof import("./answers.js").createAnswers>;
  cones: ReturnType<typeof import("./cones.js").createCones>;
  notices: ReturnType<typeof import("./dialogs.js").createNotices>;
  /** Shows the mode's hint anew. */
  rehint(): void;
}
