extends RefCounted
## The collision shapes of nodes. Each is a resource or a polygon, and its pose in the scene.

const Ground := preload("ground.gd")


## Of a body or an area.
static func of_object(object: Node) -> Array:
	var shapes := []
	for holder: int in object.get_shape_owners():
		var pose: Variant = object.global_transform * object.shape_owner_get_transform(holder)
		if not object.is_shape_owner_disabled(holder):
			for index: int in object.shape_owner_get_shape_count(holder):
				shapes.append([object.shape_owner_get_shape(holder, index), pose])
	return shapes


## Of the root of a CSG tree. It has none until the end of the frame in which it is added.
static func of_csg(node: CSGShape3D) -> Array:
	var baked: ConcavePolygonShape3D = node.bake_collision_shape()
	return [] if baked == null or baked.get_faces().is_empty() else [[baked, node.global_transform]]


static func of_tiles(layer: TileMapLayer, physics: int) -> Array:
	var shapes := []
	for cell in layer.get_used_cells():
		var tile := layer.get_cell_tile_data(cell)
		var pose := layer.global_transform * _flips(layer, cell)
		for index: int in tile.get_collision_polygons_count(physics) if tile != null else 0:
			shapes.append([tile.get_collision_polygon_points(physics, index), pose])
	return shapes


static func of_cells(grid: GridMap) -> Array:
	var shapes := []
	for cell: Vector3i in grid.get_used_cells() if grid.mesh_library != null else []:
		var basis := grid.get_cell_item_basis(cell).scaled(Vector3.ONE * grid.cell_scale)
		var pose := grid.global_transform * Transform3D(basis, grid.map_to_local(cell))
		var pairs := grid.mesh_library.get_item_shapes(grid.get_cell_item(cell))
		for index in range(0, pairs.size(), 2):
			shapes.append([pairs[index], pose * pairs[index + 1]])
	return shapes


## How far one of them goes from [param centre] along the ground.
static func reach(shape: Array, centre: Vector2) -> float:
	var distance := func(it: Variant) -> float: return Ground.flat(it).distance_to(centre)
	if not is_round(shape):
		return corners(shape).map(distance).max()
	var axis: Variant = shape[1].basis.x if shape[1] is Transform3D else shape[1].x
	return distance.call(shape[1].origin) + shape[0].radius * axis.length()


## Whether it is a circle round [param centre], as seen from above.
static func is_centred(shape: Array, centre: Vector2) -> bool:
	var offset := Ground.flat(shape[1].origin).distance_to(centre)
	return is_round(shape) and offset < 0.01 * reach(shape, centre)


## As seen from above.
static func is_round(shape: Array) -> bool:
	if shape[0] is CapsuleShape3D or shape[0] is CylinderShape3D:
		return absf(shape[1].basis.y.normalized().y) > 0.999
	return shape[0] is CircleShape2D or shape[0] is SphereShape3D


## Points whose hull holds it.
static func corners(shape: Array) -> Array:
	var it: Resource = shape[0]
	var points := []
	if "points" in it:
		points = Array(it.points)
	elif it is CapsuleShape2D:
		var half: Vector2 = Vector2(it.radius, it.height / 2.0)
		points = [
			Vector2(half.x, 0.0), Vector2(-half.x, 0.0), Vector2(0.0, half.y), Vector2(0.0, -half.y)
		]
	elif it is Shape2D:
		var box: Rect2 = it.get_rect()
		var corner := Vector2(box.end.x, box.position.y)
		points = [box.position, corner, box.end, box.position + box.end - corner]
	else:
		points = range(8).map(it.get_debug_mesh().get_aabb().get_endpoint)
	return points.map(func(point: Variant) -> Variant: return shape[1] * point)


static func _flips(layer: TileMapLayer, cell: Vector2i) -> Transform2D:
	var swap := Transform2D(Vector2.DOWN, Vector2.RIGHT, Vector2.ZERO)
	var mirror := Vector2(
		-1.0 if layer.is_cell_flipped_h(cell) else 1.0,
		-1.0 if layer.is_cell_flipped_v(cell) else 1.0
	)
	var turned := swap if layer.is_cell_transposed(cell) else Transform2D.IDENTITY
	return turned.scaled(mirror).translated(layer.map_to_local(cell))
