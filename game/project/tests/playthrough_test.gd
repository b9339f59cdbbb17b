extends "bot.gd"
## End-to-end tests, in which the bot plays whole dungeons.


func test_a_quest_a_dungeon_unseen_another_by_force_an_upgrade_and_a_save() -> void:
	await launch()
	await use(main.location.people.foreman)
	click("Accept: Quiet hands")
	await go_through_the_gate()
	await main.arrived
	assert(main.location is Dungeon and main.location.enemies.size() > 0)

	await _sneak_through()
	assert(
		"Achievement: Not a flicker" in menu_text() and "Go back to the Foreman" in menu_text(),
		menu_text()
	)
	var first := main.location.map
	click("Go deeper")
	await main.arrived
	assert(profile().depth == 1 and profile().difficulty > 0.27, "a flawless run makes it harder")
	assert(_room_count(main.location.map) == _room_count(first) + 2)

	await clear_by_force()
	assert(main.rules.get_raid().standing == 0 and main.rules.get_raid().gold >= 300, menu_text())
	await go_through_the_gate()
	assert("Achievement: All wound down" in menu_text(), menu_text())
	click("Go home")
	await main.arrived

	await use(main.location.people.foreman)
	assert("+600 gold" in menu_text(), menu_text())
	click("Goodbye")
	await use(main.location.people.chandler)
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


## Follows the hint to the exit, and asserts that no guard saw, heard or found anything.
func _sneak_through() -> void:
	var alerts := []
	for guard in main.location.level.guards:
		guard.glimpsed.connect(alerts.append)
		guard.heard.connect(alerts.append)
		guard.found_body.connect(alerts.append)
	tap("hint")
	assert(main.location.hint.is_shown and main.location.hint.answer.verdict == "solved")
	await follow(main.location.hint.answer.steps)
	await wait(0.1)
	assert(
		"Nobody noticed you" in menu_text() and alerts.is_empty(), "%s %s" % [menu_text(), alerts]
	)
	print(
		(
			"        unseen in %d s, among %d guards"
			% [main.location.level.get_time(), main.location.enemies.size()]
		)
	)


func _room_count(map: GhostrunMap) -> int:
	return map.get_areas().filter(func(area: Dictionary) -> bool: return area.kind == "room").size()
