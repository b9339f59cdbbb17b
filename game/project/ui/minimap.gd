class_name Minimap
extends Panel
## A map of the area around the player, rotated so that the player faces up.

const SIDE_PIXELS := 190.0
const PIXELS_PER_METRE := 5.0
const COLOURS := {
	"wall": Palette.STONE,
	"fence": Palette.WOOD,
	"low_wall": Palette.WOOD,
	"cover": Palette.MOSS,
	"hiding_spot": Palette.WATER,
	"door": Palette.VERDIGRIS,
}

var _location: Location
## The walls and other areas. They are drawn once for each location, and then only moved.
var _terrain := Node2D.new()
## The hint's route, the guards, the exits and the player. They are redrawn in every frame.
var _markers := Node2D.new()
var _exits: Array[Vector2] = []


func _init() -> void:
	custom_minimum_size = Vector2.ONE * SIDE_PIXELS
	clip_contents = true
	add_theme_stylebox_override("panel", Style.box(Color(Palette.NIGHT, 0.8), Palette.BRASS, 0))
	_terrain.draw.connect(_draw_terrain)
	_markers.draw.connect(_draw_markers)
	add_child(_terrain)
	add_child(_markers)


func _process(_delta: float) -> void:
	var camera := _location.player.camera
	var view := Transform2D(camera.rotation.y, Vector2.ONE * PIXELS_PER_METRE, 0.0, size / 2.0)
	_terrain.transform = view.translated_local(-Location.to_2d(camera.position))
	_markers.queue_redraw()


func show_location(location: Location) -> void:
	_location = location
	_exits = []
	for object in location.map.get_objects():
		if object.kind == "exit":
			_exits.append(object.at)
	_terrain.queue_redraw()


func _draw_terrain() -> void:
	var corners := PackedVector2Array()
	var colours := PackedColorArray()
	for area in _location.map.get_areas():
		for part: PackedVector2Array in area.parts if area.kind in COLOURS else []:
			for index in range(2, part.size()):
				corners.append_array([part[0], part[index - 1], part[index]])
				colours.append_array([COLOURS[area.kind], COLOURS[area.kind], COLOURS[area.kind]])
	if not corners.is_empty():
		RenderingServer.canvas_item_add_triangle_array(
			_terrain.get_canvas_item(), [], corners, colours
		)
	_terrain.draw_rect(_location.map.get_bounds(), Palette.STONE, false, 0.3)


func _draw_markers() -> void:
	var inside := Rect2(Vector2.ZERO, size).grow(-7.0)
	if (
		_location is Dungeon
		and _location.hint.is_shown
		and _location.hint.answer.get("steps", []).size() > 1
	):
		var route := PackedVector2Array()
		for step: Dictionary in _location.hint.answer.steps:
			route.append(_terrain.transform * step.at)
		_markers.draw_polyline(route, Palette.GHOST)
	for guard in _location.level.guards:
		var at := _terrain.transform * Location.to_2d(guard.body.position)
		if guard.state != &"down" and inside.has_point(at):
			var facing := Location.to_2d(-guard.body.basis.z).rotated(_terrain.rotation)
			_draw_arrow(
				at, facing, Palette.FLAME if guard.state in Enemy.CALM_STATES else Palette.ALARM
			)
	for exit in _exits:
		# An exit outside the minimap is shown on its edge.
		var at := (_terrain.transform * exit).clamp(inside.position, inside.end)
		_markers.draw_rect(Rect2(at - Vector2.ONE * 4.0, Vector2.ONE * 8.0), Palette.GHOST)
	_draw_arrow(size / 2.0, Vector2.UP, Palette.PAPER)


func _draw_arrow(at: Vector2, facing: Vector2, colour: Color) -> void:
	var side := facing.orthogonal() * 4.0
	var corners := [at + facing * 7.0, at - facing * 4.0 + side, at - facing * 4.0 - side]
	_markers.draw_primitive(corners, [colour], [])
