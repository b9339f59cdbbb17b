// Solves a level a slice at a time, finds a way through it, and then runs its guard frame by frame.
#include <stdio.h>
#include <stdlib.h>

#include "ghostrun.h"

enum { MOST = 64, WORK = 20000, FRAMES_A_SECOND = 60 };

static const char *const LEVEL =
    "{\"bounds\": [0, 0, 20, 10], \"player\": {\"start\": [1, 1]}, \"goal\": {\"at\": [19, 5]},"
    " \"walls\": [{\"rect\": [8, 0, 9, 6]}], \"rules\": {\"takedown_radius\": 1},"
    " \"guards\": [{\"id\": \"porter\", \"at\": [14, 5], \"fov\": 70, \"range\": 8}]}";

static void must(GhostrunStatus status) {
  if (status != GHOSTRUN_STATUS_OK) {
    fprintf(stderr, "ghostrun: %s\n", ghostrun_last_error());
    exit(EXIT_FAILURE);
  }
}

static void solve(const GhostrunLevel *level) {
  GhostrunSearch *search = NULL;
  must(ghostrun_search_new(level, "{\"budget\": 120}", &search));
  GhostrunVerdict verdict = GHOSTRUN_VERDICT_PENDING;
  while (verdict == GHOSTRUN_VERDICT_PENDING) {
    must(ghostrun_search_run(search, 0.002, &verdict));
  }

  GhostrunStep steps[MOST];
  size_t count = 0;
  must(ghostrun_search_steps(search, steps, MOST, &count));
  for (size_t i = 0; i < count; i++) {
    if (steps[i].action == GHOSTRUN_ACTION_TAKEDOWN) {
      printf("The plan takes down %s at %.1f s.\n", steps[i].subject, steps[i].time);
    }
  }
  must(ghostrun_search_free(search));
}

static void find_a_way(const GhostrunLevel *level) {
  GhostrunMesh *mesh = NULL;
  must(ghostrun_mesh_new(level, 0.25, &mesh));
  GhostrunPoint points[MOST];
  GhostrunWay way;
  must(ghostrun_mesh_path(mesh, (GhostrunPoint){1, 1}, (GhostrunPoint){19, 5}, 0, points, MOST, &way));
  printf("The shortest way is %.1f long.\n", way.length);
  must(ghostrun_mesh_free(mesh));
}

static void keep_watch(const GhostrunLevel *level) {
  const GhostrunPoint player = {4, 2};
  GhostrunSimulation *simulation = NULL;
  must(ghostrun_simulation_new(level, NULL, &simulation));
  must(ghostrun_simulation_make_noise(simulation, player, 30));
  for (int frame = 0; frame < 20 * FRAMES_A_SECOND; frame++) {
    must(ghostrun_simulation_set_player(simulation, player, false));
    must(ghostrun_simulation_step(simulation, 1.0 / FRAMES_A_SECOND, WORK));
    GhostrunEvent events[MOST];
    size_t count = 0;
    must(ghostrun_simulation_events(simulation, events, MOST, &count));
    for (size_t i = 0; i < count; i++) {
      if (events[i].kind == GHOSTRUN_EVENT_KIND_NOTICED) {
        printf("Guard %u notices the player at %.1f s.\n", events[i].guard, events[i].time);
      }
    }
  }
  must(ghostrun_simulation_free(simulation));
}

static void make_a_dungeon(void) {
  GhostrunGenerated made;
  must(ghostrun_level_generate("{\"rooms\": 4}", "{\"difficulty\": 0.1, \"budget\": 600}", &made));
  printf("A new dungeon has a difficulty of %.2f.\n", made.difficulty);
  ghostrun_string_free(made.json);
  must(ghostrun_level_free(made.level));
}

int main(void) {
  GhostrunLevel *level = NULL;
  must(ghostrun_level_new(LEVEL, &level));
  solve(level);
  find_a_way(level);
  keep_watch(level);
  must(ghostrun_level_free(level));
  make_a_dungeon();
  return EXIT_SUCCESS;
}
