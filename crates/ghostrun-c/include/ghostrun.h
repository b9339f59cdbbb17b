/* ghostrun for C. Generated from the Rust source: do not edit. docs/guides/c.md is the manual.
 *
 * - A call that fails returns a status other than GHOSTRUN_STATUS_OK, and ghostrun_last_error() says why.
 * - No pointer may be null, except for options, an array whose length or capacity is 0, and a handle to be freed.
 * - Options are the text of a JSON object, or null for the defaults. The manual lists their keys.
 * - A result is returned through a pointer to it. Free each handle with the _free function of its type.
 * - Text is UTF-8 and ends with a 0. Free text that is returned through a `char **` with ghostrun_string_free().
 * - A call that fills an array always returns how many items there are, even with GHOSTRUN_STATUS_TOO_SMALL.
 * - Any thread may use any handle. Calls on the same handle wait for each other.
 * - Times are in seconds, lengths in the level's unit, and angles in degrees counter-clockwise from +x. */

#ifndef GHOSTRUN_H
#define GHOSTRUN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Whether a call succeeded, and if not, the kind of failure. Later releases may add kinds.
enum GhostrunStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  GHOSTRUN_STATUS_OK = 0,
  // A pointer that is needed is null.
  GHOSTRUN_STATUS_NULL_POINTER = 1,
  // Some text is not UTF-8.
  GHOSTRUN_STATUS_BAD_UTF8 = 2,
  // A handle, a walker or an obstacle has been freed, or a handle is of the wrong type.
  GHOSTRUN_STATUS_STALE = 3,
  // A level, a plan or some options cannot be used.
  GHOSTRUN_STATUS_BAD_INPUT = 4,
  // A number is not finite, or is outside its range.
  GHOSTRUN_STATUS_OUT_OF_RANGE = 5,
  // The level has no door, noisemaker or other such object with the id given.
  GHOSTRUN_STATUS_NO_SUCH_ID = 6,
  // There is no place where an agent of this radius can stand.
  GHOSTRUN_STATUS_NO_ROOM = 7,
  // A save is damaged, or belongs to another level.
  GHOSTRUN_STATUS_BAD_SAVE = 8,
  // No generated level was proved beatable within the budget.
  GHOSTRUN_STATUS_UNPROVED = 9,
  // An array has too little capacity, and nothing was written to it.
  GHOSTRUN_STATUS_TOO_SMALL = 10,
  // A bug in ghostrun. The handle that was in use can only be freed.
  GHOSTRUN_STATUS_INTERNAL = 11,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum GhostrunStatus GhostrunStatus;
#else
typedef uint32_t GhostrunStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a walker is doing.
enum GhostrunWalkerState
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The walker is waiting for a path to be found.
  GHOSTRUN_WALKER_STATE_PLANNING = 0,
  // The walker is following a path, or going back to a place that others pushed the walker off.
  GHOSTRUN_WALKER_STATE_WALKING = 1,
  // The walker has no target, has arrived, or is next to others who arrived first.
  GHOSTRUN_WALKER_STATE_STANDING = 2,
  // No path leads to the target. The walker waits as near to it as possible, and sets off again if a path opens.
  GHOSTRUN_WALKER_STATE_BARRED = 3,
  // A state that this header has no name for.
  GHOSTRUN_WALKER_STATE_OTHER = 255,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum GhostrunWalkerState GhostrunWalkerState;
#else
typedef uint32_t GhostrunWalkerState;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a search has found out about a level.
enum GhostrunVerdict
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The search has not ended.
  GHOSTRUN_VERDICT_PENDING = 0,
  // A plan was found, and passed exact verification.
  GHOSTRUN_VERDICT_SOLVED = 1,
  // The level is proved to have no plan.
  GHOSTRUN_VERDICT_IMPOSSIBLE = 2,
  // No plan was found, and the level was not proved impossible.
  GHOSTRUN_VERDICT_UNKNOWN = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum GhostrunVerdict GhostrunVerdict;
#else
typedef uint32_t GhostrunVerdict;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What the player does on arriving at a step. The comments name the step's fields that hold the details.
enum GhostrunAction
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  GHOSTRUN_ACTION_NONE = 0,
  // The player takes down the guard `subject`.
  GHOSTRUN_ACTION_TAKEDOWN = 1,
  // The player puts down a body.
  GHOSTRUN_ACTION_DROP = 2,
  // The player sets off the distraction `subject`.
  GHOSTRUN_ACTION_DISTRACT = 3,
  // The player uses the door, item, switch, passage or health pack `subject`.
  GHOSTRUN_ACTION_USE = 4,
  // The player shoots the guard `subject` with the weapon `means`.
  GHOSTRUN_ACTION_SHOOT = 5,
  // The player throws the noisemaker `means`, which lands at `to`.
  GHOSTRUN_ACTION_THROW = 6,
  // An action that this header has no name for.
  GHOSTRUN_ACTION_OTHER = 255,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum GhostrunAction GhostrunAction;
#else
typedef uint32_t GhostrunAction;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a guard did. Each kind's comment names the field of the event that holds the details.
enum GhostrunEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The guard's `state` changed.
  GHOSTRUN_EVENT_KIND_BECAME = 0,
  // The guard took up a `duty`.
  GHOSTRUN_EVENT_KIND_BEGAN = 1,
  // The guard began to sense an `intruder`.
  GHOSTRUN_EVENT_KIND_GLIMPSED = 2,
  // An `intruder` has filled the guard's detection meter.
  GHOSTRUN_EVENT_KIND_NOTICED = 3,
  // The guard heard a noise that came from `at`.
  GHOSTRUN_EVENT_KIND_HEARD = 4,
  // The guard found the body of the guard with this `index`.
  GHOSTRUN_EVENT_KIND_FOUND_BODY = 5,
  // The guard called to the others in earshot.
  GHOSTRUN_EVENT_KIND_CALLED_BACKUP = 6,
  // The guard struck an `intruder`. The game decides the damage.
  GHOSTRUN_EVENT_KIND_ATTACKED = 7,
  // The guard opened the door with this `index` among the level's doors.
  GHOSTRUN_EVENT_KIND_OPENED_DOOR = 8,
  // A value that this header has no name for.
  GHOSTRUN_EVENT_KIND_OTHER = 255,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum GhostrunEventKind GhostrunEventKind;
#else
typedef uint32_t GhostrunEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a guard is doing.
enum GhostrunGuardState
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The guard stays at a post, and may turn.
  GHOSTRUN_GUARD_STATE_IDLE = 0,
  // The guard walks a routine, or reacts to a distraction or to a noise that the level defines.
  GHOSTRUN_GUARD_STATE_PATROL = 1,
  // The guard stands and stares at something.
  GHOSTRUN_GUARD_STATE_SUSPICIOUS = 2,
  // The guard goes to where something was seen or heard.
  GHOSTRUN_GUARD_STATE_INVESTIGATE = 3,
  // The guard searches around that place.
  GHOSTRUN_GUARD_STATE_HUNT = 4,
  // The guard runs after an intruder.
  GHOSTRUN_GUARD_STATE_CHASE = 5,
  // The guard has an intruder within reach.
  GHOSTRUN_GUARD_STATE_ATTACK = 6,
  // The guard walks back to resume the routine.
  GHOSTRUN_GUARD_STATE_RETURN = 7,
  // The guard has been taken down or switched off.
  GHOSTRUN_GUARD_STATE_DOWN = 8,
  // A value that this header has no name for.
  GHOSTRUN_GUARD_STATE_OTHER = 255,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum GhostrunGuardState GhostrunGuardState;
#else
typedef uint32_t GhostrunGuardState;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A guard's task in a hunt.
enum GhostrunDuty
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The guard has no task.
  GHOSTRUN_DUTY_NONE = 0,
  // Check the place where something was seen or heard.
  GHOSTRUN_DUTY_CHECK = 1,
  // Check a place through a window or over a fence.
  GHOSTRUN_DUTY_PEER = 2,
  // Wait for the guards who have been called.
  GHOSTRUN_DUTY_WAIT_FOR_BACKUP = 3,
  // Go round, to approach the place from another side.
  GHOSTRUN_DUTY_FLANK = 4,
  // Watch a doorway while others search.
  GHOSTRUN_DUTY_COVER_EXIT = 5,
  // Look where an intruder could be hiding.
  GHOSTRUN_DUTY_SEARCH = 6,
  // A value that this header has no name for.
  GHOSTRUN_DUTY_OTHER = 255,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum GhostrunDuty GhostrunDuty;
#else
typedef uint32_t GhostrunDuty;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A character that guards look for.
enum GhostrunIntruder
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  GHOSTRUN_INTRUDER_NONE = 0,
  GHOSTRUN_INTRUDER_PLAYER = 1,
  GHOSTRUN_INTRUDER_COMPANION = 2,
  // A value that this header has no name for.
  GHOSTRUN_INTRUDER_OTHER = 255,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum GhostrunIntruder GhostrunIntruder;
#else
typedef uint32_t GhostrunIntruder;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What the companion is doing.
enum GhostrunCompanionState
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // No companion has been placed.
  GHOSTRUN_COMPANION_STATE_ABSENT = 0,
  // The companion stands by the player.
  GHOSTRUN_COMPANION_STATE_BESIDE = 1,
  // The companion is walking to the player.
  GHOSTRUN_COMPANION_STATE_FOLLOWING = 2,
  // The companion keeps out of sight until there is a safe path.
  GHOSTRUN_COMPANION_STATE_TAKING_COVER = 3,
  // The companion has no safe path, and runs for the nearest cover.
  GHOSTRUN_COMPANION_STATE_FLEEING = 4,
  // A value that this header has no name for.
  GHOSTRUN_COMPANION_STATE_OTHER = 255,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum GhostrunCompanionState GhostrunCompanionState;
#else
typedef uint32_t GhostrunCompanionState;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A strategy for choosing which enemy to strike.
enum GhostrunTargeting
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Tries each enemy and plays the rest of the fight out. This strategy gives the best results.
  GHOSTRUN_TARGETING_LOOK_AHEAD = 0,
  // The enemy with the greatest attack times the health of all the other enemies.
  GHOSTRUN_TARGETING_THREAT = 1,
  // The nearest enemy.
  GHOSTRUN_TARGETING_CLOSEST = 2,
  // The enemy with the least health.
  GHOSTRUN_TARGETING_LOWEST_HEALTH = 3,
  // The enemy that deals the most damage.
  GHOSTRUN_TARGETING_HIGHEST_ATTACK = 4,
  // A random enemy.
  GHOSTRUN_TARGETING_RANDOM = 5,
  // The enemy that the player struck last, or the nearest if that enemy is down.
  GHOSTRUN_TARGETING_COPY_PLAYER = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum GhostrunTargeting GhostrunTargeting;
#else
typedef uint32_t GhostrunTargeting;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A crowd of walkers with the same radius, who follow their shortest paths and make room for each other.
typedef struct GhostrunCrowd GhostrunCrowd;

// A level, which never changes. Searches, meshes and other objects made from a level keep working after it is freed.
typedef struct GhostrunLevel GhostrunLevel;

// A navigation mesh: the area that an agent of one radius can walk on.
typedef struct GhostrunMesh GhostrunMesh;

// A search for a plan. It has no thread of its own, and works only during calls.
typedef struct GhostrunSearch GhostrunSearch;

// A level's guards and the player's companion, which a game steps each frame.
typedef struct GhostrunSimulation GhostrunSimulation;

// A grid of the cells in which a level's player fits, for paths that seek or avoid other characters.
// Doors count as open.
typedef struct GhostrunSocialGrid GhostrunSocialGrid;

// A position in a level, in the level's unit of length.
typedef struct GhostrunPoint {
  double x;
  double y;
} GhostrunPoint;

// A walker's present position and state.
typedef struct GhostrunWalker {
  struct GhostrunPoint at;
  GhostrunWalkerState state;
} GhostrunWalker;

// A level that has been generated and proved beatable. Free both `level` and `json`.
typedef struct GhostrunGenerated {
  struct GhostrunLevel *level;
  // The level's plan and routes, with the figures that `ghostrun generate --json` prints.
  char *json;
  // The level's difficulty from 0 to 1, or NaN if it was not measured.
  double difficulty;
  // Whether the level meets the challenge. If not, it is the closest that was found, and `json` lists the misses.
  bool is_met;
} GhostrunGenerated;

// A summary of a path. The path's points are returned in a separate array.
typedef struct GhostrunWay {
  double length;
  // How many points the path has.
  size_t count;
  // False if the target cannot be reached.
  bool reaches_target;
} GhostrunWay;

// One step of a plan. The player moves in a straight line at a steady speed from each step to the next.
typedef struct GhostrunStep {
  // When the player is at `at`, in seconds from the start.
  double time;
  struct GhostrunPoint at;
  // Where a thrown noisemaker lands. For other actions this equals `at`.
  struct GhostrunPoint to;
  // The id of what the action is done to, or "". The text lasts as long as the search. Do not free it.
  const char *subject;
  // The id of the weapon or noisemaker, or "". The text lasts as long as the search. Do not free it.
  const char *means;
  GhostrunAction action;
  // Whether the player crouches while moving to this step.
  bool is_crouched;
} GhostrunStep;

// Something that a guard did. Of `at`, `state`, `duty`, `intruder` and `index`, those that `kind` does not use are 0.
typedef struct GhostrunEvent {
  // When the event happened, in seconds from the start of the simulation.
  double time;
  struct GhostrunPoint at;
  // The index of the guard who acted.
  uint32_t guard;
  GhostrunEventKind kind;
  GhostrunGuardState state;
  GhostrunDuty duty;
  GhostrunIntruder intruder;
  uint32_t index;
} GhostrunEvent;

// The present state of a guard or a laser.
typedef struct GhostrunGuard {
  struct GhostrunPoint at;
  // The direction that the guard faces, in degrees from 0 to 360.
  double facing;
  // How full the guard's detection meter is, from 0 to 1.
  double meter;
  GhostrunGuardState state;
  GhostrunDuty duty;
  // The intruder that the guard senses at this moment, if any.
  GhostrunIntruder senses;
} GhostrunGuard;

// The present state of the player's companion.
typedef struct GhostrunCompanion {
  struct GhostrunPoint at;
  GhostrunCompanionState state;
  bool is_crouched;
} GhostrunCompanion;

// A request for a socially aware path.
typedef struct GhostrunTrip {
  struct GhostrunPoint from;
  struct GhostrunPoint to;
  // The direction that the walker faces at the start, in degrees.
  double facing;
  // If false, `facing` is ignored and the first turn costs nothing.
  bool has_facing;
  // Whether the path must be the cheapest even on a large grid, which takes up to twice as long to find.
  bool is_exact;
} GhostrunTrip;

// A character that the walker seeks or avoids. Paths never pass through a character.
typedef struct GhostrunCharacter {
  struct GhostrunPoint at;
  // The direction that the character faces, in degrees.
  double facing;
  // From -1, if the walker wants to stay out of this character's sight, to 1, if the walker wants to be seen.
  double wish_to_be_seen;
  // How far from this character the walker prefers to be.
  double distance;
} GhostrunCharacter;

// An ally or an enemy in a fight. A combatant with no health is down.
typedef struct GhostrunCombatant {
  struct GhostrunPoint at;
  // The health that each blow from this combatant takes away.
  double attack;
  double health;
} GhostrunCombatant;

// Which ally is to choose a target, and by which strategy.
typedef struct GhostrunTurn {
  // The seed for GHOSTRUN_TARGETING_RANDOM. Other strategies ignore it.
  uint64_t seed;
  // The index of the ally who chooses. Ally 0 is the player.
  uint32_t ally;
  // The strategy, which is one of the values of GhostrunTargeting.
  uint32_t targeting;
  // The index of the enemy that the player struck last, or -1 for none.
  int32_t players_target;
} GhostrunTurn;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Returns the message of this thread's last failure, or "" if there was none.
// The text lasts until the thread's next failure. Do not free it.
const char *ghostrun_last_error(void);

// Returns the version of the library, such as "0.1.0". Do not free the text.
const char *ghostrun_version(void);

// Frees text that ghostrun returned. Null is ignored, and so is any pointer that does not lead to such text.
void ghostrun_string_free(char *text);

// Makes a crowd with no walkers, and with every door shut. `radius` is that of each walker, and must be above 0.
GhostrunStatus ghostrun_crowd_new(const struct GhostrunLevel *level, double radius, struct GhostrunCrowd **crowd);

// Frees a crowd.
GhostrunStatus ghostrun_crowd_free(struct GhostrunCrowd *crowd);

// Adds a walker at the nearest place to `at` that has room, and returns the walker's id.
// `speed` is in units of length per second.
GhostrunStatus ghostrun_crowd_add(struct GhostrunCrowd *crowd, struct GhostrunPoint at, double speed, uint64_t *walker);

// Removes a walker. The walker's id is stale from then on.
GhostrunStatus ghostrun_crowd_remove(struct GhostrunCrowd *crowd, uint64_t walker);

// Gives a walker a target. When two walkers meet, the one that was sent first has the right of way.
GhostrunStatus ghostrun_crowd_send(struct GhostrunCrowd *crowd, uint64_t walker, struct GhostrunPoint to);

// Stops a walker, and clears the walker's target.
GhostrunStatus ghostrun_crowd_halt(struct GhostrunCrowd *crowd, uint64_t walker);

// Sets a walker's speed, in units of length per second.
GhostrunStatus ghostrun_crowd_set_speed(struct GhostrunCrowd *crowd, uint64_t walker, double speed);

// Advances the crowd by `seconds`. `work` roughly limits the steps spent on finding paths: 2000 suits a frame.
GhostrunStatus ghostrun_crowd_step(struct GhostrunCrowd *crowd, double seconds, uint64_t work);

// Returns a walker's position and state.
GhostrunStatus ghostrun_crowd_walker(struct GhostrunCrowd *crowd, uint64_t walker, struct GhostrunWalker *status);

// Returns the crowd's walkers as text. Doors and obstacles are not included, so the game must save those itself.
GhostrunStatus ghostrun_crowd_save(struct GhostrunCrowd *crowd, char **saved);

// Replaces the crowd's walkers by the saved ones, which keep their ids. Set the doors and obstacles first.
GhostrunStatus ghostrun_crowd_restore(struct GhostrunCrowd *crowd, const char *saved);

// Makes a level from the text of a level file.
GhostrunStatus ghostrun_level_new(const char *json, struct GhostrunLevel **level);

// Frees a level.
GhostrunStatus ghostrun_level_free(struct GhostrunLevel *level);

// Returns a level as the text of a level file.
GhostrunStatus ghostrun_level_json(const struct GhostrunLevel *level, char **json);

// Returns how many guards and lasers a level has together.
// Wherever a function takes a guard's index, the guards come first in the order of the file, and then the lasers.
GhostrunStatus ghostrun_level_guard_count(const struct GhostrunLevel *level, uint32_t *count);

// Returns the id that the level file gives to the guard or laser with this index.
GhostrunStatus ghostrun_level_guard_id(const struct GhostrunLevel *level, uint32_t guard, char **id);

// Verifies a plan exactly. `plan` is the text of a plan, or of a whole result that holds one.
// `json` receives the text that `ghostrun verify --json` prints. An invalid plan is a result, and not a failure.
GhostrunStatus ghostrun_level_verify(const struct GhostrunLevel *level,
                                     const char *plan,
                                     const char *options,
                                     bool *is_valid,
                                     char **json);

// Analyses what a level demands of a player and how hard it is.
// `json` receives the text that `ghostrun analyze --json` prints.
GhostrunStatus ghostrun_level_analyze(const struct GhostrunLevel *level, const char *options, char **json);

// Generates a dungeon with guards. `dungeon` holds options for the layout, and `challenge` options for the guards.
GhostrunStatus ghostrun_level_generate(const char *dungeon, const char *challenge, struct GhostrunGenerated *generated);

// Generates a copy of a level with more guards. `challenge` holds options.
GhostrunStatus ghostrun_level_add_guards(const struct GhostrunLevel *level,
                                         const char *challenge,
                                         struct GhostrunGenerated *generated);

// Returns the difficulty for a campaign's next level, from the last level's difficulty and how the player did.
// `time_ratio` is the player's time divided by the plan's time, or 0 if that is not known.
double ghostrun_next_difficulty(double difficulty,
                                bool gave_up,
                                uint32_t deaths,
                                uint32_t times_seen,
                                double time_ratio);

// Builds the navigation mesh of a level for an agent of this radius, with every door shut.
GhostrunStatus ghostrun_mesh_new(const struct GhostrunLevel *level, double radius, struct GhostrunMesh **mesh);

// Returns a new handle to the mesh that a crowd walks on, for changing its doors and obstacles.
// Free both the mesh and the crowd, in any order.
GhostrunStatus ghostrun_crowd_mesh(struct GhostrunCrowd *crowd, struct GhostrunMesh **mesh);

// Frees a mesh.
GhostrunStatus ghostrun_mesh_free(struct GhostrunMesh *mesh);

// Opens or shuts the door with this id. However many changes are made, the mesh is rebuilt once, at the next query.
GhostrunStatus ghostrun_mesh_set_door(struct GhostrunMesh *mesh, const char *id, bool is_open);

// Blocks a polygon with `count` corners, and returns the obstacle's id. The outline must not cross itself.
GhostrunStatus ghostrun_mesh_add_obstacle(struct GhostrunMesh *mesh,
                                          const struct GhostrunPoint *corners,
                                          size_t count,
                                          uint64_t *obstacle);

// Removes an obstacle that ghostrun_mesh_add_obstacle() added.
GhostrunStatus ghostrun_mesh_remove_obstacle(struct GhostrunMesh *mesh, uint64_t obstacle);

// Finds the shortest path from `from` to any place within `reach` of `to`.
// If there is no such path, the path returned ends as near to `to` as possible.
GhostrunStatus ghostrun_mesh_path(struct GhostrunMesh *mesh,
                                  struct GhostrunPoint from,
                                  struct GhostrunPoint to,
                                  double reach,
                                  struct GhostrunPoint *points,
                                  size_t capacity,
                                  struct GhostrunWay *way);

// Returns `to` if it can be reached from `from`, and otherwise the nearest place to `to` that can.
GhostrunStatus ghostrun_mesh_nearest_reachable(struct GhostrunMesh *mesh,
                                               struct GhostrunPoint from,
                                               struct GhostrunPoint to,
                                               struct GhostrunPoint *place);

// Returns a uniformly random place that can be reached from `from`. The same seed gives the same place.
GhostrunStatus ghostrun_mesh_random_reachable(struct GhostrunMesh *mesh,
                                              struct GhostrunPoint from,
                                              uint64_t seed,
                                              struct GhostrunPoint *place);

// Solves the text of a level file in one call, and returns the text that `ghostrun solve --json` prints.
// On failure the text is `{"error": MESSAGE, "status": NUMBER}`. Free the text with ghostrun_string_free().
char *ghostrun_solve_json(const char *level, const char *options);

// Makes a search that has done no work yet.
GhostrunStatus ghostrun_search_new(const struct GhostrunLevel *level,
                                   const char *options,
                                   struct GhostrunSearch **search);

// Frees a search, which cancels it if it has not ended.
GhostrunStatus ghostrun_search_free(struct GhostrunSearch *search);

// Searches for about `seconds`, which may be INFINITY, and returns the verdict so far.
// Even 0 seconds makes progress. How the time is sliced never changes the plan.
GhostrunStatus ghostrun_search_run(struct GhostrunSearch *search, double seconds, GhostrunVerdict *verdict);

// Finishes the search, and returns the steps of its plan. There are no steps unless the level is solved.
GhostrunStatus ghostrun_search_steps(struct GhostrunSearch *search,
                                     struct GhostrunStep *steps,
                                     size_t capacity,
                                     size_t *count);

// Finishes the search, and returns the text that `ghostrun solve --json` prints.
// Finding out why a level is impossible may take the rest of the time budget.
GhostrunStatus ghostrun_search_json(struct GhostrunSearch *search, char **json);

// Makes a simulation at time 0, with every door shut, and with no player or companion yet.
// `tuning` holds options.
GhostrunStatus ghostrun_simulation_new(const struct GhostrunLevel *level,
                                       const char *tuning,
                                       struct GhostrunSimulation **simulation);

// Makes a simulation from a save of the same level. It continues exactly as the saved simulation would have.
GhostrunStatus ghostrun_simulation_restore(const struct GhostrunLevel *level,
                                           const char *saved,
                                           struct GhostrunSimulation **simulation);

// Returns the whole state of a simulation as text. The level itself is not included.
GhostrunStatus ghostrun_simulation_save(struct GhostrunSimulation *simulation, char **saved);

// Frees a simulation.
GhostrunStatus ghostrun_simulation_free(struct GhostrunSimulation *simulation);

// Sets where the player is at the end of the next step.
GhostrunStatus ghostrun_simulation_set_player(struct GhostrunSimulation *simulation,
                                              struct GhostrunPoint at,
                                              bool is_crouched);

// Hides the player from all guards until the player is set again, for example while inside a vent.
GhostrunStatus ghostrun_simulation_remove_player(struct GhostrunSimulation *simulation);

// Puts the companion at the nearest place to `at` that has room.
GhostrunStatus ghostrun_simulation_place_companion(struct GhostrunSimulation *simulation, struct GhostrunPoint at);

// Takes the companion out of the level.
GhostrunStatus ghostrun_simulation_remove_companion(struct GhostrunSimulation *simulation);

// Makes a noise. A guard hears it in the next step if the distance round the walls is at most `earshot`.
GhostrunStatus ghostrun_simulation_make_noise(struct GhostrunSimulation *simulation,
                                              struct GhostrunPoint at,
                                              double earshot);

// Takes down the guard with this index. The body stays for others to find, unless the level's bodies vanish.
// The game decides whether the take-down is allowed.
GhostrunStatus ghostrun_simulation_take_down(struct GhostrunSimulation *simulation, uint32_t guard);

// Picks up a guard's body, which nobody can find until it is laid down again. A guard who is up is taken down first.
GhostrunStatus ghostrun_simulation_lift_body(struct GhostrunSimulation *simulation, uint32_t guard);

// Lays a guard's body at `at`. A guard who is up is taken down first.
GhostrunStatus ghostrun_simulation_lay_body(struct GhostrunSimulation *simulation,
                                            uint32_t guard,
                                            struct GhostrunPoint at);

// Opens or shuts the door with this id.
GhostrunStatus ghostrun_simulation_set_door(struct GhostrunSimulation *simulation, const char *id, bool is_open);

// Returns whether the door with this id is open.
GhostrunStatus ghostrun_simulation_is_door_open(struct GhostrunSimulation *simulation, const char *id, bool *is_open);

// Sets off the door, switch, distraction or trigger with this id, with the effect that the level gives it.
GhostrunStatus ghostrun_simulation_set_off(struct GhostrunSimulation *simulation, const char *id);

// Lands the player's noisemaker with this id at `to`. Guards react by the level's rule, as they do in a plan.
GhostrunStatus ghostrun_simulation_throw(struct GhostrunSimulation *simulation,
                                         const char *noisemaker,
                                         struct GhostrunPoint to);

// Advances the simulation by `seconds`.
// `work` roughly limits the steps spent on hearing, hunting and finding paths: 20000 suits a frame.
GhostrunStatus ghostrun_simulation_step(struct GhostrunSimulation *simulation, double seconds, uint64_t work);

// Returns what the guards did in the last step.
GhostrunStatus ghostrun_simulation_events(struct GhostrunSimulation *simulation,
                                          struct GhostrunEvent *events,
                                          size_t capacity,
                                          size_t *count);

// Returns the present state of each of the level's guards, followed by each of its lasers.
GhostrunStatus ghostrun_simulation_guards(struct GhostrunSimulation *simulation,
                                          struct GhostrunGuard *guards,
                                          size_t capacity,
                                          size_t *count);

// Returns the present state of the companion.
GhostrunStatus ghostrun_simulation_companion(struct GhostrunSimulation *simulation,
                                             struct GhostrunCompanion *companion);

// Returns the time that has passed in the simulation.
GhostrunStatus ghostrun_simulation_time(struct GhostrunSimulation *simulation, double *seconds);

// Makes a grid whose cells have sides of length `cell`. `weights` holds options, which weigh the costs of a path.
GhostrunStatus ghostrun_social_grid_new(const struct GhostrunLevel *level,
                                        double cell,
                                        const char *weights,
                                        struct GhostrunSocialGrid **grid);

// Frees a grid.
GhostrunStatus ghostrun_social_grid_free(struct GhostrunSocialGrid *grid);

// Finds the cheapest path, and returns the centres of its cells. There are no points if no cells join the two ends.
GhostrunStatus ghostrun_social_grid_path(struct GhostrunSocialGrid *grid,
                                         struct GhostrunTrip trip,
                                         const struct GhostrunCharacter *characters,
                                         size_t character_count,
                                         struct GhostrunPoint *points,
                                         size_t capacity,
                                         struct GhostrunWay *way);

// Returns the index of the enemy that an ally should strike, or -1 if all enemies are down.
GhostrunStatus ghostrun_choose_target(const struct GhostrunCombatant *allies,
                                      size_t ally_count,
                                      const struct GhostrunCombatant *enemies,
                                      size_t enemy_count,
                                      struct GhostrunTurn turn,
                                      int32_t *target);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* GHOSTRUN_H */
