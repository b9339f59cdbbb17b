extends "fixture.gd"
## Tests of a running level: guards, the companion and walkers, in both 2D and 3D.


func test_the_plan_is_walked_unseen_and_the_companion_follows() -> void:
	for dimension in DIMENSIONS:
		prepare(dimension)
		await begin()
		get_tree().paused = true
		var answer := await level.solve({"min_margin": 0.5, "clearance": 0.05 * metre()})
		get_tree().paused = false
		var glimpses := level.guards.map(
			func(each: GhostrunGuard) -> Array: return record(each.glimpsed)
		)
		var hidden := record(scene.get_node("Bushes/GhostrunHidingSpot").body_hidden)
		var states := record(scene.get_node("Friend/GhostrunCompanion").state_changed)
		var finishes := record(level.finished)
		await get_tree().physics_frame
		for step: Dictionary in answer.steps:
			await walk(step)
			assert("action" not in step or not level.act().is_empty(), str(step))
		var is_beside_player := func() -> bool:
			return position_of("Friend").distance_to(position_of("Player")) < 2.0 * metre()
		assert(await until(is_beside_player, 30.0) and states[-1] == &"beside", str(states))
		assert(finishes.size() == 1 and glimpses == [[], [], []], str(glimpses))
		assert(hidden == [guard("Porter")] and guard("Porter").state == &"down")


func test_a_guard_walks_his_route_and_faces_along_it() -> void:
	for dimension in DIMENSIONS:
		prepare(dimension)
		await begin()
		await until(func() -> bool: return level.get_time() >= 3.0, 4.0)
		var speed := 1.4 if dimension == "3d" else 1.4 * 32.0
		var expected := at(18.0, 3.0) + Vector2.RIGHT * speed * level.get_time()
		assert(position_of("Rounder").distance_to(expected) < 0.01 * metre())
		var is_going_down := func() -> bool: return position_of("Rounder").y > at(0.0, 4.0).y
		assert(await until(is_going_down, 10.0))
		assert(FloorPlane.facing_of(scene.get_node("Rounder")).is_equal_approx(Vector2.DOWN))


func test_a_noise_draws_a_guard_who_hunts_and_goes_back() -> void:
	for dimension in DIMENSIONS:
		prepare(dimension)
		level.tuning = {"hunt_time": 3.0, "hunt_radius": 2.0 * metre()}
		scene.get_node("Friend/GhostrunCompanion").is_active = false
		var noise := GhostrunNoise.new()
		noise.earshot = 4.0 * metre()
		scene.get_node("Goal").add_child(noise)
		await begin()
		put("Goal", at(12.0, 8.0))
		var heard := record(guard("Porter").heard)
		var states := record(guard("Porter").state_changed)
		var duties := record(guard("Porter").duty_began)
		noise.sound()
		assert(await until(func() -> bool: return &"idle" in states, 40.0), str(states))
		assert(states == [&"suspicious", &"investigate", &"hunt", &"return", &"idle"], str(states))
		assert(heard[0].is_equal_approx(at(12.0, 8.0)) and duties[0] == &"check")
		assert(position_of("Porter").distance_to(at(14.5, 8.25)) < 1e-3 * metre())


func test_a_player_in_view_is_noticed_and_attacked_and_cannot_take_that_guard_down() -> void:
	for dimension in DIMENSIONS:
		prepare(dimension)
		await begin()
		var porter := guard("Porter")
		var events := [porter.glimpsed, porter.noticed, porter.called_backup, porter.attacked].map(
			record
		)
		put("Player", at(17.5, 8.25))
		assert(await until(func() -> bool: return not events[3].is_empty(), 5.0))
		assert(
			(
				events.map(func(emissions: Array) -> Variant: return emissions[0])
				== [&"player", &"player", true, &"player"]
			)
		)
		put("Player", position_of("Porter") + Vector2.RIGHT * 0.5 * metre())
		await wait(0.1)
		assert(porter.meter == 1.0 and level.get_deed().is_empty())


func test_a_body_in_the_open_is_found() -> void:
	for dimension in DIMENSIONS:
		prepare(dimension)
		await begin()
		var found := record(guard("Rounder").found_body)
		guard("Porter").take_down()
		assert(guard("Porter").state == &"down")
		assert(await until(func() -> bool: return found == [guard("Porter")], 40.0))


func test_a_walker_goes_round_walls_is_barred_by_an_obstacle_and_then_goes_on() -> void:
	for dimension in DIMENSIONS:
		prepare(dimension)
		var walker := GhostrunWalker.new()
		scene.get_node("Friend/GhostrunCompanion").free()
		scene.get_node("Friend").add_child(walker)
		await begin()
		var path := level.find_path(at(2.0, 15.0), at(17.0, 15.0))
		assert(path.reaches_target and path.points.size() > 2)
		var obstacle := level.add_obstacle(
			[at(14.0, 6.0), at(15.0, 6.0), at(15.0, 10.0), at(14.0, 10.0)]
		)
		assert(not level.find_path(at(2.0, 15.0), at(17.0, 15.0)).reaches_target)
		var ends := [walker.barred, walker.arrived].map(record)
		walker.go_to(level.to_scene(at(17.0, 15.0)))
		assert(await until(func() -> bool: return ends == [[true], []], 20.0), str(ends))
		level.remove_obstacle(obstacle)
		assert(await until(func() -> bool: return ends == [[true], [true]], 30.0), str(ends))
		assert(position_of("Friend").distance_to(at(17.0, 15.0)) < 0.01 * metre())


func test_a_walker_who_is_sent_in_every_frame_arrives() -> void:
	for dimension in DIMENSIONS:
		prepare(dimension)
		var walker := GhostrunWalker.new()
		scene.get_node("Friend/GhostrunCompanion").free()
		scene.get_node("Friend").add_child(walker)
		level.work = 100
		await begin()
		var arrivals := record(walker.arrived)
		var has_arrived := func() -> bool:
			walker.go_to(at(17.0, minf(12.0 + level.get_time(), 15.0)))
			return not arrivals.is_empty()
		assert(await until(has_arrived, 30.0))
		assert(position_of("Friend").distance_to(at(17.0, 15.0)) < 0.01 * metre())


func test_a_social_path_passes_behind_whom_it_avoids_and_before_whom_it_seeks() -> void:
	for dimension in DIMENSIONS:
		prepare(dimension)
		await begin()
		for wish: float in [-1.0, 1.0]:
			var person := {"at": at(11.0, 8.0), "facing": Vector2.RIGHT, "wish_to_be_seen": wish}
			person.distance = 2.0 * metre()
			var path := Array(level.find_social_path(at(11.0, 2.0), at(11.0, 14.0), [person]))
			var offsets := path.map(
				func(point: Vector2) -> float: return wish * (point.x - person.at.x) / metre()
			)
			assert(offsets.max() > 1.0 and offsets.min() > -0.3, str(offsets))


func test_the_companion_picks_the_enemy_who_hurts_most_for_his_health() -> void:
	var fighter := func(attack: int, health: int) -> Dictionary:
		return {"at": Vector2.ZERO, "attack": attack, "health": health}
	var companion := GhostrunCompanion.new()
	add_child(companion)
	var allies := [fighter.call(5, 100)]
	assert(companion.choose_target(allies, [fighter.call(1, 5), fighter.call(9, 10)]) == 1)
	assert(companion.choose_target(allies, []) == -1)


func test_a_door_in_extra_needs_its_key_and_then_opens_for_walkers() -> void:
	for dimension in DIMENSIONS:
		prepare(dimension)
		var door_outline := [at(14.0, 7.0), at(14.2, 7.0), at(14.2, 9.5), at(14.0, 9.5)]
		level.extra = {
			"doors":
			[{"id": "gate", "area": {"polygon": door_outline}, "key": "key", "radius": metre()}],
			"items": [{"id": "key", "at": at(2.0, 12.0), "radius": metre(), "required": true}],
		}
		await begin()
		var opened := record(level.door_opened)
		var actions := []
		assert(
			(
				"key" in level.get_errand()
				and not level.find_path(at(2, 15), at(17, 15)).reaches_target
			)
		)
		for place: Vector2 in [at(13.4, 8.0), at(2.0, 12.5), at(13.4, 8.0)]:
			put("Player", place)
			await wait(0.05)
			actions.append(level.act().get("object"))
		assert(actions == [null, "key", "gate"] and opened == ["gate"] and level.get_errand() == "")
		assert(level.find_path(at(2.0, 15.0), at(17.0, 15.0)).reaches_target)


func test_a_generated_map_runs_with_nodes_made_for_its_guards() -> void:
	var map: GhostrunMap = GhostrunMap.generate({"rooms": 6}, {"seed": 3}).get_result()
	for dimension in DIMENSIONS:
		prepare(dimension)
		level.map = map.with_scale(metre())
		var added := record(level.guard_added)
		await begin()
		var first: Dictionary = map.get_guards()[0]
		assert(added == level.guards and added.size() == map.get_guards().size())
		assert(added[0].body.is_class("Node" + dimension.to_upper()) and added[0].id == first.id)
		assert(
			FloorPlane.position_of(added[0].body).distance_to(first.at * metre()) < 0.1 * metre()
		)
		assert(level.map.get_answer().steps[0].at == map.get_player().start * metre())
		level.start(level.map)
		assert(level.get_time() == 0.0 and level.get_child_count() == map.get_guards().size())
	assert(
		map.with({"player": {"speed": 0.1}}).get_answer().is_empty(), "that plan is too fast now"
	)


## Puts the player at a position and acts there. Returns the kind of action, or an empty string.
func _act_at(place: Vector2) -> String:
	put("Player", place)
	await wait(0.05)
	return level.act().get("action", "")


func test_a_full_hiding_spot_takes_no_more_and_a_freed_guard_is_gone() -> void:
	for dimension in DIMENSIONS:
		prepare(dimension)
		scene.get_node("Bushes/GhostrunHidingSpot").capacity = 1
		await begin()
		var actions := []
		for place: Vector2 in [at(13.8, 8.25), at(12, 15), at(3.3, 3), at(12, 15), at(3, 12)]:
			actions.append(await _act_at(place))
		assert(actions == ["takedown", "hide", "takedown", "", "drop"], str(actions))
		assert(level.get_deed().action == "lift")
		var rounder := position_of("Rounder")
		scene.get_node("Lookout").free()
		scene.get_node("Rounder").free()
		assert(level.get_deed().is_empty() and await _act_at(rounder) == "")


func test_starting_its_map_again_puts_the_scenes_guards_back() -> void:
	for dimension in DIMENSIONS:
		prepare(dimension)
		var twin := scene.get_node("Lookout").duplicate()
		scene.get_node("Goal").add_child(twin)
		twin.position *= 0.0
		await begin()
		await wait(2.0)
		guard("Porter").take_down()
		assert(level.guards[0].id == "Lookout" and guard("Lookout").id == "Lookout (2)")
		twin.free()
		level.start(level.map)
		assert(
			(
				position_of("Rounder").is_equal_approx(at(18.0, 3.0))
				and guard("Porter").state == &"idle"
			)
		)
		assert(level.guards == [null, guard("Porter"), guard("Rounder"), guard("Lookout")])
		level.player.free()
		assert(level.find_path(level.to_scene(at(2.0, 2.0)), at(3.0, 3.0)).reaches_target)


func test_slack_reaches_a_door_that_is_given_as_a_rect() -> void:
	for dimension in DIMENSIONS:
		prepare(dimension)
		var door_outline := Rect2(at(10.0, 1.0), Vector2.ONE * metre())
		level.extra = {
			"doors": [{"id": "hatch", "area": {"rect": door_outline}, "radius": 0.5 * metre()}]
		}
		level.slack = 0.5 * metre()
		level.starts_by_itself = false
		await begin()
		assert(not level.is_running())
		level.start()
		assert(await _act_at(at(12.1, 1.5)) == "" and await _act_at(at(11.9, 1.5)) == "use")
