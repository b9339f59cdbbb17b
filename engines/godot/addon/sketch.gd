@tool
class_name GhostrunSketch
extends Node
## Draws a plan on the floor, in 2D or 3D. Add it anywhere in the tree.

const FloorPlane := preload("inner/floor_plane.gd")
const WALK_COLOUR := Color(0.25, 0.9, 1.0, 0.9)
const CARRY_COLOUR := Color(0.85, 0.5, 1.0, 0.9)
const MARKER_COLOUR := Color(1.0, 1.0, 1.0, 0.95)
const BOUNDS_COLOUR := Color(0.6, 0.6, 0.6, 0.6)
const CALM_CONE_COLOUR := Color(1.0, 0.8, 0.15, 0.42)
const ALARMED_CONE_COLOUR := Color(1.0, 0.12, 0.08, 0.55)
## In 3D, how far above the floor the drawing lies, in metres. It prevents z-fighting.
const FLOOR_OFFSET := 0.03
## A wait shorter than this many seconds gets no label.
const MIN_LABELLED_WAIT := 0.2
## Markers within this many metres of each other share one label.
const LABEL_MERGE_DISTANCE := 1.5

## In 3D, a label is visible only from within this distance. At 0 it is always visible, even through
## walls.
var label_distance := 0.0

## The floor's y coordinate in 3D, and null in 2D.
var _floor_height: Variant
var _mesh := ArrayMesh.new()
## A MeshInstance2D or a MeshInstance3D. The mesh lies in the xy plane, so in 3D this node is
## rotated to lay the mesh on the floor.
var _mesh_instance: Node
var _vertices := PackedVector3Array()
var _colours := PackedColorArray()
var _labels: Array[Node] = []


## [param floor_height] is the floor's y coordinate in 3D. Leave it null for 2D.
func _init(floor_height: Variant = null) -> void:
	_floor_height = floor_height
	if _floor_height == null:
		_mesh_instance = MeshInstance2D.new()
		_mesh_instance.z_index = 1
	else:
		_mesh_instance = MeshInstance3D.new()
		_mesh_instance.rotation.x = PI / 2.0
		_mesh_instance.position.y = _floor_height + FLOOR_OFFSET
		_mesh_instance.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
		_mesh_instance.material_override = _unshaded_material()
	_mesh_instance.mesh = _mesh
	add_child(_mesh_instance)


## Draws the route of a solver's answer, with a label at each wait and each action.
func show_plan(answer: Dictionary) -> void:
	var steps: Array = answer.get("steps", [])
	# The lines of text for each label, keyed by the label's position.
	var notes := {}
	var colour := WALK_COLOUR
	for index in steps.size():
		var step: Dictionary = steps[index]
		var previous: Dictionary = steps[maxi(index - 1, 0)]
		if step.at != previous.at and not previous.enters_a_passage:
			_add_line(previous.at, step.at, colour)
		elif step.at == previous.at and step.t - previous.t >= MIN_LABELLED_WAIT:
			_add_marker(notes, step.at, "wait until %.1f s" % step.t)
		if "action" in step:
			_add_marker(notes, step.at, _describe_action(step))
			if _starts_carrying(steps, index):
				colour = CARRY_COLOUR
			elif step.action == "drop":
				colour = WALK_COLOUR
	if not steps.is_empty():
		_add_marker(notes, steps[-1].at, "finish at %.1f s" % steps[-1].t)
	for place: Vector2 in notes:
		_add_label(place, "\n".join(notes[place]))
	_draw_triangles(_vertices, _colours)


## Erases the drawing.
func clear() -> void:
	_vertices = []
	_colours = []
	_mesh.clear_surfaces()
	for label in _labels:
		label.queue_free()
	_labels = []


## Adds a closed grey outline, such as the level's bounds.
func _show_outline(outline: PackedVector2Array) -> void:
	for index in outline.size():
		_add_line(outline[index - 1], outline[index], BOUNDS_COLOUR)
	_draw_triangles(_vertices, _colours)


## Draws the vision cones that come [param within] this distance of the player. They replace the
## cones of the previous call.
func _show_cones(run: _GhostrunRun, within: float) -> void:
	# The result is a pair: the vertices, and their colours.
	var cones := run.get_cones(within, CALM_CONE_COLOUR, ALARMED_CONE_COLOUR)
	_draw_triangles(_vertices + cones[0], _colours + cones[1])


## Adds a disc at [param at], and adds [param note] to a nearby label or else to a new one.
func _add_marker(notes: Dictionary, at: Vector2, note: String) -> void:
	_add_disc(at)
	var is_near := func(label_at: Vector2) -> bool:
		return label_at.distance_to(at) <= _from_metres(LABEL_MERGE_DISTANCE)
	var nearby := notes.keys().filter(is_near)
	notes.get_or_add(at if nearby.is_empty() else nearby[0], []).append(note)


## Whether the step at [param index] is a take-down after which the player carries the body.
func _starts_carrying(steps: Array, index: int) -> bool:
	var is_a_drop := func(step: Dictionary) -> bool: return step.get("action") == "drop"
	return steps[index].action == "takedown" and steps.slice(index).any(is_a_drop)


## Returns the label's line for a step with an action, such as "4.2 s: take down Porter".
func _describe_action(step: Dictionary) -> String:
	var verb: String = {"takedown": "take down", "drop": "leave the body"}.get(
		step.action, step.action
	)
	for key: String in ["guard", "object", "distraction", "noisemaker"]:
		if key in step:
			return "%.1f s: %s %s" % [step.t, verb, step[key]]
	return "%.1f s: %s" % [step.t, verb]


## Converts metres to the scene's units.
func _from_metres(metres: float) -> float:
	return FloorPlane.length_or_default(0.0, metres, _mesh_instance)


func _add_line(from: Vector2, to: Vector2, colour: Color) -> void:
	var side := (to - from).normalized().orthogonal() * _from_metres(0.05)
	_add_polygon([from - side, from + side, to + side, to - side], colour)


func _add_disc(centre: Vector2) -> void:
	var rim := PackedVector2Array()
	for spoke in 12:
		rim.append(centre + Vector2.from_angle(TAU * spoke / 12.0) * _from_metres(0.18))
	_add_polygon(rim, MARKER_COLOUR)


## Adds a convex polygon as a triangle fan.
func _add_polygon(outline: PackedVector2Array, colour: Color) -> void:
	for index in range(2, outline.size()):
		for corner: Vector2 in [outline[0], outline[index - 1], outline[index]]:
			_vertices.append(Vector3(corner.x, corner.y, 0.0))
			_colours.append(colour)


func _add_label(place: Vector2, text: String) -> void:
	var label: Node
	if _floor_height == null:
		label = Label.new()
		label.position = place + Vector2(8.0, 2.0)
		label.z_index = 2
		label.add_theme_color_override("font_color", MARKER_COLOUR)
		label.add_theme_color_override("font_outline_color", Color.BLACK)
		label.add_theme_constant_override("outline_size", 4)
		label.add_theme_font_size_override("font_size", 13)
	else:
		label = Label3D.new()
		label.position = Vector3(place.x, _floor_height + 0.6, place.y)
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


## Replaces the mesh with these triangles.
func _draw_triangles(vertices: PackedVector3Array, colours: PackedColorArray) -> void:
	_mesh.clear_surfaces()
	if not vertices.is_empty():
		var arrays := []
		arrays.resize(Mesh.ARRAY_MAX)
		arrays[Mesh.ARRAY_VERTEX] = vertices
		arrays[Mesh.ARRAY_COLOR] = colours
		_mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	if _mesh_instance is CanvasItem:
		_mesh_instance.queue_redraw()


func _unshaded_material() -> Material:
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	material.cull_mode = BaseMaterial3D.CULL_DISABLED
	material.vertex_color_use_as_albedo = true
	material.vertex_color_is_srgb = true
	return material
