extends "bot.gd"
## Plays the game in a window, and saves screenshots in the folder that the environment variable
## SCREENSHOTS names.


func take_pictures() -> void:
	# Without a graphics card, drawing every frame would take many minutes.
	RenderingServer.render_loop_enabled = false
	await launch()
	await _screenshot("yard")
	await use(main.location.people.foreman)
	await _screenshot("talk")
	click("Accept")
	await use(main.location.people.chandler)
	click("Show me")
	await _screenshot("shop")
	click("Goodbye")
	await walk_to(Vector2(29.5, -5.0))
	look_at(Location.to_3d(Yard.TARGETS[1], Target.HEIGHT))
	await hold("aim", 0.5)
	await _screenshot("range")
	for menu_key: String in ["pause", "log"]:
		tap(menu_key)
		await _screenshot(menu_key)
		tap(menu_key)
	main.rules.set_difficulty(0.6)
	await main.descend()
	tap("hint")
	_screenshot_every("sneak", 2.0)
	await follow(main.location.hint.answer.steps)
	await _screenshot("victory")
	await main.descend()
	_screenshot_every("fight", 1.7)
	await clear_by_force()
	await _screenshot_level_files()


func _screenshot_level_files() -> void:
	for file: String in ["rules/timed-laser", "rules/key", "manor", "heist"]:
		var path := "res://../../crates/ghostrun/levels/%s.json" % file
		await main.play_file(ProjectSettings.globalize_path(path))
		await hold("forward", 1.2)
		await _screenshot(file.get_file())
	Input.action_press("run")
	await hold("forward", 0.5)
	look_at(main.location.moth.position + Vector3.UP)
	await _screenshot("moth")


func _screenshot_every(picture: String, seconds: float) -> void:
	var location := main.location
	for number in 18:
		await wait(seconds)
		if not is_instance_valid(location) or main.menus.visible:
			return
		await _screenshot("%s-%02d" % [picture, number])


func _screenshot(picture: String) -> void:
	await get_tree().process_frame
	await get_tree().process_frame
	RenderingServer.force_draw()
	var path := OS.get_environment("SCREENSHOTS").path_join(picture + ".png")
	assert(get_viewport().get_texture().get_image().save_png(path) == OK)
