@tool
extends Node
## Runs the solver on the scene that this node is added to, and draws the result in that scene. The
## node has no owner, so it is never saved with the scene.

## Emitted with the solver's answer, and a report of it in words.
signal answered(answer: Dictionary, report: String)

const SceneReader := preload("../inner/scene_reader.gd")
## The solver's time limit, in seconds.
const BUDGET := 20.0
## The first words of the report, for each verdict.
const HEADLINES := {
	"solved": "It can be beaten",
	"impossible": "It cannot be beaten",
	"unknown": "It was not decided",
	"error": "It cannot be checked",
}

## The map that is being checked. Null before the scene is read, or if it cannot be read.
var map: GhostrunMap

var _task: GhostrunTask
var _warnings := PackedStringArray()


func _ready() -> void:
	_begin.call_deferred()


func _process(_delta: float) -> void:
	if _task != null and _task.is_done():
		var answer: Dictionary = _task.get_result()
		_task = null
		_draw_answer(answer)
		answered.emit(answer, _report(answer))


func _begin() -> void:
	var error := _load_map(get_parent())
	if error.is_empty():
		_task = map.solve({"budget": BUDGET})
	else:
		map = null
		var answer := {"verdict": "error", "reason": error}
		answered.emit(answer, _report(answer))


## Sets the map, and returns an error message or an empty string. A scene with no GhostrunLevel is
## imported from its file, as the `ghostrun` command would do.
func _load_map(scene: Node) -> String:
	var is_a_level := func(node: Node) -> bool: return node is GhostrunLevel
	var levels := scene.find_children("*", "", true, false).filter(is_a_level)
	if levels.size() > 1 or scene is GhostrunLevel:
		return "a scene needs one GhostrunLevel, as a child of the node that holds the level"
	if levels.size() == 1 and levels[0].level_file.is_empty():
		var reader := SceneReader.new(levels[0])
		map = reader.map
		_warnings = reader.warnings
		return reader.error
	var path: String = scene.scene_file_path if levels.is_empty() else levels[0].level_file
	if path.is_empty():
		return "add a GhostrunLevel to the scene, or save it"
	map = GhostrunMap.from_file(path)
	_warnings = map.get_warnings()
	return map.get_error()


## Draws the bounds, the plan, and the vision cones at time 0.
func _draw_answer(answer: Dictionary) -> void:
	var height: Variant = map.get_floor()
	var sketch := GhostrunSketch.new(0.0 if height == null and get_parent() is Node3D else height)
	add_child(sketch)
	var box := map.get_bounds()
	var corner := Vector2(box.end.x, box.position.y)
	sketch._show_outline([box.position, corner, box.end, box.position + box.end - corner])
	sketch.show_plan(answer)
	var run: Variant = _GhostrunRun.begin(map, {}, 0.0)
	if run is not String:
		sketch._show_cones(run, INF)


func _report(answer: Dictionary) -> String:
	var lines := PackedStringArray()
	if answer.verdict == "solved":
		lines.append("%s in %.1f s, %s." % [HEADLINES.solved, answer.duration, answer.detection])
		lines.append(answer.text.strip_edges(false))
	else:
		lines.append("%s: %s" % [HEADLINES[answer.verdict], answer.reason])
	if answer.has("stuck"):
		lines.append(answer.stuck.sentence)
		if answer.stuck.bounds.sentence != null:
			lines.append(answer.stuck.bounds.sentence)
	if not answer.get("blockers", []).is_empty():
		lines.append("It could be beaten without: %s." % ", ".join(answer.blockers))
	if map != null:
		var player := map.get_player()
		var numbers := [String.num(player.speed, 2), String.num(player.radius, 2)]
		lines.append(
			"That is for a player of speed %s and radius %s, inside the grey line." % numbers
		)
		for warning in _warnings:
			lines.append("Warning: " + warning)
	return "\n".join(lines)
