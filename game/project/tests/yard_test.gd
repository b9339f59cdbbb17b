extends "bot.gd"
## Tests of the yard, the menus, saves and level files.


func test_the_range_pays_for_five_targets_and_the_shop_sells_rounds() -> void:
	await launch()
	await use(main.location.people.rangekeeper)
	click("Accept: Sight in")
	await walk_to(Vector2(29.5, -7.0))
	Input.action_press("aim")
	for at in Yard.TARGETS:
		look_at(Location.to_3d(at, Target.HEIGHT))
		tap("fire")
		await wait(0.3)
	release_all()
	tap("log")
	assert("Sight in: Go back to the Rangekeeper" in menu_text(), menu_text())
	tap("log")
	await use(main.location.people.rangekeeper)
	click("Goodbye")
	await use(main.location.people.chandler)
	click("Show me your wares")
	click("Ammunition")
	assert(profile().gold == 100 and profile().kit.spare == 180)


func test_rounds_are_picked_up_and_the_cog_is_found_once() -> void:
	await launch()
	var is_a_pickup := func(node: Node) -> bool: return node is Pickup
	for pickup: Pickup in main.location.get_children().filter(is_a_pickup):
		await use(pickup, 1.0)
	assert(profile().gold == 500 and profile().kit.spare == 120, str(profile()))
	await main.go_home()
	assert(main.location.get_children().filter(is_a_pickup).size() == 1)


func test_the_apprentice_seeks_the_player_and_the_debtor_avoids_the_player() -> void:
	await launch()
	await walk_to(Vector2(17.0, -8.0))
	await wait(15.0)
	var apprentice: Vector3 = (
		player.eye_transform().affine_inverse() * main.location.people.apprentice.position
	)
	assert(Location.to_2d(apprentice).length() < 4.5 and apprentice.z < 0.0, str(apprentice))
	assert(main.location.people.debtor.position.distance_to(player.position) >= 10.0)


func test_pausing_stops_the_level_and_settings_take_effect_and_are_kept() -> void:
	await launch()
	tap("pause")
	var time := main.location.level.get_time()
	var sliders := main.menus.find_children("*", "HSlider", true, false)
	sliders[0].value = 2.0
	sliders[1].value = 95.0
	sliders[2].value = 0.25
	await wait(0.5)
	assert(main.location.level.get_time() == time)
	tap("pause")
	var yaw := main.rules.get_look().y
	var motion := InputEventMouseMotion.new()
	motion.screen_relative = Vector2(100.0, -1e5)
	send(motion)
	assert(
		is_equal_approx(angle_difference(main.rules.get_look().y, yaw), 200.0 * RADIANS_PER_PIXEL)
	)
	await wait(1.0)
	assert(
		absf(player.camera.rotation_degrees.x - 89.0) < 0.1 and absf(player.camera.fov - 95.0) < 0.1
	)
	await launch()
	assert(
		player.camera.fov == 95.0 and is_equal_approx(AudioServer.get_bus_volume_linear(0), 0.25)
	)


func test_every_sound_can_be_heard() -> void:
	await launch()
	for sound: String in Sounds.RECIPES:
		var data: PackedByteArray = main.sounds.streams[sound].data
		var samples := range(0, data.size(), 2).map(data.decode_s16)
		assert(samples.max() > 3000 and samples.min() < -3000, sound)


func test_a_damaged_save_is_reported_and_kept() -> void:
	write("save.json", '{"format": "underwick", "vers')
	await launch()
	assert("damaged" in menu_text() and "save.json.kept-1" in menu_text(), menu_text())
	click("Close")
	assert(
		FileAccess.get_file_as_string(save_path() + ".kept-1") == '{"format": "underwick", "vers'
	)


func test_a_file_that_is_no_level_says_why_and_the_game_goes_on() -> void:
	await launch([write("bad.json", '{"bounds": [0, 0, 9, 9], "wals": []}')])
	assert('unknown key "wals"' in menu_text() and main.location is Yard, menu_text())
	assert(not Arguments.new(["--sed", "1"]).error.is_empty())
	assert(not Arguments.new(["--seed", "-1"]).error.is_empty())


func test_level_files_with_objects_are_beaten_by_the_hint() -> void:
	var repository := ProjectSettings.globalize_path("res://../..")
	var levels := repository.path_join("crates/ghostrun/levels/rules/%s.json")
	var paths := ["door", "key", "switch", "floors", "timed-laser", "carried-key"].map(
		func(file: String) -> String: return levels % file
	)
	await launch()
	for path: String in paths + [repository.path_join("examples/tiled/gatehouse.tmx")]:
		main.play_file(path)
		assert("cannot be played" not in menu_text(), menu_text())
		await main.arrived
		# The level waits while the solver thinks, so that the plan is followed from its start.
		tap("hint")
		get_tree().paused = true
		while main.location.hint.answer.is_empty():
			await tick()
		get_tree().paused = false
		assert(
			main.location.hint.answer.verdict == "solved",
			"%s: %s" % [path, main.location.hint.answer]
		)
		await follow(main.location.hint.answer.steps)
		await wait(0.1)
		assert("Nobody noticed you" in menu_text(), "%s: %s" % [path, menu_text()])
	assert(profile().depth == 0)


func test_every_built_in_level_can_be_played_and_the_hint_says_if_there_is_no_way() -> void:
	var levels := ProjectSettings.globalize_path("res://../../crates/ghostrun/levels")
	await launch()
	for directory: String in [levels, levels.path_join("rules")]:
		for file in DirAccess.get_files_at(directory):
			await main.play_file(directory.path_join(file))
			await hold("forward", 0.5)
			assert(main.location.title == file and player.is_on_floor(), file)
	# This level can be beaten only with darts, which the game does not have.
	await main.play_file(levels.path_join("rules/weapon.json"))
	tap("hint")
	while main.location.hint.answer.is_empty():
		await tick()
	assert("There is no way through unseen" in main.hud.notices.get_child(-1).text)
