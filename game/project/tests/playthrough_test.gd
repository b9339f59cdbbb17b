extends "bot.gd"
## The game from end to end.


func test_a_quest_a_dungeon_unseen_another_by_force_an_upgrade_and_a_save() -> void:
	await launch()
	await use(main.place.people.foreman)
	click("Accept: Quiet hands")
	await go_through_the_gate()
	await main.arrived
	assert(main.place is Dungeon and main.place.enemies.size() > 0)

	await _sneak_through()
	assert("Achievement: Not a flicker" in menu() and "Go back to the Foreman" in menu(), menu())
	var first := main.place.map
	click("Go deeper")
	await main.arrived
	assert(profile().depth == 1 and profile().difficulty > 0.27, "a flawless run makes it harder")
	assert(_rooms(main.place.map) == _rooms(first) + 2)

	await clear_by_force()
	assert(main.rules.get_raid().standing == 0 and main.rules.get_raid().gold >= 300, menu())
	await go_through_the_gate()
	assert("Achievement: All wound down" in menu(), menu())
	click("Go home")
	await main.arrived

	await use(main.place.people.foreman)
	assert("+600 gold" in menu(), menu())
	click("Goodbye")
	await use(main.place.people.chandler)
	click("Show me your wares")
	var gold: int = profile().gold
	click("Strength")
	click("Goodbye")
	assert(profile().gold == gold - 1000 and main.rules.get_state().health == 110.0)

	var saved := profile()
	await launch(["--seed", "8"])
	assert(profile() == saved and main.hud.health.max_value == 110.0)


func test_a_hard_dungeon_is_beaten_unseen_with_take_downs_and_hidden_bodies() -> void:
	await launch()
	main.rules.set_difficulty(0.65)
	await go_through_the_gate()
	await main.arrived
	await _sneak_through()
	assert(profile().counts.taken_down >= 1 and profile().counts.bodies_hidden >= 1)


func _sneak_through() -> void:
	var stirs := []
	for guard in main.place.level.guards:
		guard.glimpsed.connect(stirs.append)
		guard.heard.connect(stirs.append)
		guard.found_body.connect(stirs.append)
	tap("hint")
	assert(main.place.hint.is_shown and main.place.hint.answer.verdict == "solved")
	await follow(main.place.hint.answer.steps)
	await wait(0.1)
	assert("Nobody noticed you" in menu() and stirs.is_empty(), "%s %s" % [menu(), stirs])
	print(
		(
			"        unseen in %d s, among %d guards"
			% [main.place.level.get_time(), main.place.enemies.size()]
		)
	)


func _rooms(map: GhostrunMap) -> int:
	return map.get_areas().filter(func(it: Dictionary) -> bool: return it.kind == "room").size()
