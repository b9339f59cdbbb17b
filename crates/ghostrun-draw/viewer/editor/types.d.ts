// What the editor's server sends, and the types that the editor's modules share. `docs/design/editor-server.md` lists
// the server's endpoints. `../types.d.ts` has the types that the editor shares with reports.

/** A level as the user has written it, or any part of one. It may be invalid, so nothing about its shape is certain. */
type Json = any;
/** The keys and indices that lead to a value in a level, such as `["guards", 2, "range"]`. */
type Path = (string | number)[];
/** An axis-aligned bounding box. */
type Box = [minX: number, minY: number, maxX: number, maxY: number];

/** An error that the server reports. */
interface Failure {
  error: string;
  help?: string;
  /** The part of the level that is at fault, such as `guards[2].range`. */
  element?: string | null;
  line?: number | null;
}

/** The state of the file on disk. While the file has not changed, the server sends only the stamp. */
interface FileStatus {
  /** An opaque id for this version of the file. */
  stamp: string;
  /** The last text of the file that could be read. */
  text?: string | null;
  is_gone?: boolean;
  /** Why the file cannot be read. */
  failure?: Failure | null;
  /** For a file from another editor, the importer's summary of what it read. */
  account?: { text: string; warnings: Warning[] };
}

/** The version of the file that a level was made from. A field is missing if it is not known. */
interface BaseVersion {
  stamp?: string;
  text?: string;
}

/** What is stored for a browser tab: a draft, or the tombstone of a draft. `drafts.js` explains both. */
interface DraftRecord {
  /** When the draft was made, in milliseconds since 1970. */
  at: number;
}

/** Unsaved work. */
interface Draft extends DraftRecord {
  text?: string;
  /** A draft that an earlier release stored has this in place of `text`. */
  level?: Json;
  /** The stamp of the version of the file that the draft was made from. */
  stamp?: string;
}

/**
 * A draft with the key of its record. `isEnded` means that another tab has saved or discarded the draft, so that this
 * tab has the only copy.
 */
type NamedDraft = Draft & { tab: string; isEnded?: boolean };

/** One value of a list or an object, with the text around the value. The fields are in the order of the text. */
interface Entry {
  /** The entry's index in its layout's `source`. It is missing if the entry came from another container. */
  index?: number;
  /** Comments before the entry that a blank line sets apart from it. They stay when the entry is removed. */
  heading?: string;
  /** The white space before the entry and its own comments. */
  lead?: string;
  /** The entry's own comments before it, with the white space that follows them. */
  above?: string;
  key?: string;
  /** The key as it is spelled, with its quotes and escapes. */
  name?: string;
  /** The text between the key and the value. */
  colon?: string;
  value: Json;
  /** The value as it is spelled. */
  text: string;
  /** The text between the value and its comma. */
  gap?: string;
  /** The comments at the end of the entry's line. */
  after?: string;
}

/** How a list or an object is written: its white space, its comments and the spelling of its entries. */
interface Layout {
  /** The entries as they were read. */
  source: (Entry & { heading: string; lead: string })[];
  /** The entries after any edits. For a list, each entry is at the index of its value, and a new value has none. */
  entries: (Entry | undefined)[];
  /** The comments that end the line of the opening bracket. */
  opening: string;
  /** The text between the last entry and the closing bracket. */
  closing: string;
  hasLastComma: boolean;
  /** For the outermost container, the text before it and the text after it. */
  around?: [string, string];
}

/** What the server sends when the page opens. */
interface Opened {
  /** The level that is being edited. */
  subject: {
    name: string;
    /**
     * "own" is a level file that can be saved. "watched" is another editor's file, which is imported again on each
     * change and is read-only. "loose" has no file, and can only be downloaded.
     */
    kind: "own" | "watched" | "loose";
    /** Identifies the subject in the browser's storage. */
    key: string;
    /** The server's draft records, by tab. */
    drafts: Record<string, DraftRecord>;
    /** The state of the file when the page opened. */
    news: FileStatus;
  };
  /** The JSON Schema of a level. */
  schema: Json;
  /**
   * Two lists of example levels, the scenarios and then one for each optional rule. Each has a name and a description.
   */
  examples: [string, string][][];
  /** The SVG path data of each prop's symbol. */
  glyphs: Record<string, string>;
}

interface Warning {
  severity: string;
  element: string;
  message: string;
}

/** The server's results for one version of the level. The fields arrive one after another. */
interface LevelResults {
  failure?: Failure;
  outcome?: {
    verdict: string;
    sentence: string;
    /** The reasons why the verdict may not hold in the game that the level was imported from. */
    doubts: { message: string; help: string }[];
    course: (Course & { words: string }) | null;
    stuck: Stuck | null;
  };
  /** How far the search had got when it last said so. The outcome replaces it. */
  stuck?: Stuck;
  /** Why the level is impossible. `blockers` are the ids of the guards who make it so. */
  causes?: { blockers: string[] | null; sentences: string[] };
  warnings?: Warning[];
  /** The result of each claim in the level's `intent`. */
  checks?: { claim: string; status: string; message: string; element: string }[];
  analysis?: Analysis;
  /** Whether every result has arrived. */
  is_whole?: boolean;
}

/** One frame of a playtest or a hunt. */
interface Frame {
  time: number;
  /** The guards in the scene's order, and then the lasers. `meter` is the detection meter, from 0 to 1. */
  guards: [at: Point, facingDegrees: number, state: string, meter: number][];
  /** The facts that hold. */
  facts: Fact[];
  player: {
    at: Point;
    is_carrying: boolean;
    bodies: Point[];
    /** What the action key would do. */
    prompt: string | null;
    /** What the player must still do before leaving. */
    errand: string | null;
    is_fighting: boolean;
    health: number | null;
  } | null;
  events: string[];
  /** Why the player's last command could not be carried out. */
  refusal: string | null;
  /** How many times the guards have noticed the player. */
  noticed: number;
  /** Null while the game goes on. A run is "refused" if it reaches the goal but the verifier rejects it. */
  ending: "escaped" | "refused" | "caught" | "late" | null;
  /** The first rule that a finished run breaks. */
  fault: string | null;
}

/** One tree of a search with rapidly-exploring random trees (RRT). */
interface Tree {
  branches: [from: Point, to: Point, isCarryingBody: boolean][];
  samples: number;
  plan: { steps: Step[] } | null;
  /** The centres of the discs in which a body is known to stay hidden. */
  safe: Point[];
  /** The points at which a body was found. */
  exposed: Point[];
  /** The radius of each safe disc. */
  radius: number;
  /** The number of trees in the whole search. */
  of: number;
}

/** A kind of entity, such as a wall or a guard. `kinds.js` lists them. */
interface EntityKind {
  /** The path of the list of these entities in a level, or if `isSingle` the path of the one entity. */
  path: Path;
  isSingle?: boolean;
  name: string;
  /** A short description, for the tooltip and the hint. */
  about: string;
  /** The toolbar heading that the kind's tool is under. A kind with no group has no tool. */
  group?: string;
  /** The tool's keyboard shortcut. */
  key?: string;
  /** The geometry: a filled area, a rectangle's outline, a single point, or a line between two points. */
  form: "area" | "frame" | "spot" | "line";
  /** The CSS class to draw the entity with. */
  class: string;
  /** The name of the entity's type in the JSON Schema. */
  type?: string;
  /**
   * Makes a new entity from the geometry that the user drew: a shape, a point or two ends. `id` is an unused id, and
   * `unit` is a length that suits the level's scale.
   */
  make?: (geometry: Json, context: { id: string; unit: number; level: Json }) => Json;
}

/** One object of a level that can be selected on the map, such as a wall, a guard or the goal. */
interface Entity {
  kind: EntityKind;
  path: Path;
  value: Json;
}

/** The handlers for the rest of one press of the pointer. Points are in level coordinates. */
interface Gesture {
  move?(at: Point, event: PointerEvent): void;
  end?(at: Point, hasMoved: boolean): void;
}

/** One of the editor's modes, such as Draw or Playtest, which the tabs in the header switch between. */
interface Mode {
  name: string;
  /** The contents of the side panel. */
  panel: HTMLElement;
  /** An element to show in place of the map. */
  mapReplacement?: HTMLElement;
  hasTimeline?: boolean;
  /** The line of help under the map. */
  hint(): string;
  enter?(): void;
  leave?(): void;
  /** Handles a press of the main button on the map. If it returns no gesture, dragging pans the map. */
  press?(at: Point, event: PointerEvent): Gesture | void;
  hover?(at: Point, event: PointerEvent): void;
  doubleClick?(at: Point): void;
  /** Handles a key press, and returns whether it used the key. */
  key?(event: KeyboardEvent): boolean;
}

/** The services that the editor's modules share. */
interface App {
  opened: Opened;
  disk: ReturnType<typeof import("./disk.js").createDisk>;
  store: ReturnType<typeof import("./store.js").createStore>;
  viewport: ReturnType<typeof import("./viewport.js").createViewport>;
  results: ReturnType<typeof import("./results.js").createResults>;
  cones: ReturnType<typeof import("./cones.js").createCones>;
  notices: ReturnType<typeof import("./controls.js").createNotices>;
  /** Updates the line of help from the current mode. */
  updateHint(): void;
}
