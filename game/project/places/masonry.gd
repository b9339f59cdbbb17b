class_name Masonry
extends Node3D
## Builds a map's floor, walls and furniture, with their collision.

## The physics layer of all that stops him.
const SOLID := 1
const WALL := 3.6
## Keeps the highest jump inside the walls.
const LID := 4.4
const SILL := 1.0
const LINTEL := 2.4
## One mesh takes few lights, so they are cut into squares of about this size.
const CHUNK := 10.0
const MOST_CHUNKS_ALONG := 24
## What has no area of its own is made this thick.
const THINNEST := 0.06
## The height and the colour of each thing that has a name, and else of each kind.
const BLOCKS := {
	"wall": [WALL, Palette.BRICK],
	"pillar": [WALL, Palette.STONE],
	"hearth": [2.8, Palette.STONE],
	"partition": [2.6, Palette.STONE],
	"crate": [1.9, Palette.WOOD],
	"shelf": [2.3, Palette.DARK_WOOD],
	"fence": [SILL, Palette.IRON],
	"desk": [SILL, Palette.WOOD],
	"table": [SILL, Palette.WOOD],
	"bunk": [SILL, Palette.DARK_WOOD],
	"pond": [0.7, Palette.STONE],
	"window": [SILL, Palette.BRICK],
	"low_wall": [SILL, Palette.STONE],
}
const PATCHES := {
	"dark": Palette.NIGHT,
	"noisy_floor": Palette.PAPER,
	"trigger": Palette.COPPER,
	"hiding_spot": Palette.GHOST
}

## By their ids.
var doors := {}

var _body := StaticBody3D.new()
var _meshers := {}


func _init(map: GhostrunMap) -> void:
	add_child(_body)
	_lay_the_floor(map.get_bounds())
	for area in map.get_areas():
		if area.kind == "floor":
			_wall_in(area.outline)
		elif area.kind == "door":
			_hang_a_door(area)
		else:
			for part in _parts_of(area):
				_build(area.kind, area.name, part)
	for key: Array in _meshers:
		add_child(_meshers[key].commit(key[0]))
	_meshers.clear()


func open_door(id: String) -> void:
	var door: StaticBody3D = doors[id]
	door.collision_layer = 0
	var tween := door.create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	tween.tween_property(door, "position:y", -WALL - 0.1, 0.4)


func _parts_of(area: Dictionary) -> Array[PackedVector2Array]:
	var parts: Array[PackedVector2Array] = []
	for part: PackedVector2Array in area.parts:
		var is_a_line := part.size() < 3 or Geometry2D.offset_polygon(part, -0.005).is_empty()
		parts.append(_thickened(part) if is_a_line else part)
	return parts


func _thickened(points: PackedVector2Array) -> PackedVector2Array:
	var cloud := PackedVector2Array()
	for point in points:
		cloud.append_array(Mesher.ring(point, THINNEST / 2.0, 4))
	return Geometry2D.convex_hull(cloud).slice(0, -1)


func _mesher(finish: String, outline: PackedVector2Array) -> Mesher:
	var key := [finish, Vector2i((Mesher.middle_of(outline) / CHUNK).floor())]
	return _meshers.get_or_add(key, Mesher.new())


func _lay_the_floor(bounds: Rect2) -> void:
	var counts := Vector2i((bounds.size / CHUNK).ceil()).clampi(1, MOST_CHUNKS_ALONG)
	var size := bounds.size / Vector2(counts)
	for column in counts.x:
		for row in counts.y:
			var tile := Mesher.outline_of(
				Rect2(bounds.position + size * Vector2(column, row), size)
			)
			_mesher("masonry", tile).prism(tile, Vector2(-0.2, 0.0), Palette.FLAGS)
	for plane: Plane in [Plane(Vector3.UP, 0.0), Plane(Vector3.DOWN, -LID)]:
		var shape := WorldBoundaryShape3D.new()
		shape.plane = plane
		_body.shape_owner_add_shape(_body.create_shape_owner(_body), shape)
	_wall_in(Mesher.outline_of(bounds.grow(THINNEST)))


func _wall_in(outline: PackedVector2Array) -> void:
	for index in outline.size():
		_build("wall", "", _thickened([outline[index - 1], outline[index]]))


func _hang_a_door(area: Dictionary) -> void:
	var door := StaticBody3D.new()
	var mesher := Mesher.new()
	for part in _parts_of(area):
		mesher.prism(part, Vector2(0.0, WALL), Palette.VERDIGRIS)
		_collide(door, part, Vector2(0.0, LID))
	door.add_child(mesher.commit())
	add_child(door)
	doors[area.name] = door


func _build(kind: String, called: String, outline: PackedVector2Array) -> void:
	if kind in PATCHES:
		_mark(outline, PATCHES[kind], kind == "hiding_spot")
	elif kind == "cover":
		_plant(outline)
	elif kind == "screen":
		_mesher("matte", outline).prism(outline, Vector2(0.1, 2.8), Palette.ALARM.darkened(0.6))
	elif kind in BLOCKS and called != Dungeon.BEHIND_FURNITURE:
		# A wall that a file calls "table" must still look as if it hid him.
		var is_apt: bool = called in BLOCKS and (BLOCKS[called][0] > SILL) == (kind == "wall")
		_raise(called if is_apt else kind, outline)


func _raise(thing: String, outline: PackedVector2Array) -> void:
	var height: float = BLOCKS[thing][0]
	var colour: Color = BLOCKS[thing][1]
	var is_of_stone := colour in [Palette.BRICK, Palette.STONE]
	var mesher := _mesher("masonry" if is_of_stone else "matte", outline)
	mesher.prism(outline, Vector2(0.0, height), colour)
	_collide(_body, outline, Vector2(0.0, LID if height == WALL else height))
	if thing == "window":
		mesher.prism(outline, Vector2(LINTEL, WALL), colour)
		_collide(_body, outline, Vector2(LINTEL, LID))
	elif thing == "pond":
		_mesher("matte", outline).prism(outline, Vector2(height, height + 0.01), Palette.WATER, 0.9)
	var trim := Palette.IRON if height > SILL or is_of_stone else colour.darkened(0.25)
	var bands: Array = [height - 0.05] if is_of_stone else [0.08, height / 2.0, height - 0.05]
	for grown in Geometry2D.offset_polygon(outline, 0.025):
		for band: float in bands:
			_mesher("matte", outline).prism(grown, Vector2(band - 0.06, band + 0.06), trim)


func _mark(outline: PackedVector2Array, colour: Color, is_a_chute: bool) -> void:
	if is_a_chute:
		_mesher("glow", outline).prism(outline, Vector2(0.0, 0.008), colour.darkened(0.45))
		for hole in Geometry2D.offset_polygon(outline, -0.06):
			_mesher("glow", outline).prism(hole, Vector2(0.0, 0.016), Palette.NIGHT)
	else:
		_mesher("glass", outline).prism(outline, Vector2(0.0, 0.01), Color(colour, 0.45))


## Tall weeds, at places that follow from the outline.
func _plant(outline: PackedVector2Array) -> void:
	var mesher := _mesher("matte", outline).prism(outline, Vector2(0.0, 0.02), Palette.MOSS)
	var dice := RandomNumberGenerator.new()
	dice.seed = hash(outline)
	var middle := Mesher.middle_of(outline)
	for stalk in clampi(int(14.0 * middle.distance_squared_to(outline[0])), 6, 120):
		var side := stalk % outline.size()
		var foot := middle.lerp(
			outline[side].lerp(outline[side - 1], dice.randf()), sqrt(dice.randf())
		)
		var colour := Palette.MOSS.lightened(dice.randf() * 0.25)
		mesher.drum(Place.lifted(foot), Vector2(0.1, 0.0), dice.randf_range(1.0, 1.9), colour, 3)


func _collide(body: StaticBody3D, outline: PackedVector2Array, heights: Vector2) -> void:
	var shape := ConvexPolygonShape3D.new()
	var middle := Mesher.middle_of(outline)
	var points := PackedVector3Array()
	for corner in outline:
		points.append(Place.lifted(corner - middle, heights.x))
		points.append(Place.lifted(corner - middle, heights.y))
	shape.points = points
	var holder := body.create_shape_owner(body)
	body.shape_owner_set_transform(holder, Transform3D(Basis.IDENTITY, Place.lifted(middle)))
	body.shape_owner_add_shape(holder, shape)
