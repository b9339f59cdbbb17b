class_name Hint
extends Node3D
## Shows the solver's route, with a light that walks it on time.

## For a level file. A plan with room to spare is tried first, since a person can follow it.
const QUESTIONS: Array[Dictionary] = [{"min_margin": 0.4, "budget": 3}, {"budget": 10}]
const LABEL_DISTANCE := 6.0

var answer := {}
var is_shown := false

var _place: Place
var _sketch := GhostrunSketch.new(0.01)
var _wisp := Models.glow(Vector3.UP * 0.9, 0.12, Palette.GHOST)
var _is_asked := false


## Where the plan has him at this time.
static func place_at(steps: Array, time: float) -> Vector2:
	var is_earlier := func(step: Dictionary, sought: Dictionary) -> bool: return step.t < sought.t
	var next := clampi(steps.bsearch_custom({"t": time}, is_earlier), 0, steps.size() - 1)
	var from: Dictionary = steps[maxi(next - 1, 0)]
	var to: Dictionary = steps[next]
	if to.t <= time or to.t == from.t or from.enters_a_passage:
		return to.at
	return from.at.lerp(to.at, inverse_lerp(from.t, to.t, time))


func _init(place: Place) -> void:
	_place = place
	answer = place.map.get_answer()
	_wisp.visible = false
	_sketch.label_distance = LABEL_DISTANCE
	add_child(_sketch)
	add_child(_wisp)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("hint"):
		is_shown = not is_shown
		if answer.is_empty() and not _is_asked:
			_ask()
		_show()


func _physics_process(_delta: float) -> void:
	if _wisp.visible:
		_wisp.position = Place.lifted(place_at(answer.steps, _place.level.get_time()))


func _ask() -> void:
	_is_asked = true
	var found := {}
	for question in QUESTIONS:
		if found.get("verdict") != "solved":
			found = await _place.level.solve(question)
	answer = found
	_show()


func _show() -> void:
	_sketch.clear()
	_wisp.visible = is_shown and answer.get("verdict") == "solved"
	if _wisp.visible:
		_sketch.show_plan(answer)
		_place.main.hud.notify("Moth: Keep with the light. The times count from when we came.")
	elif is_shown and answer.is_empty():
		_place.main.hud.notify("Moth: Let me think...")
	elif is_shown:
		var verdict := "There is no" if answer.verdict == "impossible" else "I found no"
		_place.main.hud.notify("Moth: %s way through unseen: %s" % [verdict, answer.reason])
