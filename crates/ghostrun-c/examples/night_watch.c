// A tour of the C library: solves a level, finds a path through it, runs its guard, and generates a dungeon.
#include <stdio.h>
#include <stdlib.h>

#include "ghostrun.h"

enum {
  // Enough for every array in this level. A game would grow the array on GHOSTRUN_STATUS_TOO_SMALL.
  CAPACITY = 64,
  // How much searching the guards may do in one frame.
  WORK_PER_FRAME = 20000,
  FRAMES_PER_SECOND = 60
};

// A room with one wall, and a guard who watches the goal.
static const char *const LEVEL =
    "{\"bounds\": [0, 0, 20, 10], \"player\": {\"start\": [1, 1]}, \"goal\": {\"at\": [19, 5]},"
    " \"walls\": [{\"rect\": [8, 0, 9, 6]}], \"rules\": {\"takedown_radius\": 1},"
    " \"guards\": [{\"id\": \"porter\", \"at\": [14, 5], \"fov\": 70, \"range\": 8}]}";

// Ends the program with ghostrun's message if a call has failed.
static void check(GhostrunStatus status) {
  if (status != GHOSTRUN_STATUS_OK) {
    fprintf(stderr, "ghostrun: %s\n", ghostrun_last_error());
    exit(EXIT_FAILURE);
  }
}

// Searches for 2 ms at a time, as a game would in each frame, and prints the plan's take-downs.
static void solve(const GhostrunLevel *level) {
  GhostrunSearch *search = NULL;
  check(ghostrun_search_new(level, "{\"budget\": 120}", &search));
  GhostrunVerdict verdict = GHOSTRUN_VERDICT_PENDING;
  while (verdict == GHOSTRUN_VERDICT_PENDING) {
    check(ghostrun_search_run(search, 0.002, &verdict));
  }

  GhostrunStep steps[CAPACITY];
  size_t count = 0;
  check(ghostrun_search_steps(search, steps, CAPACITY, &count));
  for (size_t i = 0; i < count; i++) {
    if (steps[i].action == GHOSTRUN_ACTION_TAKEDOWN) {
      printf("The plan takes down %s at %.1f s.\n", steps[i].subject, steps[i].time);
    }
  }
  check(ghostrun_search_free(search));
}

// Finds the shortest path for an agent of radius 0.25, without regard to the guard.
static void find_path(const GhostrunLevel *level) {
  GhostrunMesh *mesh = NULL;
  check(ghostrun_mesh_new(level, 0.25, &mesh));
  GhostrunPoint points[CAPACITY];
  GhostrunWay way;
  check(ghostrun_mesh_path(mesh, (GhostrunPoint){1, 1}, (GhostrunPoint){19, 5}, 0, points, CAPACITY, &way));
  printf("The shortest path is %.1f long.\n", way.length);
  check(ghostrun_mesh_free(mesh));
}

// Makes a noise where the player stands, and runs the guard for 20 seconds.
static void run_guard(const GhostrunLevel *level) {
  const GhostrunPoint player = {4, 2};
  GhostrunSimulation *simulation = NULL;
  check(ghostrun_simulation_new(level, NULL, &simulation));
  check(ghostrun_simulation_make_noise(simulation, player, 30));
  for (int frame = 0; frame < 20 * FRAMES_PER_SECOND; frame++) {
    check(ghostrun_simulation_set_player(simulation, player, false));
    check(ghostrun_simulation_step(simulation, 1.0 / FRAMES_PER_SECOND, WORK_PER_FRAME));
    GhostrunEvent events[CAPACITY];
    size_t count = 0;
    check(ghostrun_simulation_events(simulation, events, CAPACITY, &count));
    for (size_t i = 0; i < count; i++) {
      if (events[i].kind == GHOSTRUN_EVENT_KIND_NOTICED) {
        printf("Guard %u notices the player at %.1f s.\n", events[i].guard, events[i].time);
      }
    }
  }
  check(ghostrun_simulation_free(simulation));
}

// Generates an easy dungeon of four rooms.
static void generate_dungeon(void) {
  GhostrunGenerated generated;
  check(ghostrun_level_generate("{\"rooms\": 4}", "{\"difficulty\": 0.1, \"budget\": 600}", &generated));
  printf("A new dungeon has a difficulty of %.2f.\n", generated.difficulty);
  ghostrun_string_free(generated.json);
  check(ghostrun_level_free(generated.level));
}

int main(void) {
  GhostrunLevel *level = NULL;
  check(ghostrun_level_new(LEVEL, &level));
  solve(level);
  find_path(level);
  run_guard(level);
  check(ghostrun_level_free(level));
  generate_dungeon();
  return EXIT_SUCCESS;
}
