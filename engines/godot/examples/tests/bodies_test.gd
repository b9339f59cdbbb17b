extends "fixture.gd"
## Tests of guards whose colliders block the player. Plans are walked with the engine's own physics.


## Gives the named guard a collider, and returns its physics body. [param size] is in metres: a
## float is the diameter of a circle, and a Vector2 is the size of a box.
func _add_collider(node_name: String, size: Variant, offset := 0.0) -> Node:
	var is_3d := scene is Node3D
	var body: Node = CharacterBody3D.new() if is_3d else CharacterBody2D.new()
	var collider: Node = CollisionShape3D.new() if is_3d else CollisionShape2D.new()
	if size is float:
		collider.shape = CylinderShape3D.new() if is_3d else CircleShape2D.new()
		collider.shape.radius = size / 2.0 * metre()
	else:
		collider.shape = BoxShape3D.new() if is_3d else RectangleShape2D.new()
		collider.shape.size = Vector3(size.y, 1.6, size.x) if is_3d else size * metre()
	collider.position.x = offset * metre()
	body.add_child(collider)
	scene.get_node(node_name).add_child(body)
	return body


## Leaves a blind Porter as the only guard, in the open between the player and the goal.
func _prepare_blind_guard(dimension: String) -> void:
	prepare(dimension)
	for node_name: String in ["Rounder", "Lookout", "Friend"]:
		scene.get_node(node_name).free()
	guard("Porter").fov = 0.0
	level.takedown_radius = 0.0
	level.bodies = "vanish"
	add_child(scene)
	put("Player", at(4.0, 3.0))
	put("Porter", at(6.5, 3.0))
	put("Goal", at(9.0, 3.0))
	remove_child(scene)


## Solves the level while it is paused, so that the plan can be walked from time 0.
func _solve(options := {}) -> Dictionary:
	get_tree().paused = true
	var answer := await level.solve(options)
	get_tree().paused = false
	return answer


## Solves the level, and returns whether the player reaches each step and performs each action.
func _can_walk_plan() -> bool:
	var answer := await _solve({"clearance": 0.05 * metre()})
	assert(answer.verdict == "solved", str(answer))
	await get_tree().physics_frame
	for step: Dictionary in answer.steps:
		await walk(step)
		var is_there := position_of("Player").distance_to(step.at) < 0.05 * metre()
		if not is_there or "action" in step and level.act().is_empty():
			return false
	return true


func test_a_plan_goes_round_a_collider_of_any_shape() -> void:
	for dimension in DIMENSIONS:
		# Each case is the collider's size and its offset from the guard.
		for case: Array in [[1.0, 0.0], [0.8, 0.4], [Vector2(0.4, 1.6), 0.0]]:
			_prepare_blind_guard(dimension)
			_add_collider("Porter", case[0], case[1])
			await begin()
			assert(await _can_walk_plan(), "%s %s" % [dimension, case])
			var warnings := "".join(level._scene_reader.warnings)
			assert(("Porter is not round" in warnings) == (case != [1.0, 0.0]), warnings)
			assert("may go through it" not in warnings, warnings)


func test_a_body_radius_that_is_given_wins_even_if_the_plan_then_fails() -> void:
	for dimension in DIMENSIONS:
		_prepare_blind_guard(dimension)
		_add_collider("Porter", Vector2(0.4, 1.6))
		guard("Porter").extra = {"body_radius": 0.0}
		await begin()
		assert(not await _can_walk_plan())


func test_a_collider_that_does_not_stop_the_player_is_no_body() -> void:
	var changes: Array[Callable] = [
		func(body: Node) -> void: body.collision_layer = 8,
		func(body: Node) -> void: body.get_child(0).disabled = true,
		func(body: Node) -> void: level.player.add_collision_exception_with(body),
		func(body: Node) -> void: body.add_collision_exception_with(level.player),
	]
	var overhead := func(body: Node) -> void: body.position.y = 3.0
	for dimension in DIMENSIONS:
		for change: Callable in changes + ([overhead] if dimension == "3d" else []):
			_prepare_blind_guard(dimension)
			var body := _add_collider("Porter", 2.0)
			body.collision_mask = level.player.collision_layer
			change.call(body)
			await begin()
			assert((await _solve()).duration < 1.6 and await _can_walk_plan())


func test_a_guard_who_fills_a_doorway_is_taken_down_and_then_stops_nobody() -> void:
	for dimension in DIMENSIONS:
		for size: Variant in [0.8, Vector2(0.4, 1.8)]:
			prepare(dimension)
			for node_name: String in ["Rounder", "Lookout", "Friend"]:
				scene.get_node(node_name).free()
			var body := _add_collider("Porter", size)
			await begin()
			assert(
				await _can_walk_plan() and guard("Porter").state == &"down",
				"%s %s" % [dimension, size]
			)
			level.start(level.map)
			assert(body.get_collision_exceptions().is_empty())
