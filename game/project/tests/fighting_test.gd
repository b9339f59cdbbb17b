extends "bot.gd"
## Tests of the weapons and the sentries, in small levels.


## Returns a guard in the level format. [param more] adds or replaces keys.
func _sentry(id: String, at: Array, facing: float, more := {}) -> Dictionary:
	return {"id": id, "at": at, "facing": facing, "fov": 80, "range": 7, "speed": 1.4}.merged(
		more, true
	)


func _health(index: int) -> float:
	return main.rules.get_enemy(index).health


func _remove_moth() -> void:
	main.location.moth.process_mode = PROCESS_MODE_DISABLED
	main.location.moth.remove_child(main.location.moth.companion)
	main.location.moth.companion.free()


func test_the_rifle_does_not_fire_at_a_run_or_through_a_wall() -> void:
	var deaf := {"hears": false}
	var guards := [_sentry("a", [20, 6], 0, deaf), _sentry("b", [20, 1], 0, deaf)]
	await launch_in({"guards": guards, "walls": [{"rect": [17, 0, 18, 3]}]})
	look_at(main.location.enemies[0].global_position)
	Input.action_press("forward")
	Input.action_press("run")
	await hold("fire", 0.5)
	release_all()
	assert(
		player.state.loaded == 30 and absf(player_position().x - 2.0 - 0.5 * 2.5 * 1.75) < 0.1,
		str(player_position())
	)
	Input.action_press("aim")
	look_at(main.location.enemies[1].global_position)
	await hold("fire", 0.45)
	assert(player.state.loaded == 27 and _health(1) == 100.0 and player.camera.fov < 55.0)
	look_at(main.location.enemies[0].global_position)
	await hold("fire", 0.8)
	assert(main.location.enemies[0].guard.state == &"down" and profile().gold == 100)
	tap("reload")
	await wait(2.0)
	assert(main.hud.ammunition.text.ends_with("30 / 82"), main.hud.ammunition.text)


func test_the_knife_hits_three_in_front_and_the_grenade_all_in_the_open() -> void:
	var guards := []
	for at: Array in [[3.2, 6], [3.3, 6.5], [3.4, 5.5], [3.7, 6], [0.8, 6], [25, 6]]:
		guards.append(_sentry(str(at), at, 0, {"hears": false, "range": 0.1}))
	await launch_in({"guards": guards})
	look_at(Vector3(9.0, 1.6, -6.0))
	tap("knife")
	await wait(0.8)
	assert(
		range(6).map(_health) == [85.0, 85.0, 30.0, 100.0, 100.0, 45.0], str(range(6).map(_health))
	)
	look_at(Vector3(2.01, 0.0, -6.0))
	tap("grenade")
	await wait(2.2)
	assert(range(6).map(_health) == [0.0, 0.0, 0.0, 0.0, 0.0, 45.0], str(range(6).map(_health)))
	assert(not player.state.has_grenade)


func test_sentries_wait_below_a_table_and_attack_when_the_player_comes_down() -> void:
	var table := {"rect": [4, 5, 5.5, 7], "meta": {"name": "table"}}
	await launch_in({"guards": [_sentry("a", [11, 6], 180)], "fences": [table]})
	_remove_moth()
	look_at(Vector3(9.0, 1.6, -6.0))
	await hold("forward", 0.55)
	tap("jump")
	await hold("forward", 0.6)
	await wait(6.0)
	var enemy: Enemy = main.location.enemies[0]
	assert(absf(player.position.y - LevelGeometry.LOW_WALL_HEIGHT) < 0.02, str(player.position))
	assert(enemy.is_hostile() and enemy.global_position.distance_to(player.position) < 2.0)
	assert(player.state.health == 100.0 and enemy.guard.meter == 1.0)
	await hold("forward", 0.7)
	assert(await until(func() -> bool: return player.state.health < 100.0, 4.0))
	assert(player.state.health >= 75.0 and player.state.health <= 85.0)


func test_a_tick_outruns_a_stoker() -> void:
	var guards := [_sentry("a", [27, 4], 180), _sentry("b", [29, 1], 0), _sentry("c", [27, 8], 180)]
	for guard: Dictionary in guards:
		guard.range = 30
	await launch_in({"guards": guards})
	_remove_moth()
	await wait(1.5)
	var runners := [main.location.enemies[0], main.location.enemies[2]]
	var from := runners.map(func(enemy: Enemy) -> Vector3: return enemy.global_position)
	await wait(1.0)
	var ratio: float = (
		runners[1].global_position.distance_to(from[1])
		/ runners[0].global_position.distance_to(from[0])
	)
	assert(runners[1].kind == &"tick" and absf(ratio - 8.0 / 6.0) < 0.05, str(ratio))


func test_death_costs_half_the_gold_and_leads_home() -> void:
	var guards := [
		_sentry("a", [4, 6], 0, {"hears": false, "range": 1}), _sentry("b", [14, 6], 180)
	]
	await launch_in({"guards": guards, "rules": {"takedown_radius": 1}})
	_remove_moth()
	await walk_to(Vector2(3.3, -6.0))
	tap("use")
	await walk_to(Vector2(11.0, -6.0))
	assert(main.location.objective() == "Reach the far gate")
	Input.action_press("jump")
	assert(await until(func() -> bool: return main.menus.visible, 8.0), "jumping is no refuge")
	assert("You dropped 50 gold" in menu_text() and profile().gold == 50, menu_text())
	tap("pause")
	click("Go home")
	await main.arrived
	assert(main.location is Yard and main.rules.get_state().health == 100.0)


func test_moth_strikes_the_greater_threat_and_not_the_nearer() -> void:
	var far := {"range": 12, "speed": 0.1}
	await launch_in(
		{
			"guards":
			[
				_sentry("a", [8, 6], 180, far),
				_sentry("b", [29, 1], 0),
				_sentry("c", [9, 6], 180, far)
			]
		}
	)
	var struck := []
	main.location.moth.slung.connect(func(enemy: Enemy) -> void: struck.append(enemy.kind))
	assert(await until(func() -> bool: return struck.size() == 3, 8.0))
	assert(struck[0] == &"tick" and _health(0) + _health(2) == 145.0 - 30.0, str(struck))


func test_a_bolt_draws_a_sentry_into_a_hunt_and_a_run_is_heard() -> void:
	await launch_in({"guards": [_sentry("a", [14, 2], 0), _sentry("b", [2, 10], 90, {"range": 1})]})
	var states := []
	main.location.level.guards[0].state_changed.connect(states.append)
	look_at(Vector3(12.0, 1.0, -3.0))
	tap("bolt")
	assert(await until(func() -> bool: return &"hunt" in states, 12.0), str(states))
	assert(states.slice(0, 2) == [&"suspicious", &"investigate"], str(states))

	await launch_in({"guards": [_sentry("a", [6, 9], 90, {"range": 1})]})
	look_at(Vector3(20.0, 1.6, -6.0))
	await hold("forward", 3.0)
	assert(main.location.level.guards[0].state == &"idle")
	Input.action_press("run")
	await hold("back", 1.5)
	assert(main.location.level.guards[0].state != &"idle")


func test_a_body_is_carried_put_down_lifted_and_hidden() -> void:
	var rules := {"takedown_radius": 1, "bodies": "hiding_spots"}
	await launch_in(
		{
			"guards": [_sentry("a", [4, 6], 0)],
			"rules": rules,
			"hiding_spots": [{"rect": [8, 5, 10, 7]}]
		}
	)
	var enemy: Enemy = main.location.enemies[0]
	var prompts := []
	for x: float in [3.3, 6.0, 6.0, 9.0]:
		await walk_to(Vector2(x, -6.0))
		await wait(0.1)
		assert(enemy.visible or main.location.objective() == "First put the body down")
		prompts.append([main.hud.prompt.text.trim_prefix("[F] "), enemy.visible])
		tap("use")
	assert(
		(
			prompts
			== [
				["Pull its winding key", true],
				["Put the body down", false],
				["Pick the body up", true],
				["Hide the body", false]
			]
		),
		str(prompts)
	)
	assert(
		(
			profile().counts.bodies_hidden == 1
			and not enemy.visible
			and main.location.level.carried == null
		)
	)


func test_crouching_behind_furniture_hides_the_player() -> void:
	var desk := {"rect": [3, 4, 4, 8], "meta": {"name": "desk"}}
	await launch_in({"guards": [_sentry("a", [8, 6], 180, {"speed": 0.01})], "fences": [desk]})
	Input.action_press("crouch")
	main.enter(Dungeon.new(main, Dungeon.with_crouch_cover(main.location.map), "file", ""))
	await main.arrived
	await wait(1.0)
	assert(
		(
			main.location.level.guards[0].meter == 0.0
			and player.camera.position.y < LevelGeometry.LOW_WALL_HEIGHT
		)
	)
	release_all()
	await wait(0.3)
	assert(main.location.level.guards[0].meter > 0.0)
