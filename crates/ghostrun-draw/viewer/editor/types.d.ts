// What the editor's server sends, and what the page's parts share. `docs/design/editor-server.md` lists the routes.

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
  text?: string | null;
  is_gone?: boolean;
  failure?: Failure | null;
  account?: { text: string; warnings: Warning[] };
}

/** A version of the file. Either part is missing if it is not known. */
interface Base {
  stamp?: string;
  text?: string;
}

/** A tab's draft, or the tombstone of one. */
interface DraftRecord {
  /** In milliseconds since 1970. */
  at: number;
}

interface Draft extends DraftRecord {
  text?: string;
  /** In place of the text, in a draft that an earlier release stored. */
  level?: Json;
  /** Of the file that it was made from. */
  stamp?: string;
}

/** A draft with the name of its record. It `isEnded` once another tab has ended it, so that only this one has it. */
type NamedDraft = Draft & { tab: string; isEnded?: boolean };

/** One value of a list or an object, as it was read. Its parts are in the order of the text. */
interface Entry {
  /** Its place in the layout's `source`, unless it comes from elsewhere. */
  index?: number;
  /** Comments that a blank line sets apart from it. */
  heading?: string;
  /** The space before it. */
  lead?: string;
  /** Its own comments, with the space that follows them. */
  above?: string;
  key?: string;
  /** The key as it is spelled. */
  name?: string;
  /** All between the key and the value. */
  colon?: string;
  value: Json;
  text: string;
  /** All between the value and its comma. */
  gap?: string;
  /** The comments that end its line. */
  after?: string;
}

/** How a list or an object is written. */
interface Layout {
  /** The entries as they were read. */
  source: (Entry & { heading: string; lead: string })[];
  /** The entries after any changes. A list has them at the indices of their values. */
  entries: (Entry | undefined)[];
  /** The comments that end the line of the opening bracket. */
  opening: string;
  /** All between the last entry and the closing bracket. */
  closing: string;
  hasLastComma: boolean;
  /** All before and after it, if it is the whole of a text. */
  around?: [string, string];
}

interface Opened {
  subject: {
    name: string;
    kind: "own" | "watched" | "loose";
    key: string;
    drafts: Record<string, DraftRecord>;
    /** As it was when the page opened. */
    news: News;
  };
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
  player: {
    at: Point;
    is_carrying: boolean;
    bodies: Point[];
    prompt: string | null;
    errand: string | null;
    is_fighting: boolean;
    health: number | null;
  } | null;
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
  disk: ReturnType<typeof import("./disk.js").createDisk>;
  desk: ReturnType<typeof import("./desk.js").createDesk>;
  stage: ReturnType<typeof import("./stage.js").createStage>;
  answers: ReturnType<typeof import("./answers.js").createAnswers>;
  cones: ReturnType<typeof import("./cones.js").createCones>;
  notices: ReturnType<typeof import("./dialogs.js").createNotices>;
  /** Shows the mode's hint anew. */
  rehint(): void;
}
