@tool
class_name GhostrunSketch
extends Node
## Draws a plan on the ground, in 2D or 3D. Add it anywhere in the tree.

const Ground := preload("inner/ground.gd")
const WALK := Color(0.25, 0.9, 1.0, 0.9)
const CARRY := Color(0.85, 0.5, 1.0, 0.9)
const STOP := Color(1.0, 1.0, 1.0, 0.95)
const EDGE := Color(0.6, 0.6, 0.6, 0.6)
const CALM := Color(1.0, 0.8, 0.15, 0.42)
const ALARMED := Color(1.0, 0.12, 0.08, 0.55)
## Above the floor, so that the two do not flicker.
const LIFT := 0.03
const SHORTEST_WAIT := 0.2
## Stops that are within so many metres share a label.
const HUDDLE := 1.5

## In 3D, a label is shown only from this near. At 0 it always is, even through walls.
var label_distance := 0.0

var _floor: Variant
var _mesh := ArrayMesh.new()
var _canvas: Node
var _corners := PackedVector3Array()
var _colours := PackedColorArray()
var _labels: Array[Node] = []


## [param floor_height] is null for 2D.
func _init(floor_height: Variant = null) -> void:
	_floor = floor_height
	if _floor == null:
		_canvas = MeshInstance2D.new()
		_canvas.z_index = 1
	else:
		_canvas = MeshInstance3D.new()
		_canvas.rotation.x = PI / 2.0
		_canvas.position.y = _floor + LIFT
		_canvas.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
		_canvas.material_override = _flat_material()
	_canvas.mesh = _mesh
	add_child(_canvas)


## Draws the route of an answer, and says at each stop what is done there.
func show_plan(answer: Dictionary) -> void:
	var steps: Array = answer.get("steps", [])
	var notes := {}
	var colour := WALK
	for index in steps.size():
		var step: Dictionary = steps[index]
		var last: Dictionary = steps[maxi(index - 1, 0)]
		if step.at != last.at and not last.enters_a_passage:
			_line(last.at, step.at, colour)
		elif step.at == last.at and step.t - last.t >= SHORTEST_WAIT:
			_stop(notes, step.at, "wait until %.1f s" % step.t)
		if "action" in step:
			_stop(notes, step.at, _note(step))
			colour = (
				CARRY
				if _ends_in_a_drop(steps, index)
				else WALK if step.action == "drop" else colour
			)
	if not steps.is_empty():
		_stop(notes, steps[-1].at, "finish at %.1f s" % steps[-1].t)
	for place: Vector2 in notes:
		_label(place, "\n".join(notes[place]))
	_draw_triangles(_corners, _colours)


## Rubs out all that is drawn.
func clear() -> void:
	_corners = []
	_colours = []
	_mesh.clear_surfaces()
	for label in _labels:
		label.queue_free()
	_labels = []


func _show_outline(outline: PackedVector2Array) -> void:
	for index in outline.size():
		_line(outline[index - 1], outline[index], EDGE)
	_draw_triangles(_corners, _colours)


func _show_cones(run: _GhostrunRun, within: float) -> void:
	var cones := run.get_cones(within, CALM, ALARMED)
	_draw_triangles(_corners + cones[0], _colours + cones[1])


func _stop(notes: Dictionary, at: Vector2, note: String) -> void:
	_disc(at)
	var is_near := func(it: Vector2) -> bool: return it.distance_to(at) <= _metres(HUDDLE)
	notes.get_or_add((notes.keys().filter(is_near) + [at])[0], []).append(note)


func _ends_in_a_drop(steps: Array, index: int) -> bool:
	var is_a_drop := func(it: Dictionary) -> bool: return it.get("action") == "drop"
	return steps[index].action == "takedown" and steps.slice(index).any(is_a_drop)


func _note(step: Dictionary) -> String:
	var verb: String = {"takedown": "take down", "drop": "leave the body"}.get(
		step.action, step.action
	)
	for key: String in ["guard", "object", "distraction", "noisemaker"]:
		if key in step:
			return "%.1f s: %s %s" % [step.t, verb, step[key]]
	return "%.1f s: %s" % [step.t, verb]


func _metres(metres: float) -> float:
	return Ground.or_metres(0.0, metres, _canvas)


func _line(from: Vector2, to: Vector2, colour: Color) -> void:
	var side := (to - from).normalized().orthogonal() * _metres(0.05)
	_fan([from - side, from + side, to + side, to - side], colour)


func _disc(centre: Vector2) -> void:
	var rim := PackedVector2Array()
	for spoke in 12:
		rim.append(centre + Vector2.from_angle(TAU * spoke / 12.0) * _metres(0.18))
	_fan(rim, STOP)


func _fan(outline: PackedVector2Array, colour: Color) -> void:
	for index in range(2, outline.size()):
		for corner: Vector2 in [outline[0], outline[index - 1], outline[index]]:
			_corners.append(Vector3(corner.x, corner.y, 0.0))
			_colours.append(colour)


func _label(place: Vector2, text: String) -> void:
	var label: Node
	if _floor == null:
		label = Label.new()
		label.position = place + Vector2(8.0, 2.0)
		label.z_index = 2
		label.add_theme_color_override("font_color", STOP)
		label.add_theme_color_override("font_outline_color", Color.BLACK)
		label.add_theme_constant_override("outline_size", 4)
		label.add_theme_font_size_override("font_size", 13)
	else:
		label = Label3D.new()
		label.position = Vector3(place.x, _floor + 0.6, place.y)
		label.billboard = BaseMaterial3D.BILLBOARD_ENABLED
		label.fixed_size = true
		label.no_depth_test = label_distance == 0.0
		label.visibility_range_end = label_distance
		label.vertical_alignment = VERTICAL_ALIGNMENT_BOTTOM
		label.pixel_size = 0.001
	label.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	label.text = text
	_labels.append(label)
	add_child(label)


func _draw_triangles(corners: PackedVector3Array, colours: PackedColorArray) -> void:
	_mesh.clear_surfaces()
	if not corners.is_empty():
		var arrays := []
		arrays.resize(Mesh.ARRAY_MAX)
		arrays[Mesh.ARRAY_VERTEX] = corners
		arrays[Mesh.ARRAY_COLOR] = colours
		_mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	if _canvas is CanvasItem:
		_canvas.queue_redraw()


func _flat_material() -> Material:
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	material.cull_mode = BaseMaterial3D.CULL_DISABLED
	material.vertex_color_use_as_albedo = true
	material.vertex_color_is_srgb = true
	return material
