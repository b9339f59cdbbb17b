class_name Minimap
extends Panel
## The ground round the player, turned so that he faces up.

const SIDE := 190.0
const PIXELS_A_METRE := 5.0
const COLOURS := {
	"wall": Palette.STONE,
	"fence": Palette.WOOD,
	"low_wall": Palette.WOOD,
	"cover": Palette.MOSS,
	"hiding_spot": Palette.WATER,
	"door": Palette.VERDIGRIS,
}

var _place: Place
## Drawn once for each place, and then only moved.
var _ground := Node2D.new()
var _figures := Node2D.new()
var _exits: Array[Vector2] = []


func _init() -> void:
	custom_minimum_size = Vector2.ONE * SIDE
	clip_contents = true
	add_theme_stylebox_override("panel", Style.box(Color(Palette.NIGHT, 0.8), Palette.BRASS, 0))
	_ground.draw.connect(_draw_the_ground)
	_figures.draw.connect(_draw_the_figures)
	add_child(_ground)
	add_child(_figures)


func _process(_delta: float) -> void:
	var camera := _place.player.camera
	var view := Transform2D(camera.rotation.y, Vector2.ONE * PIXELS_A_METRE, 0.0, size / 2.0)
	_ground.transform = view.translated_local(-Place.flat(camera.position))
	_figures.queue_redraw()


func show_place(place: Place) -> void:
	_place = place
	_exits = []
	for object in place.map.get_objects():
		if object.kind == "exit":
			_exits.append(object.at)
	_ground.queue_redraw()


func _draw_the_ground() -> void:
	var corners := PackedVector2Array()
	var colours := PackedColorArray()
	for area in _place.map.get_areas():
		for part: PackedVector2Array in area.parts if area.kind in COLOURS else []:
			for index in range(2, part.size()):
				corners.append_array([part[0], part[index - 1], part[index]])
				colours.append_array([COLOURS[area.kind], COLOURS[area.kind], COLOURS[area.kind]])
	if not corners.is_empty():
		RenderingServer.canvas_item_add_triangle_array(
			_ground.get_canvas_item(), [], corners, colours
		)
	_ground.draw_rect(_place.map.get_bounds(), Palette.STONE, false, 0.3)


func _draw_the_figures() -> void:
	var inside := Rect2(Vector2.ZERO, size).grow(-7.0)
	if (
		_place is Dungeon
		and _place.hint.is_shown
		and _place.hint.answer.get("steps", []).size() > 1
	):
		var route := PackedVector2Array()
		for step: Dictionary in _place.hint.answer.steps:
			route.append(_ground.transform * step.at)
		_figures.draw_polyline(route, Palette.GHOST)
	for guard in _place.level.guards:
		var at := _ground.transform * Place.flat(guard.body.position)
		if guard.state != &"down" and inside.has_point(at):
			var facing := Place.flat(-guard.body.basis.z).rotated(_ground.rotation)
			_arrow(at, facing, Palette.FLAME if guard.state in Enemy.CALM else Palette.ALARM)
	for exit in _exits:
		# One that is off the map stays on its rim.
		var at := (_ground.transform * exit).clamp(inside.position, inside.end)
		_figures.draw_rect(Rect2(at - Vector2.ONE * 4.0, Vector2.ONE * 8.0), Palette.GHOST)
	_arrow(size / 2.0, Vector2.UP, Palette.PAPER)


func _arrow(at: Vector2, facing: Vector2, colour: Color) -> void:
	var side := facing.orthogonal() * 4.0
	var corners := [at + facing * 7.0, at - facing * 4.0 + side, at - facing * 4.0 - side]
	_figures.draw_primitive(corners, [colour], [])
