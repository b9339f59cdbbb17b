class_name Hint
extends Node3D
## The hint: it draws the solver's route, and moves a guiding light along it at the plan's pace.

## The solver's options for a level file, in the order in which they are tried. A plan with time to
## spare comes first, because a person can follow it.
const SOLVE_ATTEMPTS: Array[Dictionary] = [{"min_margin": 0.4, "budget": 3}, {"budget": 10}]
## The route's labels are visible from within this many metres.
const LABEL_DISTANCE := 6.0

## The solver's answer. A generated map comes with one. For a level file it is empty until the
## player has asked for the hint and the solver has finished.
var answer := {}
var is_shown := false

var _location: Location
var _sketch := GhostrunSketch.new(0.01)
var _guide_light := Models.glow(Vector3.UP * 0.9, 0.12, Palette.GHOST)
var _has_started_solving := false


## Returns the player's position at [param time] in the plan with these [param steps].
static func position_at(steps: Array, time: float) -> Vector2:
	var is_earlier := func(step: Dictionary, sought: Dictionary) -> bool: return step.t < sought.t
	var next := clampi(steps.bsearch_custom({"t": time}, is_earlier), 0, steps.size() - 1)
	var from: Dictionary = steps[maxi(next - 1, 0)]
	var to: Dictionary = steps[next]
	if to.t <= time or to.t == from.t or from.enters_a_passage:
		return to.at
	return from.at.lerp(to.at, inverse_lerp(from.t, to.t, time))


func _init(location: Location) -> void:
	_location = location
	answer = location.map.get_answer()
	_guide_light.visible = false
	_sketch.label_distance = LABEL_DISTANCE
	add_child(_sketch)
	add_child(_guide_light)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("hint"):
		is_shown = not is_shown
		if answer.is_empty() and not _has_started_solving:
			_solve()
		_refresh()


func _physics_process(_delta: float) -> void:
	if _guide_light.visible:
		_guide_light.position = Location.to_3d(
			position_at(answer.steps, _location.level.get_time())
		)


func _solve() -> void:
	_has_started_solving = true
	var found := {}
	for options in SOLVE_ATTEMPTS:
		if found.get("verdict") != "solved":
			found = await _location.level.solve(options)
	answer = found
	_refresh()


func _refresh() -> void:
	_sketch.clear()
	_guide_light.visible = is_shown and answer.get("verdict") == "solved"
	if _guide_light.visible:
		_sketch.show_plan(answer)
		_location.main.hud.notify("Moth: Keep with the light. The times count from when we came.")
	elif is_shown and answer.is_empty():
		_location.main.hud.notify("Moth: Let me think...")
	elif is_shown:
		var verdict := "There is no" if answer.verdict == "impossible" else "I found no"
		_location.main.hud.notify("Moth: %s way through unseen: %s" % [verdict, answer.reason])
