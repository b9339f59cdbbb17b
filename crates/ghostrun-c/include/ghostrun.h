/* ghostrun for C. Generated from the Rust source: do not edit. docs/guides/c.md is the manual.
 *
 * - A call that fails gives a status other than GHOSTRUN_STATUS_OK, and ghostrun_last_error() says why.
 * - No pointer may be null, except for options, and an array whose length or capacity is 0.
 * - Text is UTF-8 and ends with a 0. Free what comes back through a `char **` with ghostrun_string_free().
 * - A call that fills an array gives the count that it needs, even with GHOSTRUN_STATUS_TOO_SMALL.
 * - Any thread may use any handle. Calls on one handle take turns.
 * - Times are in seconds, and angles in degrees counter-clockwise from +x. */

#ifndef GHOSTRUN_H
#define GHOSTRUN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// What became of a call. Later releases may add kinds of failure.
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
  // A handle, a walker or an obstacle has been freed, or is of another kind.
  GHOSTRUN_STATUS_STALE = 3,
  // A level, a plan or some options cannot be used.
  GHOSTRUN_STATUS_BAD_INPUT = 4,
  // A number is not finite, or is outside its range.
  GHOSTRUN_STATUS_OUT_OF_RANGE = 5,
  // The level has nothing of the kind with this id.
  GHOSTRUN_STATUS_NO_SUCH_ID = 6,
  // There is no ground on which an agent of this size can stand.
  GHOSTRUN_STATUS_NO_ROOM = 7,
  // A save is damaged, or is of another level.
  GHOSTRUN_STATUS_BAD_SAVE = 8,
  // No level was proved beatable within the budget.
  GHOSTRUN_STATUS_UNPROVED = 9,
  // An array has too little capacity, and nothing was put in it.
  GHOSTRUN_STATUS_TOO_SMALL = 10,
  // A fault in ghostrun. The handle that was in use can only be freed.
  GHOSTRUN_STATUS_INTERNAL = 11,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum GhostrunStatus GhostrunStatus;
#else
typedef uint32_t GhostrunStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum GhostrunWalkerState
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // He waits for his way to be found.
  GHOSTRUN_WALKER_STATE_PLANNING = 0,
  GHOSTRUN_WALKER_STATE_WALKING = 1,
  GHOSTRUN_WALKER_STATE_STANDING = 2,
  // There is no way, and he is as near as he can get. He sets off again if one opens.
  GHOSTRUN_WALKER_STATE_BARRED = 3,
  GHOSTRUN_WALKER_STATE_OTHER = 255,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum GhostrunWalkerState GhostrunWalkerState;
#else
typedef uint32_t GhostrunWalkerState;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum GhostrunVerdict
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The search has not ended.
  GHOSTRUN_VERDICT_PENDING = 0,
  // A plan passed the exact check.
  GHOSTRUN_VERDICT_SOLVED = 1,
  // It is proved that there is no plan.
  GHOSTRUN_VERDICT_IMPOSSIBLE = 2,
  // No plan was found, and none was ruled out.
  GHOSTRUN_VERDICT_UNKNOWN = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum GhostrunVerdict GhostrunVerdict;
#else
typedef uint32_t GhostrunVerdict;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What the player does on arrival.
enum GhostrunAction
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  GHOSTRUN_ACTION_NONE = 0,
  // `subject` is the guard.
  GHOSTRUN_ACTION_TAKEDOWN = 1,
  GHOSTRUN_ACTION_DROP = 2,
  // `subject` is the distraction.
  GHOSTRUN_ACTION_DISTRACT = 3,
  // `subject` is the door, item, switch, passage or health pack.
  GHOSTRUN_ACTION_USE = 4,
  // `subject` is the guard, and `means` the weapon.
  GHOSTRUN_ACTION_SHOOT = 5,
  // `means` is the noisemaker, which lands at `to`.
  GHOSTRUN_ACTION_THROW = 6,
  // Here and in other enums: a kind that the header has no name for.
  GHOSTRUN_ACTION_OTHER = 255,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum GhostrunAction GhostrunAction;
#else
typedef uint32_t GhostrunAction;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Each names the field of the event that goes with it.
enum GhostrunEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // His `state` changed.
  GHOSTRUN_EVENT_KIND_BECAME = 0,
  // He took up a `duty`.
  GHOSTRUN_EVENT_KIND_BEGAN = 1,
  // He began to sense an `intruder`.
  GHOSTRUN_EVENT_KIND_GLIMPSED = 2,
  // An `intruder` has filled his meter.
  GHOSTRUN_EVENT_KIND_NOTICED = 3,
  // He heard a noise from `at`.
  GHOSTRUN_EVENT_KIND_HEARD = 4,
  // He found the body of the guard with this `index`.
  GHOSTRUN_EVENT_KIND_FOUND_BODY = 5,
  GHOSTRUN_EVENT_KIND_CALLED_BACKUP = 6,
  // He struck an `intruder`. The damage is the game's to deal.
  GHOSTRUN_EVENT_KIND_ATTACKED = 7,
  // He opened the door with this `index` in the level.
  GHOSTRUN_EVENT_KIND_OPENED_DOOR = 8,
  GHOSTRUN_EVENT_KIND_OTHER = 255,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum GhostrunEventKind GhostrunEventKind;
#else
typedef uint32_t GhostrunEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum GhostrunGuardState
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  GHOSTRUN_GUARD_STATE_IDLE = 0,
  GHOSTRUN_GUARD_STATE_PATROL = 1,
  GHOSTRUN_GUARD_STATE_SUSPICIOUS = 2,
  GHOSTRUN_GUARD_STATE_INVESTIGATE = 3,
  GHOSTRUN_GUARD_STATE_HUNT = 4,
  GHOSTRUN_GUARD_STATE_CHASE = 5,
  GHOSTRUN_GUARD_STATE_ATTACK = 6,
  GHOSTRUN_GUARD_STATE_RETURN = 7,
  GHOSTRUN_GUARD_STATE_DOWN = 8,
  GHOSTRUN_GUARD_STATE_OTHER = 255,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum GhostrunGuardState GhostrunGuardState;
#else
typedef uint32_t GhostrunGuardState;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A guard's part in a hunt.
enum GhostrunDuty
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  GHOSTRUN_DUTY_NONE = 0,
  GHOSTRUN_DUTY_CHECK = 1,
  GHOSTRUN_DUTY_PEER = 2,
  GHOSTRUN_DUTY_WAIT_FOR_BACKUP = 3,
  GHOSTRUN_DUTY_FLANK = 4,
  GHOSTRUN_DUTY_COVER_EXIT = 5,
  GHOSTRUN_DUTY_SEARCH = 6,
  GHOSTRUN_DUTY_OTHER = 255,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum GhostrunDuty GhostrunDuty;
#else
typedef uint32_t GhostrunDuty;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// One whom guards look for.
enum GhostrunIntruder
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  GHOSTRUN_INTRUDER_NONE = 0,
  GHOSTRUN_INTRUDER_PLAYER = 1,
  GHOSTRUN_INTRUDER_COMPANION = 2,
  GHOSTRUN_INTRUDER_OTHER = 255,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum GhostrunIntruder GhostrunIntruder;
#else
typedef uint32_t GhostrunIntruder;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum GhostrunCompanionState
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // None has been placed.
  GHOSTRUN_COMPANION_STATE_ABSENT = 0,
  GHOSTRUN_COMPANION_STATE_BESIDE = 1,
  GHOSTRUN_COMPANION_STATE_FOLLOWING = 2,
  GHOSTRUN_COMPANION_STATE_TAKING_COVER = 3,
  GHOSTRUN_COMPANION_STATE_FLEEING = 4,
  GHOSTRUN_COMPANION_STATE_OTHER = 255,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum GhostrunCompanionState GhostrunCompanionState;
#else
typedef uint32_t GhostrunCompanionState;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A way of choosing whom to strike.
enum GhostrunTargeting
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Tries each target and plays the fight out. It is the best.
  GHOSTRUN_TARGETING_LOOK_AHEAD = 0,
  GHOSTRUN_TARGETING_THREAT = 1,
  GHOSTRUN_TARGETING_CLOSEST = 2,
  GHOSTRUN_TARGETING_LOWEST_HEALTH = 3,
  GHOSTRUN_TARGETING_HIGHEST_ATTACK = 4,
  GHOSTRUN_TARGETING_RANDOM = 5,
  GHOSTRUN_TARGETING_COPY_PLAYER = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum GhostrunTargeting GhostrunTargeting;
#else
typedef uint32_t GhostrunTargeting;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Walkers of one radius, who follow their shortest ways and make room for each other.
typedef struct GhostrunCrowd GhostrunCrowd;

// A level, which never changes. What is made from it goes on working after it is freed.
typedef struct GhostrunLevel GhostrunLevel;

// The ground that an agent of one radius can walk on.
typedef struct GhostrunMesh GhostrunMesh;

// A solve, which works only inside calls.
typedef struct GhostrunSearch GhostrunSearch;

// A level's guards and the player's companion, which a game steps each frame.
typedef struct GhostrunSimulation GhostrunSimulation;

// The cells that a level's player has room in, for paths that seek or avoid others. Doors count as open.
typedef struct GhostrunSocialGrid GhostrunSocialGrid;

// A place in a level.
typedef struct GhostrunPoint {
  double x;
  double y;
} GhostrunPoint;

typedef struct GhostrunWalker {
  struct GhostrunPoint at;
  GhostrunWalkerState state;
} GhostrunWalker;

// A level that has been made and proved beatable. Free `level` and `json`.
typedef struct GhostrunGenerated {
  struct GhostrunLevel *level;
  // Its plan, routes and figures, as from `ghostrun generate --json`.
  char *json;
  // From 0 to 1, or NaN if it was not measured.
  double difficulty;
  // If not, it is the nearest to the challenge that was found, and `json` has the misses.
  bool is_met;
} GhostrunGenerated;

// What is known of a way besides its points.
typedef struct GhostrunWay {
  double length;
  // Of its points.
  size_t count;
  bool reaches_target;
} GhostrunWay;

// The player moves at a steady speed from each step to the next.
typedef struct GhostrunStep {
  double time;
  struct GhostrunPoint at;
  struct GhostrunPoint to;
  // This and `means` are ids or "". They last as long as the search, and are not to be freed.
  const char *subject;
  const char *means;
  GhostrunAction action;
  // On the way here.
  bool is_crouched;
} GhostrunStep;

// Something that a guard did. The fields that its kind does not name are 0.
typedef struct GhostrunEvent {
  double time;
  struct GhostrunPoint at;
  uint32_t guard;
  GhostrunEventKind kind;
  GhostrunGuardState state;
  GhostrunDuty duty;
  GhostrunIntruder intruder;
  uint32_t index;
} GhostrunEvent;

// A guard or a laser as he is now.
typedef struct GhostrunGuard {
  struct GhostrunPoint at;
  // From 0 to 360.
  double facing;
  // His detection meter, from 0 to 1.
  double meter;
  GhostrunGuardState state;
  GhostrunDuty duty;
  // Whom he senses at this moment.
  GhostrunIntruder senses;
} GhostrunGuard;

typedef struct GhostrunCompanion {
  struct GhostrunPoint at;
  GhostrunCompanionState state;
  bool is_crouched;
} GhostrunCompanion;

// Where a walker is to go.
typedef struct GhostrunTrip {
  struct GhostrunPoint from;
  struct GhostrunPoint to;
  // Where he looks at first, if `has_facing`. Otherwise his first turn is free.
  double facing;
  bool has_facing;
  // Whether it must be the best path on a large grid too, which takes up to twice as long.
  bool is_exact;
} GhostrunTrip;

// Someone whom a walker has feelings about, and does not walk through.
typedef struct GhostrunCharacter {
  struct GhostrunPoint at;
  double facing;
  // From -1, to keep out of his sight, to 1, to be seen by him.
  double wish_to_be_seen;
  // How far from him the walker likes to be.
  double distance;
} GhostrunCharacter;

// One who fights. With no health he is down.
typedef struct GhostrunCombatant {
  struct GhostrunPoint at;
  // The health that each of his blows takes.
  double attack;
  double health;
} GhostrunCombatant;

// Whose turn it is, and how he chooses.
typedef struct GhostrunTurn {
  // Only for GHOSTRUN_TARGETING_RANDOM.
  uint64_t seed;
  // His index among the allies, of whom the player is the first.
  uint32_t ally;
  // A GhostrunTargeting.
  uint32_t targeting;
  // The index of the enemy whom the player struck last, or -1.
  int32_t players_target;
} GhostrunTurn;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Why this thread's last failure happened, or "". It lasts until the next one, and is not to be freed.
const char *ghostrun_last_error(void);

// Such as "0.1.0". It is not to be freed.
const char *ghostrun_version(void);

// Frees text that ghostrun gave. It ignores null, and any pointer that is not to such text.
void ghostrun_string_free(char *text);

// With no walkers, and every door shut. The radius must be above 0.
GhostrunStatus ghostrun_crowd_new(const struct GhostrunLevel *level, double radius, struct GhostrunCrowd **crowd);

GhostrunStatus ghostrun_crowd_free(struct GhostrunCrowd *crowd);

// A new handle to the mesh that it walks on, for doors and obstacles. Free both, in any order.
GhostrunStatus ghostrun_crowd_mesh(struct GhostrunCrowd *crowd, struct GhostrunMesh **mesh);

// He stands at the nearest place to `at` that has room.
GhostrunStatus ghostrun_crowd_add(struct GhostrunCrowd *crowd, struct GhostrunPoint at, double speed, uint64_t *walker);

GhostrunStatus ghostrun_crowd_remove(struct GhostrunCrowd *crowd, uint64_t walker);

// Gives him a target. Where two meet, the one who was sent first goes first.
GhostrunStatus ghostrun_crowd_send(struct GhostrunCrowd *crowd, uint64_t walker, struct GhostrunPoint to);

GhostrunStatus ghostrun_crowd_halt(struct GhostrunCrowd *crowd, uint64_t walker);

GhostrunStatus ghostrun_crowd_set_speed(struct GhostrunCrowd *crowd, uint64_t walker, double speed);

// Lets time pass, and spends about `work` at most on finding ways.
GhostrunStatus ghostrun_crowd_step(struct GhostrunCrowd *crowd, double seconds, uint64_t work);

// One walker as he is now.
GhostrunStatus ghostrun_crowd_walker(struct GhostrunCrowd *crowd, uint64_t walker, struct GhostrunWalker *status);

// Its walkers, as text. Doors and obstacles are the game's to keep.
GhostrunStatus ghostrun_crowd_save(struct GhostrunCrowd *crowd, char **saved);

// Puts the saved walkers in place of its own, with their numbers. Set the doors and obstacles first.
GhostrunStatus ghostrun_crowd_restore(struct GhostrunCrowd *crowd, const char *saved);

// Reads the text of a level file.
GhostrunStatus ghostrun_level_new(const char *json, struct GhostrunLevel **level);

// This and the other `_free` functions allow null.
GhostrunStatus ghostrun_level_free(struct GhostrunLevel *level);

// The text of its file.
GhostrunStatus ghostrun_level_json(const struct GhostrunLevel *level, char **json);

// How many guards and lasers it has. An index counts the guards first, in the order of the file.
GhostrunStatus ghostrun_level_guard_count(const struct GhostrunLevel *level, uint32_t *count);

// The id that the file gives to the guard or laser with this index.
GhostrunStatus ghostrun_level_guard_id(const struct GhostrunLevel *level, uint32_t guard, char **id);

// Checks a plan, or a whole result, exactly. `json` is as from `ghostrun verify --json`. An invalid plan is no failure.
GhostrunStatus ghostrun_level_verify(const struct GhostrunLevel *level,
                                     const char *plan,
                                     const char *options,
                                     bool *is_valid,
                                     char **json);

// What it demands of a player and how hard it is, as from `ghostrun analyze --json`.
GhostrunStatus ghostrun_level_analyze(const struct GhostrunLevel *level, const char *options, char **json);

// Makes a guarded dungeon. `dungeon` and `challenge` are options.
GhostrunStatus ghostrun_level_generate(const char *dungeon, const char *challenge, struct GhostrunGenerated *generated);

// Makes a copy of a level with more guards. `challenge` is options.
GhostrunStatus ghostrun_level_add_guards(const struct GhostrunLevel *level,
                                         const char *challenge,
                                         struct GhostrunGenerated *generated);

// The difficulty to follow a level, by how the player did. `time_ratio` is his time over the plan's, or 0.
double ghostrun_next_difficulty(double difficulty,
                                bool gave_up,
                                uint32_t deaths,
                                uint32_t times_seen,
                                double time_ratio);

// With every door shut.
GhostrunStatus ghostrun_mesh_new(const struct GhostrunLevel *level, double radius, struct GhostrunMesh **mesh);

GhostrunStatus ghostrun_mesh_free(struct GhostrunMesh *mesh);

// However many changes are made, the mesh is rebuilt once, at the next question.
GhostrunStatus ghostrun_mesh_set_door(struct GhostrunMesh *mesh, const char *id, bool is_open);

// Puts a polygon in the way. Its outline must not cross itself.
GhostrunStatus ghostrun_mesh_add_obstacle(struct GhostrunMesh *mesh,
                                          const struct GhostrunPoint *corners,
                                          size_t count,
                                          uint64_t *obstacle);

GhostrunStatus ghostrun_mesh_remove_obstacle(struct GhostrunMesh *mesh, uint64_t obstacle);

// The shortest way to anywhere within `reach` of `to`. If there is none, it ends as near as can be.
GhostrunStatus ghostrun_mesh_path(struct GhostrunMesh *mesh,
                                  struct GhostrunPoint from,
                                  struct GhostrunPoint to,
                                  double reach,
                                  struct GhostrunPoint *points,
                                  size_t capacity,
                                  struct GhostrunWay *way);

// `to` itself if it can be reached from `from`, and else the nearest place that can.
GhostrunStatus ghostrun_mesh_nearest_reachable(struct GhostrunMesh *mesh,
                                               struct GhostrunPoint from,
                                               struct GhostrunPoint to,
                                               struct GhostrunPoint *place);

// One of the places that can be reached from `from`, all of which are as likely.
GhostrunStatus ghostrun_mesh_random_reachable(struct GhostrunMesh *mesh,
                                              struct GhostrunPoint from,
                                              uint64_t seed,
                                              struct GhostrunPoint *place);

// Solves the text of a level file at one go, and gives what `ghostrun solve --json` does. A failure gives
// `{"error": MESSAGE, "status": NUMBER}`. Free it with ghostrun_string_free().
char *ghostrun_solve_json(const char *level, const char *options);

// A search that has done no work yet. Freeing it cancels it.
GhostrunStatus ghostrun_search_new(const struct GhostrunLevel *level,
                                   const char *options,
                                   struct GhostrunSearch **search);

GhostrunStatus ghostrun_search_free(struct GhostrunSearch *search);

// Works for about this long, which may be INFINITY. Even 0 makes progress. The slices never change the plan.
GhostrunStatus ghostrun_search_run(struct GhostrunSearch *search, double seconds, GhostrunVerdict *verdict);

// Finishes the search, and gives the steps of its plan. There are none unless the level is solved.
GhostrunStatus ghostrun_search_steps(struct GhostrunSearch *search,
                                     struct GhostrunStep *steps,
                                     size_t capacity,
                                     size_t *count);

// Finishes the search, and gives what `ghostrun solve --json` does. Finding why a level is impossible may take
// the rest of the budget.
GhostrunStatus ghostrun_search_json(struct GhostrunSearch *search, char **json);

// At time 0, with every door shut, and with no player or companion yet. `tuning` is options.
GhostrunStatus ghostrun_simulation_new(const struct GhostrunLevel *level,
                                       const char *tuning,
                                       struct GhostrunSimulation **simulation);

// It goes on exactly as the saved one would have.
GhostrunStatus ghostrun_simulation_restore(const struct GhostrunLevel *level,
                                           const char *saved,
                                           struct GhostrunSimulation **simulation);

// All of its state but the level, as text.
GhostrunStatus ghostrun_simulation_save(struct GhostrunSimulation *simulation, char **saved);

GhostrunStatus ghostrun_simulation_free(struct GhostrunSimulation *simulation);

// Where the player is at the end of the next step.
GhostrunStatus ghostrun_simulation_set_player(struct GhostrunSimulation *simulation,
                                              struct GhostrunPoint at,
                                              bool is_crouched);

// Until he is set again nobody senses him, as when he is in a vent.
GhostrunStatus ghostrun_simulation_remove_player(struct GhostrunSimulation *simulation);

// At the nearest place that has room.
GhostrunStatus ghostrun_simulation_place_companion(struct GhostrunSimulation *simulation, struct GhostrunPoint at);

GhostrunStatus ghostrun_simulation_remove_companion(struct GhostrunSimulation *simulation);

// Guards hear it in the next step, if the way round the walls is no longer than `earshot`.
GhostrunStatus ghostrun_simulation_make_noise(struct GhostrunSimulation *simulation,
                                              struct GhostrunPoint at,
                                              double earshot);

// Unless the level's bodies vanish, his lies there for others to find. Whether it was allowed is the game's to say.
GhostrunStatus ghostrun_simulation_take_down(struct GhostrunSimulation *simulation, uint32_t guard);

// Takes him down if he is up. Nobody finds his body until it is laid down again.
GhostrunStatus ghostrun_simulation_lift_body(struct GhostrunSimulation *simulation, uint32_t guard);

// Takes him down if he is up, and lays his body there.
GhostrunStatus ghostrun_simulation_lay_body(struct GhostrunSimulation *simulation,
                                            uint32_t guard,
                                            struct GhostrunPoint at);

GhostrunStatus ghostrun_simulation_set_door(struct GhostrunSimulation *simulation, const char *id, bool is_open);

GhostrunStatus ghostrun_simulation_is_door_open(struct GhostrunSimulation *simulation, const char *id, bool *is_open);

// Does what the door, switch, distraction or trigger with this id does in the level.
GhostrunStatus ghostrun_simulation_set_off(struct GhostrunSimulation *simulation, const char *id);

// The player's noisemaker with this id lands at `to`. Guards react by the level's rule, as they do in a plan.
GhostrunStatus ghostrun_simulation_throw(struct GhostrunSimulation *simulation,
                                         const char *noisemaker,
                                         struct GhostrunPoint to);

// Lets time pass. About `work` at most goes into hearing, hunting and finding ways: 20000 suits a frame.
GhostrunStatus ghostrun_simulation_step(struct GhostrunSimulation *simulation, double seconds, uint64_t work);

// What the guards did in the last step.
GhostrunStatus ghostrun_simulation_events(struct GhostrunSimulation *simulation,
                                          struct GhostrunEvent *events,
                                          size_t capacity,
                                          size_t *count);

// The level's guards and then its lasers.
GhostrunStatus ghostrun_simulation_guards(struct GhostrunSimulation *simulation,
                                          struct GhostrunGuard *guards,
                                          size_t capacity,
                                          size_t *count);

GhostrunStatus ghostrun_simulation_companion(struct GhostrunSimulation *simulation,
                                             struct GhostrunCompanion *companion);

// The time that has passed in it.
GhostrunStatus ghostrun_simulation_time(struct GhostrunSimulation *simulation, double *seconds);

// With cells of this size. `weights` is options.
GhostrunStatus ghostrun_social_grid_new(const struct GhostrunLevel *level,
                                        double cell,
                                        const char *weights,
                                        struct GhostrunSocialGrid **grid);

GhostrunStatus ghostrun_social_grid_free(struct GhostrunSocialGrid *grid);

// The centres of the cells on the cheapest way. There are none if no cells join the two ends.
GhostrunStatus ghostrun_social_grid_path(struct GhostrunSocialGrid *grid,
                                         struct GhostrunTrip trip,
                                         const struct GhostrunCharacter *characters,
                                         size_t character_count,
                                         struct GhostrunPoint *points,
                                         size_t capacity,
                                         struct GhostrunWay *way);

// The index of the enemy to strike, or -1 if all are down.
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
