extends RefCounted
## Reads collision shapes from the physics servers, so that they are what the game collides with.
##
## A shape is described as {"type", "data", "pose"}, where the data is a list of numbers.

const Space := preload("space.gd")
## The physics servers return at most this many results for one query.
const MAX_RESULTS := 2048
## Bodies are looked for within these distances of the origin, in pixels and in metres.
const REACH_2D := 262144.0
const REACH_3D := 4096.0


## Describes the shape with this [param index] in a body or an area.
static func of_object(object: RID, index: int, is_3d: bool, is_an_area: bool) -> Dictionary:
	var server: Object = _server(is_3d)
	var prefix := "area_" if is_an_area else "body_"
	var shape: RID = server.call(prefix + "get_shape", object, index)
	var pose: Variant = (
		server.area_get_transform(object)
		if is_an_area
		else server.body_get_state(object, PhysicsServer2D.BODY_STATE_TRANSFORM)
	)
	pose *= server.call(prefix + "get_shape_transform", object, index)
	return placed(shape, pose)


## Describes a [param shape] that has the global transform [param pose].
static func placed(shape: RID, pose: Variant) -> Dictionary:
	var is_3d := pose is Transform3D
	var server: Object = _server(is_3d)
	var type: int = server.shape_get_type(shape)
	var data: Variant = server.shape_get_data(shape)
	var described := _in_3d(type, data) if is_3d else _in_2d(type, data)
	return {"type": described[0], "data": described[1], "pose": Space.columns(pose)}


## Describes the shapes of a CSG tree or a grid map, whose bodies are no nodes.
static func of_builder(node: Node3D) -> Array:
	if node is CSGShape3D:
		var collides: bool = node.is_root_shape() and node.use_collision
		var mesh: Shape3D = node.bake_collision_shape() if collides else null
		return [placed(mesh.get_rid(), node.global_transform)] if mesh != null else []
	var shapes := []
	var items: PackedInt32Array = node.mesh_library.get_item_list() if node.mesh_library else []
	for item: int in items:
		# The list holds a shape, then its transform, and so on.
		var parts: Array = node.mesh_library.get_item_shapes(item)
		for cell: Vector3i in node.get_used_cells_by_item(item):
			var turn: Basis = node.get_cell_item_basis(cell).scaled(Vector3.ONE * node.cell_scale)
			var pose := node.global_transform * Transform3D(turn, node.map_to_local(cell))
			for index: int in range(0, parts.size(), 2):
				if parts[index] != null:
					shapes.append(placed(parts[index].get_rid(), pose * parts[index + 1]))
	return shapes


## Finds the bodies' shapes in a World2D or a World3D. Each is {"rid", "shape", "collider"}.
static func of_world(world: Resource) -> Array:
	var is_3d := world is World3D
	var reach := REACH_3D if is_3d else REACH_2D
	var squares: Array[Rect2] = [Rect2(-reach, -reach, 2.0 * reach, 2.0 * reach)]
	var found := {}
	while not squares.is_empty():
		var square: Rect2 = squares.pop_back()
		var hits := []
		# A 3D mesh has one side, and a box misses it if it would be pushed out of the other.
		for height: float in [-reach, reach] if is_3d else [0.0]:
			var query := _query(square, height / 2.0, is_3d)
			hits.append_array(world.direct_space_state.intersect_shape(query, MAX_RESULTS))
		# The limit also counts shapes that are only near the square, so split well before it.
		if hits.size() > MAX_RESULTS / 4.0 and square.size.x > reach / 4096.0:
			for corner: Vector2 in [Vector2.ZERO, Vector2.RIGHT, Vector2.DOWN, Vector2.ONE]:
				squares.append(Rect2(square.position + corner * square.size / 2, square.size / 2))
		for hit: Dictionary in hits:
			if not Space.is_an_area(hit.collider as Node):
				found[[hit.rid, hit.shape]] = hit
	return found.values()


## Returns a body's physics settings.
static func physics_of(body: RID, is_3d: bool) -> Dictionary:
	var server: Object = _server(is_3d)
	return {
		"is_solid": true,
		"layers": server.body_get_collision_layer(body),
		"mask": server.body_get_collision_mask(body),
	}


static func _server(is_3d: bool) -> Object:
	return Engine.get_singleton("PhysicsServer3D" if is_3d else "PhysicsServer2D")


static func _query(square: Rect2, height: float, is_3d: bool) -> RefCounted:
	var centre := square.get_center()
	var query: RefCounted
	if is_3d:
		query = PhysicsShapeQueryParameters3D.new()
		query.shape = BoxShape3D.new()
		query.shape.size = Vector3(square.size.x, 2.0 * REACH_3D, square.size.y)
		query.transform = Transform3D(Basis(), Vector3(centre.x, height, centre.y))
	else:
		query = PhysicsShapeQueryParameters2D.new()
		query.shape = RectangleShape2D.new()
		query.shape.size = square.size
		query.transform = Transform2D(0.0, centre)
	query.collide_with_areas = true
	return query


static func _in_2d(type: int, data: Variant) -> Array:
	var described := ["unknown", []]
	match type:
		PhysicsServer2D.SHAPE_SEPARATION_RAY:
			described = ["nothing", []]
		PhysicsServer2D.SHAPE_SEGMENT:
			described = ["segments", Space.numbers([data.position, data.size])]
		PhysicsServer2D.SHAPE_CIRCLE:
			described = ["capsule", [data, 2.0 * data]]
		PhysicsServer2D.SHAPE_RECTANGLE:
			described = ["rectangle", [2.0 * data.x, 2.0 * data.y]]
		PhysicsServer2D.SHAPE_CAPSULE:
			# The server keeps the radius and the height, and the radius is the smaller.
			described = ["capsule", [minf(data.x, data.y), maxf(data.x, data.y)]]
		PhysicsServer2D.SHAPE_CONVEX_POLYGON:
			described = ["polygon", Space.numbers(data)]
		PhysicsServer2D.SHAPE_CONCAVE_POLYGON:
			described = ["segments", Space.numbers(data)]
	return described


static func _in_3d(type: int, data: Variant) -> Array:
	var described := ["unknown", []]
	match type:
		PhysicsServer3D.SHAPE_SEPARATION_RAY:
			described = ["nothing", []]
		PhysicsServer3D.SHAPE_WORLD_BOUNDARY:
			described = ["plane", Space.numbers([data.normal, data.get_center()])]
		PhysicsServer3D.SHAPE_SPHERE:
			described = ["capsule_3d", [data, 0.0]]
		PhysicsServer3D.SHAPE_BOX:
			described = ["box", Space.numbers([2.0 * data])]
		PhysicsServer3D.SHAPE_CAPSULE:
			described = ["capsule_3d", [data.radius, data.height]]
		PhysicsServer3D.SHAPE_CYLINDER:
			described = ["cylinder", [data.radius, data.height]]
		PhysicsServer3D.SHAPE_CONVEX_POLYGON:
			described = ["convex", Space.numbers(data)]
		PhysicsServer3D.SHAPE_CONCAVE_POLYGON:
			described = ["triangles", Space.numbers(data.faces)]
	return described
