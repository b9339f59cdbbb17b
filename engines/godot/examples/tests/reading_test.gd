extends "fixture.gd"
## Tests of how a scene or a file is read, and of the errors and warnings that reading gives.

const Check := preload("res://addons/ghostrun/editor/check.gd")


func _is_in_a_wall(point: Vector2, walls: Array) -> bool:
	return walls.any(
		func(wall: Dictionary) -> bool: return Geometry2D.is_point_in_polygon(point, wall.outline)
	)


## Whether the engine's physics finds a wall at this point.
func _is_solid(point: Vector2) -> bool:
	var query: RefCounted
	if scene is Node3D:
		# Cast a ray from above, because a point inside a mesh touches none of its faces.
		query = PhysicsRayQueryParameters3D.create(
			Vector3(point.x, 9.0, point.y), Vector3(point.x, 0.5, point.y), 1
		)
		return not scene.get_world_3d().direct_space_state.intersect_ray(query).is_empty()
	query = PhysicsPointQueryParameters2D.new()
	query.position = point
	query.collision_mask = 1
	return not scene.get_world_2d().direct_space_state.intersect_point(query).is_empty()


## Asserts that the map's walls match the physics on a grid of points along the top of the
## courtyard. Returns the fraction of those points that are solid.
func _compare_with_physics() -> float:
	await begin()
	await wait(0.1)
	var walls := level.map.get_areas().filter(
		func(area: Dictionary) -> bool: return area.kind == "wall"
	)
	var solid := 0
	var differing := []
	for column in 200:
		for row in 40:
			var point := at(0.613 + 0.0661 * column, 0.617 + 0.1213 * row)
			solid += int(_is_solid(point))
			if _is_solid(point) != _is_in_a_wall(point, walls):
				differing.append(point)
	# A circle is read as a polygon with 32 sides, so a few points may differ.
	assert(differing.size() <= 4, str(differing))
	return solid / 8000.0


func _add_body(node_name: String, collider: Node, pose: Variant) -> void:
	var body: Node = StaticBody3D.new() if scene is Node3D else StaticBody2D.new()
	body.name = node_name
	body.transform = pose
	body.add_child(collider)
	scene.add_child(body)


func _collider(shape: Resource) -> Node:
	var collider: Node = CollisionShape3D.new() if shape is Shape3D else CollisionShape2D.new()
	collider.shape = shape
	return collider


func test_2d_walls_are_those_of_the_physics() -> void:
	prepare("2d")
	_add_body("Exit", _collider(CapsuleShape2D.new()), Transform2D(0.7, at(2.0, 2.0)))
	var polygon := CollisionPolygon2D.new()
	polygon.polygon = [Vector2.ZERO, Vector2(60, 0), Vector2(20, 20), Vector2(0, 60)]
	_add_body("Guard", polygon, Transform2D(0.3, Vector2(1.0, -1.0), 0.2, at(3.0, 4.0)))
	var disabled := _collider(CircleShape2D.new())
	disabled.disabled = true
	_add_body("Ghost", disabled, Transform2D(0.0, at(1.5, 4.5)))
	var tiles := TileMapLayer.new()
	tiles.tile_set = TileSet.new()
	tiles.tile_set.add_physics_layer()
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create(16, 16, false, Image.FORMAT_L8))
	tiles.tile_set.add_source(atlas)
	atlas.create_tile(Vector2i.ZERO)
	var tile := atlas.get_tile_data(Vector2i.ZERO, 0)
	tile.add_collision_polygon(0)
	tile.set_collision_polygon_points(0, 0, [Vector2(-8, -8), Vector2(8, -8), Vector2(-8, 2)])
	for flips in 8:
		# Bits 12 to 14 of an alternative tile are its two flips and its transposition.
		tiles.set_cell(Vector2i(flips, flips % 2), 0, Vector2i.ZERO, flips << 12)
	tiles.transform = Transform2D(0.0, Vector2(2.0, 2.0), 0.0, at(6.0, 1.5))
	scene.add_child(tiles)
	assert(await _compare_with_physics() > 0.03)


func test_3d_walls_are_those_of_the_physics() -> void:
	prepare("3d")
	var turned := Basis(Vector3.UP, 0.6)
	_add_body("Start", _collider(BoxShape3D.new()), Transform3D(turned, Vector3(2.0, 0.5, 2.0)))
	_add_body("Drum", _collider(CylinderShape3D.new()), Transform3D(turned, Vector3(2.0, 1.0, 4.0)))
	var grid := GridMap.new()
	var slab := BoxShape3D.new()
	slab.size = Vector3(1.6, 2.0, 0.4)
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_mesh(0, BoxMesh.new())
	grid.mesh_library.set_item_shapes(
		0, [slab, Transform3D(Basis.IDENTITY, Vector3(0.0, 0.0, 0.5))]
	)
	grid.set_cell_item(Vector3i(4, 0, 1), 0)
	grid.set_cell_item(
		Vector3i(5, 0, 1), 0, grid.get_orthogonal_index_from_basis(Basis(Vector3.UP, PI / 2.0))
	)
	scene.add_child(grid)
	assert(await _compare_with_physics() > 0.04)


func test_a_csg_shape_is_a_wall_except_where_it_is_subtracted() -> void:
	prepare("3d")
	var solid := CSGBox3D.new()
	solid.use_collision = true
	solid.size = Vector3(2.0, 2.0, 2.0)
	solid.position = Vector3(6.0, 1.0, 3.0)
	var notch := CSGBox3D.new()
	notch.operation = CSGShape3D.OPERATION_SUBTRACTION
	notch.size = Vector3(2.0, 3.0, 1.0)
	notch.position.x = 1.0
	solid.add_child(notch)
	scene.add_child(solid)
	await begin()
	var can_reach := func(point: Vector2) -> bool:
		return level.find_path(at(3, 14), point).reaches_target
	assert([at(6.6, 3.0), at(5.5, 3.0), at(6.6, 3.8)].map(can_reach) == [true, false, false])


func test_a_level_that_cannot_run_says_why() -> void:
	var cycle := {}
	cycle.again = cycle
	# Each key is part of the expected message, and its value breaks the level in that way.
	var faults := {
		"a player and a goal": func() -> void: level.goal = null,
		'unknown key "dors"': func() -> void: level.extra = {"dors": []},
		"tuning: hunt_tim: unknown key": func() -> void: level.tuning = {"hunt_tim": 1},
		"is not finite": func() -> void: guard("Porter").extra = {"phase": NAN},
		"holds itself": func() -> void: level.extra = cycle,
		"no such file": func() -> void: level.level_file = "res://missing.json",
		"Bushes is not an Area":
		func() -> void: scene.get_node("Bushes").get_child(0).disabled = true,
		"Pillar": func() -> void: level.player.position = scene.get_node("Pillar").position,
	}
	for dimension in DIMENSIONS:
		for cause: String in faults:
			prepare(dimension)
			faults[cause].call()
			var reason := await failure()
			assert(cause in reason and not level.is_running(), "%s is not in: %s" % [cause, reason])
			assert(level.act().is_empty() and level.find_path(Vector2.ZERO, Vector2.ONE).is_empty())
	cycle.clear()


func test_invalid_options_give_an_error_answer() -> void:
	prepare("2d")
	await begin()
	var answer := await level.solve({"budgit": 1})
	assert(answer.verdict == "error" and "budget" in answer.reason, str(answer))
	var map: GhostrunMap = GhostrunMap.generate({"rooms": 0}, {}).get_result()
	assert("rooms" in map.get_error() and map.get_areas().is_empty())
	assert(map.solve({}).get_result().verdict == "error")


## Runs the editor's check. Returns its "answer", its "report" and the check's "node".
func _check() -> Dictionary:
	var check := Check.new()
	scene.add_child(check)
	var outcome: Array = await check.answered
	await get_tree().process_frame
	return {"answer": outcome[0], "report": outcome[1], "node": check}


func test_the_check_draws_a_plan_or_names_the_blocking_guard() -> void:
	for dimension in DIMENSIONS:
		prepare(dimension)
		await begin()
		var outcome := await _check()
		var labels: Array = outcome.node.find_children(
			"*", "Label" + ("3D" if dimension == "3d" else ""), true, false
		)
		assert("take down Porter" in outcome.report, outcome.report)
		assert(labels.any(func(label: Node) -> bool: return "take down Porter" in label.text))
		guard("Porter").invulnerable = true
		guard("Porter").fov = 200.0
		outcome = await _check()
		assert(
			outcome.answer.verdict == "impossible" and "without: Porter." in outcome.report,
			outcome.report
		)


func test_a_scene_with_no_level_node_is_checked_from_its_file() -> void:
	prepare("3d")
	var folder := DirAccess.create_temp("ghostrun")
	for node in scene.find_children("Ghostrun*"):
		node.free()
	var packed := PackedScene.new()
	packed.pack(scene)
	scene.scene_file_path = folder.get_current_dir().path_join("plain.tscn")
	ResourceSaver.save(packed, scene.scene_file_path)
	add_child(scene)
	var outcome := await _check()
	assert(
		outcome.answer.verdict == "solved" and outcome.answer.steps[0].at == at(3.0, 14.0),
		outcome.report
	)


func test_the_players_radius_holds_all_his_live_shapes() -> void:
	var capsule := CapsuleShape2D.new()
	capsule.height = 48.0
	var box := RectangleShape2D.new()
	box.size = Vector2(18.0, 24.0)
	# Each case is a shape, its offset from the player, and the expected radius.
	for case: Array in [[capsule, 0.0, 24.0], [box, 0.0, 15.0], [CircleShape2D.new(), 5.0, 15.0]]:
		prepare("2d")
		level.player.get_child(0).disabled = true
		level.player.add_child(_collider(case[0]))
		level.player.get_child(-1).position.x = case[1]
		await begin()
		assert(is_equal_approx(level.map.get_player().radius, case[2]), str(level.map.get_player()))
		assert("the player is not round" in (await _check()).report)


func test_a_kerb_and_a_low_lintel_bar_the_way_and_a_step_and_a_high_one_do_not() -> void:
	# Each case is the bottom and the top of a bar, and whether the player can pass it.
	for case: Array in [[0.0, 0.28, false], [0.0, 0.08, true], [1.8, 2.5, false], [2.1, 2.5, true]]:
		prepare("3d")
		level.player.get_child(0).shape = CapsuleShape3D.new()
		var bar := BoxShape3D.new()
		bar.size = Vector3(0.2, case[1] - case[0], 17.0)
		var middle := Vector3(10.0, (case[0] + case[1]) / 2.0, 8.5)
		_add_body("Bar", _collider(bar), Transform3D(Basis.IDENTITY, middle))
		await begin()
		assert(level.find_path(at(3.0, 14.0), at(12.0, 8.0)).reaches_target == case[2], str(case))


func test_a_guard_on_another_floor_is_refused() -> void:
	prepare("3d")
	scene.get_node("Lookout").position.y = 6.0
	_add_body("Loft", _collider(BoxShape3D.new()), Transform3D(Basis.IDENTITY, Vector3(4, 5, 3)))
	var reason := await failure()
	assert("Lookout" in reason and "another floor" in reason, reason)


func test_obstacles_that_the_map_lacks_give_warnings() -> void:
	for dimension in DIMENSIONS:
		prepare(dimension)
		await begin()
		assert("Warning" not in (await _check()).report)
		level.fences = 0
		var crate: Node = RigidBody3D.new() if dimension == "3d" else RigidBody2D.new()
		crate.name = "Crate"
		crate.add_child(_collider(BoxShape3D.new() if dimension == "3d" else CircleShape2D.new()))
		scene.add_child(crate)
		guard("Lookout").route = level
		var report: String = (await _check()).report
		for warning: String in [
			"Pond stops the player", "Crate stops the player", "Lookout has no stop"
		]:
			assert(warning in report, report)
