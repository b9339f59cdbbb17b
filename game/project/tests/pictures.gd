extends "bot.gd"
## Plays in a window, and keeps pictures in the folder that SCREENSHOTS names.


func take_pictures() -> void:
	# Without a graphics card, drawing every frame would take many minutes.
	RenderingServer.render_loop_enabled = false
	await launch()
	await _shoot("yard")
	await use(main.place.people.foreman)
	await _shoot("talk")
	click("Accept")
	await use(main.place.people.chandler)
	click("Show me")
	await _shoot("shop")
	click("Goodbye")
	await walk_to(Vector2(29.5, -5.0))
	look_at(Place.lifted(Yard.TARGETS[1], Target.HEIGHT))
	await hold("aim", 0.5)
	await _shoot("range")
	for menu_key: String in ["pause", "log"]:
		tap(menu_key)
		await _shoot(menu_key)
		tap(menu_key)
	main.rules.set_difficulty(0.6)
	await main.descend()
	tap("hint")
	_shoot_now_and_then("sneak", 2.0)
	await follow(main.place.hint.answer.steps)
	await _shoot("victory")
	await main.descend()
	_shoot_now_and_then("fight", 1.7)
	await clear_by_force()
	await _shoot_a_level_file()


func _shoot_a_level_file() -> void:
	for file: String in ["rules/timed-laser", "rules/key", "manor", "heist"]:
		var path := "res://../../crates/ghostrun/levels/%s.json" % file
		await main.play_file(ProjectSettings.globalize_path(path))
		await hold("forward", 1.2)
		await _shoot(file.get_file())
	Input.action_press("run")
	await hold("forward", 0.5)
	look_at(main.place.moth.position + Vector3.UP)
	await _shoot("moth")


func _shoot_now_and_then(picture: String, seconds: float) -> void:
	var place := main.place
	for number in 18:
		await wait(seconds)
		if not is_instance_valid(place) or main.menus.visible:
			return
		await _shoot("%s-%02d" % [picture, number])


func _shoot(picture: String) -> void:
	await get_tree().process_frame
	await get_tree().process_frame
	RenderingServer.force_draw()
	var path := OS.get_environment("SCREENSHOTS").path_join(picture + ".png")
	assert(get_viewport().get_texture().get_image().save_png(path) == OK)
