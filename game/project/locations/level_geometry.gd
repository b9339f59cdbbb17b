class_name LevelGeometry
extends Node3D
## Builds the meshes and colliders of a map: its floor, walls, doors and furniture. All lengths are
## in metres.

## The physics layer of everything that blocks the player.
const SOLID_LAYER := 1
const WALL_HEIGHT := 3.6
## The height of an invisible ceiling, which keeps the highest jump inside the walls.
const CEILING_HEIGHT := 4.4
## The height of low walls, furniture and window sills.
const LOW_WALL_HEIGHT := 1.0
## The height of the top of a window's opening.
const WINDOW_TOP := 2.4
## Only a few lights can affect one mesh, so the geometry is split into squares of about this size.
const CHUNK_SIZE := 10.0
## Limits the number of floor tiles in a very large level.
const MAX_CHUNKS_PER_SIDE := 24
## The thickness given to a shape that has no area, such as a wall that is a line.
const MIN_THICKNESS := 0.06
## The height and the colour of each solid block, by the area's name or else by its kind.
const BLOCKS := {
	"wall": [WALL_HEIGHT, Palette.BRICK],
	"pillar": [WALL_HEIGHT, Palette.STONE],
	"hearth": [2.8, Palette.STONE],
	"partition": [2.6, Palette.STONE],
	"crate": [1.9, Palette.WOOD],
	"shelf": [2.3, Palette.DARK_WOOD],
	"fence": [LOW_WALL_HEIGHT, Palette.IRON],
	"desk": [LOW_WALL_HEIGHT, Palette.WOOD],
	"table": [LOW_WALL_HEIGHT, Palette.WOOD],
	"bunk": [LOW_WALL_HEIGHT, Palette.DARK_WOOD],
	"pond": [0.7, Palette.STONE],
	"window": [LOW_WALL_HEIGHT, Palette.BRICK],
	"low_wall": [LOW_WALL_HEIGHT, Palette.STONE],
}
## The colour of each kind of area that is only painted on the floor.
const FLOOR_MARKINGS := {
	"dark": Palette.NIGHT,
	"noisy_floor": Palette.PAPER,
	"trigger": Palette.COPPER,
	"hiding_spot": Palette.GHOST
}

## The body of each door, by the door's id.
var doors := {}

var _body := StaticBody3D.new()
## The mesh under construction for each [finish, chunk] pair.
var _builders := {}


func _init(map: GhostrunMap) -> void:
	add_child(_body)
	_add_floor(map.get_bounds())
	for area in map.get_areas():
		if area.kind == "floor":
			_add_walls_around(area.outline)
		elif area.kind == "door":
			_add_door(area)
		else:
			for part in _convex_parts(area):
				_add_area(area.kind, area.name, part)
	for key: Array in _builders:
		add_child(_builders[key].commit(key[0]))
	_builders.clear()


## Sinks the door into the floor. It stops blocking the player at once.
func open_door(id: String) -> void:
	var door: StaticBody3D = doors[id]
	door.collision_layer = 0
	var tween := door.create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	tween.tween_property(door, "position:y", -WALL_HEIGHT - 0.1, 0.4)


## Returns the convex parts of an area. A part with no area is thickened.
func _convex_parts(area: Dictionary) -> Array[PackedVector2Array]:
	var parts: Array[PackedVector2Array] = []
	for part: PackedVector2Array in area.parts:
		var is_a_line := part.size() < 3 or Geometry2D.offset_polygon(part, -0.005).is_empty()
		parts.append(_thickened(part) if is_a_line else part)
	return parts


## Returns a convex outline around the points that is about MIN_THICKNESS wider than they are.
func _thickened(points: PackedVector2Array) -> PackedVector2Array:
	var cloud := PackedVector2Array()
	for point in points:
		cloud.append_array(MeshBuilder.ring(point, MIN_THICKNESS / 2.0, 4))
	return Geometry2D.convex_hull(cloud).slice(0, -1)


## Returns the builder for this finish, in the chunk that contains the outline's centre.
func _builder_for(finish: String, outline: PackedVector2Array) -> MeshBuilder:
	var key := [finish, Vector2i((MeshBuilder.centre_of(outline) / CHUNK_SIZE).floor())]
	return _builders.get_or_add(key, MeshBuilder.new())


## Adds the floor, the invisible ceiling and the outer wall.
func _add_floor(bounds: Rect2) -> void:
	var counts := Vector2i((bounds.size / CHUNK_SIZE).ceil()).clampi(1, MAX_CHUNKS_PER_SIDE)
	var size := bounds.size / Vector2(counts)
	for column in counts.x:
		for row in counts.y:
			var tile := MeshBuilder.outline_of(
				Rect2(bounds.position + size * Vector2(column, row), size)
			)
			_builder_for("masonry", tile).prism(tile, Vector2(-0.2, 0.0), Palette.FLAGSTONE)
	for plane: Plane in [Plane(Vector3.UP, 0.0), Plane(Vector3.DOWN, -CEILING_HEIGHT)]:
		var shape := WorldBoundaryShape3D.new()
		shape.plane = plane
		_body.shape_owner_add_shape(_body.create_shape_owner(_body), shape)
	_add_walls_around(MeshBuilder.outline_of(bounds.grow(MIN_THICKNESS)))


func _add_walls_around(outline: PackedVector2Array) -> void:
	for index in outline.size():
		_add_area("wall", "", _thickened([outline[index - 1], outline[index]]))


func _add_door(area: Dictionary) -> void:
	var door := StaticBody3D.new()
	var builder := MeshBuilder.new()
	for part in _convex_parts(area):
		builder.prism(part, Vector2(0.0, WALL_HEIGHT), Palette.VERDIGRIS)
		_add_collider(door, part, Vector2(0.0, CEILING_HEIGHT))
	door.add_child(builder.commit())
	add_child(door)
	doors[area.name] = door


## Adds one convex part of an area. Kinds that have no look, such as rooms, are ignored.
func _add_area(kind: String, area_name: String, outline: PackedVector2Array) -> void:
	if kind in FLOOR_MARKINGS:
		_add_floor_marking(outline, FLOOR_MARKINGS[kind], kind == "hiding_spot")
	elif kind == "cover":
		_add_weeds(outline)
	elif kind == "screen":
		_builder_for("matte", outline).prism(
			outline, Vector2(0.1, 2.8), Palette.ALARM.darkened(0.6)
		)
	elif kind in BLOCKS and area_name != Dungeon.BEHIND_FURNITURE:
		# Use the name only if its height matches the kind. A wall that a file calls "table" blocks
		# sight, so it must look tall.
		var name_fits: bool = (
			area_name in BLOCKS and (BLOCKS[area_name][0] > LOW_WALL_HEIGHT) == (kind == "wall")
		)
		_add_block(area_name if name_fits else kind, outline)


## Adds a solid block with its collider and decorative bands. [param block] is a key of BLOCKS.
func _add_block(block: String, outline: PackedVector2Array) -> void:
	var height: float = BLOCKS[block][0]
	var colour: Color = BLOCKS[block][1]
	var is_of_stone := colour in [Palette.BRICK, Palette.STONE]
	var builder := _builder_for("masonry" if is_of_stone else "matte", outline)
	builder.prism(outline, Vector2(0.0, height), colour)
	_add_collider(_body, outline, Vector2(0.0, CEILING_HEIGHT if height == WALL_HEIGHT else height))
	if block == "window":
		builder.prism(outline, Vector2(WINDOW_TOP, WALL_HEIGHT), colour)
		_add_collider(_body, outline, Vector2(WINDOW_TOP, CEILING_HEIGHT))
	elif block == "pond":
		_builder_for("matte", outline).prism(
			outline, Vector2(height, height + 0.01), Palette.WATER, 0.9
		)
	var trim := Palette.IRON if height > LOW_WALL_HEIGHT or is_of_stone else colour.darkened(0.25)
	var bands: Array = [height - 0.05] if is_of_stone else [0.08, height / 2.0, height - 0.05]
	for grown in Geometry2D.offset_polygon(outline, 0.025):
		for band: float in bands:
			_builder_for("matte", outline).prism(grown, Vector2(band - 0.06, band + 0.06), trim)


## Paints an area on the floor. A hiding spot is drawn as a pit with a glowing rim.
func _add_floor_marking(outline: PackedVector2Array, colour: Color, is_pit: bool) -> void:
	if is_pit:
		_builder_for("glow", outline).prism(outline, Vector2(0.0, 0.008), colour.darkened(0.45))
		for hole in Geometry2D.offset_polygon(outline, -0.06):
			_builder_for("glow", outline).prism(hole, Vector2(0.0, 0.016), Palette.NIGHT)
	else:
		_builder_for("glass", outline).prism(outline, Vector2(0.0, 0.01), Color(colour, 0.45))


## Fills an area of cover with tall weeds. The outline is the seed, so they look the same each time.
func _add_weeds(outline: PackedVector2Array) -> void:
	var builder := _builder_for("matte", outline).prism(outline, Vector2(0.0, 0.02), Palette.MOSS)
	var rng := RandomNumberGenerator.new()
	rng.seed = hash(outline)
	var middle := MeshBuilder.centre_of(outline)
	for stalk in clampi(int(14.0 * middle.distance_squared_to(outline[0])), 6, 120):
		var side := stalk % outline.size()
		var foot := middle.lerp(
			outline[side].lerp(outline[side - 1], rng.randf()), sqrt(rng.randf())
		)
		var colour := Palette.MOSS.lightened(rng.randf() * 0.25)
		builder.cylinder(
			Location.to_3d(foot), Vector2(0.1, 0.0), rng.randf_range(1.0, 1.9), colour, 3
		)


## Adds a prism to [param body], from the height in `heights.x` to the height in `heights.y`.
func _add_collider(body: StaticBody3D, outline: PackedVector2Array, heights: Vector2) -> void:
	var shape := ConvexPolygonShape3D.new()
	var middle := MeshBuilder.centre_of(outline)
	var points := PackedVector3Array()
	for corner in outline:
		points.append(Location.to_3d(corner - middle, heights.x))
		points.append(Location.to_3d(corner - middle, heights.y))
	shape.points = points
	var owner_id := body.create_shape_owner(body)
	body.shape_owner_set_transform(owner_id, Transform3D(Basis.IDENTITY, Location.to_3d(middle)))
	body.shape_owner_add_shape(owner_id, shape)
