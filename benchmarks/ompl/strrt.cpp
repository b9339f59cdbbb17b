// OMPL's ST-RRT* behind one C function. The caller supplies the collision test, so that the planner is
// judged by the same compiled rules as ghostrun and never wastes a plan on a coarser test.

#include <ompl/base/ProblemDefinition.h>
#include <ompl/base/ScopedState.h>
#include <ompl/base/spaces/SpaceTimeStateSpace.h>
#include <ompl/geometric/planners/rrt/STRRTstar.h>
#include <ompl/util/Console.h>

#include <array>
#include <cmath>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

namespace ob = ompl::base;

// x, y and time.
using Event = std::array<double, 3>;

// Mirrors `Problem` in src/ompl.rs.
struct Problem {
  std::array<double, 4> floor;
  std::array<double, 2> start;
  std::array<double, 2> goal;
  double speed;
  // Infinite for none.
  double time_bound;
  // A multiple of the default range.
  double range;
  double seconds;
  bool rewires;
  void *context;
  bool (*is_clear)(void *context, const Event *from, const Event *to);
  // Returns whether to stop.
  bool (*on_plan)(void *context, const Event *events, std::size_t count);
};

namespace {

Event event_of(const ob::State *state) {
  const auto *place = state->as<ob::CompoundState>()->as<ob::RealVectorStateSpace::StateType>(0);
  return {(*place)[0], (*place)[1], ob::SpaceTimeStateSpace::getStateTime(state)};
}

class WalkValidator : public ob::MotionValidator {
public:
  WalkValidator(const ob::SpaceInformationPtr &information, const Problem &problem)
      : ob::MotionValidator(information), problem_(&problem) {}

  bool checkMotion(const ob::State *first, const ob::State *second) const override {
    const Event from = event_of(first);
    const Event to = event_of(second);
    const double east = to[0] - from[0];
    const double north = to[1] - from[1];
    const double reach = (to[2] - from[2]) * problem_->speed;
    return reach >= 0 && east * east + north * north <= reach * reach &&
           problem_->is_clear(problem_->context, &from, &to);
  }

  // ST-RRT* never asks where a walk fails.
  bool checkMotion(const ob::State *first, const ob::State *second,
                   std::pair<ob::State *, double> & /*last_valid*/) const override {
    return checkMotion(first, second);
  }

private:
  const Problem *problem_;
};

ob::SpaceInformationPtr space_of(const Problem &problem) {
  auto plane = std::make_shared<ob::RealVectorStateSpace>(2);
  ob::RealVectorBounds bounds(2);
  bounds.low = {problem.floor[0], problem.floor[1]};
  bounds.high = {problem.floor[2], problem.floor[3]};
  plane->setBounds(bounds);
  auto space = std::make_shared<ob::SpaceTimeStateSpace>(plane, problem.speed);
  if (std::isfinite(problem.time_bound)) {
    space->setTimeBounds(0, problem.time_bound);
  }
  auto information = std::make_shared<ob::SpaceInformation>(space);
  information->setStateValidityChecker([&problem](const ob::State *state) {
    const Event event = event_of(state);
    return problem.is_clear(problem.context, &event, &event);
  });
  information->setMotionValidator(std::make_shared<WalkValidator>(information, problem));
  information->setup();
  return information;
}

ob::ScopedState<> state_at(const ob::SpaceInformationPtr &information, const std::array<double, 2> &place) {
  ob::ScopedState<> state(information);
  state = std::vector<double>{place[0], place[1], 0};
  return state;
}

} // namespace

// Call once, before any solve.
extern "C" void strrt_start(unsigned seed) {
  ompl::msg::noOutputHandler();
  ompl::RNG::setSeed(seed);
}

extern "C" void strrt_solve(const Problem *problem) {
  const auto information = space_of(*problem);
  auto definition = std::make_shared<ob::ProblemDefinition>(information);
  definition->setStartAndGoalStates(state_at(information, problem->start),
                                    state_at(information, problem->goal));
  bool is_done = false;
  definition->setIntermediateSolutionCallback(
      [&](const ob::Planner * /*planner*/, const std::vector<const ob::State *> &states, ob::Cost /*cost*/) {
        std::vector<Event> events;
        events.reserve(states.size());
        for (const auto *state : states) {
          events.push_back(event_of(state));
        }
        is_done = problem->on_plan(problem->context, events.data(), events.size());
      });

  ompl::geometric::STRRTstar planner(information);
  planner.setProblemDefinition(definition);
  if (!problem->rewires) {
    planner.setRewiringToOff();
  }
  planner.setup();
  planner.setRange(planner.getRange() * problem->range);
  const auto is_late = ob::timedPlannerTerminationCondition(problem->seconds);
  planner.solve(ob::PlannerTerminationCondition([&] { return is_done || is_late(); }));
}
